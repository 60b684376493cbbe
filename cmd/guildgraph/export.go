package main

import (
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"guildgraph/game"
	"guildgraph/internal/output/export"
	"guildgraph/internal/output/table"
	"guildgraph/internal/output/table/parquet"
)

// exporter is the export command, with its flags.
type exporter struct {
	*app
	run, format, out string
	all              bool
	options          export.Options
}

func exportCommand(a *app) *cobra.Command {
	c := &exporter{app: a}
	cmd := &cobra.Command{
		Use:   "export " + strings.Join(export.Names(), "|"),
		Short: "Write a run's results, or the training table, as CSV, JSON Lines or Parquet",
		Example: `  guildgraph export players > players.csv
  guildgraph export recommendations --out recommendations.parquet
  guildgraph export quits --all-servers --format jsonl`,
		Args:      cobra.ExactArgs(1),
		ValidArgs: export.Names(),
		RunE:      func(cmd *cobra.Command, args []string) error { return c.export(cmd.Context(), args[0]) },
	}
	cmd.Flags().StringVar(&c.run, "run", "", "the run's `ID` (default: the current one)")
	addTableFlags(cmd.Flags(), &c.format, &c.out)
	cmd.Flags().BoolVar(&c.all, "all-servers", false, "export every server's current run")
	cmd.Flags().BoolVar(&c.options.Embeddings, "embeddings", false, "add the embeddings of players or guilds")
	addStageFlag(cmd.Flags(), &c.options.Stages, "the active players")
	cmd.Flags().StringArrayVar(&c.options.Where, "where", nil, "a `CONDITION` on a column, such as 'quit_risk>0.2'; repeat it for several")
	cmd.MarkFlagsMutuallyExclusive("run", "all-servers")
	cmd.AddCommand(exportFeaturesCommand(a))
	return cmd
}

// addStageFlag leaves the filter nil unless the flag is given.
func addStageFlag(flags *pflag.FlagSet, filter **game.StageFilter, byDefault string) {
	flags.Func("stage", "the `STAGES` of the players: playing, occasional, away or gone, with commas between; or all (default: "+byDefault+")", func(text string) error {
		stages, err := game.ParseStageFilter(text)
		*filter = &stages
		return err
	})
}

func addTableFlags(flags *pflag.FlagSet, format, out *string) {
	flags.StringVar(format, "format", "", "the `FORMAT`: csv, jsonl, parquet or table (default: by --out, or else csv)")
	flags.StringVarP(out, "out", "o", "", "the `FILE` to write (default: standard output)")
}

func (c *exporter) export(ctx context.Context, name string) error {
	what, err := export.Find(name, c.options)
	if err != nil {
		return usageError{err}
	}
	format, err := c.tableFormat(c.format, c.out, table.CSV)
	if err != nil {
		return err
	}
	servers, err := c.servers(ctx, c.all)
	if err != nil {
		return err
	}
	return c.writeTo(c.out, func(w io.Writer) error {
		out, err := parquet.New(w, format, what.Columns)
		if err != nil {
			return err
		}
		for _, server := range servers {
			if c.all && server.CurrentRun == "" {
				c.note("Server %q has no published run.", server.Name)
			} else if err := c.exportRun(ctx, out, what, server, c.run); err != nil {
				return err
			}
		}
		return out.Close()
	})
}

func (c *exporter) exportRun(ctx context.Context, out *table.Writer, what export.Table, server game.Server, id string) error {
	if err := c.store.Writer.Repair(ctx, server.Name); err != nil {
		return err
	}
	run, err := c.store.Runs.Get(ctx, server.Name, id)
	if err != nil {
		return err
	}
	results, err := c.store.Runs.Results(ctx, server.Name, run.ID)
	if err != nil {
		return err
	}
	outreach, err := c.store.Outreach.Get(ctx, server)
	if err != nil {
		return err
	}
	return what.Write(out, run, results, outreach)
}
