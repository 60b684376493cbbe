package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"guildgraph/config"
)

func rootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "guildgraph",
		Short: "Who is about to quit their guild, who will follow, and which guild would suit a player",
		Long: `From the logs that an online game already has, guildgraph tells who is about to
quit their guild, how many will follow them out, and which guild would suit a player.

Settings come from flags, then GUILDGRAPH_* variables, then guildgraph.yaml.
With no GUILDGRAPH_NEO4J_URI, it runs a private Neo4j of its own.`,
		Example: `  guildgraph demo
  guildgraph sync census.csv.gz && guildgraph run && guildgraph serve`,
		Version:           version,
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: a.start,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)

	flags := root.PersistentFlags()
	flags.StringVar(&a.configFile, "config", "", "the settings `FILE` (default guildgraph.yaml, if there is one)")
	flags.BoolVar(&a.json, "json", false, "print results as JSON")
	flags.BoolVarP(&a.quiet, "quiet", "q", false, "show no progress")
	flags.String("server", "default", "the game server's `NAME`")
	flags.String("data-dir", "", "the private database's `DIR` (default ~/.local/share/guildgraph)")
	config.Bind(flags, "server", "server")
	config.Bind(flags, "data-dir", "data_dir")

	root.AddCommand(
		demoCommand(a),
		initCommand(a),
		syncCommand(a),
		checkCommand(a),
		runCommand(a),
		briefCommand(a),
		planCommand(a),
		impactCommand(a),
		backtestCommand(a),
		reportCommand(a),
		exportCommand(a),
		serveCommand(a),
		templatesCommand(a),
		workerCommand(a),
		campaignCommand(a),
		markCommand(a),
		webhooksCommand(a),
		keysCommand(a),
		queryCommand(a),
		analyzeCommand(a),
		simulateCommand(a),
		forgetCommand(a),
		serversCommand(a),
		rostersCommand(a),
		runsCommand(a),
		dbCommand(a),
	)
	return root
}

// group returns a command that only holds others. Cobra's own would take a
// misspelt one for a request for help, and succeed.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return fmt.Errorf("%s needs one of its commands", cmd.CommandPath())
			}
			return cobra.NoArgs(cmd, args)
		},
		Run: func(*cobra.Command, []string) {},
	}
	cmd.AddCommand(commands...)
	return cmd
}
