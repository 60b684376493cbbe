package recommend

import (
	"cmp"
	"context"
	_ "embed"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/learn/internal/borrow"
	"guildgraph/learn/internal/recommend/match"
)

// Prior is what the ranker believes before it has seen a join: the weights of a
// conditional logit, by feature name. Where logs show ties, those explain much of
// what joins and flows explain elsewhere, so each sort of log has its own weights.
type Prior struct {
	WithTies    map[string]Term `json:"with_ties"`
	WithoutTies map[string]Term `json:"without_ties"`
	// Stay holds the stay model's weights. Its means always come from the server.
	Stay map[string]Term `json:"stay"`
}

// Term is one feature's part in a linear score: Weight × (value − Mean).
type Term struct {
	Weight float32 `json:"weight"`
	Mean   float32 `json:"mean,omitempty"`
}

//go:embed prior.json
var priorJSON []byte

var builtInPrior = borrow.BuiltIn[Prior](priorJSON)

func (c Config) prior() *Prior { return cmp.Or(c.Prior, builtInPrior()) }

// linear returns the prior in a server's columns, with its weights scaled.
func (p *Prior) linear(schema match.Schema, features match.Set, scale float32) *linear {
	terms := p.WithoutTies
	if schema.DenseTies {
		terms = p.WithTies
	}
	l := &linear{}
	for _, name := range features.Names() {
		l.Weights, l.Means = append(l.Weights, scale*terms[name].Weight), append(l.Means, terms[name].Mean)
	}
	return l
}

// PriorData holds one game's examples for FitPrior.
type PriorData struct {
	withTies, withoutTies []choice
	// stay holds, by feature, the weights of each server's own stay model.
	stay map[string][]float64
}

// Add takes examples from one of the game's servers.
func (d *PriorData) Add(ctx context.Context, h *game.History, config Config, examples int) error {
	config.Prior = &Prior{}
	c := newTrainingSet(h, config, examples)
	if err := c.collect(ctx); err != nil {
		return err
	}
	all, tieless := match.Portable(true), match.Portable(false)
	for _, e := range c.trainable(game.Never) {
		d.withoutTies = append(d.withoutTies, choice{reorder(e.rows, lists.Map(tieless.Names(), c.features.Index)), e.chosen, 1})
		if c.schema.DenseTies {
			d.withTies = append(d.withTies, choice{reorder(e.rows, lists.Map(all.Names(), c.features.Index)), e.chosen, 1})
		}
	}
	stay, err := c.fitStayModel(ctx, h.Cutoff)
	if stay == nil || !stay.learned {
		return err
	}
	if d.stay == nil {
		d.stay = map[string][]float64{}
	}
	for i, column := range stay.Columns {
		name := c.features[column].Name
		d.stay[name] = append(d.stay[name], float64(stay.Linear.Weights[i]))
	}
	return nil
}

// FitPrior fits a prior in which each game has the same weight.
func FitPrior(ctx context.Context, games map[string]*PriorData) (p *Prior, err error) {
	var withTies, withoutTies []choice
	for _, name := range slices.Sorted(maps.Keys(games)) {
		withTies, withoutTies = appendGame(withTies, games[name].withTies), appendGame(withoutTies, games[name].withoutTies)
	}
	p = &Prior{Stay: meanStayTerms(games)}
	if p.WithTies, err = fitTerms(ctx, match.Portable(true), withTies); err != nil {
		return nil, err
	}
	p.WithoutTies, err = fitTerms(ctx, match.Portable(false), withoutTies)
	return p, err
}

// meanStayTerms averages the servers' stay models, since pooling their joins would
// mistake the games' different base rates for effects. It keeps the features whose
// sign is the same in every game and whose scale does not depend on the log's age.
func meanStayTerms(games map[string]*PriorData) map[string]Term {
	terms := map[string]Term{}
	for _, name := range []string{"retention", "quit_rate", "size", "fullness", "past_guilds", "flow", "stronger_than_members", "similar_members", "recruit_strength_gap"} {
		var means []float64
		for _, key := range slices.Sorted(maps.Keys(games)) {
			if weights := games[key].stay[name]; weights != nil {
				means = append(means, stat.Mean(weights, nil))
			}
		}
		if means != nil {
			terms[name] = Term{Weight: round3(float32(stat.Mean(means, nil)))}
		}
	}
	return terms
}

func round3(x float32) float32 { return float32(math.Round(float64(x)*1e3) / 1e3) }

// appendGame weighs a game's choices as borrow.Enough, however many they are.
func appendGame(all, choices []choice) []choice {
	for _, c := range choices {
		c.weight = borrow.Enough / float64(len(choices))
		all = append(all, c)
	}
	return all
}

func fitTerms(ctx context.Context, features match.Set, choices []choice) (map[string]Term, error) {
	l, err := logit{columns: len(features), choices: choices, monotone: features.Monotones(), ridges: ridges(features)}.fit(ctx)
	if err != nil {
		return nil, err
	}
	terms := map[string]Term{}
	for i, name := range features.Names() {
		if w := round3(l.Weights[i]); w != 0 {
			terms[name] = Term{w, round3(l.Means[i])}
		}
	}
	return terms, nil
}
