package game

import (
	"slices"
	"time"
)

// Recommendation is a guild that would suit a player.
type Recommendation struct {
	Guild string  `json:"guild"`
	Score float64 `json:"score"`
	// StayChance is the chance that, having joined, they are still there two weeks on.
	StayChance float64  `json:"stay_chance"`
	Reasons    []Reason `json:"reasons,omitempty"`
	Tags       []string `json:"tags,omitempty"`
}

// DefaultModel names what ranks guilds unless a search, or an experiment's arm, asks for another.
const DefaultModel = "default"

// GuildSearch asks which guilds would suit a player, known to the run or not.
type GuildSearch struct {
	Player string
	// Portrait, Hours and Friends add to what is known of the player.
	Portrait Portrait
	Hours    []int // Hours of the day, 0 to 23 from its start, at which they play.
	Friends  []string
	// Candidates, if any, are the only guilds considered.
	Candidates []string
	Exclude    []string
	// IncludePast allows guilds that they have left.
	IncludePast bool
	// Lasting orders by the chance of joining and then still playing.
	Lasting bool
	Model   string // Empty for the default model's guilds, spread by room and ordered by feedback. DefaultModel gives their plain order.
	Limit   int
	// Wording, unless it is nil, words the reasons for the player and not for the studio.
	Wording *Wording
}

// RecruitSearch asks which players would fit a guild.
type RecruitSearch struct {
	Guild   string
	Exclude []string // Players to leave out.
	Limit   int
	// Wording, unless it is nil, words the reasons for the guild's own members.
	// The ranking then ignores which characters seem to be one person's.
	Wording *Wording
}

// Wording words reasons for players, in one language. Each function takes a reason's
// code and the number to show in it, and returns "" for one that players must not see.
type Wording struct {
	// Guild tells a player about a guild, and Recruit tells a guild about a player.
	Guild, Recruit func(code string, count int) string
}

// AltFeature names the ranker's guess that a player has another character in a guild. It is never given as a reason.
const AltFeature = "relay"

// RemoveAltReasons removes the reasons that release 1 stored for AltFeature.
func (r *Results) RemoveAltReasons() {
	for _, players := range [][]PlayerScore{r.Players, r.Inactive} {
		for _, p := range players {
			for i := range p.Recommended {
				reasons := &p.Recommended[i].Reasons
				*reasons = slices.DeleteFunc(*reasons, func(reason Reason) bool { return reason.Code == AltFeature })
			}
		}
	}
}

// Rejection is a guild's refusal of a player's application.
type Rejection struct {
	Player, Guild string
	At            time.Time
}

// MaxRejectionDays is the longest that a rejection may keep a guild and a player out of each other's lists.
const MaxRejectionDays = 90

// Advice answers a GuildSearch.
type Advice struct {
	// Model names the model or rule behind the answer, and Fallback says why
	// if it is not the one asked for.
	Model    string
	Fallback string
	// Explored says that the player is among the few whose order ignores feedback.
	Explored bool
	Guilds   []Recommendation
}

// Recruit is a player who would fit a guild.
type Recruit struct {
	Player string
	Recommendation
}

// Standing is who is where now, which may be later than a run's cutoff.
// It is never changed once built.
type Standing struct {
	Players map[string]PlayerStanding
	Guilds  map[string]GuildStanding
}

// PlayerStanding is a player as the graph has them now.
type PlayerStanding struct {
	Guild               string
	FirstSeen, LastSeen time.Time // Zero if only a portrait or another's row names them.
	LastPlayed          time.Time // Zero if the logs show no play.
	Portrait            Portrait
	Former              *Former
	Account             string
	// TransferredTo is the server that they have moved to, if that is known.
	TransferredTo string
	// Spend is their purchases net of refunds, or nil if they have made none.
	Spend *float64
}

// GuildStanding is a guild as the graph has it now.
type GuildStanding struct {
	Size       int
	MergedInto string
	Portrait   Portrait
	Former     *Former
}

// Former holds what a player or a guild used to be called, oldest first. It is nil for one who has never been renamed.
type Former struct{ IDs, Names []string }
