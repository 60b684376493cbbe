package main

import (
	"io"

	"github.com/spf13/cobra"

	"guildgraph/cmd/guildgraph/internal/console"
	"guildgraph/pipeline"
)

func impactCommand(a *app) *cobra.Command {
	var date dateFlag
	var request pipeline.ImpactRequest
	cmd := &cobra.Command{
		Use:   "impact --date DATE",
		Short: "Compare quits, lapses and joins after a patch or an event with what was expected",
		Long: `Compare the quits, lapses and joins from a day on with what the four weeks before and
the same weekdays predicted. Days that the logs missed are left out. It shows that something
changed, and not what caused it.`,
		Example: "  guildgraph impact --date 2025-03-04\n  guildgraph impact --date 2025-03-04 --days 14 --by class",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, err := a.connect(cmd.Context())
			if err != nil {
				return err
			}
			request.Date = *date.day
			result, err := p.Impact(cmd.Context(), request)
			if err != nil {
				return err
			}
			return a.print(result, func(w io.Writer) error { console.Impact(w, result, request.By); return nil })
		},
	}
	cmd.Flags().Var(&date, "date", "the day of the patch or the event")
	cmd.Flags().IntVar(&request.Days, "days", 7, "how many days from it on to compare")
	cmd.Flags().StringVar(&request.By, "by", "", "a portrait `COLUMN`, such as class, by which to group the players")
	_ = cmd.MarkFlagRequired("date") // The flag exists.
	return cmd
}
