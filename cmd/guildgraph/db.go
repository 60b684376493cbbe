package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"guildgraph/game"
	"guildgraph/internal/localdb"
	"guildgraph/internal/store"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/upgrade"
)

func dbCommand(a *app) *cobra.Command {
	command := func(use, short string, run func(context.Context, *app) error) *cobra.Command {
		return &cobra.Command{
			Use: use, Short: short, Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error { return run(cmd.Context(), a) },
		}
	}
	return group("db", "Manage the database",
		command("start", "Start the private Neo4j, installing it if need be", dbStart),
		command("stop", "Stop the private Neo4j", dbStop),
		command("status", "Say whether the database runs and takes writes, and how to connect to it", dbStatus),
		command("recover", "Start a private Neo4j whose transaction log a full disk has damaged", dbRecover),
		backupCommand(a),
		restoreCommand(a),
	)
}

func dbStart(ctx context.Context, a *app) error {
	if _, err := a.connect(ctx); err != nil {
		return err
	}
	return dbStatus(ctx, a)
}

func dbStop(ctx context.Context, a *app) error {
	db, err := localdb.FromConfig(a.config)
	if err != nil {
		return err
	}
	stop := db.Stop
	// After a failed write, a clean shutdown can append garbage to the transaction
	// log, and Neo4j then refuses to start. It always recovers from a kill.
	if hasFailed(ctx, db) {
		stop = db.Kill
	}
	stopped, err := stop(ctx)
	if err != nil {
		return err
	}
	return a.print(map[string]bool{"stopped": stopped}, func(w io.Writer) error {
		if stopped {
			fmt.Fprintln(w, "Stopped the private Neo4j.")
		} else {
			fmt.Fprintln(w, "The private Neo4j is not running.")
		}
		return nil
	})
}

// hasFailed reports whether the private server runs but its database does not answer.
func hasFailed(ctx context.Context, db *localdb.DB) bool {
	status, err := db.Status()
	return err == nil && status.Ready && errors.Is(checkPrivateDB(ctx, db, status, (*neo.Client).Ping), game.ErrUnavailable)
}

func dbRecover(ctx context.Context, a *app) error {
	if a.config.Neo4j.URI != "" {
		return usagef("this is for the private database, and neo4j.uri names another")
	}
	db, err := localdb.FromConfig(a.config)
	if err != nil {
		return err
	}
	if err := db.Recover(ctx); err != nil {
		return err
	}
	return dbStatus(ctx, a)
}

// dbHealth is what `db status` adds to a database's addresses.
type dbHealth struct {
	Writable bool `json:"writable"`
	// Problem says why a running database takes no writes.
	Problem   string `json:"problem,omitempty"`
	FreeBytes *int64 `json:"free_bytes,omitempty"`
}

// fullDiskBytes is the free space under which a disk counts as full. A write that does not fit stops Neo4j.
const fullDiskBytes = 16 << 20

func dbStatus(ctx context.Context, a *app) error {
	if a.config.Neo4j.URI != "" {
		return ownDBStatus(ctx, a)
	}
	db, err := localdb.FromConfig(a.config)
	if err != nil {
		return err
	}
	status, err := db.Status()
	if err != nil {
		return err
	}
	var health dbHealth
	if status.Ready {
		if health, err = privateDBHealth(ctx, db, status); err != nil {
			return err
		}
	}
	status.Ready = health.Writable
	return a.print(struct {
		localdb.Status
		dbHealth
	}{status, health}, func(w io.Writer) error { printDBStatus(w, status, health); return nil })
}

func privateDBHealth(ctx context.Context, db *localdb.DB, status localdb.Status) (dbHealth, error) {
	free, err := db.FreeBytes()
	if err != nil {
		return dbHealth{}, err
	}
	health := dbHealth{FreeBytes: &free}
	if free < fullDiskBytes {
		health.Problem = "its disk is full. Run `guildgraph db stop`, and free some space"
		return health, nil
	}
	err = checkPrivateDB(ctx, db, status, (*neo.Client).CheckWritable)
	health.Writable = err == nil
	if err != nil {
		health.Problem = err.Error()
	}
	return health, ctx.Err()
}

// checkPrivateDB calls check on a connection of its own, which migrates nothing.
func checkPrivateDB(ctx context.Context, db *localdb.DB, status localdb.Status, check func(*neo.Client, context.Context) error) error {
	password, err := db.Password()
	if err != nil {
		return err
	}
	client, err := neo.New(neo.Connection{URI: status.BoltURI, User: status.User, Password: password}, upgrade.Database)
	if err != nil {
		return err
	}
	defer client.Close()
	return check(client, ctx)
}

// ownDBStatus fails if the database cannot be read.
func ownDBStatus(ctx context.Context, a *app) error {
	p, err := a.connect(ctx)
	if err != nil {
		return err
	}
	if err := store.Of(p.Store).DB.Ping(ctx); err != nil {
		return err
	}
	own, problem := a.config.Neo4j, store.Of(p.Store).DB.CheckWritable(ctx)
	status := map[string]any{"running": true, "ready": true, "writable": problem == nil, "bolt_uri": own.URI, "user": own.User}
	if problem != nil {
		status["problem"] = problem.Error()
	}
	return a.print(status, func(w io.Writer) error {
		fmt.Fprintf(w, "Your own Neo4j at %s answers to user %s.\n", own.URI, own.User)
		if problem != nil {
			fmt.Fprintf(w, "Nothing can be written to it: %s\n", problem)
		}
		return nil
	})
}

func printDBStatus(w io.Writer, s localdb.Status, health dbHealth) {
	switch {
	case !s.Running:
		fmt.Fprintln(w, "The private Neo4j is not running. `guildgraph db start`, or any command that needs it, starts it.")
		return
	case health.Problem != "":
		fmt.Fprintf(w, "Nothing can be written to the private Neo4j %s (process %d): %s.\n", s.Version, s.PID, health.Problem)
	case !s.Ready:
		fmt.Fprintf(w, "The private Neo4j %s is starting or stopping (process %d).\n", s.Version, s.PID)
	default:
		fmt.Fprintf(w, "The private Neo4j %s is running (process %d).\n", s.Version, s.PID)
	}
	fmt.Fprintf(w, "  Browser:     %s\n  Any client:  %s\n  User:        %s\n  Password in: %s\n  Log:         %s\n",
		s.BrowserURL, s.BoltURI, s.User, s.PasswordFile, s.LogFile)
	if health.FreeBytes != nil {
		fmt.Fprintf(w, "  Free disk:   %d MB\n", *health.FreeBytes/1e6)
	}
}
