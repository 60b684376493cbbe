package recommend

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/learn/internal/recommend/match"
	"guildgraph/learn/internal/recommend/tags"
)

// Trained holds a run's models, until they have ranked guilds for its players.
type Trained struct{ fitted *fitted }

// Train needs nothing of the risk models, so it may run beside them.
func Train(ctx context.Context, h *game.History, config Config) (Trained, error) {
	f, err := fit(ctx, h, config, true)
	if err == nil {
		f.learnFromFeedback(config)
		f.learnWhoKeeps(h)
	}
	return Trained{f}, err
}

// Models returns what was trained.
func (t Trained) Models() *Fit { return t.fitted.models }

// AddTo adds the models' output to results, whose Players and Guilds must already be filled
// in: recommendations, tags, embeddings, the advisor's bytes, and the models' quality. Call it once.
func (t Trained) AddTo(ctx context.Context, results *game.Results) error {
	f := t.fitted
	summary, own := &results.Summary, f.models.Summary
	summary.Models, summary.Warnings, summary.Borrowed = append(summary.Models, own.Models...), append(summary.Warnings, own.Warnings...), append(summary.Borrowed, own.Borrowed...)
	summary.Feedback = f.feedback
	given := tags.Apply(f.state, f.Options.Tags)
	f.GuildTags = given.Guilds
	if len(given.Off) > 0 {
		results.Summary.FeaturesOff = append(results.Summary.FeaturesOff, "no data for the tags "+strings.Join(given.Off, ", "))
	}
	players := f.toList(results.Players)
	if len(players) < len(f.state.Active) {
		results.Summary.Warnings = append(results.Summary.Warnings, fmt.Sprintf("recommendations are stored for %d of %d active players, "+
			"as model.recommend.max_lists allows; the API ranks the others on request", len(players), len(f.state.Active)))
	}
	lists, err := f.recommendAll(ctx, players)
	if err != nil {
		return err
	}
	for i := range results.Players {
		score := &results.Players[i]
		if p, ok := f.cutoff.players.find(score.ID); ok {
			score.Recommended, score.Tags, score.Embedding = lists[p], given.Players[p], f.embeddings[p]
		}
	}
	if results.Inactive, err = f.recommendInactive(ctx); err != nil {
		return err
	}
	size := len(f.GuildEmbeddings) / max(len(f.Guilds), 1)
	for i := range results.Guilds {
		score := &results.Guilds[i]
		if g, ok := f.cutoff.guilds.find(score.ID); ok {
			score.Tags, score.Embedding = given.Guilds[g], slices.Clip(f.GuildEmbeddings[int(g)*size:][:size])
		}
	}
	f.state = nil // It is large, and storing takes memory too.
	if results.Models == nil {
		results.Models = map[string][]byte{}
	}
	results.Models[storedName], err = f.marshal()
	return err
}

// scoreAll scores the candidates of some players by one model, as a plain search at the cutoff does.
func (f *fitted) scoreAll(ctx context.Context, players []game.Player, model string) ([]candidates, error) {
	scored := make([]candidates, len(players))
	return scored, f.each(ctx, "ranking guilds", len(players), func(n int) error {
		return f.withPlainQuery(players[n], model, func(q *query, v *match.Matcher) (err error) {
			scored[n], err = f.score(q, v)
			return err
		})
	})
}

func (f *fitted) activeGuildless() []game.Player {
	return slices.DeleteFunc(slices.Clone(f.state.Active), func(p game.Player) bool { return f.state.GuildOf(p) != game.NoGuild })
}

// inactiveProspects lists the players who might join a guild though they are not active, the last seen first.
func (f *fitted) inactiveProspects() (players []game.Player) {
	for p := range game.Player(len(f.Players)) {
		if !f.state.Players[p].Active && mightJoin(f.state, p) {
			players = append(players, p)
		}
	}
	slices.SortStableFunc(players, func(a, b game.Player) int { return cmp.Compare(f.Seekers[a].Away, f.Seekers[b].Away) })
	return players
}

// withPlainQuery calls answer with a search that only names a player. One whom the run does not know is a newcomer.
func (f *fitted) withPlainQuery(p game.Player, model string, answer func(*query, *match.Matcher) error) error {
	search := game.GuildSearch{Model: model}
	if int(p) < len(f.Players) {
		search.Player, search.Exclude = f.Players[p], f.excluded[f.Players[p]]
	}
	q, err := f.newQuery(f.cutoff, search)
	if err != nil {
		return err
	}
	return q.withMatcher(func(v *match.Matcher) error { return answer(q, v) })
}

// toList returns the active players whose lists are stored. Past MaxLists, those are the likeliest
// to want one: the players in no guild who are least likely to lapse, and then the members most likely to quit.
func (f *fitted) toList(scores []game.PlayerScore) []game.Player {
	if most := f.Options.MaxLists; most == 0 || len(f.state.Active) <= most {
		return f.state.Active
	}
	need := make([]float64, len(f.Players))
	for i := range scores {
		if p, ok := f.cutoff.players.find(scores[i].ID); ok && f.state.GuildOf(game.Player(p)) == game.NoGuild {
			need[p] = 2 - scores[i].LapseRisk // Above any risk.
		} else if ok && scores[i].QuitRisk != nil {
			need[p] = *scores[i].QuitRisk
		}
	}
	players := slices.Clone(f.state.Active)
	slices.SortStableFunc(players, func(a, b game.Player) int { return cmp.Compare(need[b], need[a]) })
	return slices.Sorted(slices.Values(players[:f.Options.MaxLists]))
}

// recommendAll returns some active players' lists, by player, and stores what later answers need.
func (f *fitted) recommendAll(ctx context.Context, players []game.Player) ([][]game.Recommendation, error) {
	scored, err := f.scoreAll(ctx, players, Default)
	if err != nil {
		return nil, err
	}
	if err := f.setCapThresholds(ctx, players, scored); err != nil {
		return nil, err
	}
	f.shortlist(players, scored)
	f.setPenalties(players, scored)
	lists := make([][]game.Recommendation, len(f.Players))
	return lists, f.each(ctx, "explaining recommendations", len(players), func(n int) error {
		return f.withPlainQuery(players[n], "", func(q *query, v *match.Matcher) error {
			lists[players[n]], scored[n] = f.choose(q, v, scored[n]), candidates{}
			return nil
		})
	})
}

// A run stores lists for as many inactive players as bring all its lists to
// storedLists, and for at least minInactiveLists. The others are ranked on request.
const (
	storedLists      = 6000
	minInactiveLists = 500
)

// recommendInactive returns the lists of the inactive players in no guild who were seen last, by id.
func (f *fitted) recommendInactive(ctx context.Context) ([]game.PlayerScore, error) {
	players := f.inactiveProspects()
	scores := make([]game.PlayerScore, min(len(players), max(storedLists-len(f.state.Active), minInactiveLists)))
	err := f.each(ctx, "ranking guilds for inactive players", len(scores), func(n int) error {
		advice, err := f.Recommend(game.GuildSearch{Player: f.Players[players[n]], Exclude: f.excluded[f.Players[players[n]]]}, nil)
		scores[n] = game.PlayerScore{ID: f.Players[players[n]], Recommended: advice.Guilds}
		return err
	})
	scores = slices.DeleteFunc(scores, func(p game.PlayerScore) bool { return len(p.Recommended) == 0 })
	if len(scores) == 0 {
		return nil, err
	}
	slices.SortFunc(scores, func(a, b game.PlayerScore) int { return cmp.Compare(a.ID, b.ID) })
	return scores, err
}
