package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"guildgraph/cmd/guildgraph/internal/console"
)

func serversCommand(a *app) *cobra.Command {
	return group("servers", "List, merge or drop game servers", &cobra.Command{
		Use: "list", Short: "List the servers that have logs", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return listServers(cmd.Context(), a) },
	}, mergeServersCommand(a), dropCommand(a))
}

func listServers(ctx context.Context, a *app) error {
	if _, err := a.connect(ctx); err != nil {
		return err
	}
	servers, err := a.store.Servers.List(ctx)
	if err != nil {
		return err
	}
	return a.print(servers, func(w io.Writer) error { return console.Servers(w, servers) })
}

func runsCommand(a *app) *cobra.Command {
	return group("runs", "List a server's runs, or put an older one back", &cobra.Command{
		Use: "list", Short: "List the stored runs, newest first", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return listRuns(cmd.Context(), a) },
	}, &cobra.Command{
		Use: "restore ID", Short: "Publish a stored run: an older one, or one that was held", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return restoreRun(cmd.Context(), a, args[0]) },
	})
}

func listRuns(ctx context.Context, a *app) error {
	if _, err := a.connect(ctx); err != nil {
		return err
	}
	runs, err := a.store.Runs.List(ctx, a.config.Server)
	if err != nil {
		return err
	}
	return a.print(runs, func(w io.Writer) error { return console.Runs(w, runs) })
}

func restoreRun(ctx context.Context, a *app, id string) error {
	if _, err := a.connect(ctx); err != nil {
		return err
	}
	run, err := a.pipeline.RestoreRun(ctx, a.config.Server, id)
	if err != nil {
		return err
	}
	warnOfExports(ctx, a, run.Server)
	defer sendQueued(ctx, a, []string{run.Server}, retryPatience)
	return a.print(run, func(w io.Writer) error { console.Run(w, run); return nil })
}
