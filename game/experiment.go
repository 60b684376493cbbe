package game

import "time"

// Response is a player's or a guild's reaction to a recommendation.
type Response string

// Accepted and Rejected imply Applied, which implies Shown.
const (
	Shown    Response = "shown"
	Applied  Response = "applied"
	Accepted Response = "accepted"
	Rejected Response = "rejected"
)

// Feedback is one response to one answer. Recommendation, Event and Guild identify it.
type Feedback struct {
	Recommendation string
	Event          Response
	Guild          string // Empty for Shown.
	At             time.Time
	Player         string
	// Experiment and Arm are empty outside an experiment.
	Experiment, Arm, Model string
}

// Campaign is one server's part of an attempt to keep players.
type Campaign struct {
	// ID is the same in all the parts that were created together. It is empty in those of the first release.
	ID                string
	Name, Server, Run string
	CreatedAt         time.Time
	// Outcomes count for Days days from Start, which is a time in the logs.
	Start   time.Time
	Days    int
	Seed    int64
	Players []Enrolment
	// ByLapse says that the players were picked by their lapse value at risk, and not by their value at risk.
	ByLapse bool
	// Note says so if the run could not tell who was playing. It is not stored.
	Note string
}

// Enrolment is a player whom a campaign picked.
type Enrolment struct {
	// Guild is empty for a player in no guild, whom only a campaign by lapse picks.
	Player, Guild string
	HeldOut       bool
	// QuitRisk and ValueAtRisk mean nothing without a Guild.
	QuitRisk, ValueAtRisk float64
	// LapseRisk and LapseValueAtRisk are nil where they were not known, and in a campaign of release 1.
	LapseRisk, LapseValueAtRisk *float64
	// Notes is nil in a campaign of release 1.
	Notes *EnrolmentNotes
}

// EnrolmentNotes is what someone who contacts a player needs, as it stood when they were picked.
type EnrolmentNotes struct {
	Name, GuildName                string
	Reasons, ReasonCodes           []string
	LapseReasons, LapseReasonCodes []string
}
