package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"guildgraph/cmd/guildgraph/internal/console"
	"guildgraph/game"
	"guildgraph/internal/ingest/gamelog"
	"guildgraph/internal/ingest/proposal"
	"guildgraph/internal/ingest/source"
	"guildgraph/internal/lists"
)

func initCommand(a *app) *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "init FILE|DIR|URL...",
		Short: "Propose how to read some logs, and show the history that it gives",
		Long: `Read a sample of the files, propose a preset for them, and show the history that it gives.
In a terminal it asks about each doubt. Without one it takes the likeliest answer, and
writes the doubts into the preset as comments. It stores nothing in the database.`,
		Example: "  guildgraph init exports/ && guildgraph sync --preset preset.yaml exports/",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return propose(cmd.Context(), a, args, out, cmd.Flags().Changed("out"))
		},
	}
	cmd.Flags().StringVar(&out, "out", "preset.yaml", "the `FILE` to write the preset to")
	return cmd
}

func propose(ctx context.Context, a *app, locations []string, out string, overwrite bool) error {
	if _, err := os.Stat(out); err == nil && !overwrite {
		return usagef("%s exists; give --out %[1]s to replace it, or another name", out)
	} else if slices.Contains(locations, "-") {
		return usagef("init reads each file several times, so save standard input to a file first")
	}
	sources, err := source.OpenAll(ctx, locations, nil)
	if err != nil {
		return err
	}
	defer sources.Close()
	files, err := sources.List(ctx)
	if err != nil {
		return err
	} else if len(files) == 0 {
		return fmt.Errorf("there is no log file in %s", strings.Join(locations, ", "))
	}
	made, err := proposal.Make(ctx, files, a.config.Server, func(file string, d *gamelog.DoubtError) (int, error) {
		return a.choose(ctx, file+": "+d.Cause+".", lists.Map(d.Choices, func(c gamelog.Choice) string { return c.If }))
	})
	if err != nil {
		return err
	}
	previews, badHistory := made.Previews(ctx, game.DefaultRules())
	text, badText := made.YAML()
	if err = cmp.Or(badHistory, badText); err == nil {
		err = renameio.WriteFile(out, text, 0o644)
	}
	if err != nil {
		return err
	}
	result := map[string]any{"preset": out, "doubts": append([]string{}, made.Doubts...), "files": made.Reports, "servers": previews}
	return a.print(result, func(w io.Writer) error { return console.Proposal(w, made, previews, out, locations) })
}
