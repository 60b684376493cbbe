package graphwrite

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/history/erasure"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/lists"
	"guildgraph/internal/packed"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/rowstore"
	"guildgraph/internal/store/tombstone"
)

// ErrNeedsReplay is what a sync with OnlyAppend returns if its rows cannot be appended.
var ErrNeedsReplay = errors.New("these rows need the server's recent days to be derived again")

// maxAppendRows bounds the rows of one call that are appended, and of one transaction.
const maxAppendRows = 2000

// mayAppend reports whether a call only adds a few joins, leaves and kicks.
func mayAppend(log *game.Log, o Options) bool {
	return !o.DryRun && !o.Rebuild && o.Replace == nil && log.Rows() > 0 && log.Rows() <= maxAppendRows && derive.IsPlain(log)
}

// appender stores such calls and writes what they change in one transaction, from
// the state that the server's last replay left in memory.
type appender struct {
	client *neo.Client
	server string
	tail   *derive.Tail
	// state and totals are the server's as the tail has it.
	state  catalog.State
	totals game.Totals
	// findings holds the doubts and the strays that every report repeats.
	findings *derive.Replayed
	// entries counts the journal's, which is folded at journalLimit.
	entries, journalLimit int
}

// appendLock is the row of sync/lock_for_append.
type appendLock struct {
	Free, HasForgotten bool
	Now                int64
	State              struct {
		Revision       int64
		Syncing        bool
		JournalEntries int
	}
}

// appendCall is one call of Sync.
type appendCall struct {
	log     *game.Log
	options Options
	// report is nil if the call needs a replay.
	report *game.SyncReport
}

// appendBatch is what one transaction writes.
type appendBatch struct {
	since, revision int64
	rows            int
	change          derive.Change
	files           []rowstore.File
	write           blob.Set
	// entry is nil if no row was new.
	entry *rowstore.JournalEntry
}

var (
	errLeaseHeld = errors.New("a command has the write lease")
	errTailStale = errors.New("the server has changed since its last replay here")
)

// commit appends those of the calls that it can, gives them their reports, and returns the journal's new entry, if any.
// holder is the write lease's, if the caller has it. After any error but errLeaseHeld the appender must not be used again.
func (a *appender) commit(ctx context.Context, calls []*appendCall, holder string) (*rowstore.JournalEntry, error) {
	var batch *appendBatch
	err := a.client.Transact(ctx, neo.Write, a.server, func(t neo.Tx) error {
		lock, err := neo.First[appendLock](t.Query("sync/lock_for_append", neo.Params{"lease": lease.Write, "holder": holder, "forgotten": tombstone.Blob}))
		if lock == nil {
			return cmp.Or(err, errTailStale)
		}
		free, revision := lock.Free, lock.State.Revision
		switch {
		case !free && batch == nil:
			return errLeaseHeld
		// A retry may write the same batch again only if nothing has been committed meanwhile.
		case !free, lock.State.Syncing, batch != nil && revision != batch.since:
			return errTailStale
		case batch == nil:
			if err := a.catchUp(t, revision); err != nil {
				return err
			}
			// An erasure that was cut short has stored tombstones without changing the revision.
			var forgotten *erasure.Tombstones
			if lock.HasForgotten {
				if forgotten, err = tombstone.ReadIn(t); err != nil {
					return err
				}
			}
			// As in sync/begin, the clock keeps a revision from coming back.
			if batch, err = a.derive(ctx, calls, forgotten, max(revision+1, lock.Now)); err != nil {
				return err
			}
		}
		a.entries = lock.State.JournalEntries
		return a.write(t, batch)
	})
	if err != nil {
		return nil, err
	}
	return batch.entry, nil
}

// catchUp applies what other processes have appended.
func (a *appender) catchUp(t neo.Tx, revision int64) error {
	if revision == a.state.Revision {
		return nil
	}
	entries, err := rowstore.JournalBetween(t, a.state.Revision, revision)
	if err != nil {
		return err
	}
	log, err := rowstore.RowsOf(entries)
	if err != nil {
		return err
	}
	if len(entries) == 0 || !a.tail.Accepts(log) {
		return errTailStale
	}
	a.tail.Append(log, &game.Log{})
	a.takeChange()
	a.state.Revision = revision
	return nil
}

func (a *appender) takeChange() derive.Change {
	change := a.tail.TakeChange()
	a.totals.Players += change.Added.Players
	a.totals.Guilds += change.Added.Guilds
	a.totals.Stints += change.Added.Stints
	a.totals.Quits += change.Added.Quits
	return change
}

