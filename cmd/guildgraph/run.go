package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"guildgraph/cmd/guildgraph/internal/console"
	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/internal/webhook"
	"guildgraph/learn"
	"guildgraph/pipeline"
)

// runner is the run command, with its flags.
type runner struct {
	*app
	all, remote bool
	// toldOfOutage names the webhooks that have been told that a database is out of reach.
	toldOfOutage []string
}

func runCommand(a *app) *cobra.Command {
	c := &runner{app: a}
	var cutoff dateFlag
	var force, fromGraph bool
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Train, score and publish",
		Long: `Train the models on a server's history, score its active players and guilds,
and publish the scores to the graph and the API.

A run whose last days look anomalous, as when a shard is missing, is
stored but not published, and the command exits with 3.

With --from-graph it reads the graph's own nodes and relationships, and not the
stored logs. Use it for a graph that another program wrote, or that was corrected by hand.`,
		Example: `  guildgraph run
  guildgraph run --cutoff 2025-03-01 --seed 7
  guildgraph run --all-servers
  guildgraph run --server eu1 --from-graph`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if c.remote && (cmd.Flags().Changed("seed") || cmd.Flags().Changed("model")) {
				return usagef("with --on-workers the model's settings are the workers' own")
			}
			return c.runServers(cmd.Context(), pipeline.RunRequest{Cutoff: cutoff.day, Force: force, FromGraph: fromGraph})
		},
	}
	cmd.Flags().Var(&cutoff, "cutoff", "use only what was observed before this day (default: all that is complete)")
	cmd.Flags().BoolVar(&force, "force", false, "publish even if the last day looks wrong")
	cmd.Flags().BoolVar(&c.all, "all-servers", false, "run every server, one after another")
	cmd.Flags().BoolVar(&c.remote, "on-workers", false, "hand the run to the workers at temporal.address, and wait for it")
	addFromGraphFlag(cmd.Flags(), &fromGraph)
	addModelFlags(cmd.Flags())
	return cmd
}

func addFromGraphFlag(flags *pflag.FlagSet, fromGraph *bool) {
	flags.BoolVar(fromGraph, "from-graph", false, "learn from the graph's own relationships, whoever wrote them, and not from the stored logs")
}

func addModelFlags(flags *pflag.FlagSet) {
	flags.Uint64("seed", 1, "the `SEED` of everything random")
	flags.String("model", "default", "the model's `NAME`: "+strings.Join(learn.Models(), ", "))
	config.Bind(flags, "seed", "model.seed")
	config.Bind(flags, "model", "model.name")
}

// runServers continues after a server that fails.
func (c *runner) runServers(ctx context.Context, request pipeline.RunRequest) error {
	servers, err := c.servers(ctx, c.all)
	if request.FromGraph && !c.all && errors.Is(err, game.ErrNotFound) {
		// A graph that another program wrote is no server until its first run.
		servers, err = []game.Server{{Name: c.config.Server}}, nil
	}
	if err != nil {
		if !c.all {
			request.Server = c.config.Server
		}
		c.sendOutage(ctx, request.Server, err)
		return err
	}
	run := c.runOrSendOutage
	if c.remote {
		client, err := dialTemporal(ctx, c.app, slog.New(slog.DiscardHandler))
		if err != nil {
			return err
		}
		defer client.Close()
		run = client.Run
	} else {
		// Before the runs too, or a process that is always killed in mid-run would never say so.
		sendQueued(ctx, c.app, serverNames(servers), 0)
		defer sendQueued(ctx, c.app, serverNames(servers), retryPatience)
	}
	var failures []error
	for _, server := range servers {
		request.Server = server.Name
		err := c.printRun(run(ctx, request))
		warnOfExports(ctx, c.app, server.Name)
		if err != nil {
			if !c.all || ctx.Err() != nil {
				return err
			}
			failures = append(failures, fmt.Errorf("server %s: %w", server.Name, err))
		}
	}
	return errors.Join(failures...)
}

func (c *runner) runOrSendOutage(ctx context.Context, request pipeline.RunRequest) (game.Run, error) {
	run, err := c.pipeline.Run(ctx, request)
	if err != nil && run.ID == "" {
		c.sendOutage(ctx, request.Server, err)
	}
	return run, err
}

// printRun takes what a run returns. A run that is held is an error here, with an exit code of its own.
func (t *terminal) printRun(run game.Run, err error) error {
	if err != nil {
		return err
	}
	if err := t.print(run, func(w io.Writer) error { console.Run(w, run); return nil }); err != nil {
		return err
	}
	if run.State == game.Held {
		return heldError{run}
	}
	return nil
}

type heldError struct{ run game.Run }

func (e heldError) Error() string {
	return fmt.Sprintf("run %s is held unpublished: %s.\nSync what is missing and run again; or if the day is right, `guildgraph run --force`", e.run.ID, e.run.Reason)
}

// onlyHeld reports whether nothing went wrong but that runs were held.
func onlyHeld(err error) bool {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		return !slices.ContainsFunc(joined.Unwrap(), func(part error) bool { return !onlyHeld(part) })
	}
	return errors.As(err, new(heldError))
}

// sendOutage reports a run that failed with its database out of reach. Nothing can
// be queued then, so each webhook gets one attempt, once for the whole command. An empty server stands for all.
func (c *runner) sendOutage(ctx context.Context, server string, cause error) {
	if len(c.config.Webhooks) == 0 || ctx.Err() != nil || errors.Is(cause, game.ErrInvalid) || errors.Is(cause, game.ErrNotFound) {
		return
	}
	if c.store != nil && c.store.DB.PingServer(ctx, server) == nil {
		return
	}
	event := webhook.FailureEvent(server, "its database cannot be reached", time.Now().UTC().Truncate(time.Millisecond))
	for _, w := range c.config.Webhooks {
		if slices.Contains(w.EventTypes(), event.Type) && (server == "" || w.Covers(server)) && !slices.Contains(c.toldOfOutage, w.Name) {
			c.toldOfOutage = append(c.toldOfOutage, w.Name)
			if err := sendNow(ctx, w, event); err != nil {
				c.note("Warning: %v", err)
			}
		}
	}
}
