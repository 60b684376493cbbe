package risk

import (
	"context"
	"slices"

	"guildgraph/game"
	"guildgraph/learn/internal/ml/scalar"
	"guildgraph/learn/internal/timeline"
)

// EachRow calls visit for every active player at each of the cutoffs, which are in order. Its
// features are in the order of features.All(h.Names).EverOn(h). The row is valid during the call.
//
// One state stands at the cutoff and gives the features. A second runs just far enough ahead
// to give the labels, so only one cutoff's rows are ever in memory.
func EachRow(ctx context.Context, h *game.History, graph timeline.Settings, settings Settings, cutoffs []game.Day, visit func(game.FeatureRow) error) error {
	now, ahead := newWalker(h, graph, settings), newWalker(h, graph, settings)
	lead := max(settings.HorizonDays, lapseSpan.To)
	for _, cutoff := range cutoffs {
		if err := now.advance(ctx, h.Calendar.Start(cutoff)); err != nil {
			return err
		}
		e, err := now.takeSnapshot(ctx, now.state, now.state.Active)
		if err != nil {
			return err
		}
		if err := ahead.advance(ctx, max(e.after(lead), h.Calendar.Start(cutoff+game.Day(lead)))); err != nil {
			return err
		}
		past := h.Before(cutoff)
		off := now.offColumns(past)
		for row, p := range e.players {
			x := e.x.Row(row)
			for _, column := range off {
				x[column] = scalar.Missing
			}
			err := visit(game.FeatureRow{Cutoff: cutoff, Player: past.Players[p], Features: x, Quit: ahead.quitLabel(e, row), Lapsed: ahead.lapseLabel(e, row)})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// walker steps through a history without collecting examples.
type walker struct {
	*Learner
	state *timeline.State
}

func newWalker(h *game.History, graph timeline.Settings, settings Settings) walker {
	pastTheEnd := h.Calendar.Day(h.Cutoff) + 1 + MemoryDays
	return walker{NewLearner(h, settings, pastTheEnd), timeline.New(h, graph)}
}

// advance applies days until the state reaches an instant, or the history ends.
func (w walker) advance(ctx context.Context, to game.Time) error {
	for (w.state.Days == 0 || w.state.Now < to) && ctx.Err() == nil && w.state.Advance() {
		if err := w.Observe(ctx, w.state); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// offColumns lists the features whose data came only later. A forecast leaves them out too.
func (w walker) offColumns(past *game.History) (off []int) {
	on := w.set.On(past)
	for column, f := range w.set {
		if !slices.Contains(on, f) {
			off = append(off, column)
		}
	}
	return off
}

// quitLabel is nil until the whole horizon has passed, even for one who has quit:
// otherwise the newest labels would all be quits.
func (w walker) quitLabel(e *snapshot, row int) *bool {
	s, horizon := w.state, w.settings.HorizonDays
	end := e.after(horizon)
	if e.stints[row] == noStint || s.Now < end || e.censoredBefore(s, row, end) {
		return nil
	}
	quit := e.quitBefore(s, row, end)
	if !quit && observed(s.Past()[e.days:min(e.days+horizon, s.Days)]) == 0 {
		return nil
	}
	return &quit
}

func (w walker) lapseLabel(e *snapshot, row int) *bool {
	if lapsed, known := w.silent(w.state, e, row, lapseSpan); known {
		return &lapsed
	}
	return nil
}