// derive applies the calls to the tail. The batch gets the given revision if any row is new.
func (a *appender) derive(ctx context.Context, calls []*appendCall, forgotten *erasure.Tombstones, revision int64) (_ *appendBatch, err error) {
	batch, fresh := &appendBatch{since: a.state.Revision, revision: a.state.Revision, write: blob.Set{}}, &game.Log{}
	var reports []*game.SyncReport
	for _, call := range calls {
		job := &syncJob{server: a.server, log: call.log, options: call.options, state: a.state}
		// A replay gives the error for other settings.
		if job.resolveRules(false) != nil || job.rules.IntervalMinutes != a.state.Rules.IntervalMinutes || !a.tail.Accepts(call.log) {
			continue
		}
		log := call.log
		if forgotten != nil {
			log = log.Clone()
			log.Edit(pages.Erasing(forgotten.Covers))
		}
		call.report = a.report(call, log, a.tail.Append(log, fresh))
		reports, batch.files = append(reports, call.report), append(batch.files, call.options.Files...)
	}
	if batch.rows, batch.change = fresh.Rows(), a.takeChange(); batch.rows > 0 {
		batch.revision, a.state.Revision = revision, revision
	}
	for _, report := range reports {
		report.Graph, report.Revision = a.totals, batch.revision
	}
	switch {
	case len(reports) == 0:
		return batch, nil
	case batch.rows == 0:
		return batch, rowstore.AddReport(batch.write, rowstore.JointReport(reports))
	}
	if batch.entry, err = batch.journalEntry(ctx, fresh); err != nil {
		return nil, err
	}
	if batch.entry.Report, err = json.Marshal(rowstore.JointReport(reports)); err != nil {
		return nil, err
	}
	batch.write[rowstore.JournalName(revision)], err = packed.Marshal(rowstore.JournalFormat, batch.entry)
	return batch, err
}

// report describes one call. log is the call's log without its erased players.
func (a *appender) report(call *appendCall, log *game.Log, added int) *game.SyncReport {
	report := &game.SyncReport{
		Server: a.server, At: time.Now().UTC(), Files: lists.Map(call.options.Files, func(f rowstore.File) string { return f.Name }),
		Kinds: []game.KindReport{}, Forgotten: call.log.Rows() - log.Rows(),
	}
	span := log.Extent(game.Events)
	if log.Rows() > 0 {
		report.Kinds = append(report.Kinds, game.KindReport{
			Kind: game.Events, Rows: log.Rows(), New: added, Repeated: log.Rows() - added, First: span.From.UTC(), Last: (span.To - 1).UTC(),
		})
	}
	derive.Diagnose(report, a.findings, span)
	return report
}

func (b *appendBatch) journalEntry(ctx context.Context, rows *game.Log) (*rowstore.JournalEntry, error) {
	entry := &rowstore.JournalEntry{
		Since: b.since, Pages: pages.Archive{}, Days: slices.Sorted(maps.Keys(b.change.Active)),
		Changes: rowstore.Changes{
			Players: map[string]game.PlayerStanding{}, GuildSizes: map[string]int{},
			Revision: b.revision, Rows: int64(b.rows), CompleteUntil: b.change.CompleteUntil.UTC(),
		},
	}
	if _, err := entry.Pages.Merge(ctx, rows, nil); err != nil {
		return nil, err
	}
	for _, p := range b.change.Players {
		entry.Changes.Players[p.ID] = game.PlayerStanding{
			Guild: p.Guild, FirstSeen: neo.AsTime(neo.Instant(p.FirstSeen)), LastSeen: neo.AsTime(neo.Instant(p.LastSeen)), LastPlayed: neo.AsTime(neo.Instant(p.LastPlayed)),
		}
	}
	for _, g := range b.change.Guilds {
		entry.Changes.GuildSizes[g.ID] = g.Size
	}
	return entry, nil
}

func (a *appender) write(t neo.Tx, b *appendBatch) error {
	if err := rowstore.RecordFiles(t, b.files, nil); err != nil {
		return err
	} else if b.entry == nil {
		return blob.Put(t, b.write)
	}
	calendar, err := a.state.Rules.Calendar()
	if err != nil {
		return err
	}
	activeOn := map[string][]neo.DateValue{}
	for day, ids := range b.change.Active {
		for _, id := range ids {
			activeOn[id] = append(activeOn[id], neo.Date(day))
		}
	}
	// Events never change a portrait, so the rows leave those out.
	guilds := lists.Map(b.change.Guilds, func(g derive.Guild) neo.Params {
		g.Portrait = nil
		return guildRow(&g)
	})
	links := 0
	players := lists.Map(b.change.Players, func(p derive.Player) neo.Params {
		from, changed := b.change.StintsFrom[p.ID]
		p.Portrait, p.Stints = nil, slices.DeleteFunc(slices.Clone(p.Stints), func(s derive.Stint) bool { return !changed || s.Since < from })
		row := stintsRow(&p, calendar)
		row["properties"], row["rewrite_from"], row["active_on"] = playerRow(&p), neo.Instant(from), activeOn[p.ID]
		links += len(p.Stints) + len(activeOn[p.ID])
		return row
	})
	var stored []neo.Params
	for name, data := range b.write {
		stored = append(stored, neo.Params{"name": name, "data": data})
	}
	a.entries++
	return t.Link("sync/append", neo.Params{
		"guilds": guilds, "players": players, "blobs": stored,
		"revision": b.revision, "rows": b.rows, "entries": a.entries, "complete_until": neo.Instant(b.change.CompleteUntil),
	}, links)
}
