package game

import (
	"hash/crc32"
	"time"
)

// Response is a player's or a guild's reaction to a recommendation.
type Response string

// Accepted and Rejected imply Applied. All imply Shown.
const (
	Shown     Response = "shown"
	Clicked   Response = "clicked"
	Dismissed Response = "dismissed"
	Applied   Response = "applied"
	Accepted  Response = "accepted"
	Rejected  Response = "rejected"
)

// IsApplication reports whether the player applied to the guild.
func (r Response) IsApplication() bool { return r == Applied || r == Accepted || r == Rejected }

// Excludes reports whether the guild and the player stay out of each other's lists for a while.
func (r Response) Excludes() bool { return r == Rejected || r == Dismissed }

// GuildHash is how the id of an answer names each of its guilds.
type GuildHash uint32

// HashGuild returns a guild's hash. It is part of a stored format.
func HashGuild(id string) GuildHash { return GuildHash(crc32.ChecksumIEEE([]byte(id))) }

// Feedback is one response to one answer. Recommendation, Event and Guild identify it.
type Feedback struct {
	Recommendation string
	Event          Response
	Guild          string // Empty for Shown.
	At             time.Time
	Player         string
	// Experiment and Arm are empty outside an experiment.
	Experiment, Arm, Model string
	// List holds the answer's first guilds, and Explored says that their order ignored feedback. Both come from its id.
	List     []GuildHash
	Explored bool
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
