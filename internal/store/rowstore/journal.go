package rowstore

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"guildgraph/game"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/packed"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/graphdiff"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
)

// Appended events are stored as small entries of a journal, since rewriting their day's page and the
// fingerprints would cost in proportion to the server. Readers of pages add the journal's rows. A sync
// first folds it into the pages. It also tells each service what has changed.
const (
	journalPrefix = "journal/"
	// JournalFormat is the format of a stored JournalEntry.
	JournalFormat = 1
)

// JournalEntry is one commit of appended events. The names of its fields are stored.
type JournalEntry struct {
	// Since is the server's revision before it.
	Since   int64
	Pages   pages.Archive
	Changes Changes
	// Days are those on which it made a player active.
	Days []game.Day
	// Report is the calls' record for the history of syncs, as JSON.
	Report []byte
}

// Changes is what appended events did to a server's standing. The names of its fields are stored.
type Changes struct {
	// Players have only their Guild, FirstSeen, LastSeen and LastPlayed.
	Players    map[string]game.PlayerStanding
	GuildSizes map[string]int
	// Revision and CompleteUntil are the server's after them, and Rows counts those that it has gained.
	Revision, Rows int64
	CompleteUntil  time.Time
}

// JournalName names an entry's blob, so that names sort by revision.
func JournalName(revision int64) string { return fmt.Sprintf("%s%019d", journalPrefix, revision) }

func decodeJournal(stored blob.Set) ([]JournalEntry, error) {
	entries := make([]JournalEntry, len(stored))
	for i, name := range slices.Sorted(maps.Keys(stored)) {
		if err := packed.Unmarshal(JournalFormat, stored[name], &entries[i]); err != nil {
			return nil, fmt.Errorf("cannot read the stored %s: %w", name, err)
		}
	}
	return entries, nil
}

// RowsOf returns the entries' rows.
func RowsOf(entries []JournalEntry) (*game.Log, error) {
	log := &game.Log{}
	for _, e := range entries {
		if err := e.Pages.AddTo(log); err != nil {
			return nil, err
		}
	}
	return log, nil
}

// readJournal returns the journal's entries and their blobs' names, oldest first, without the newest skip.
func readJournal(ctx context.Context, client *neo.Client, server string, skip int) (names []string, _ []JournalEntry, _ error) {
	names, err := blob.Names(ctx, client, server, journalPrefix)
	if len(names) <= skip || err != nil {
		return nil, nil, err
	}
	names = names[:len(names)-skip]
	stored, err := blob.Get(ctx, client, server, names...)
	if err != nil {
		return nil, nil, err
	}
	entries, err := decodeJournal(stored)
	return names, entries, err
}

// journalRows returns the rows that the server's pages do not hold yet.
func journalRows(ctx context.Context, client *neo.Client, server string) (*game.Log, error) {
	_, entries, err := readJournal(ctx, client, server, 0)
	if err != nil {
		return nil, err
	}
	return RowsOf(entries)
}

// JournalBetween returns the entries that lead from one revision to another, or none if anything else came between.
func JournalBetween(t neo.Tx, from, to int64) ([]JournalEntry, error) {
	records, err := neo.Rows[struct {
		Name string
		Data []byte
	}](t.Query("store/blobs_between", neo.Params{"after": JournalName(from), "last": JournalName(to)}))
	if err != nil {
		return nil, err
	}
	stored := blob.Set{}
	for _, r := range records {
		stored[r.Name] = r.Data
	}
	entries, err := decodeJournal(stored)
	for _, e := range entries {
		if e.Since != from {
			return nil, nil
		}
		from = e.Changes.Revision
	}
	if from != to {
		return nil, err
	}
	return entries, err
}

// ChangesBetween returns what turns a server's standing at one revision into that at a later one. It
// returns nil if more than appended events came between, or they are too old; Standing must then be read again.
func (s *Store) ChangesBetween(ctx context.Context, server string, from, to int64) (*Changes, error) {
	var entries []JournalEntry
	err := s.client.Transact(ctx, neo.Read, server, func(t neo.Tx) (err error) {
		entries, err = JournalBetween(t, from, to)
		return err
	})
	if len(entries) == 0 || err != nil {
		return nil, err
	}
	return SumChanges(entries), nil
}

// SumChanges returns the combined effect of consecutive entries.
func SumChanges(entries []JournalEntry) *Changes {
	all := &Changes{Players: map[string]game.PlayerStanding{}, GuildSizes: map[string]int{}}
	for _, e := range entries {
		maps.Copy(all.Players, e.Changes.Players)
		maps.Copy(all.GuildSizes, e.Changes.GuildSizes)
		all.Revision, all.Rows, all.CompleteUntil = e.Changes.Revision, all.Rows+e.Changes.Rows, e.Changes.CompleteUntil
	}
	return all
}

// FoldJournal moves all but the newest entries into the pages. The revision stays, since the rows are the same.
func FoldJournal(ctx context.Context, l *lease.Lease, keep int) error {
	names, entries, err := readJournal(ctx, l.Client, l.Server, keep)
	if len(entries) == 0 || err != nil {
		return err
	}
	stored, err := blob.Get(ctx, l.Client, l.Server, FingerprintsBlob)
	if err != nil {
		return err
	}
	fingerprints, err := graphdiff.Decode(stored[FingerprintsBlob])
	if err != nil {
		return err
	}
	for _, e := range entries {
		fingerprints.InvalidateSome(maps.Keys(e.Changes.Players), maps.Keys(e.Changes.GuildSizes), e.Days)
	}
	log, err := RowsOf(entries)
	if err != nil {
		return err
	}
	archive, err := storedPages(ctx, l.Client, l.Server, log.Pages())
	if err != nil {
		return err
	}
	if _, err := archive.Merge(ctx, log, nil); err != nil {
		return err
	}
	write := blob.Deletions(names)
	for key, data := range archive {
		write[PageName(key)] = data
	}
	if err := addJournalReports(write, entries); err != nil {
		return err
	}
	if write[FingerprintsBlob], err = fingerprints.Encode(); err != nil {
		return err
	}
	return blob.Commit(ctx, l, write, func(t neo.Tx) error {
		return t.Exec("sync/set_state", neo.Params{"state": neo.Params{"journal_entries": keep}})
	})
}
