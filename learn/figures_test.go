package learn_test

import (
	"flag"
	"slices"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/testkit/reallogs"
	"guildgraph/learn"
)

var figures = flag.Bool("figures", false, "backtest the real logs against the published floors, which takes minutes")

func metric(t *testing.T, b *game.Backtest, output, model, name string) float64 {
	t.Helper()
	for _, row := range b.Table {
		for _, m := range row.Metrics {
			if row.Output == output && row.Model == model && m.Metric == name {
				return m.Value
			}
		}
	}
	t.Fatalf("the table has no %s of %s by %s", name, output, model)
	return 0
}

func realBacktest(t *testing.T, from string, files ...string) *game.Backtest {
	t.Helper()
	if !*figures {
		t.Skip("takes minutes; ask for it with -figures")
	}
	return must(learn.Backtest(t.Context(), reallogs.History(t, files...), learn.BacktestPlan{From: must(game.ParseDay(from))}, learn.DefaultOptions()))
}

type floor struct {
	output, model, metric string
	least                 float64
}

// The floors are a little under the manual's figures, by about the spread over seeds.
func TestTheRealLogsReachTheirFloors(t *testing.T) {
	for _, log := range []struct {
		name, from string
		files      []string
		floors     []floor
	}{
		{"summer census", "2008-07-08", []string{reallogs.Summer}, []floor{
			{"quit_risk_playing", "default", "average_precision", 0.10},
			{"lapse_risk_playing", "default", "roc_auc", 0.725},
			{"lapse_risk_playing", "default", "average_precision", 0.315},
			{"return_chance", "default", "roc_auc", 0.75},
			{"quit_risk", "default", "roc_auc", 0.73},
			{"quit_risk", "default", "average_precision", 0.085},
			{"quit_risk", "default", "brier_skill", 0.025},
			{"damage_if_quit", "default", "correlation", 0.55},
			{"damage_if_quit", "default", "roc_auc", 0.87},
			{"recommended", "default", "hr5", 0.59},
			{"recommended", "default", "ndcg5", 0.42},
			{"recommended", "network", "ndcg5", 0.41},
			{"recommended", "guildnet", "ndcg5", 0.30},
		}},
		{"Travian 2009", "2009-12-08", []string{reallogs.TravianRosters, reallogs.TravianInteractions}, []floor{
			{"quit_risk", "default", "roc_auc", 0.66},
			{"quit_risk", "default", "average_precision", 0.27},
			{"damage_if_quit", "default", "correlation", 0.73},
			{"recommended", "default", "ndcg5", 0.57},
			{"recommended", "network", "ndcg5", 0.55},
		}},
		{"Travian 2025", "2025-02-14", reallogs.Travian2025, []floor{
			{"quit_risk", "default", "roc_auc", 0.75},
			{"quit_risk", "default", "average_precision", 0.37},
			{"quit_risk_playing", "default", "average_precision", 0.39},
			{"recommended", "default", "ndcg5", 0.32},
			{"recommended_no_guild", "default", "ndcg5", 0.26},
		}},
		{"Grepolis", "2026-03-01", reallogs.Grepolis, []floor{
			{"quit_risk", "default", "roc_auc", 0.885},
			{"quit_risk", "default", "average_precision", 0.30},
			{"lapse_risk_playing", "default", "roc_auc", 0.79},
			{"lapse_risk_playing", "default", "average_precision", 0.16},
			{"recommended", "default", "ndcg5", 0.59},
			{"recommended_no_guild", "default", "ndcg5", 0.60},
		}},
	} {
		t.Run(log.name, func(t *testing.T) {
			b := realBacktest(t, log.from, log.files...)
			for _, f := range log.floors {
				got := metric(t, b, f.output, f.model, f.metric)
				if t.Logf("%s by %s: %s is %.3f", f.output, f.model, f.metric, got); got < f.least {
					t.Errorf("that is below %v", f.least)
				}
			}
			if ratio := metric(t, b, "quit_risk", "default", "mean_ratio"); ratio < 0.8 || ratio > 1.2 {
				t.Errorf("the mean risk is %.2f times the true rate", ratio)
			}
			recommendationsBeatTheRules(t, b)
		})
	}
}

func recommendationsBeatTheRules(t *testing.T, b *game.Backtest) {
	t.Helper()
	ours := metric(t, b, "recommended", "default", "ndcg5")
	for _, row := range b.Table {
		if row.Output == "recommended" && slices.Contains([]string{"recent_joins", "active_members", "time_together"}, row.Model) {
			if theirs := metric(t, b, row.Output, row.Model, "ndcg5"); ours <= theirs {
				t.Errorf("recommendations: NDCG@5 is %.4f, and by %s %.4f", ours, row.Model, theirs)
			}
		}
	}
}

func BenchmarkRunSummerCensus(b *testing.B) {
	h := reallogs.History(b, reallogs.Summer)
	b.ReportAllocs()
	for b.Loop() {
		must(learn.Run(b.Context(), h, learn.DefaultOptions()))
	}
}
