package game

import "time"

// Activity is when and where one player plays, and when they have stayed away, as of a run's cutoff.
// The JSON names are a stored format.
type Activity struct {
	ID string `json:"id"`
	// Stage is empty if it is unknown, and in a run of release 2. LastPlayed is zero if they have not played.
	Stage      Stage     `json:"stage,omitempty"`
	LastPlayed time.Time `json:"last_played,omitzero"`
	// UsualHours are hours of the clock in the server's time zone, in order, and UsualZones
	// start with the most played. Only active players have them.
	UsualHours []int    `json:"usual_hours,omitempty"`
	UsualZones []string `json:"usual_zones,omitempty"`
	// Lapses holds the last day on which they were seen before each lapse, and Returns the
	// day on which each ended. So Returns is one shorter while they are away.
	Lapses  []Day `json:"lapses,omitempty"`
	Returns []Day `json:"returns,omitempty"`
	// Unknown says, by UnknownHours and the like, why the logs cannot tell.
	Unknown map[string]string `json:"unknown,omitempty"`
}

// The keys of Activity.Unknown, which are also names of properties in the graph.
const (
	UnknownStage  = "stage"
	UnknownHours  = "usual_hours"
	UnknownZones  = "usual_zones"
	UnknownLapses = "lapsed"
)
