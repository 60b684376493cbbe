package main

import (
	"context"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"guildgraph/cmd/guildgraph/internal/console"
	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/internal/ingest/predictions"
	"guildgraph/internal/output/export"
	"guildgraph/pipeline"
)

func backtestCommand(a *app) *cobra.Command {
	var from dateFlag
	var out, theirs string
	var fromGraph bool
	var contacts uint
	cmd := &cobra.Command{
		Use:   "backtest --from DATE",
		Short: "Replay past weeks, to see how well the models would have done",
		Long: `Take a cutoff every week, train on its past alone, and score the predictions on
the week that followed, beside simple rules. It first says how many leavers a team
would have reached, and whether guild events go with leaving the game. Nothing is published.`,
		Example: `  guildgraph backtest --from 2025-02-03
  guildgraph backtest --from 2025-02-03 --model guildnet --out predictions
  guildgraph backtest --from 2025-02-03 --predictions mine`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if contacts < 1 || contacts > math.MaxInt32 {
				return usagef("--contacts must be from 1 to %d, not %d", math.MaxInt32, contacts)
			}
			request := pipeline.BacktestRequest{From: *from.day, FromGraph: fromGraph, Contacts: int(contacts)}
			if cmd.Flags().Changed("predictions") {
				var err error
				if request.Predictions, err = predictions.Read(cmd.Context(), theirs); err != nil {
					return err
				}
				out = apartFrom(theirs, out)
			}
			return runBacktest(cmd.Context(), a, request, out)
		},
	}
	cmd.Flags().Var(&from, "from", "the first cutoff")
	cmd.Flags().StringVar(&out, "out", ".", "the `DIR` for quit.csv, lapse.csv and guilds.csv")
	cmd.Flags().StringVar(&theirs, "predictions", "", "a `DIR` with your own quit.csv, lapse.csv or guilds.csv, to score beside the models")
	cmd.Flags().UintVar(&contacts, "contacts", game.DefaultContacts, "how many players your team can contact in a week, `N`")
	addFromGraphFlag(cmd.Flags(), &fromGraph)
	addModelFlags(cmd.Flags())
	cobra.CheckErr(cmd.MarkFlagRequired("from"))
	return cmd
}

func runBacktest(ctx context.Context, a *app, request pipeline.BacktestRequest, dir string) error {
	// Made first, so that a wrong folder does not cost a whole backtest.
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	p, err := a.connect(ctx)
	if err != nil {
		return err
	}
	result, err := p.BacktestWith(ctx, request)
	if err != nil {
		return err
	}
	if err := a.print(result, func(w io.Writer) error { return console.Backtest(w, result) }); err != nil {
		return err
	}
	writers := map[string]func(io.Writer, *game.Backtest) error{predictions.RisksFile: export.PredictedRisks, predictions.GuildsFile: export.PredictedGuilds}
	if slices.ContainsFunc(result.Cutoffs, func(c game.BacktestCutoff) bool { return len(c.Lapses) > 0 }) {
		writers[predictions.LapsesFile] = export.PredictedLapses
	}
	var written []string
	for _, name := range slices.Sorted(maps.Keys(writers)) {
		written = append(written, filepath.Join(dir, name))
		if err := a.writeTo(filepath.Join(dir, name), func(w io.Writer) error { return writers[name](w, result) }); err != nil {
			return err
		}
	}
	a.note("The predictions are in %s.", strings.Join(written, ", "))
	return nil
}

func reportCommand(a *app) *cobra.Command {
	var cutoff dateFlag
	var tune bool
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Compute the two papers' tables for this server",
		Long: `Compute the tables of Patil et al. and Deng et al. for this server, by the papers'
own protocols. For the accuracy to expect from a run, use backtest.`,
		Example: "  guildgraph report\n  guildgraph report --tune --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, err := a.connect(cmd.Context())
			if err != nil {
				return err
			}
			report, err := p.Report(cmd.Context(), pipeline.ReportRequest{Cutoff: cutoff.day, Tune: tune})
			if err != nil {
				return err
			}
			return a.print(report, func(w io.Writer) error { return console.Report(w, report) })
		},
	}
	cmd.Flags().Var(&cutoff, "cutoff", "use only what was observed before this day")
	cmd.Flags().BoolVar(&tune, "tune", false, "also sample Deng's grid of GuildNet's settings")
	cmd.Flags().Uint64("seed", 1, "the `SEED` of everything random")
	config.Bind(cmd.Flags(), "seed", "model.seed")
	return cmd
}
