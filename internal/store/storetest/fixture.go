// Package storetest has the fixture and the sample data that the store's tests share.
package storetest

import (
	"bytes"
	"context"
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"guildgraph/game"
	"guildgraph/internal/store"
	"guildgraph/internal/store/backup"
	"guildgraph/internal/store/erase"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/query"
	"guildgraph/internal/testkit/graphtest"
	"guildgraph/internal/testkit/neotest"
)

// ExpectModel checks the bytes of the model of LargeResults.
func (f *Fixture) ExpectModel(server, run string, want []byte) {
	f.T.Helper()
	got, err := f.Store.Runs.Results(f.T.Context(), server, run)
	if err != nil || !bytes.Equal(got.Models["large"], want) {
		f.T.Fatalf("run %s does not have the model that was stored: %v", run, err)
	}
}

// Forget erases a player, with edit in the place of the models' own code.
func (f *Fixture) Forget(server, player string, edit func(*game.Results)) {
	f.T.Helper()
	if _, err := f.TryForget(f.T.Context(), server, player, func(r *game.Results) error { edit(r); return nil }); err != nil {
		f.T.Fatal(err)
	}
}

// Fixture is a real database, seen both through the store and from outside.
type Fixture struct {
	*graphtest.Graph
	T     testing.TB
	Store *store.Store
}

// New opens the database that all tests share.
func New(t *testing.T) *Fixture { return On(t, neotest.Connection(t)) }

// On opens another database.
func On(t testing.TB, c neotest.Conn) *Fixture {
	t.Helper()
	s, err := store.Open(t.Context(), neo.Connection(c))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.DB.Close() })
	return &Fixture{Graph: graphtest.Open(t, c), T: t, Store: s}
}

// Server syncs each log in turn to a new server, and returns its name.
func (f *Fixture) Server(logs ...*game.Log) string {
	f.T.Helper()
	name := neotest.Server(f.T)
	for _, log := range logs {
		if log.Rows() > 0 {
			f.Sync(name, log, graphwrite.Options{})
		}
	}
	return name
}

// Sync fails the test if the sync fails.
func (f *Fixture) Sync(server string, log *game.Log, options graphwrite.Options) game.SyncReport {
	f.T.Helper()
	report, err := f.Store.Writer.Sync(f.T.Context(), server, log, options)
	if err != nil {
		f.T.Fatal(err)
	}
	return report
}

// Expect checks a statement's rows, as sorted lines.
func (f *Fixture) Expect(server, statement string, want ...string) {
	f.T.Helper()
	if diff := cmp.Diff(want, f.Lines(server, statement)); diff != "" {
		f.T.Errorf("%s\n%s", statement, diff)
	}
}

// ExpectDump checks a server's whole public graph.
func (f *Fixture) ExpectDump(server string, want []string) {
	f.T.Helper()
	if diff := cmp.Diff(want, f.Dump(server)); diff != "" {
		f.T.Fatal(diff)
	}
}

// Compute makes a run's record and results.
type Compute func(context.Context) (game.Run, *game.Results, error)

// TryPublish calls run under the server's run lease, and publishes what it returns.
func (f *Fixture) TryPublish(ctx context.Context, server string, keep int, run Compute) (game.Run, error) {
	held, err := f.Store.Publisher.AcquireRunLease(ctx, server)
	if err != nil {
		return game.Run{}, err
	}
	defer held.Release()
	record, results, err := run(ctx)
	if err != nil {
		return game.Run{}, err
	}
	return held.Publish(ctx, record, results, keep)
}

// TryForget erases a player, with scrub in the place of the models' own code. It reports whether the graph had the player.
func (f *Fixture) TryForget(ctx context.Context, server, player string, scrub func(*game.Results) error) (found bool, err error) {
	outcome, err := f.Store.Erasures.Erase(ctx, server, erase.Request{
		Subject: erase.Subject{Player: player}, Forget: func(results *game.Results, _ string) error { return scrub(results) },
	})
	return outcome.Found, err
}

// Erase erases a subject from a server that has no runs.
func (f *Fixture) Erase(server string, subject erase.Subject) {
	f.T.Helper()
	if _, err := f.Store.Erasures.Erase(f.T.Context(), server, erase.Request{Subject: subject}); err != nil {
		f.T.Fatal(err)
	}
}

// Publish is TryPublish that fails the test on an error.
func (f *Fixture) Publish(server string, keep int, run Compute) game.Run {
	f.T.Helper()
	published, err := f.TryPublish(f.T.Context(), server, keep, run)
	if err != nil {
		f.T.Fatal(err)
	}
	return published
}

// Stream returns all of a query's rows.
func (f *Fixture) Stream(q neo.Query) (rows [][]any, changes string, err error) {
	changes, err = f.Store.DB.Stream(f.T.Context(), q, func([]string) (neo.RowWriter, error) {
		return RowFunc(func(values []any) error { rows = append(rows, values); return nil }), nil
	})
	return rows, changes, err
}

// Typed returns the rows of typed Cypher as JSON.
func (f *Fixture) Typed(server, statement string, given map[string]string) string {
	f.T.Helper()
	rows, _, err := f.Stream(query.Typed(server, statement, given))
	if err != nil {
		f.T.Fatal(err)
	}
	text, err := json.Marshal(rows)
	if err != nil {
		f.T.Fatal(err)
	}
	return string(text)
}

// Backup returns a backup of some servers.
func (f *Fixture) Backup(servers ...string) []byte {
	f.T.Helper()
	var file bytes.Buffer
	if err := f.Store.Backups.Write(f.T.Context(), &file, servers); err != nil {
		f.T.Fatal(err)
	}
	return file.Bytes()
}

// Restore replaces a backup's servers with it.
func (f *Fixture) Restore(file []byte) {
	f.T.Helper()
	if err := f.TryRestore(file); err != nil {
		f.T.Fatal(err)
	}
}

// State returns a server's settings and revisions.
func (f *Fixture) State(server string) game.Server {
	f.T.Helper()
	state, err := f.Store.Servers.Get(f.T.Context(), server)
	if err != nil {
		f.T.Fatal(err)
	}
	return state
}

// TryRestore restores a backup over the servers that exist. It leaves the runs of erased players as they are.
func (f *Fixture) TryRestore(file []byte) error {
	options := backup.RestoreOptions{Overwrite: true, Forget: func(*game.Results, string) error { return nil }}
	_, err := f.Store.Backups.Restore(f.T.Context(), bytes.NewReader(file), options)
	return err
}
