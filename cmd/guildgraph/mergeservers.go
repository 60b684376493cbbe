package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"guildgraph/cmd/guildgraph/internal/console"
)

func mergeServersCommand(a *app) *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "merge FROM INTO",
		Short: "Join two game servers",
		Long: `Move the logs of server FROM into server INTO. A player or guild whose id is in
use on both becomes ID@FROM. FROM is then deleted with its runs, campaigns and
feedback. It cannot be undone, so it asks first if there is a terminal.`,
		Example: "  guildgraph servers merge eu2 eu1",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return mergeServers(cmd.Context(), a, args[0], args[1], yes || !a.hasTerminal())
		},
	}
	cmd.Flags().BoolVar(&yes, "yes", false, "do not ask first")
	return cmd
}

func mergeServers(ctx context.Context, a *app, from, into string, yes bool) error {
	question := fmt.Sprintf("Move the logs of server %q into %q, and delete its runs, campaigns and feedback?", from, into)
	if err := a.confirm(ctx, yes, question); err != nil {
		return err
	}
	if _, err := a.connect(ctx); err != nil {
		return err
	}
	report, err := a.store.Upkeep.MergeServers(ctx, from, into)
	if err != nil {
		return err
	}
	return a.print(report, func(w io.Writer) error { console.Merged(w, report); return nil })
}
