package learn

import (
	"cmp"
	"context"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/estimate"
	"guildgraph/internal/lists"
	"guildgraph/internal/progress"
	"guildgraph/learn/internal/eval"
	"guildgraph/learn/internal/recommend"
)

// guildBacktest is the recommendations' part of a backtest.
type guildBacktest struct {
	weeks    []*recommend.Week
	table    []game.BacktestRow
	warnings []string
}

// joinerGroups are the joiners that the table has rows for.
var joinerGroups = []struct {
	output string
	has    func(recommend.Joiner) bool
}{
	{recommend.Recommended, func(j recommend.Joiner) bool { return !j.Newcomer }},
	{recommend.Recommended + "_no_guild", func(j recommend.Joiner) bool { return j.NoGuild }},
	{recommend.Recommended + "_newcomers", func(j recommend.Joiner) bool { return j.Newcomer }},
}

func backtestGuilds(ctx context.Context, h *game.History, o Options, cutoffs []game.Day) (g guildBacktest, err error) {
	for i, cutoff := range cutoffs {
		progress.Report(ctx, "replaying recommendations", int64(i), int64(len(cutoffs)))
		config := o.recommendConfig()
		config.FitDay = guildFitDay(h, o.fitDay(h, cutoff))
		t, err := recommend.Backtest(ctx, h, cutoff, config, o.ranker())
		if err != nil {
			return g, err
		}
		g.weeks = append(g.weeks, t)
	}
	for _, group := range joinerGroups {
		if err := g.evaluateRanks(ctx, o, group.output, group.has); err != nil {
			return g, err
		}
	}
	g.table = append(g.table, concentrationRows(g.weeks, o.ranker(), o.Seed)...)
	return g, g.evaluateStays(ctx, o.Seed)
}

func (g *guildBacktest) evaluateRanks(ctx context.Context, o Options, output string, counts func(recommend.Joiner) bool) error {
	others := slices.DeleteFunc(RecommendModels(), func(model string) bool { return model == o.ranker() })
	// A model is left out unless the logs could feed it in every week.
	models := slices.DeleteFunc(append([]string{o.ranker()}, others...), func(model string) bool {
		return slices.ContainsFunc(g.weeks, func(w *recommend.Week) bool { return len(w.Ranks[model]) < len(w.Joiners) })
	})
	ranks := eval.New(output, eval.Ranking, models...)
	for _, w := range g.weeks {
		for i, j := range w.Joiners {
			if counts(j) {
				ranks.AddRanks(int32(j.Player), lists.Map(models, func(model string) int { return w.Ranks[model][i] })...)
			}
		}
		ranks.EndCutoff()
	}
	rows, err := ranks.Rows(ctx, o.Seed)
	for i := range rows {
		rows[i].Baseline = rows[i].Model != o.ranker()
	}
	g.table = append(g.table, rows...)
	if output != recommend.Recommended {
		return err
	}
	if !ranks.Judged() {
		g.warnings = append(g.warnings, eval.Unjudged(recommend.Recommended))
	} else if o.ranker() == recommend.Default {
		g.warnings = append(g.warnings, ranks.BetterBaselines()...)
	}
	return err
}

func (g *guildBacktest) evaluateStays(ctx context.Context, seed uint64) error {
	stays := eval.New(recommend.StayChance, eval.Event, recommend.Default, recommend.StayRule)
	for _, w := range g.weeks {
		for _, c := range w.Stays {
			stays.Add(int32(c.Player), estimate.One(c.Lasted), c.Model, c.Rule)
		}
		stays.EndCutoff()
	}
	rows, err := stays.Rows(ctx, seed)
	g.table = append(g.table, rows...)
	if warning := stays.Verdict(); warning != "" {
		g.warnings = append(g.warnings, warning)
	}
	return err
}

func (g *guildBacktest) addTo(b *game.Backtest, o Options) {
	b.Table, b.Warnings = append(b.Table, g.table...), append(b.Warnings, g.warnings...)
	for i, t := range g.weeks {
		cutoff := &b.Cutoffs[i]
		for _, list := range t.Lists {
			cutoff.Guilds = append(cutoff.Guilds, game.PredictedGuilds(list))
		}
		slices.SortFunc(cutoff.Guilds, func(a, b game.PredictedGuilds) int { return cmp.Compare(a.Player, b.Player) })
		if why, ok := t.Fallbacks[o.ranker()]; ok {
			cutoff.Fallbacks = append(cutoff.Fallbacks, recommend.Recommended+": "+why)
		}
	}
}
