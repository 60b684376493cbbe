package graphwrite

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"guildgraph/game"
	"guildgraph/internal/history/servermerge"
	"guildgraph/internal/packed"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/rowstore"
	"guildgraph/internal/store/tombstone"
)

// The blob merged/SERVER says that a server was merged into this one. Format 1 is a mergeRecord as JSON.
const (
	mergedPrefix = tombstone.MergedPrefix
	mergedFormat = 1
)

type mergeRecord struct {
	// Rows is how many rows the server had, and Last the time of the latest.
	Rows int64     `json:"rows"`
	Last game.Time `json:"last"`
}

// absorption is what a sync job takes over from a merged server, besides its rows.
type absorption struct {
	from         servermerge.Server
	erased       map[string]string
	prunedBefore game.Day
	records      blob.Set
}

// CopyServer syncs another server's rows and tombstones into the one whose lease it is given. A repeat changes nothing.
func CopyServer(ctx context.Context, client *neo.Client, from string, l *lease.Lease, report *game.MergeReport) error {
	source, err := catalog.Read(ctx, client, from)
	if err != nil {
		return err
	}
	target, err := catalog.Read(ctx, client, l.Server)
	if err != nil {
		return err
	}
	if record, err := readMergeRecord(ctx, client, from, l.Server); err != nil {
		return err
	} else if record != nil && source.Rows > record.Rows {
		return game.Errorf(game.ErrInvalid, "server %q has had rows added since it was merged into %q; sync those to %[2]q, and drop %[1]q", from, l.Server)
	} else if record != nil {
		return nil
	}
	if err := checkSameRules(source, target); err != nil {
		return err
	}

	var sides [2]servermerge.Server
	for i, name := range []string{from, l.Server} {
		sides[i].Name = name
		if sides[i].Pages, err = rowstore.LoadPages(ctx, client, name, func(game.PageKey) bool { return true }); err != nil {
			return err
		}
		if sides[i].Forgotten, err = tombstone.Read(ctx, client, name); err != nil {
			return err
		}
	}
	rewritten, err := servermerge.Rewrite(ctx, sides[0], sides[1], target.Rules.IdleZones)
	if err != nil {
		return err
	}
	job := &syncJob{client: client, lease: l, server: l.Server, log: rewritten.Log}
	job.absorb = &absorption{from: sides[0], erased: rewritten.Erased, prunedBefore: source.Rules.PrunedBefore}
	if job.absorb.records, err = mergeRecords(ctx, client, source, rewritten.Log); err != nil {
		return err
	}
	if source.IntervalSure && !target.IntervalSure {
		job.options.Rules = func(r *game.Rules) { r.IntervalMinutes = source.Rules.IntervalMinutes }
	}
	synced, err := job.run(ctx)
	report.Players, report.Guilds, report.Graph, report.PrunedBefore = rewritten.Players, rewritten.Guilds, synced.Graph, synced.PrunedBefore
	return err
}

func checkSameRules(from, into catalog.State) error {
	from.Rules.PrunedBefore = into.Rules.PrunedBefore
	if !from.IntervalSure || !into.IntervalSure {
		from.Rules.IntervalMinutes = into.Rules.IntervalMinutes
	}
	if changed := differences(from.Rules, into.Rules); len(changed) > 0 {
		return game.Errorf(game.ErrInvalid, "server %q has other settings than %q (%s); change them with `guildgraph sync --rebuild` first",
			from.Name, into.Name, strings.Join(changed, "; "))
	}
	return nil
}

// mergeRecords returns the record of this merge, and those of the servers that were merged into the source.
func mergeRecords(ctx context.Context, client *neo.Client, source catalog.State, log *game.Log) (blob.Set, error) {
	record := mergeRecord{Rows: source.Rows}
	for _, kind := range game.Kinds() {
		record.Last = max(record.Last, log.Extent(kind).To-1)
	}
	text, err := json.Marshal(record)
	if err != nil {
		return nil, err
	}
	earlier, err := blob.Under(ctx, client, source.Name, mergedPrefix)
	records := blob.Set{mergedPrefix + source.Name: packed.Pack(mergedFormat, text)}
	maps.Copy(records, earlier)
	return records, err
}

// readMergeRecord returns nil if from has not been merged into the other server.
func readMergeRecord(ctx context.Context, client *neo.Client, from, into string) (*mergeRecord, error) {
	stored, err := blob.Get(ctx, client, into, mergedPrefix+from)
	if err != nil || len(stored) == 0 {
		return nil, err
	}
	var record mergeRecord
	text, err := packed.Unpack(mergedFormat, stored[mergedPrefix+from])
	if err == nil {
		err = json.Unmarshal(text, &record)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the record of server %q's merge: %w", from, err)
	}
	return &record, nil
}

// skipIfMerged keeps a sync from creating a merged server again, which would
// bring back its erased players. Old files that are sent again are no error.
func skipIfMerged(ctx context.Context, client *neo.Client, server string, log *game.Log) (*game.SyncReport, error) {
	if _, err := catalog.Read(ctx, client, server); !errors.Is(err, game.ErrNotFound) {
		return nil, err
	}
	targets, err := neo.ReadEverywhere[string](ctx, client, "sync/find_blob", neo.Params{"name": mergedPrefix + server})
	if len(targets) == 0 {
		if errors.Is(err, neo.ErrPartial) {
			err = nil // Another database's outage must not stop a new server here.
		}
		return nil, err
	}
	into := targets[0]
	record, err := readMergeRecord(ctx, client, server, into)
	if record == nil {
		return nil, err
	}
	for _, kind := range game.Kinds() {
		if log.Extent(kind).To-1 > record.Last {
			return nil, game.Errorf(game.ErrInvalid, "server %q has been merged into %q; send its new rows to that server", server, into)
		}
	}
	return &game.SyncReport{Server: server, At: time.Now().UTC(), Kinds: []game.KindReport{}, Warnings: []string{
		fmt.Sprintf("this server has been merged into %q, so its %d rows from before that are left out", into, log.Rows()),
	}}, nil
}
