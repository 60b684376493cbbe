package game

// FollowUp is what some of a server's players did over a span of time. The
// results of campaigns and experiments are computed from it.
type FollowUp struct {
	Calendar Calendar
	// Cutoff is where the server's logs are complete, or an instant after the span if that comes first.
	Cutoff Time
	// Days are in order. A day of which nothing is known may be left out.
	Days []FollowUpDay
	// Stints holds each player's stints, oldest first.
	Stints map[string][]Stint
}

// FollowUpDay is one day of a FollowUp. The JSON names are a stored format.
type FollowUpDay struct {
	Day Day `json:"day"`
	// Start, End and Coverage are as in DayRecord.
	Start    Time    `json:"start"`
	End      Time    `json:"end"`
	Coverage float32 `json:"coverage"`
	// PlayDays is as in DayRecord.
	PlayDays int `json:"play_days,omitempty"`
	// Kinds are the kinds of log that the server had by then.
	Kinds KindSet `json:"kinds"`

	// Relations and Activities are the kinds of interaction and of gameplay that anyone had that day.
	Relations  []string `json:"relations,omitempty"`
	Activities []string `json:"activities,omitempty"`
	// Players leaves out those who did nothing. On a Pruned day it holds
	// everyone who was being followed then, and nothing is known of the others.
	Players map[string]PlayerDay `json:"players"`
	Pruned  bool                 `json:"-"`
}

// Of returns what a player did that day, if that is known.
func (d *FollowUpDay) Of(player string) (did PlayerDay, known bool) {
	did, listed := d.Players[player]
	return did, listed || !d.Pruned
}

// PlayerDay is what one player did on one day.
type PlayerDay struct {
	// LastPlayed is 0 if they did not play.
	LastPlayed Time    `json:"last_seen,omitempty"`
	Minutes    float32 `json:"minutes,omitempty"`
	// Interactions counts those that they started, by kind. Activities holds minutes by kind of gameplay.
	Interactions map[string]float64 `json:"interactions,omitempty"`
	Activities   map[string]float64 `json:"activities,omitempty"`
	// Transferred says that they moved to another server.
	Transferred bool `json:"transferred,omitempty"`
}
