package main

import (
	"fmt"
	"io"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"guildgraph/game"
	"guildgraph/internal/simulate"
)

func simulateCommand(a *app) *cobra.Command {
	options := simulate.Demo()
	var to simulate.Output
	var start dateFlag
	var kinds []string
	cmd := &cobra.Command{
		Use:   "simulate --out DIR",
		Short: "Write a simulated server's logs",
		Example: `  guildgraph simulate --out logs
  guildgraph simulate --out large --players 85000 --guilds 2900 --days 180 --kinds census --gzip
  guildgraph simulate --out dumps --genre strategy --age 90 --dump-every 3`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := completeSimulation(&options, start.day, kinds); err != nil {
				return usageError{err}
			}
			written, err := simulate.Write(cmd.Context(), options, to)
			if err != nil {
				return err
			}
			return a.print(written, func(w io.Writer) error { printSimulation(w, written); return nil })
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&to.Dir, "out", "", "the `DIR` to write, which must be new or empty")
	flags.BoolVar(&to.Gzip, "gzip", false, "compress the files")
	flags.BoolVar(&to.Daily, "daily", false, "give each day files of its own")
	flags.Uint64Var(&options.Seed, "seed", options.Seed, "the same `SEED` gives the same logs")
	flags.StringVar((*string)(&options.Genre), "genre", string(simulate.RolePlaying), "the `GENRE` of game: rpg, with every kind of log, or strategy, with only rosters and portraits")
	flags.BoolVar(&options.Story, "story", false, "script the demo's trouble for the seventh and eighth weeks")
	flags.IntVar(&options.Age, "age", 0, "for a strategy game, the `DAYS` that the server has been open when its logs begin")
	flags.IntVar(&options.DumpEvery, "dump-every", 0, "for a strategy game, the `DAYS` between dumps (default 1)")
	flags.IntVar(&options.Players, "players", options.Players, "the `NUMBER` of players on the first day, or in a strategy game's opening wave")
	flags.IntVar(&options.Guilds, "guilds", 0, "the `NUMBER` of guilds on the first day (default: one for 29 players)")
	flags.IntVar(&options.Days, "days", options.Days, "the `NUMBER` of days")
	flags.Var(&start, "start", "the first day (default 2025-01-06)")
	flags.Float64Var(&options.PlayRate, "play-rate", 0, "the `SHARE` of days on which a player plays (default: by the server's size)")
	flags.StringSliceVar(&kinds, "kinds", nil, "the `KINDS` of log to write (default: all)")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	return cmd
}

func completeSimulation(options *simulate.Options, start *game.Day, kinds []string) error {
	if start != nil {
		options.Start = *start
	}
	for _, name := range kinds {
		kind, err := game.ParseKind(name)
		if err != nil {
			return err
		}
		options.Kinds = options.Kinds.With(kind)
	}
	return options.Check()
}

func printSimulation(w io.Writer, written simulate.Written) {
	fmt.Fprintf(w, "Simulated %s players and %s guilds, %s to %s.\n",
		humanize.Comma(int64(written.Players)), humanize.Comma(int64(written.Guilds)), written.First, written.Last)
	for _, file := range written.Files {
		fmt.Fprintf(w, "  %s: %s rows\n", file.Path, humanize.Comma(file.Rows))
	}
}
