// Package recommend ranks guilds for players. Run learns from the joins in a
// history, and the Advisor that it stores answers for any player, at the cutoff or later.
package recommend

import (
	"errors"
	"fmt"
	"slices"

	"guildgraph/game"
	"guildgraph/learn/internal/borrow"
	"guildgraph/learn/internal/recommend/guildnet"
	"guildgraph/learn/internal/recommend/match"
	"guildgraph/learn/internal/recommend/tags"
	"guildgraph/learn/internal/timeline"
)

// Options are the settings of recommendations and tags.
type Options struct {
	// Count is how many guilds are stored for each player.
	Count int `json:"count"`
	// MustMatch names the portrait columns in which a player must agree with a guild, such as faction.
	MustMatch []string `json:"must_match"`
	// MaxShare, unless it is 0, is the largest share of players whose lists one guild may be in.
	MaxShare float64 `json:"max_share"`
	// NewGuildShare is the share of players whose list ends in a new guild, if there is one for them.
	NewGuildShare float64 `json:"new_guild_share"`
	// SpreadLimit is how many times its share of the server's room a guild may have of Spread's first places. 0 means the default.
	SpreadLimit float64 `json:"spread_limit"`
	// MaxLists is the most active players whose lists a run stores; 0 is all. The others are ranked on request.
	MaxLists int `json:"max_lists"`
	// Weeks is how far back the models look for joins to learn from.
	Weeks int `json:"weeks"`
	// MinJoins makes them look further back, up to a year, while those weeks hold fewer joins.
	MinJoins int              `json:"min_joins"`
	GuildNet guildnet.Options `json:"guildnet"`
	Tags     []tags.Rule      `json:"tags"`
}

const (
	maxWeeks           = 52
	defaultSpreadLimit = 2
)

// Config is what training takes besides a history.
type Config struct {
	Options  Options
	Timeline timeline.Settings
	Seed     uint64
	Peers    []borrow.Peer
	// Feedback and Excluded are as in learn.Options.
	Feedback []game.Feedback
	Excluded map[string][]string
	// FitDay, unless it is 0, is the cutoff at which the models are trained, if that is before the history's.
	// Models, unless nil, are those of that day, so that there is nothing to train.
	FitDay game.Day
	Models *Fit
	// Prior replaces the built-in one, unless it is nil.
	Prior *Prior

	// maxNetPlayers lets a test make a small server count as a large one.
	maxNetPlayers int
}

// DefaultOptions returns the settings that the published figures were measured with.
func DefaultOptions() Options {
	return Options{
		Count: 10, MaxLists: 150_000, NewGuildShare: 0.2, SpreadLimit: defaultSpreadLimit, Weeks: 10, MinJoins: borrow.Enough,
		GuildNet: guildnet.DefaultOptions(), Tags: tags.Defaults(),
	}
}

// Validate says what is wrong with the options, if anything is.
func (o Options) Validate() error {
	switch {
	case o.Count < 1 || o.Count > match.MaxCandidates:
		return fmt.Errorf("count must be from 1 to %d, not %d", match.MaxCandidates, o.Count)
	case !(o.MaxShare >= 0 && o.MaxShare <= 1):
		return fmt.Errorf("max_share must be from 0 to 1, not %g", o.MaxShare)
	case !(o.NewGuildShare >= 0 && o.NewGuildShare <= 1):
		return fmt.Errorf("new_guild_share must be from 0 to 1, not %g", o.NewGuildShare)
	case o.SpreadLimit != 0 && !(o.SpreadLimit >= 1 && o.SpreadLimit <= 100):
		return fmt.Errorf("spread_limit must be from 1 to 100, not %g", o.SpreadLimit)
	case o.Weeks < 1 || o.Weeks > maxWeeks:
		return fmt.Errorf("weeks must be from 1 to 52, not %d", o.Weeks)
	case o.MaxLists < 0:
		return fmt.Errorf("max_lists must be 0 for all, or more, not %d", o.MaxLists)
	case o.MinJoins < 0:
		return fmt.Errorf("min_joins must be 0 or more, not %d", o.MinJoins)
	case slices.Contains(o.MustMatch, ""):
		return errors.New("must_match has a blank name")
	}
	if err := o.GuildNet.Validate(); err != nil {
		return fmt.Errorf("guildnet: %w", err)
	}
	for i, rule := range o.Tags {
		if err := rule.Validate(); err != nil {
			return fmt.Errorf("tags, rule %d: %w", i+1, err)
		}
	}
	return nil
}
