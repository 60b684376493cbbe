package recommend

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"guildgraph/game"
	"guildgraph/internal/identity"
	"guildgraph/learn/internal/recommend/match"
)

// Advisor answers questions about guilds and players from a run's models. It is safe for concurrent use.
type Advisor struct {
	stored
	features match.Set
	embeddedNet
	// beforeRun marks an advisor from BeforeRun.
	beforeRun bool

	cutoff   *serverState
	latest   atomic.Pointer[serverState]
	reading  sync.Mutex
	previous *serverState
}

// Open returns the advisor that a run stored.
func Open(results *game.Results) (*Advisor, error) {
	data, ok := results.Models[storedName]
	if !ok {
		return nil, errors.New("the run holds no recommendation model")
	}
	a := &Advisor{}
	if err := a.unmarshal(data); err != nil {
		return nil, err
	}
	identity.Renames(results.PresentPlayers).Apply(a.Players)
	identity.Renames(results.PresentGuilds).Apply(a.Guilds)
	if err := a.prepare(); err != nil {
		return nil, err
	}
	for i := range results.Players {
		player := &results.Players[i]
		if p, ok := a.cutoff.players.find(player.ID); ok && a.Net != nil {
			if size := a.Net.Shape().EmbeddingSize(); len(player.Embedding) != size {
				return nil, fmt.Errorf("player %q has an embedding of %d numbers, not %d", player.ID, len(player.Embedding), size)
			}
			a.embeddings[p] = player.Embedding
		}
	}
	return a, nil
}

// prepare derives everything that is not stored, except the players' embeddings.
func (a *Advisor) prepare() (err error) {
	if a.features, err = a.Schema.Select(a.FeatureNames); err != nil {
		return fmt.Errorf("the run's recommendation model: %w; upgrade guildgraph or start a new run", err)
	}
	if r := a.Ranker; r != nil && (len(r.Linear.Weights) != len(a.features) || r.Trees != nil && r.Trees.Columns() != len(a.features)) {
		return errors.New("the run's recommendation model is damaged: it does not name each of its features")
	}
	a.embeddedNet = embeddedNet{model: a.Net, encoder: a.Schema.Encoder, embeddings: make([][]float32, len(a.Players)), traces: a.Traces}
	a.cutoff = newServerState(a.Schema, a.Options, a.Board, a.playerFacts)
	a.cutoff.players, a.cutoff.guilds = newNameIndex(a.Players), newNameIndex(a.Guilds)
	if a.Net != nil {
		a.scorer, err = newNetScorer(a.Net, a.GuildEmbeddings, a.Board.Popular)
	}
	return err
}

// Models lists the names that a search may ask for.
func Models() []string {
	models := []string{Default, GuildNet}
	for _, r := range rules {
		models = append(models, r.name)
	}
	return append(models, Spread, Network, NoNetwork)
}

// Recommend answers a search as of a standing, or of the cutoff if that is nil.
// An error means that the search is invalid.
func (a *Advisor) Recommend(search game.GuildSearch, standing *game.Standing) (game.Advice, error) {
	if err := check(search); err != nil {
		return game.Advice{}, err
	}
	q, err := a.newQuery(a.stateAt(standing), search)
	if err != nil {
		return game.Advice{}, err
	}
	advice := game.Advice{Model: q.model, Fallback: q.fallback}
	if a.beforeRun && q.model == Default {
		advice.Model, advice.Fallback = a.Ranker.name(), beforeRunReason
	}
	if advice.Explored = q.spread && a.Explores(search.Player); q.spread && search.Model == Spread {
		advice.Model = Spread
	} else if search.Model == Spread {
		advice.Fallback = noSpreadReason
	}
	err = q.withMatcher(func(v *match.Matcher) error {
		s, err := a.score(q, v)
		if err == nil {
			advice.Guilds = a.choose(q, v, s)
		}
		return err
	})
	return advice, err
}

// maxFriends bounds the friends that one search may name.
const maxFriends = 1000

func check(search game.GuildSearch) error {
	switch {
	case search.Model != "" && !slices.Contains(Models(), search.Model):
		return fmt.Errorf("there is no model %q; there are %s", search.Model, strings.Join(Models(), ", "))
	case search.Limit < 0:
		return fmt.Errorf("the limit must not be negative, and is %d", search.Limit)
	case len(search.Friends) > maxFriends:
		return fmt.Errorf("a search may name at most %d friends, not %d", maxFriends, len(search.Friends))
	case slices.ContainsFunc(search.Hours, func(hour int) bool { return hour < 0 || hour > 23 }):
		return errors.New("hours must be from 0 to 23")
	}
	return nil
}
