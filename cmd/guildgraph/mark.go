package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"guildgraph/cmd/guildgraph/internal/console"
	"guildgraph/game"
	"guildgraph/internal/store"
	"guildgraph/pipeline"
)

func markCommand(a *app) *cobra.Command {
	cmd := group("mark", "Mark a player or an incident as contacted or snoozed",
		setMarkCommand(a, game.Contacted, "Record that someone has spoken to a player, or acted on an incident"),
		setMarkCommand(a, game.Snoozed, "Move a player or an incident to the end of the brief, and out of webhooks"),
		clearMarkCommand(a), &cobra.Command{
			Use: "list", Short: "List the marks in force, newest first", Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error { return listMarks(cmd.Context(), a) },
		})
	cmd.Example = `  guildgraph mark contacted --player 4711 --note "Offered help with the raid schedule"
  guildgraph mark snoozed --player 4711 --days 14 --note "On holiday"`
	return cmd
}

func subjectFlags(cmd *cobra.Command, player, incident *string) {
	cmd.Flags().StringVar(player, "player", "", "the player's `ID`")
	cmd.Flags().StringVar(incident, "incident", "", "the incident's `ID`, from the brief")
	cmd.MarkFlagsOneRequired("player", "incident")
	cmd.MarkFlagsMutuallyExclusive("player", "incident")
}

func setMarkCommand(a *app, state game.MarkState, short string) *cobra.Command {
	request := pipeline.MarkRequest{State: state}
	cmd := &cobra.Command{
		Use: string(state), Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if request.Days < 1 {
				return usagef("--days must be at least 1")
			}
			request.By = cmp.Or(request.By, os.Getenv("USER"))
			return setMark(cmd.Context(), a, request)
		},
	}
	subjectFlags(cmd, &request.Player, &request.Incident)
	cmd.Flags().StringVar(&request.Note, "note", "", "the `TEXT` that the team should see")
	cmd.Flags().StringVar(&request.By, "by", "", "the author's `NAME` (default $USER)")
	cmd.Flags().IntVar(&request.Days, "days", state.DefaultDays(), "how long the mark lasts")
	return cmd
}

func setMark(ctx context.Context, a *app, request pipeline.MarkRequest) error {
	p, err := a.connect(ctx)
	if err != nil {
		return err
	}
	marked, err := p.Mark(ctx, request)
	if err != nil {
		return err
	}
	if marked.HeldOut {
		a.note("Warning: a running campaign holds them out. Contacting them hides the campaign's effect.")
	}
	return a.print(marked, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "Marked %s as %s until %s.\n", markSubject(marked.Player, marked.Incident), marked.State, marked.Until.Format(time.DateOnly))
		return err
	})
}

func markSubject(player, incident string) string {
	if player != "" {
		return fmt.Sprintf("player %q", player)
	}
	return fmt.Sprintf("incident %q", incident)
}

func clearMarkCommand(a *app) *cobra.Command {
	var player, incident string
	cmd := &cobra.Command{
		Use: "clear", Short: "Delete a mark", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			p, err := a.connect(cmd.Context())
			if err != nil {
				return err
			}
			found, err := store.Of(p.Store).Outreach.ClearMark(cmd.Context(), a.config.Server, player, incident)
			if err != nil {
				return err
			}
			return a.print(map[string]bool{"found": found}, func(w io.Writer) error {
				outcome := "There was no mark on %s.\n"
				if found {
					outcome = "Cleared the mark on %s.\n"
				}
				_, err := fmt.Fprintf(w, outcome, markSubject(player, incident))
				return err
			})
		},
	}
	subjectFlags(cmd, &player, &incident)
	return cmd
}

func listMarks(ctx context.Context, a *app) error {
	p, err := a.connect(ctx)
	if err != nil {
		return err
	}
	marks, err := p.Marks(ctx, "")
	if err != nil {
		return err
	}
	return a.print(marks, func(w io.Writer) error {
		return console.List(w, []string{"player", "incident", "state", "by", "at", "until", "note"}, marks, func(m game.Mark) []any {
			return []any{m.Player, m.Incident, string(m.State), m.By, m.At, m.Until, m.Note}
		})
	})
}
