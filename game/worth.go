package game

// DefaultContacts is how many players a team is taken to contact in a week.
const DefaultContacts = 50

// Reach says whom a team would have reached, had it contacted the first players by one score at each cutoff.
type Reach struct {
	// Score is "value_at_risk", for those who leave their guild, or "lapse_value_at_risk", for those who leave the game.
	Score string `json:"score"`
	// Contacts is the number of players contacted at each of Weeks cutoffs.
	Contacts int `json:"contacts"`
	Weeks    int `json:"weeks"`
	// All counts everyone who left. Model and Rule count those of them whom the score, and the simple rule RuleName, had picked.
	All      Leavers `json:"all"`
	Model    Leavers `json:"model"`
	Rule     Leavers `json:"rule"`
	RuleName string  `json:"rule_name"`
	Summary  string  `json:"summary"`
}

// Leavers counts players who left, and sums their own value.
type Leavers struct {
	Players int     `json:"players"`
	Value   float64 `json:"value"`
}

// Association compares how often players left the game after a guild event with how often
// others did, who were as active before it. It does not show that the event was the cause.
type Association struct {
	// Event is "join", "quit", "collapse" or "friend_lapse".
	Event string `json:"event"`
	// Cases counts the players who met the event and could be compared.
	Cases int `json:"cases"`
	// Rate is the share of them who left the game, and MatchedRate that of the others. Both are nil without cases.
	Rate        *float64 `json:"rate"`
	MatchedRate *float64 `json:"matched_rate"`
	// Low and High bound Rate − MatchedRate, at 95% for all events together. They are nil with too few cases.
	Low  *float64 `json:"low"`
	High *float64 `json:"high"`
	// Verdict is "higher", "lower", "unclear" or "too_few".
	Verdict string `json:"verdict"`
	Summary string `json:"summary"`
}
