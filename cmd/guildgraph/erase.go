package main

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"guildgraph/graphsync"
	"guildgraph/pipeline"
)

func forgetCommand(a *app) *cobra.Command {
	var yes, account bool
	cmd := &cobra.Command{
		Use:   "forget PLAYER",
		Short: "Erase a player or an account",
		Long: `Erase a player from a server's graph, stored logs, runs, experiments and
campaigns, under every id that they have had, and from the servers that they
transferred to or from. Later syncs leave out their rows. It cannot be undone.`,
		Example: `  guildgraph forget --server eu1 --yes 9007199254740993
  guildgraph forget --server eu1 --yes --account 4711`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return forget(cmd.Context(), a, args[0], account, yes) },
	}
	cmd.Flags().BoolVar(&yes, "yes", false, "do not ask first")
	cmd.Flags().BoolVar(&account, "account", false, "the id is an account's: erase all of its characters")
	return cmd
}

func forget(ctx context.Context, a *app, id string, account, yes bool) error {
	server, noun, subject := a.config.Server, "player", graphsync.Subject{Player: id}
	if account {
		noun, subject = "account", graphsync.Subject{Account: id}
	}
	if err := a.confirm(ctx, yes, fmt.Sprintf("Erase %s %q from server %q for good?", noun, id, server)); err != nil {
		return err
	}
	p, err := a.connect(ctx)
	if err != nil {
		return err
	}
	done, err := p.Erase(ctx, pipeline.ForgetRequest{Server: server, Subject: subject})
	if err != nil {
		return err
	}
	here, erased := done.Erased[0], done.Erased
	return a.print(map[string]any{"server": server, noun: id, "found": here.Found, "erased": erased, "complete": len(done.Remaining) == 0}, func(w io.Writer) error {
		if here.Found {
			fmt.Fprintf(w, "Erased %s %q from server %q.\n", noun, id, server)
		} else {
			fmt.Fprintf(w, "Server %q has no %s %q. Later syncs will leave out their rows.\n", server, noun, id)
		}
		for i, e := range erased {
			if i > 0 || len(e.IDs) > 1 || account && e.Found {
				fmt.Fprintf(w, "  ids erased on server %q: %q\n", e.Server, e.IDs)
			}
		}
		for _, other := range done.Remaining {
			fmt.Fprintf(w, "They transferred to or from server %q, whose own logs lack that transfer. Erase them there too.\n", other)
		}
		return nil
	})
}

func dropCommand(a *app) *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "drop SERVER",
		Short: "Delete a server with its logs, graph and runs",
		Long: `Delete a server with its logs, graph and runs. If another program wrote its
graph, only the runs, the scores and guildgraph's other records are deleted.`,
		Example: "  guildgraph servers drop --yes demo",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return dropServer(cmd.Context(), a, args[0], yes) },
	}
	cmd.Flags().BoolVar(&yes, "yes", false, "do not ask first")
	return cmd
}

func dropServer(ctx context.Context, a *app, server string, yes bool) error {
	if err := a.confirm(ctx, yes, fmt.Sprintf("Delete server %q for good?", server)); err != nil {
		return err
	}
	if _, err := a.connect(ctx); err != nil {
		return err
	}
	known, _ := a.store.Servers.Get(ctx, server) // Drop reports the error.
	if err := a.store.Exports.Withdraw(ctx, a.config.Exports, server); err != nil {
		return fmt.Errorf("nothing was dropped, since its rows would stay in %w", err)
	}
	if err := a.store.Upkeep.Drop(ctx, server); err != nil {
		return err
	}
	if known.External {
		a.note("Another program wrote the graph of server %q, so its players, guilds, days and relationships were kept.", server)
	}
	return a.print(map[string]string{"dropped": server}, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "Dropped server %q.\n", server)
		return err
	})
}
