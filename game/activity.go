package game

import "time"

// Activity is when and where one player plays, and when they have stayed away, as of a run's cutoff.
// The JSON names are a stored format.
type Activity struct {
	ID string `json:"id"`
	Play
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

// Play says whether a player is still playing as of a run's cutoff. It is zero in a run of release 2.
type Play struct {
	// Stage is empty if the logs cannot tell. LastPlayed is zero if they show no play.
	Stage      Stage     `json:"stage,omitempty"`
	LastPlayed time.Time `json:"last_played,omitzero"`
	// ReturnChance is the probability that a player who is away plays within 14 days.
	ReturnChance *float64 `json:"return_chance,omitempty"`
	// BestContact is the id of the playing friend or guildmate who is closest to a player who is away.
	BestContact string `json:"best_contact,omitempty"`
}

// The keys of Activity.Unknown, which are also names of properties in the graph.
const (
	UnknownStage  = "stage"
	UnknownHours  = "usual_hours"
	UnknownZones  = "usual_zones"
	UnknownLapses = "lapsed"
)
