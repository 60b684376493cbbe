package main

import (
	"context"
	"log/slog"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"guildgraph/cmd/guildgraph/internal/worker"
	"guildgraph/config"
)

func workerCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Take runs from Temporal",
		Long: `Take runs from Temporal, one at a time. Start workers on as many hosts as you
like, all with the same settings. With a schedule, they keep one for each server.`,
		Example: "  guildgraph worker --temporal-address 127.0.0.1:7233 --run-every 24h",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return work(cmd.Context(), a) },
	}
	cmd.Flags().String("temporal-address", "", "Temporal's `HOST:PORT`")
	config.Bind(cmd.Flags(), "temporal-address", "temporal.address")
	addScheduleFlag(cmd.Flags())
	return cmd
}

func addScheduleFlag(flags *pflag.FlagSet) {
	flags.Duration("run-every", 0, "run each server that has new logs once in this `TIME`, such as 24h")
	config.Bind(flags, "run-every", "schedule.every")
}

func work(ctx context.Context, a *app) error {
	log, flush := a.openLog()
	defer flush()
	client, err := dialTemporal(ctx, a, log)
	if err != nil {
		return err
	}
	defer client.Close()
	dispatcher, err := a.pipeline.NewDispatcher(nil, log)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	var sending sync.WaitGroup
	defer sending.Wait()
	defer stop()
	sending.Go(func() { dispatcher.Run(ctx) })
	sending.Go(func() { a.store.Exports.Keep(ctx, a.config.Exports, nil, log) })
	a.status.Clear()
	return client.Work(ctx)
}

func dialTemporal(ctx context.Context, a *app, log *slog.Logger) (*worker.Client, error) {
	if a.config.Temporal.Address == "" {
		return nil, usagef("set temporal.address, or GUILDGRAPH_TEMPORAL_ADDRESS, to Temporal's host and port")
	}
	p, err := a.connect(ctx)
	if err != nil {
		return nil, err
	}
	return worker.Dial(ctx, p, log)
}
