package exports

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/internal/backoff"
	"guildgraph/internal/output/export"
	"guildgraph/internal/output/table"
	"guildgraph/internal/output/target"
	"guildgraph/internal/progress"
	"guildgraph/internal/store/lease"
)

// One update outlasts a brief outage. A longer one is left to the next.
const attempts = 3

var delays = backoff.Delays{First: time.Second, Max: time.Minute, Factor: 3}

// serverMark stands for the server's name in a location.
const serverMark = "{server}"

// Update writes each export that lacks a server's current run. One that fails holds up no other, and its status says why.
func (s *Store) Update(ctx context.Context, all config.Exports, server string) error {
	return s.each(ctx, all, server, false)
}

// Withdraw takes a server's rows out of each export, before the server is dropped.
func (s *Store) Withdraw(ctx context.Context, all config.Exports, server string) error {
	return s.each(ctx, all, server, true)
}

func (s *Store) each(ctx context.Context, all config.Exports, server string, withdraw bool) error {
	var failures []error
	for _, e := range all {
		if !e.Covers(server) {
			continue
		}
		if err := (update{s, e, server, withdraw}).do(ctx); err != nil {
			failures = append(failures, fmt.Errorf("export %s: %w", e.Name, err))
		}
	}
	return errors.Join(failures...)
}

// update is of one export, for one server.
type update struct {
	*Store
	export   config.Export
	server   string
	withdraw bool
}

func (u update) do(ctx context.Context) error {
	if due, _, err := u.due(ctx); err != nil || due == nil {
		return err
	}
	// Writers take turns, so that an older state cannot land on a newer one. The servers that share a file take turns too.
	location, failure := u.export.Location()
	owner := u.server
	if isShared(location) {
		owner = ""
	}
	turn, err := lease.Acquire(ctx, u.client, owner, leaseOf(u.export), true)
	if err != nil {
		return err
	}
	defer turn.Release()
	due, last, err := u.due(ctx)
	if err != nil || due == nil {
		return err
	}
	if failure == nil {
		failure = u.writeWithRetries(ctx, location)
	}
	if failure != nil {
		due, last.Error = &last, failure.Error()
	}
	return errors.Join(failure, u.record(ctx, u.export, u.server, *due))
}

// due returns what would be recorded after writing, or nil if there is nothing to write; and what is recorded now.
func (u update) due(ctx context.Context) (*written, written, error) {
	last, err := u.written(ctx, u.export, u.server)
	if err != nil {
		return nil, last, err
	}
	server, err := u.servers.Get(ctx, u.server)
	if errors.Is(err, game.ErrNotFound) || err == nil && server.CurrentRun == "" && last.Run == "" {
		return nil, last, nil
	} else if err != nil || u.withdraw {
		return &written{}, last, err
	}
	version, err := u.version(ctx, u.export, server)
	if err != nil || version == last.Version && last.Error == "" {
		return nil, last, err
	}
	return &written{Version: version, Run: server.CurrentRun, At: time.Now().UTC().Truncate(time.Second)}, last, nil
}

// isShared reports whether a location is one file for all servers.
func isShared(location string) bool {
	return !target.ByServer(location) && !strings.Contains(location, serverMark)
}

func (u update) writeWithRetries(ctx context.Context, location string) error {
	progress.Report(ctx, "writing export "+u.export.Name, 0, 0)
	for failed := 1; ; failed++ {
		err := u.write(ctx, location)
		if err == nil || failed == attempts || errors.Is(err, game.ErrInvalid) || backoff.Sleep(ctx, delays.After(failed)) != nil {
			return err
		}
	}
}

func (u update) write(ctx context.Context, location string) error {
	what, format, err := tableOf(u.export, location)
	if err != nil {
		return game.Errorf(game.ErrInvalid, "%w", err)
	}
	servers, err := u.sources(ctx, location)
	if err != nil {
		return err
	}
	return target.Replace(ctx, strings.ReplaceAll(location, serverMark, u.server), target.Table{
		Name: u.export.Table, Columns: what.Columns, Format: format, Servers: []string{u.server},
		Fill: func(out *table.Writer) error {
			for _, server := range servers {
				if err := u.Write(ctx, out, what, server, server.CurrentRun); err != nil {
					return err
				}
			}
			return nil
		},
	})
}

// sources returns the servers whose runs go into one write.
func (u update) sources(ctx context.Context, location string) (servers []game.Server, err error) {
	if isShared(location) {
		servers, err = u.servers.List(ctx)
	} else {
		servers = make([]game.Server, 1)
		servers[0], err = u.servers.Get(ctx, u.server)
	}
	return slices.DeleteFunc(servers, func(s game.Server) bool {
		// One that cannot be reached stays, and fails the write: a file without it would pass for whole.
		return !u.export.Covers(s.Name) || s.CurrentRun == "" && s.Unreachable == "" || u.withdraw && s.Name == u.server
	}), err
}

func tableOf(e config.Export, location string) (what export.Table, format table.Format, err error) {
	options := export.Options{Embeddings: e.Embeddings, Where: e.Where}
	if e.Stage != "" {
		options.Stages = new(game.StageFilter)
		if *options.Stages, err = game.ParseStageFilter(e.Stage); err != nil {
			return what, "", err
		}
	}
	if format, err = table.ParseFormat(cmp.Or(e.Format, string(target.FormatOf(location)))); err != nil {
		return what, "", err
	}
	what, err = export.Find(e.Table, options)
	return what, format, err
}
