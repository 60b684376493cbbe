package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"guildgraph/cmd/guildgraph/internal/console"
	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/internal/simulate"
	"guildgraph/internal/store"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/pipeline"
)

const (
	// demoServer keeps simulated players out of the server that real logs go to.
	demoServer = "demo"
	// demoIncidents is how many incidents fit on a screen above the address.
	demoIncidents = 3
)

func demoCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo [FILE...]",
		Short: "Sync, run and serve in one go, on your logs or on a simulated server",
		Long: `Start the database, sync, run, print the brief and serve. With no files it simulates
a server, under the name "demo" unless --server gives another.`,
		Example: "  guildgraph demo\n  guildgraph demo census.csv.gz",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && !cmd.Flags().Changed("server") {
				a.config.Server = demoServer
			}
			return runDemo(cmd.Context(), a, args)
		},
	}
	serveFlags(cmd)
	return cmd
}

func runDemo(ctx context.Context, a *app, files []string) error {
	synced, err := syncDemo(ctx, a, files)
	if err != nil {
		return err
	}
	for _, report := range synced {
		if err := demoRun(ctx, a, report.Server); err != nil {
			return err
		}
	}
	if err := demoBrief(ctx, a, synced); err != nil {
		return err
	}
	if listen := &a.config.Serve.Listen; *listen == config.Default().Serve.Listen && !isFree(*listen) {
		*listen = "127.0.0.1:0"
	}
	if slices.ContainsFunc(synced, func(r game.SyncReport) bool { return r.Graph.Ties > 0 }) {
		a.note("The service adds the ties to the graph as it starts, so the networks fill in shortly.")
	}
	// The address should stay in sight, not scroll away under the service's log.
	a.config.Serve.LogRequests, a.config.Serve.LogFormat = false, "text"
	return serve(ctx, a)
}

// syncSimulation also runs the week before, so that the brief has changes and a scorecard.
func syncSimulation(ctx context.Context, a *app) ([]game.SyncReport, error) {
	p, err := a.connect(ctx)
	if err != nil {
		return nil, err
	}
	server, err := p.Store.Server(ctx, a.config.Server)
	if err != nil && !errors.Is(err, game.ErrNotFound) {
		return nil, err
	}
	// The logs end as today begins, so that no page warns of their age.
	today := game.DayOf(time.Now().UTC())
	log, isNew := new(game.Log), server.CompleteUntil.IsZero()
	if isNew {
		a.note("Simulating a server. Its players and figures are made up.")
		options := simulate.Demo()
		options.Story, options.Start = true, today-game.Day(options.Days)
		if log, err = simulate.Log(ctx, options); err != nil {
			return nil, err
		}
	} else {
		// Simulated rows must not mix with real ones, or with those of another release's simulator.
		a.note("Server %s already has logs, so the demo uses them.", a.config.Server)
	}
	report, err := store.Of(p.Store).Writer.Sync(ctx, a.config.Server, log, graphwrite.Options{DeferTies: true})
	if err != nil {
		return nil, err
	}
	if err := a.print(report, func(w io.Writer) error { console.Synced(w, report); return nil }); err != nil {
		return nil, err
	}
	if isNew {
		a.note("Scoring the week before by the simple rules, to compare with.")
		quick := &pipeline.Pipeline{Store: p.Store, Config: p.Config, Model: p.Model}
		quick.Model.Name, quick.Model.Recommend.Weeks, quick.Model.Recommend.MinJoins, quick.Model.Recommend.GuildNet.Steps = "rules", 1, 0, 1
		_, err = quick.Run(ctx, pipeline.RunRequest{Cutoff: new(today - 7)})
	}
	return []game.SyncReport{report}, err
}

func syncDemo(ctx context.Context, a *app, locations []string) ([]game.SyncReport, error) {
	if len(locations) == 0 {
		return syncSimulation(ctx, a)
	}
	// Reread, since only reading the files tells which servers they are about.
	result, err := (&syncer{app: a}).syncOnce(ctx, pipeline.SyncRequest{Paths: locations, Reread: true, DeferTies: true})
	return result.Servers, err
}

func demoRun(ctx context.Context, a *app, server string) error {
	run, err := a.pipeline.Run(ctx, pipeline.RunRequest{Server: server, OnlyIfNew: true})
	if errors.Is(err, pipeline.ErrNothingNew) {
		run, err = a.store.Runs.Get(ctx, server, "")
	}
	return a.printRun(run, err)
}

func demoBrief(ctx context.Context, a *app, synced []game.SyncReport) error {
	if a.json {
		return nil
	}
	brief, err := a.pipeline.GameBrief(ctx, func(server string) bool {
		return slices.ContainsFunc(synced, func(r game.SyncReport) bool { return r.Server == server })
	})
	if err != nil {
		return err
	}
	fmt.Fprintln(a.stdout)
	return printBrief(a, brief, "text", demoIncidents)
}

func isFree(address string) bool {
	listener, err := net.Listen("tcp", address)
	return err == nil && listener.Close() == nil
}
