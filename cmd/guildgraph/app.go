package main

import (
	"context"
	"errors"
	"log/slog"

	"github.com/spf13/cobra"

	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/internal/logbook"
	"guildgraph/internal/progress"
	"guildgraph/internal/store"
	"guildgraph/learn"
	"guildgraph/pipeline"
)

// app is what every command needs: the terminal, the settings and the database.
// A command with state of its own has a type that embeds it.
type app struct {
	terminal
	configFile string

	// started is set once the flags, arguments and settings are known to be valid.
	started bool
	config  *config.Config
	model   learn.Options
	// connect sets these two.
	store    *store.Store
	pipeline *pipeline.Pipeline
}

// start runs before every command.
func (a *app) start(cmd *cobra.Command, _ []string) (err error) {
	// Cobra checks these only later, and they are usage errors too.
	if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
		return err
	}
	a.model = learn.DefaultOptions()
	if a.config, err = config.Load(a.configFile, cmd.Flags(), &a.model); err != nil {
		return err
	}
	if err := a.model.Validate(); err != nil {
		return err
	}
	if !a.quiet {
		cmd.SetContext(progress.With(cmd.Context(), a.status.Progress))
	}
	a.started = true
	return nil
}

// connect opens the database, starting the private one if need be.
func (a *app) connect(ctx context.Context) (*pipeline.Pipeline, error) {
	if a.pipeline != nil {
		return a.pipeline, nil
	}
	p, err := pipeline.Open(ctx, a.config)
	if err != nil {
		return nil, err
	}
	if p.StartedDB != "" {
		a.note("Started a private Neo4j at %s. It stays up until `guildgraph db stop`.", p.StartedDB)
	}
	p.Model = a.model
	a.pipeline, a.store = p, store.Of(p.Store)
	return p, nil
}

// openLog starts the log of a command that keeps running. Code that has no logger of its own writes to it too.
func (a *app) openLog() (log *slog.Logger, flush func()) {
	log, flush = logbook.Open(a.stderr, a.config.Serve.LogFormat)
	slog.SetDefault(log)
	return log, flush
}

func (a *app) close() error {
	if a.store == nil {
		return nil
	}
	return a.store.DB.Close()
}

// servers returns the server that the command is about, or all of them.
func (a *app) servers(ctx context.Context, all bool) ([]game.Server, error) {
	if _, err := a.connect(ctx); err != nil {
		return nil, err
	}
	if !all {
		server, err := a.store.Servers.Get(ctx, a.config.Server)
		return []game.Server{server}, err
	}
	servers, err := a.store.Servers.List(ctx)
	if err == nil && len(servers) == 0 {
		err = errors.New("no server has logs; `guildgraph sync` brings them in")
	}
	return servers, err
}

// dateFlag is a flag that holds a date, or nil.
type dateFlag struct{ day *game.Day }

func (f *dateFlag) Type() string { return "DATE" }

func (f *dateFlag) String() string {
	if f.day == nil {
		return ""
	}
	return f.day.String()
}

func (f *dateFlag) Set(text string) error {
	day, err := game.ParseDay(text)
	f.day = &day
	return err
}
