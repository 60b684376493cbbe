package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"guildgraph/game"
	"guildgraph/internal/output/export"
	"guildgraph/internal/output/table"
	"guildgraph/internal/output/target"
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
		Short: "Write a run's results, or the training table, to a file, a bucket or a database",
		Example: `  guildgraph export players > players.csv
  guildgraph export recommendations --out s3://scores/recommendations.parquet
  guildgraph export players --stage playing --out 'postgres://writer@db/warehouse?table=scores.players'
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
	cmd.Flags().Lookup("out").Usage = "the `FILE` to write, or an s3://, gs://, postgres:// or mysql:// URL (default: standard output)"
	cmd.AddCommand(exportFeaturesCommand(a), exportListedCommand(a))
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
	fill := func(out *table.Writer) error {
		for _, server := range servers {
			if c.all && server.CurrentRun == "" {
				c.note("Server %q has no published run.", server.Name)
				continue
			}
			if err := c.store.Writer.Repair(ctx, server.Name); err != nil {
				return err
			}
			if err := c.store.Exports.Write(ctx, out, what, server, c.run); err != nil {
				return err
			}
		}
		return nil
	}
	return c.writeTable(ctx, c.out, target.Table{Name: name, Columns: what.Columns, Format: format, Servers: serverNames(servers), Fill: fill})
}

func exportListedCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "listed",
		Short: "Bring the exports in the settings up to date, for every server",
		Long: `Bring the exports in the settings up to date, for every server. They follow each run
by themselves, so this is for a new one, or to try a failed one again at once.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if len(a.config.Exports) == 0 {
				return usagef("the settings list no exports")
			}
			servers, err := a.servers(cmd.Context(), true)
			for _, server := range servers {
				err = errors.Join(err, a.store.Exports.Update(cmd.Context(), a.config.Exports, server.Name))
			}
			return err
		},
	}
}

// warnOfExports is for a command whose own job matters more.
func warnOfExports(ctx context.Context, a *app, name string) {
	if len(a.config.Exports) == 0 {
		return
	}
	server, err := a.store.Servers.Get(ctx, name)
	if err != nil {
		return
	}
	statuses, _ := a.store.Exports.Statuses(ctx, a.config.Exports, server) // The command has reported a database that is out of reach.
	for _, s := range statuses {
		if s.State == game.ExportFailing {
			a.note("Warning: export %s of server %s failed: %s. `guildgraph export listed` tries again.", s.Name, name, s.Error)
		}
	}
}
