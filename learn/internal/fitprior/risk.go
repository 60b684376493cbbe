package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"text/tabwriter"

	"gonum.org/v1/gonum/floats"

	"guildgraph/game"
	"guildgraph/internal/simulate"
	"guildgraph/internal/testkit/reallogs"
	"guildgraph/learn/internal/borrow"
	"guildgraph/learn/internal/risk"
	"guildgraph/learn/internal/timeline"
)

const horizon = 7

// riskSimulations covers new and old servers, and each set of logs that a game might keep.
func riskSimulations() (all []simulate.Options) {
	for i, age := range []int{0, 0, 0, 20, 40, 90, 200, 300} {
		all = append(all, simulate.Options{Genre: simulate.Strategy, Seed: uint64(101 + i), Players: 2000, Days: 42, Age: age, DumpEvery: 1 + i%4/3*2})
	}
	for i, kinds := range [][]game.Kind{
		{game.Census}, {game.Census, game.Interactions, game.Friends}, {game.Sessions, game.Events},
		{game.Rosters, game.Interactions}, {game.Events},
	} {
		options := simulate.Options{Seed: uint64(201 + i), Players: 1500, Days: 42}
		for _, kind := range kinds {
			options.Kinds = options.Kinds.With(kind)
		}
		all = append(all, options)
	}
	return all
}

// riskSamples holds each server's rows for the prior of the risk models.
type riskSamples []riskSample

type riskSample struct {
	*risk.PriorSample
	game string
}

func loadRiskSamples(ctx context.Context) (model, error) {
	var samples riskSamples
	err := eachServer(ctx, riskSimulations(), func(s server) error {
		rows := 24_000
		if s.simulated {
			rows = 5_000 // A real server counts as much as several simulations.
		}
		sample, err := risk.NewPriorSample(ctx, s.History, rows)
		samples = append(samples, riskSample{sample, s.game})
		return err
	})
	return samples, err
}

// fitWithout leaves out the samples of one game, or of none.
func (samples riskSamples) fitWithout(ctx context.Context, leftOut string) (*risk.Prior, error) {
	var kept []*risk.PriorSample
	for _, s := range samples {
		if s.game != leftOut {
			kept = append(kept, s.PriorSample)
		}
	}
	return risk.FitPrior(ctx, kept)
}

// fit puts each term on a line, so that a change of the prior can be read in a diff.
func (samples riskSamples) fit(ctx context.Context) ([]byte, error) {
	prior, err := samples.fitWithout(ctx, "")
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(prior)
	lineStarts := regexp.MustCompile(`\{"feature"|"(play_time|rosters|quit|lapse|damage|inferred_damage)":`)
	return lineStarts.ReplaceAll(text, []byte("\n$0")), err
}

// measure prints quit risk's ROC AUC and average precision with borrowing, without it, and by the rule.
func (samples riskSamples) measure(ctx context.Context, w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "log\tdays\tquits\tROC AUC\talone\trule\tavg. precision\talone\trule\tBrier skill\talone\trule")
	sums, rows := make([]float64, 9), 0.0
	for _, log := range realLogs {
		h, err := reallogs.Load(ctx, log.files...)
		if err != nil {
			return err
		}
		prior, err := samples.fitWithout(ctx, log.game)
		if err != nil {
			return err
		}
		with, err := firstWeeks(ctx, h, risk.Settings{Prior: prior})
		if err != nil {
			return err
		}
		without, err := firstWeeks(ctx, h, risk.Settings{})
		if err != nil {
			return err
		}
		for i, days := range cuts {
			figures := compare(with[i], without[i])
			printRow(table, fmt.Sprintf("%s\t%d\t%d", log.name, days, with[i].Positives), figures)
			if len(figures) > 0 {
				floats.Add(sums, figures)
				rows++
			}
		}
	}
	floats.Scale(1/rows, sums)
	printRow(table, "mean\t\t", sums)
	if err := measureWithPeer(ctx, table); err != nil {
		return err
	}
	return table.Flush()
}

// measureWithPeer scores the summer census with the winter census, which ended before it, in place of the prior.
func measureWithPeer(ctx context.Context, w io.Writer) error {
	summer, err := reallogs.Load(ctx, reallogs.Summer)
	if err != nil {
		return err
	}
	winter, err := reallogs.Load(ctx, reallogs.Winter)
	if err != nil {
		return err
	}
	with, err := firstWeeks(ctx, summer, risk.Settings{Peers: []borrow.Peer{{Server: "winter", History: winter}}})
	if err != nil {
		return err
	}
	without, err := firstWeeks(ctx, summer, risk.Settings{})
	if err != nil {
		return err
	}
	for i, days := range cuts {
		printRow(w, fmt.Sprintf("summer, winter as peer\t%d\t%d", days, with[i].Positives), compare(with[i], without[i]))
	}
	return nil
}

// compare returns nothing for a week without quits.
func compare(with, without game.ModelQuality) (figures []float64) {
	for i, m := range with.Metrics {
		if m.Metric != "top_5_percent" {
			figures = append(figures, m.Model, without.Metrics[i].Model, m.Rule)
		}
	}
	return figures
}

func printRow(w io.Writer, start string, figures []float64) {
	fmt.Fprint(w, start)
	for _, x := range figures {
		fmt.Fprintf(w, "\t%.3f", x)
	}
	fmt.Fprintln(w)
}

// firstWeeks returns the quality of quit risk at each cut.
func firstWeeks(ctx context.Context, h *game.History, settings risk.Settings) (all []game.ModelQuality, err error) {
	first := h.Days[0].Day
	h = h.Before(first + game.Day(slices.Max(cuts)+horizon))
	settings.Method, settings.HorizonDays, settings.Seed = risk.Default, horizon, 1
	learner := risk.NewLearner(h, settings, first)
	var forecasts, heldOut []*risk.Forecast
	end, err := timeline.Sweep(ctx, h, timeline.DefaultSettings(), func(s *timeline.State) error {
		if err := learner.Observe(ctx, s); err != nil || !slices.Contains(cuts, s.Days) {
			return err
		}
		f, err := learner.Forecast(ctx, s, heldOut)
		forecasts = append(forecasts, f)
		if s.Days%horizon == 0 { // A run holds out whole weeks before its cutoff.
			heldOut = append(heldOut, f)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for i := range forecasts {
		all = append(all, learner.Evaluate(end, forecasts[i:i+1])[0].Quality())
	}
	return all, nil
}
