package risk

import (
	"context"
	_ "embed"
	"math"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/learn/internal/borrow"
	"guildgraph/learn/internal/features"
	"guildgraph/learn/internal/ml/linear"
	"guildgraph/learn/internal/timeline"
)

// Prior is what a server starts from when it has no evidence of its own, and no peers.
// The same feature means different things with and without play time, so each has its models.
type Prior struct {
	PlayTime priorModels `json:"play_time"`
	Rosters  priorModels `json:"rosters"`
}

// priorModels holds models that pick their features by name. Any may be nil.
type priorModels struct {
	Quit           *linear.Stored `json:"quit,omitempty"`
	Lapse          *linear.Stored `json:"lapse,omitempty"`
	Damage         *damageModel   `json:"damage,omitempty"`
	InferredDamage *damageModel   `json:"inferred_damage,omitempty"`
}

func (m priorModels) damage(inferred bool) *damageModel {
	if inferred {
		return m.InferredDamage
	}
	return m.Damage
}

//go:embed prior.json
var priorJSON []byte

// BuiltInPrior returns the prior that ships with the product.
var BuiltInPrior = borrow.BuiltIn[Prior](priorJSON)

// priorHorizon is the horizon, in days, that the prior predicts quits for.
const priorHorizon = 7

func (f *forecaster) prior() priorModels {
	if f.settings.Prior == nil {
		return priorModels{}
	}
	models := f.settings.Prior.Rosters
	if f.state.Known.Kinds.HasPlayTime() {
		models = f.settings.Prior.PlayTime
	}
	if models.Quit != nil {
		quit := *models.Quit
		quit.Intercept += math.Log(float64(f.settings.HorizonDays) / priorHorizon)
		models.Quit = &quit
	}
	return models
}

// portableNames returns the names of a set's features, with "" for those that the prior
// must treat as missing: where almost no ties are logged, having none says nothing.
func portableNames(set features.Set, s *timeline.State) []string {
	names := set.Names()
	for j, f := range set {
		if s.InfersCompanions() && (f.Needs == features.Ties || f.Needs == features.Interactions) {
			names[j] = ""
		}
	}
	return names
}

// portableFeatures returns those that mean the same in every game. Levels and money have a game's own scale.
func portableFeatures() features.Set {
	return slices.DeleteFunc(features.All(game.Names{}), func(f *features.Feature) bool {
		return f.Needs == features.Levels || f.Needs == features.Purchases
	})
}

// PriorSample is one server's contribution to a prior.
type PriorSample struct {
	quits, lapses table
	source        source
	columns       columns
}

// NewPriorSample reads a whole history, and keeps about the given number of its rows.
func NewPriorSample(ctx context.Context, h *game.History, rows int) (*PriorSample, error) {
	src := newSource("", h, Settings{Method: Default, HorizonDays: priorHorizon, Seed: 1}, timeline.DefaultSettings(), h.Days[0].Day)
	if err := src.advance(ctx, h.Cutoff); err != nil {
		return nil, err
	}
	c := src.columnsFor(portableFeatures())
	for j, name := range portableNames(c.set, src.state) {
		if name == "" {
			c.at[j] = absent
		}
	}
	quits := src.labelQuits(src.state, src.wholeHorizon)
	positives, negatives := countLabels(quits)
	sample := &PriorSample{source: src, columns: c, quits: subsample(quits, c, 1, float64(rows)/4/positives, float64(rows)*3/4/negatives)}
	sample.lapses = lapses.table(src, c)
	// Equal counts give each server the same say in the base rate.
	sample.quits.cases, sample.lapses.cases = 1, min(1, sample.lapses.cases)
	return sample, nil
}

// FitPrior fits ridge models to the samples, each with a base rate of its own.
func FitPrior(ctx context.Context, samples []*PriorSample) (*Prior, error) {
	p := &Prior{}
	for playTime, models := range map[bool]*priorModels{true: &p.PlayTime, false: &p.Rosters} {
		alike := slices.DeleteFunc(slices.Clone(samples), func(s *PriorSample) bool { return s.source.history.Kinds().HasPlayTime() != playTime })
		if len(alike) == 0 {
			continue
		}
		if err := models.fit(ctx, alike); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (m *priorModels) fit(ctx context.Context, samples []*PriorSample) error {
	set := portableFeatures()
	ridge := func(t table, signs []int8) (*linear.Additive, error) {
		// The penalty grows with the table: more rows of these games say no more about the next.
		const l2PerRow = 0.04
		return linear.FitAdditive(ctx, t.x, t.labels, t.offsets, signs, l2PerRow*float64(len(t.labels)))
	}
	quit, err := ridge(poolTables(lists.Map(samples, func(s *PriorSample) table { return s.quits })), set.Constraints())
	if err != nil {
		return err
	}
	lapse, err := ridge(poolTables(lists.Map(samples, func(s *PriorSample) table { return s.lapses })), nil)
	if err != nil {
		return err
	}
	m.Quit, m.Lapse = quit.Store(set.Names()), lapse.Store(set.Names())

	departures := map[bool][]departure{}
	for _, s := range samples {
		model := &ensemble{Members: []member{{Weight: 1, Ridge: quit, RidgeShare: 1}}}
		model.Intercept = levelShift(model.raw(s.quits.x), s.quits)
		theirs, _ := s.source.departures(s.source.pastRisks(model, s.columns))
		inferred := s.source.state.InfersCompanions()
		departures[inferred] = append(departures[inferred], theirs...)
	}
	for inferred, model := range map[bool]**damageModel{false: &m.Damage, true: &m.InferredDamage} {
		if len(departures[inferred]) == 0 {
			continue
		}
		fitted, err := fitDamage(ctx, departures[inferred], inferred)
		if err != nil {
			return err
		}
		*model = &damageModel{lists.Map(fitted.Size, linear.Round), linear.Round(fitted.Floor), lists.Map(fitted.Shares, linear.Round)}
	}
	return nil
}
