package game

import "time"

// Brief says what is happening on one server or in the whole game, whom to talk
// to, and whether last week's call was right. Each run stores its own, so the
// JSON names here are a stored format.
type Brief struct {
	// Servers says which run each server's part rests on, by name.
	Servers []BriefServer `json:"servers"`
	// Incidents come in order of expected loss, the largest first and the snoozed last.
	Incidents []Incident `json:"incidents"`
	// Changes are since each server's previous run: incidents first, then players.
	Changes []Change `json:"changes"`
	// Contact lists the playing players who are most worth contacting, incident or not, by expected loss.
	Contact []BriefPlayer `json:"contact"`
	// Watch lists the guilds whose playing members are likeliest to quit, the likeliest first.
	Watch []WatchedGuild `json:"watch"`
	// Idle lists the guilds that are about to lose members who no longer play, those with the most first.
	Idle []IdleMembers `json:"idle"`
	// AtRisk lists the playing members whose quit risk has risen to the server's threshold
	// and has not since stayed below half of it, by expected loss.
	AtRisk    []BriefPlayer `json:"at_risk"`
	Scorecard Scorecard     `json:"scorecard"`
}

// WatchedGuild is a guild whose members are likelier to quit than others.
type WatchedGuild struct {
	Server string `json:"server"`
	Guild  string `json:"guild"`
	// Members counts those who are playing, and QuitRisk is their mean.
	Members  int     `json:"members"`
	QuitRisk float64 `json:"quit_risk"`
	Summary  string  `json:"summary"`
}

// Score orders watched guilds. It counts one more member, at no risk, which keeps a guild of one or two from the top.
func (g WatchedGuild) Score() float64 { return g.QuitRisk * float64(g.Members) / float64(g.Members+1) }

// IdleMembers is a guild's members who are away or gone, and likely to be off its roster soon. Contact
// will not keep them, but the guild should know that it has places to fill.
type IdleMembers struct {
	Server string `json:"server"`
	Guild  string `json:"guild"`
	// Members counts them, and ExpectedQuits sums their quit risks.
	Members       int     `json:"members"`
	ExpectedQuits float64 `json:"expected_quits"`
	Summary       string  `json:"summary"`
}

// BriefServer says what one server's part of a brief rests on.
type BriefServer struct {
	Server string `json:"server"`
	// Run and Cutoff are empty if the server has no published run.
	Run    string    `json:"run,omitempty"`
	Cutoff time.Time `json:"cutoff,omitzero"`
	// PreviousCutoff is that of the run that Changes compare with; zero if there is none.
	PreviousCutoff time.Time `json:"previous_cutoff,omitzero"`
	// LogsUntil is where the logs are complete now.
	LogsUntil time.Time `json:"logs_until,omitzero"`
	// HeldRun is the newest run's id, if that run is held.
	HeldRun string `json:"held_run,omitempty"`
	// Unit is what losses are counted in: UnitPlayers, or UnitValue if players differ in worth.
	Unit string `json:"unit,omitempty"`
	// RiskThreshold is the quit risk at which a member enters AtRisk.
	RiskThreshold float64 `json:"risk_threshold,omitempty"`
	// Notes are sentences on what limits the brief, such as a held run or logs that are newer than the scores.
	Notes []string `json:"notes"`
	// StatusNotes repeats those of them that are about which run is current, for a client that shows that already.
	StatusNotes []string `json:"status_notes,omitempty"`
}

// The units of expected loss.
const (
	UnitPlayers = "players"
	UnitValue   = "value"
)

// IncidentKind says what sort of trouble an incident is.
type IncidentKind string

// A guild has one incident at a time, of the first kind here that fits.
const (
	// Drain is a guild losing members to one other guild.
	Drain IncidentKind = "drain"
	// QuitCascade is a wave of quits with no single destination.
	QuitCascade IncidentKind = "cascade"
	// Fading is a guild whose regular players are no longer playing.
	Fading IncidentKind = "fading"
	// QuietLeader is a guild whose leader is no longer playing.
	QuietLeader IncidentKind = "quiet_leader"
	// Newcomers is about new players who keep playing and find no guild.
	Newcomers IncidentKind = "newcomers"
)

