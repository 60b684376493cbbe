package main

import (
	"context"

	"github.com/spf13/cobra"

	"guildgraph/game"
	"guildgraph/internal/output/export"
	"guildgraph/internal/output/table"
	"guildgraph/internal/output/target"
	"guildgraph/pipeline"
)

func exportFeaturesCommand(a *app) *cobra.Command {
	var from, cutoff dateFlag
	var every int
	var format, out string
	var fromGraph bool
	cmd := &cobra.Command{
		Use:   "features",
		Short: "Write the training table, with its labels",
		Long: `Write a row for each active player at each cutoff: cutoff, player, every feature
as it stood then, and the labels quit and lapsed where the logs show them.
It needs no run.`,
		Example: `  guildgraph export features --out features.parquet
  guildgraph export features --from 2025-02-03 --every 7 > features.csv`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if every < 1 {
				return usagef("--every must be 1 or more, not %d", every)
			}
			if target.ByServer(out) {
				return usagef("the training table goes to a file or a bucket, and not to a database")
			}
			chosen, err := a.tableFormat(format, out, table.CSV)
			if err != nil {
				return err
			}
			request := pipeline.FeaturesRequest{From: from.day, Every: every, Cutoff: cutoff.day, FromGraph: fromGraph}
			return exportFeatures(cmd.Context(), a, out, chosen, request)
		},
	}
	cmd.Flags().Var(&from, "from", "the first cutoff (default: the end of the logs' first day)")
	cmd.Flags().IntVar(&every, "every", 1, "the `DAYS` between cutoffs")
	cmd.Flags().Var(&cutoff, "cutoff", "use only what was observed before this day, for the labels too")
	addFromGraphFlag(cmd.Flags(), &fromGraph)
	addTableFlags(cmd.Flags(), &format, &out)
	return cmd
}

func exportFeatures(ctx context.Context, a *app, location string, format table.Format, request pipeline.FeaturesRequest) error {
	p, err := a.connect(ctx)
	if err != nil {
		return err
	}
	features, err := p.Features(ctx, request)
	if err != nil {
		return err
	}
	for _, warning := range features.Warnings {
		a.note("warning: %s", warning)
	}
	fill := func(out *table.Writer) error {
		return features.Each(ctx, func(row game.FeatureRow) error { return export.WriteFeatures(out, row) })
	}
	return a.writeTable(ctx, location, target.Table{Name: "features", Columns: export.FeatureColumns(features.Features), Format: format, Fill: fill})
}
