package learn

import (
	"context"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/progress"
	"guildgraph/learn/internal/risk"
	"guildgraph/learn/internal/timeline"
)

// week is the number of days between cutoffs.
const week = 7

// replay is one sweep over a history, with a forecast at each of some cutoffs.
// A forecast is made before the sweep has read the days that it is about.
type replay struct {
	learner *risk.Learner
	state   *timeline.State // At the history's end.
	lapses  *lapseFinder
	plan    replayPlan
	// forecasts are those at the plan's cutoffs, and models made the last of them.
	forecasts []*risk.Forecast
	models    *riskModels
	// trained holds, by cutoff, the forecasts of the days on which models were trained.
	trained map[game.Day]*risk.Forecast
}

// replayPlan says what a replay forecasts.
type replayPlan struct {
	// cutoffs are the days after the last that each forecast has read, in order. fitDays holds the one at which each one's models are fitted.
	cutoffs, fitDays []game.Day
	// models, unless nil, are those of the only fit day.
	models *riskModels
	// compare lists other methods to forecast by.
	compare []risk.Method
	// explained keeps what it takes to explain the last forecast.
	explained bool
}

// heldOutCutoffs returns the weeks before a cutoff by which its models are judged, oldest first. Each has some days before it.
func heldOutCutoffs(h *game.History, cutoff game.Day) (cutoffs []game.Day) {
	// The last day may be incomplete.
	cutoff = min(cutoff, h.Calendar.Day(h.Cutoff))
	for day := cutoff - risk.HeldOutDays; day < cutoff; day += week {
		if day > h.Days[0].Day+2 {
			cutoffs = append(cutoffs, day)
		}
	}
	return cutoffs
}

// newReplay sweeps a history. The models read h. The players' values come from whole, which also has the ignored columns.
func newReplay(ctx context.Context, h, whole *game.History, o Options, plan replayPlan) (r *replay, err error) {
	var training []game.Day
	for _, day := range plan.fitDays {
		if plan.models == nil {
			training = append(append(training, heldOutCutoffs(h, day)...), day)
		}
	}
	settings := o.riskSettings()
	settings.ValueHistory = whole
	r = &replay{plan: plan, models: plan.models, lapses: newLapseFinder(h), trained: map[game.Day]*risk.Forecast{}}
	r.learner = risk.NewLearner(h, settings, slices.Min(slices.Concat(training, plan.cutoffs)))
	if len(plan.compare) == 0 {
		r.learner.TrainUntil(slices.Max(append(training, 0)))
	}
	r.state, err = timeline.Sweep(ctx, h, o.graphSettings(), func(s *timeline.State) error {
		defer progress.Report(ctx, "replaying the days", int64(s.Days), int64(len(h.Days)))
		r.lapses.observe(s)
		if err := r.learner.Observe(ctx, s); err != nil {
			return err
		}
		return r.visit(ctx, h, s, slices.Contains(training, s.Today.Day+1))
	})
	return r, err
}

func (r *replay) visit(ctx context.Context, h *game.History, s *timeline.State, trains bool) (err error) {
	cutoff := s.Today.Day + 1
	i := slices.Index(r.plan.cutoffs, cutoff)
	var f *risk.Forecast
	if trains {
		if f, err = r.train(ctx, h, s, i >= 0 && r.plan.fitDays[i] == cutoff); err != nil {
			return err
		}
	}
	if i < 0 {
		return nil
	}
	if f == nil || r.plan.fitDays[i] != cutoff {
		models := r.models.Models
		if at := r.trained[r.plan.fitDays[i]]; at != nil {
			models = at.Models
		}
		if f, err = r.learner.ForecastWith(ctx, s, models, r.plan.compare...); err != nil {
			return err
		}
	}
	if r.forecasts = append(r.forecasts, f); !r.plan.explained {
		f.Shrink()
	}
	return nil
}

// train forecasts with new models. wanted says that the forecast is one of the plan's, and is not made only for its models or to be judged.
func (r *replay) train(ctx context.Context, h *game.History, s *timeline.State, wanted bool) (*risk.Forecast, error) {
	cutoff := s.Today.Day + 1
	var earlier []*risk.Forecast
	var others []risk.Method
	isFitDay := slices.Contains(r.plan.fitDays, cutoff)
	if isFitDay {
		earlier = lists.Map(heldOutCutoffs(h, cutoff), func(day game.Day) *risk.Forecast { return r.trained[day] })
	}
	if wanted {
		others = r.plan.compare
	}
	progress.Report(ctx, "training the models", int64(s.Days), int64(len(h.Days)))
	f, err := r.learner.Forecast(ctx, s, earlier, others...)
	if err != nil {
		return nil, err
	}
	if r.trained[cutoff] = f; !wanted {
		f.Shrink()
	}
	if isFitDay {
		r.models = &riskModels{Models: f.Models}
	}
	if isFitDay && r.plan.explained {
		r.models.Quality, r.models.Warnings = r.learner.Quality(s, earlier, f)
	}
	return f, nil
}
