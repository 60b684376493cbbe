package learn_test

import (
	stdcmp "cmp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/simulate"
	"guildgraph/learn"
)

func TestNothingAfterACutoffChangesItsPredictions(t *testing.T) {
	h := smallHistory()
	day := h.Days[len(h.Days)-9]
	before := func(r game.Row) bool { return r.Time < day.Start }
	want := must(learn.Backtest(t.Context(), h, learn.BacktestPlan{From: day.Day}, quick())).Cutoffs[0]
	// The simulator's playing players stop almost at random, so the rule may do as well there.
	other := func(fallback string) bool { return !strings.HasPrefix(fallback, "lapse_risk: on held-out weeks") }
	if len(want.Risks) == 0 || len(want.Lapses) == 0 || len(want.Guilds) == 0 || slices.ContainsFunc(want.Fallbacks, other) {
		t.Fatalf("the models did not all train: %q", want.Fallbacks)
	}

	t.Run("changed", func(t *testing.T) {
		other, log := smallServer, &game.Log{}
		other.Seed, other.Players, other.Days = 99, 700, other.Days+3
		copyRows(log, smallLog(), before)
		copyRows(log, must(simulate.Log(t.Context(), other)), func(r game.Row) bool { return !before(r) })
		log.Add(game.Interactions, game.Row{Time: day.End, Player: log.Word("x"), Other: log.Word("y"), Label: log.Word("a new kind"), Amount: 1})
		got := must(learn.Backtest(t.Context(), derived(log), learn.BacktestPlan{From: day.Day}, quick())).Cutoffs[0]
		if got.Quits == want.Quits {
			t.Error("the future is the same")
		}
		if !slices.Equal(got.Risks, want.Risks) || !cmp.Equal(got.Guilds, want.Guilds) {
			t.Error("the predictions differ")
		}
	})

	t.Run("deleted", func(t *testing.T) {
		log := &game.Log{}
		copyRows(log, smallLog(), before)
		pages := pages.Archive{}
		must(pages.Merge(t.Context(), log, nil))
		past := must(derive.History(t.Context(), pages, h.Rules, day.Start))
		var got []game.PredictedRisk
		for _, p := range must(learn.Run(t.Context(), past, quick())).Players {
			if p.QuitRisk != nil {
				got = append(got, game.PredictedRisk{Player: p.ID, QuitRisk: *p.QuitRisk, DamageIfQuit: *p.DamageIfQuit})
			}
		}
		if !slices.Equal(got, want.Risks) {
			t.Error("a run on the past alone predicts otherwise")
		}
	})
}

func TestABacktestNeedsAPastAndAWholeWeekAfter(t *testing.T) {
	h := smallHistory()
	for _, from := range []game.Day{h.Days[0].Day, h.Calendar.Day(h.Cutoff) - 6} {
		if _, err := learn.Backtest(t.Context(), h, learn.BacktestPlan{From: from}, quick()); err == nil || !strings.Contains(err.Error(), "must be from "+h.Days[1].Day.String()) {
			t.Errorf("from %s: %v", from, err)
		}
	}
}

func TestReachCountsTheLeaversAmongThoseContacted(t *testing.T) {
	h, o := smallHistory(), quick()
	from := h.Days[len(h.Days)-8]
	run := must(learn.Run(t.Context(), h.Before(from.Day), o))
	past := slices.DeleteFunc(run.Players, func(p game.PlayerScore) bool { return p.ValueAtRisk == nil || run.StageOf(p.ID) != game.StagePlaying })
	slices.SortFunc(past, func(a, b game.PlayerScore) int { return stdcmp.Compare(*b.ValueAtRisk, *a.ValueAtRisk) })
	var all, reached int
	const contacts = 80
	for i, p := range past {
		if slices.ContainsFunc(smallResults().Quits, func(q game.Quit) bool {
			return q.Player == p.ID && q.Guild == p.Guild && q.Reason == game.Left && !q.KnownAt.Before(from.Start.UTC()) && q.KnownAt.Before(from.Start.UTC().AddDate(0, 0, 7))
		}) {
			if all++; i < contacts {
				reached++
			}
		}
	}
	b := must(learn.Backtest(t.Context(), h, learn.BacktestPlan{From: from.Day, Contacts: contacts}, o))
	if len(b.Reach) != 1 {
		t.Fatalf("one week can judge quits and not lapses, but got %+v", b.Reach)
	}
	if r := b.Reach[0]; reached == 0 || reached == all || r.All.Players != all || r.Model.Players != reached || r.Model.Value > r.All.Value {
		t.Errorf("want %d of %d, got: %s", reached, all, r.Summary)
	}
}