// Trend says how an incident, or a player's risk, has moved since the previous run.
type Trend string

// An Incident is never TrendOver, and a Change is never TrendOngoing.
const (
	TrendNew     Trend = "new"
	TrendWorse   Trend = "worse"
	TrendOngoing Trend = "ongoing"
	TrendOver    Trend = "over"
)

// Incident is one piece of trouble that a community team can act on. Its
// sentences name guilds, and never players.
type Incident struct {
	// ID stays the same until the incident is over, even if Kind changes. It is
	// unique in the game, and holds only digits, letters and hyphens.
	ID     string       `json:"id"`
	Server string       `json:"server"`
	Kind   IncidentKind `json:"kind"`
	Status Trend        `json:"status"`
	// Since is the cutoff of the run that first reported it.
	Since time.Time `json:"since"`
	// Guild is the one in trouble, and is nil for Newcomers. OtherGuild is the one that gains from a Drain.
	Guild      *string  `json:"guild"`
	OtherGuild *string  `json:"other_guild"`
	Summary    string   `json:"summary"`
	Evidence   []string `json:"evidence"`
	// ExpectedLoss is the value of the players who are expected to leave. For a guild it is the guild's own score.
	ExpectedLoss float64 `json:"expected_loss"`
	// ReportedLoss is the expected loss when it was last reported as new or worse.
	ReportedLoss float64 `json:"reported_loss"`
	// Players are the few who are expected to go next.
	Players []BriefPlayer `json:"players"`
	Action  string        `json:"action"`
	// HeldOut says that its guild is a control in a running campaign. Like Mark, it is as of when the brief is read.
	HeldOut bool  `json:"held_out"`
	Mark    *Mark `json:"mark,omitempty"`
}

// BriefPlayer is a player whom a brief names. A risk is nil where it does not apply or cannot be known.
type BriefPlayer struct {
	Server    string   `json:"server"`
	ID        string   `json:"id"`
	Name      string   `json:"name,omitempty"`
	Guild     string   `json:"guild,omitempty"` // At the cutoff.
	Stage     Stage    `json:"stage,omitempty"`
	QuitRisk  *float64 `json:"quit_risk"`
	LapseRisk *float64 `json:"lapse_risk"`
	// ExpectedLoss is their value times the risk that they are named for.
	ExpectedLoss float64 `json:"expected_loss"`
	Reason       string  `json:"reason,omitempty"`
	// Quiet says that they used to play on most days, and have not been seen for several.
	Quiet bool `json:"quiet,omitempty"`
	// Leader marks the player whom an incident of the kind QuietLeader is about.
	Leader bool `json:"leader,omitempty"`
	// Moved says that logs newer than the run show them leaving or joining a guild.
	Moved bool `json:"moved,omitempty"`
	// HeldOut is always false, since a brief names nobody whom a running campaign holds out.
	HeldOut bool  `json:"held_out"`
	Mark    *Mark `json:"mark,omitempty"`
}

// Change is news about an incident, or about a player entering or leaving AtRisk.
type Change struct {
	Server string `json:"server"`
	Change Trend  `json:"change"`
	// One of Incident and Player is set, to an id.
	Incident string `json:"incident,omitempty"`
	Player   string `json:"player,omitempty"`
	Guild    string `json:"guild,omitempty"`
	Summary  string `json:"summary"`
}

// Scorecard says what became of the guild members who were named as likely to
// quit in the brief of about a week ago.
type Scorecard struct {
	// Since is that brief's cutoff; over several servers, the earliest.
	Since time.Time `json:"since,omitzero"`
	// Named counts them, and Left those who have since left their guild.
	Named int `json:"named"`
	Left  int `json:"left"`
	// Members and MembersLeft count the same for all who were active members then.
	Members     int `json:"members"`
	MembersLeft int `json:"members_left"`
	// Rate is Left / Named, and BaseRate is MembersLeft / Members. Each is nil if it cannot be known.
	Rate     *float64 `json:"rate"`
	BaseRate *float64 `json:"base_rate"`
	// Summary says it in a sentence, or says why there is nothing to score.
	Summary string `json:"summary"`
}
