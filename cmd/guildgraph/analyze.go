package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"guildgraph/cmd/guildgraph/internal/console"
	"guildgraph/config"
	"guildgraph/internal/output/export"
	"guildgraph/internal/output/table"
	"guildgraph/internal/output/table/parquet"
	"guildgraph/internal/store/nodescores"
	"guildgraph/learn"
	"guildgraph/pipeline"
)

// defaultAnalysisName is the name that a bare --write stands for.
const defaultAnalysisName = "latest"

// analyzer is the analyze command, with its flags.
type analyzer struct {
	*app
	request     pipeline.AnalyzeRequest
	day         dateFlag
	params      []string
	format, out string
}

func analyzeCommand(a *app) *cobra.Command {
	c := &analyzer{app: a}
	cmd := &cobra.Command{
		Use:   "analyze (--guild ID | --cypher QUERY) [--day DATE] [--write [NAME]]",
		Short: "Compute the clustering, weighted degree, blame and cliques of a guild or of any players",
		Long: `Read one subgraph and compute each player's clustering, weighted degree, damage
and chain damage, with the cliques in their guild and the members who bridge them.
It needs no run. With the run's settings, its figures are the run's.`,
		Example: `  guildgraph analyze --guild 103
  guildgraph analyze --guild 103 --day 2025-02-01 --alpha 0.2 --window 30 --write slow_blame
  guildgraph analyze --cypher 'MATCH (p:Scored {server: $server}) WHERE p.quit_risk > 0.2 RETURN p' --out risky.csv`,
		// A flag whose value may be left out gets it only after "=", so the name in "--write NAME" arrives as an argument.
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && c.request.Write == defaultAnalysisName {
				c.request.Write, args = args[0], nil
			}
			if err := cobra.NoArgs(cmd, args); err != nil || !cmd.Flags().Changed("write") {
				return err
			}
			return nodescores.CheckAnalysisName(c.request.Write)
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return c.analyze(cmd.Context()) },
	}
	flags, defaults := cmd.Flags(), learn.DefaultOptions()
	flags.StringVar(&c.request.Guild, "guild", "", "analyze the members, past and present, of the guild with this `ID`")
	flags.StringVar(&c.request.Cypher, "cypher", "", "analyze the players that this `QUERY` returns, as nodes or ids")
	flags.StringArrayVarP(&c.params, "param", "p", nil, "a parameter of the query, as `NAME=VALUE`; repeat it for more")
	flags.Var(&c.day, "day", "the last `DATE` that counts (default: the last of the logs)")
	flags.Float64("theta", defaults.Theta, "the share of a summarised weight that one day replaces")
	flags.Float64("alpha", defaults.Blame.Alpha, "how quickly, per day, an earlier quit's share of blame falls")
	flags.Int("window", defaults.Blame.WindowDays, "how many `DAYS` after a quit another may follow it")
	config.Bind(flags, "theta", "model.theta")
	config.Bind(flags, "alpha", "model.blame.alpha")
	config.Bind(flags, "window", "model.blame.window_days")
	flags.StringVar(&c.request.Write, "write", "", "store the figures on the players' nodes, as analysis_`NAME`_damage and so on")
	flags.Lookup("write").NoOptDefVal = defaultAnalysisName
	flags.StringVar(&c.format, "format", "", "the `FORMAT`: table, csv, jsonl or parquet (default: by --out, or else table)")
	flags.StringVarP(&c.out, "out", "o", "", "the `FILE` to write (default: standard output)")
	cmd.MarkFlagsOneRequired("guild", "cypher")
	cmd.MarkFlagsMutuallyExclusive("guild", "cypher")
	cmd.MarkFlagsMutuallyExclusive("guild", "param")
	return cmd
}

func (c *analyzer) analyze(ctx context.Context) error {
	format, err := c.tableFormat(c.format, c.out, table.Aligned)
	if err != nil {
		return err
	}
	if c.request.Parameters, err = queryParameters(c.app, c.params); err != nil {
		return err
	}
	c.request.Day = c.day.day
	p, err := c.connect(ctx)
	if err != nil {
		return err
	}
	return c.writeTo(c.out, func(w io.Writer) error {
		analysis, err := p.Analyze(ctx, c.request)
		if err != nil {
			return err
		}
		if len(analysis.Players) == 0 {
			c.note("No player was chosen as of %s.", analysis.Day)
		} else if c.request.Write != "" {
			c.note("Stored the figures of %d players, as analysis_%s_damage and so on.", len(analysis.Players), c.request.Write)
		}
		if format == table.Aligned {
			return console.Analysis(w, analysis)
		}
		out, err := parquet.New(w, format, export.AnalysisColumns())
		if err != nil {
			return err
		}
		return export.WriteAnalysis(out, analysis)
	})
}
