package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"guildgraph/cmd/guildgraph/internal/console"
	"guildgraph/game"
)

func rostersCommand(a *app) *cobra.Command {
	return group("rosters", "List doubtful rosters, or say which are right", &cobra.Command{
		Use: "list", Short: "List the rosters that looked wrong, and what became of them", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return listRosterDoubts(cmd.Context(), a) },
	}, &cobra.Command{
		Use: "accept DATE", Short: "Believe a day's rosters: those who are missing have left", Args: cobra.ExactArgs(1),
		Example: "  guildgraph rosters accept --server eu1 2025-03-03",
		RunE:    func(cmd *cobra.Command, args []string) error { return settleRosters(cmd.Context(), a, args[0], true) },
	}, &cobra.Command{
		Use: "reject DATE", Short: "Stop using a day's rosters; accept undoes it", Args: cobra.ExactArgs(1),
		Example: "  guildgraph rosters reject --server eu1 2025-03-03",
		RunE:    func(cmd *cobra.Command, args []string) error { return settleRosters(cmd.Context(), a, args[0], false) },
	})
}

func listRosterDoubts(ctx context.Context, a *app) error {
	if _, err := a.connect(ctx); err != nil {
		return err
	}
	doubts, err := a.store.Writer.RosterDoubts(ctx, a.config.Server)
	if err != nil {
		return err
	}
	return a.print(doubts, func(w io.Writer) error { console.RosterDoubts(w, doubts); return nil })
}

func settleRosters(ctx context.Context, a *app, date string, accept bool) error {
	day, err := game.ParseDay(date)
	if err != nil {
		return usagef("%v", err)
	}
	if _, err := a.connect(ctx); err != nil {
		return err
	}
	report, err := a.store.Writer.SettleRosters(ctx, a.config.Server, day, accept)
	if err != nil {
		return err
	}
	report.Kinds = []game.KindReport{} // The decision is stored as a row, but it is no log.
	return a.print(report, func(w io.Writer) error { console.Synced(w, report); return nil })
}
