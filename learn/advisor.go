package learn

import (
	"context"

	"guildgraph/game"
	"guildgraph/learn/internal/recommend"
)

// Advisor answers questions about guilds from one run's models, with no history
// at hand. It is safe for concurrent use.
//
// Its methods take the present memberships as a Standing, or nil for the run's cutoff.
// A Standing must list the whole server. The first call with one reads all of
// it, so pass the same pointer until something changes.
type Advisor struct {
	advisor *recommend.Advisor
}

// OpenAdvisor reads a run's stored models. The results must have their players' embeddings.
func OpenAdvisor(results *game.Results) (*Advisor, error) {
	a, err := recommend.Open(results)
	if err != nil {
		return nil, err
	}
	return &Advisor{a}, nil
}

// AdvisorBeforeRun returns an advisor for a server that has no run yet. It ranks the
// standing's guilds by the built-in prior. Pass its methods a nil Standing.
func AdvisorBeforeRun(ctx context.Context, now *game.Standing, o Options) (*Advisor, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	a, err := recommend.BeforeRun(ctx, o.standingWithoutIgnored(now), o.recommendConfig())
	if err != nil {
		return nil, err
	}
	return &Advisor{a}, nil
}

// Recommend ranks guilds for a player, whether or not the run knew them. While
// nothing has changed, a search that only names an active player gives their
// stored list. A limit of 0 is that list's length, and at most 100 come back.
// An error means that the search is invalid, and can be shown to its sender.
func (a *Advisor) Recommend(search game.GuildSearch, now *game.Standing) (game.Advice, error) {
	return a.advisor.Recommend(search, now)
}

// Recruits ranks at most 100 active players who are in no guild, for one that
// may take them. A guild that is unknown, dead, full or closed has none.
func (a *Advisor) Recruits(search game.RecruitSearch, now *game.Standing) []game.Recruit {
	return a.advisor.Recruits(search, now)
}

// Holds reports whether a player's stored recommendations can still be given,
// which is far cheaper than ranking again. They cannot once the player or a
// close friend has moved, a guild on the list would turn them away, or a guild
// that is new or has opened belongs on it.
func (a *Advisor) Holds(score *game.PlayerScore, now *game.Standing) bool {
	return a.advisor.Holds(score.ID, score.Recommended, now)
}

// Explores reports whether a player is among the few whose default order ignores feedback.
func (a *Advisor) Explores(player string) bool { return a.advisor.Explores(player) }
