package learn

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/panics"
	"guildgraph/learn/internal/premise"
	"guildgraph/learn/internal/risk"
)

// BacktestPlan says what a backtest replays, and what else it reports.
type BacktestPlan struct {
	// From is the first cutoff.
	From game.Day
	// Predictions, unless nil, are scored beside the models'. They are checked before any training.
	Predictions *game.Predictions
	// Contacts is how many players a team can contact in a week. With 0 it is game.DefaultContacts.
	Contacts int
}

// Backtest replays every complete week from the plan's first cutoff on. Each is
// predicted from its own past alone, exactly as a run at that cutoff would.
func Backtest(ctx context.Context, whole *game.History, plan BacktestPlan, o Options) (*game.Backtest, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	if plan.Contacts < 0 {
		return nil, game.Errorf(game.ErrInvalid, "the number of contacts a week must be 1 or more, not %d", plan.Contacts)
	}
	cutoffs, err := weeklyCutoffs(whole, plan.From, max(week, o.HorizonDays))
	if err != nil {
		return nil, err
	}
	whole = whole.WithoutHoles(cutoffs...)
	h, o := o.withoutIgnored(whole)
	theirs, err := matchGiven(ctx, h, o, cutoffs, plan.Predictions)
	if err != nil {
		return nil, err
	}
	var b *game.Backtest
	var guilds guildBacktest
	group, both := errgroup.WithContext(ctx)
	start := func(job func() error) { group.Go(func() error { return panics.Catch(job) }) }
	start(func() (err error) {
		b, err = backtestRisk(both, h, whole, o, cutoffs, theirs, cmp.Or(plan.Contacts, game.DefaultContacts))
		return err
	})
	start(func() (err error) {
		guilds, err = backtestGuilds(both, h, o, cutoffs)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	guilds.addTo(b, o)
	b.Table = append(b.Table, retentionRows(h, o.Seed)...)
	if err := theirs.scoreLists(ctx, b, guilds.weeks, o.Seed); err != nil {
		return nil, err
	}
	b.Warnings = slices.Concat(b.Warnings, theirs.warnings, o.ignoreWarnings(whole))
	return b, nil
}

func weeklyCutoffs(h *game.History, from game.Day, days int) (cutoffs []game.Day, err error) {
	if len(h.Days) == 0 {
		return nil, errNoDays
	}
	first, last := h.Days[0].Day+1, h.Calendar.Day(h.Cutoff)-game.Day(days)
	switch {
	case first > last:
		return nil, fmt.Errorf("a backtest needs a day to learn from and %d to judge by, but the logs run only from %s to %s", days, first-1, h.Cutoff)
	case from < first || from > last:
		return nil, fmt.Errorf("the first cutoff must be from %s to %s, to have logs before it and %d days after, not %s", first, last, days, from)
	}
	for day := from; day <= last; day += week {
		cutoffs = append(cutoffs, day)
	}
	return cutoffs, nil
}

func backtestRisk(ctx context.Context, h, whole *game.History, o Options, cutoffs []game.Day, theirs *given, contacts int) (*game.Backtest, error) {
	others := slices.DeleteFunc([]risk.Method{risk.Default, risk.Patil}, func(m risk.Method) bool { return m == o.riskSettings().Method })
	fitDays := lists.Map(cutoffs, func(cutoff game.Day) game.Day { return cmp.Or(o.fitDay(h, cutoff), cutoff) })
	r, err := newReplay(ctx, h, whole, o, replayPlan{cutoffs: cutoffs, fitDays: fitDays, compare: others})
	if err != nil {
		return nil, err
	}
	b := &game.Backtest{Model: o.Name, Table: []game.BacktestRow{}}
	scored := r.forecasts
	for _, f := range scored {
		b.Cutoffs = append(b.Cutoffs, r.learner.Week(r.state, f))
	}
	for _, t := range r.learner.Evaluate(r.state, scored) {
		rows, err := t.Rows(ctx, o.Seed)
		if err != nil {
			return nil, err
		}
		b.Table = append(b.Table, rows...)
		if warning := t.Verdict(); warning != "" {
			b.Warnings = append(b.Warnings, warning)
		}
	}
	if err := theirs.scoreRisks(ctx, b, r, scored, o.Seed); err != nil {
		return nil, err
	}
	incidents, err := backtestIncidents(ctx, h, o, cutoffs, scored, r.state)
	if err != nil {
		return nil, err
	}
	b.Table, b.Reach = append(b.Table, incidents...), r.learner.Reach(r.state, scored, contacts)
	b.Premise, err = premise.Test(ctx, h, o.graphSettings())
	return b, err
}
