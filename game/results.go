package game

import "time"

// Results is everything that a run concludes. It is stored whole and never
// changed. The JSON names here are a stored format: add to them, never rename.
// An optional score is nil where it does not apply, and none is ever NaN.
type Results struct {
	Summary Summary       `json:"summary"`
	Players []PlayerScore `json:"players"` // The active ones, by id.
	// Inactive holds players in no guild who are not active but might still join one, by id. Only ID and Recommended are set.
	Inactive []PlayerScore `json:"inactive,omitempty"`
	Guilds   []GuildScore  `json:"guilds"` // Those with a member, by id.
	Quits    []Quit        `json:"quits"`  // Merges and transfers aside, every ended stint, in order of KnownAt.
	// Brief is nil for a run of release 1. It is stored apart, so that it can be read alone.
	Brief *Brief `json:"-"`
	// Activity holds the active players and, if the logs show play, all others too, by id.
	Activity []Activity `json:"activity,omitempty"`
	// PresentPlayers and PresentGuilds hold the ids that have changed since the cutoff, by the old id. All but Models have the new ones.
	PresentPlayers, PresentGuilds map[string]string `json:"-"`
	// Models holds what answering a new question takes, each part in its
	// model's own versioned form, so that a restart needs no training.
	Models map[string][]byte `json:"-"`
}

// PlayerScore is what a run says of one active player.
type PlayerScore struct {
	ID    string `json:"id"`
	Guild string `json:"guild,omitempty"` // At the cutoff.

	// These four are for guild members.
	QuitRisk       *float64 `json:"quit_risk,omitempty"`
	DamageIfQuit   *float64 `json:"damage_if_quit,omitempty"`
	ExpectedDamage *float64 `json:"expected_damage,omitempty"`
	ValueAtRisk    *float64 `json:"value_at_risk,omitempty"`

	LapseRisk      float64          `json:"lapse_risk"`
	Reasons        []Reason         `json:"reasons,omitempty"` // For QuitRisk, strongest first.
	Clustering     float64          `json:"clustering"`
	WeightedDegree float64          `json:"weighted_degree"`
	Tags           []string         `json:"tags,omitempty"`
	Recommended    []Recommendation `json:"recommended,omitempty"` // Best first.
	Embedding      []float32        `json:"-"`

	// LapseValueAtRisk is LapseRisk times the player's own value. It and LapseReasons are nil in a run of release 1.
	LapseValueAtRisk *float64 `json:"lapse_value_at_risk,omitempty"`
	LapseReasons     []Reason `json:"lapse_reasons,omitempty"`

	// Unknown says, by a score's name, why it cannot be known. Such a score is
	// null wherever it is shown, whatever its field holds.
	Unknown map[string]string `json:"unknown,omitempty"`
	// Inferred says that the damage scores rest on inferred companions, and not on observed ties.
	Inferred bool `json:"inferred,omitempty"`
}

// GuildScore is what a run says of one guild.
type GuildScore struct {
	ID            string    `json:"id"`
	Size          int       `json:"size"` // At the cutoff.
	ActiveMembers int       `json:"active_members"`
	ExpectedQuits float64   `json:"expected_quits"`
	CollapseRisk  float64   `json:"collapse_risk"`
	Clustering    float64   `json:"clustering"`
	Tags          []string  `json:"tags,omitempty"`
	Embedding     []float32 `json:"-"`
	// ExpectedLoss is the value of the members that it is expected to lose. It is set with the Brief.
	ExpectedLoss *float64 `json:"expected_loss,omitempty"`
	// LossReason says where most of ExpectedLoss comes from.
	LossReason string `json:"loss_reason,omitempty"`
	// Newcomers is nil if no join is old enough to tell, or the logs do not show play.
	Newcomers *NewcomerRetention `json:"newcomers,omitempty"`
	// Reasons say why its ExpectedQuits for each active member are above the server's, or why below.
	Reasons []Reason `json:"reasons,omitempty"`

	// Unknown is as in PlayerScore.
	Unknown map[string]string `json:"unknown,omitempty"`
}

// NewcomerRetention is the share of a guild's joiners who still play two weeks on, less the share that their
// own earlier play predicted. It is shrunk towards 0 for small numbers. It is an association, and not a cause.
type NewcomerRetention struct {
	Value float64 `json:"value"`
	// Low and High are its 95% interval.
	Low     float64 `json:"low"`
	High    float64 `json:"high"`
	Joiners int     `json:"joiners"`
}

// Reason is one feature's part in a score.
type Reason struct {
	Code  string  `json:"code"`
	Value float64 `json:"value"`
	Text  string  `json:"text"`
	// Effect is the feature's exact contribution to the model's raw score.
	Effect float64 `json:"effect"`
}

// Quit is an ended stint, with the blame that it has given and collected.
type Quit struct {
	Player   string     `json:"player"`
	Guild    string     `json:"guild"`
	To       string     `json:"to,omitempty"` // Their next guild, if any by the cutoff.
	At       time.Time  `json:"at"`
	KnownAt  time.Time  `json:"known_at"`
	Reason   QuitReason `json:"reason"`
	Damage   float64    `json:"damage"`
	Followed []Blame    `json:"followed,omitempty"`
}

// Blame is the share of a quit that falls on a friend who left before.
type Blame struct {
	Player string  `json:"player"`
	Share  float64 `json:"share"`
	// Inferred says that no tie or interaction was observed: they are inferred companions.
	Inferred bool `json:"inferred,omitempty"`
}

// Cascade is what is expected if some players leave their guilds.
type Cascade struct {
	Followers         []Follower // Likeliest first.
	ExpectedFollowers float64
	// ExpectedLoss is the value of those who leave and of those expected to follow.
	ExpectedLoss float64
}

// Follower is a player who may follow others out of their guild.
type Follower struct {
	Player      string
	Guild       string
	Probability float64
	// Inferred is as in Blame.
	Inferred bool
}
