package main

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"guildgraph/game"
	"guildgraph/internal/output/briefing"
)

func briefCommand(a *app) *cobra.Command {
	var format string
	var all bool
	var limit int
	cmd := &cobra.Command{
		Use:   "brief",
		Short: "Say what is happening, whom to talk to, and whether last week's call was right",
		Long: `Print the brief of the published run: incidents by expected loss, what is new,
worse or over since the run before, and a scorecard.`,
		Example: `  guildgraph brief
  guildgraph brief --all-servers --format markdown > brief.md
  guildgraph brief --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case !slices.Contains([]string{"", "text", "markdown", "json"}, format):
				return usagef("--format is text, markdown or json, not %q", format)
			case a.json && cmp.Or(format, "json") != "json":
				return usagef("give --json or --format %s, not both", format)
			case limit < 0:
				return usagef("--limit cannot be negative")
			}
			a.json = a.json || format == "json"
			brief, err := loadBrief(cmd.Context(), a, all)
			if err != nil {
				return err
			}
			return printBrief(a, brief, format, limit)
		},
	}
	cmd.Flags().StringVar(&format, "format", "", "the `FORMAT`: text (the default), markdown or json")
	cmd.Flags().BoolVar(&all, "all-servers", false, "one brief for the whole game")
	cmd.Flags().IntVar(&limit, "limit", briefing.DefaultLimit, "show the first `N` incidents, or all with 0; JSON always has all")
	return cmd
}

func loadBrief(ctx context.Context, a *app, all bool) (*game.Brief, error) {
	p, err := a.connect(ctx)
	if err != nil {
		return nil, err
	}
	if all {
		return p.GameBrief(ctx, nil)
	}
	return p.Brief(ctx, a.config.Server)
}

func printBrief(a *app, brief *game.Brief, format string, limit int) error {
	render := briefing.Text
	if format == "markdown" {
		render = briefing.Markdown
	}
	return a.print(brief, func(w io.Writer) error {
		_, err := io.WriteString(w, render(brief, limit))
		return err
	})
}
