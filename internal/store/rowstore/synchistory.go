package rowstore

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"guildgraph/game"
	"guildgraph/internal/packed"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/neo"
)

const (
	reportFormat = 1
	// More than maxFoldedReports commits of appended events become one record when they leave the journal.
	// A live feed makes millions a day.
	maxFoldedReports = 100
)

// reportName sorts by time.
func reportName(report *game.SyncReport) string {
	return SyncPrefix + report.At.Format("2006-01-02T15:04:05.000000000")
}

// AddReport adds a sync's report to the blobs of a commit.
func AddReport(b blob.Set, report game.SyncReport) error {
	text, err := json.Marshal(report)
	b[reportName(&report)] = packed.Pack(reportFormat, text)
	return err
}

func reportsOf(entries []JournalEntry) ([]*game.SyncReport, error) {
	reports := make([]*game.SyncReport, len(entries))
	for i, e := range entries {
		if err := json.Unmarshal(e.Report, &reports[i]); err != nil {
			return nil, fmt.Errorf("cannot read the stored %s: %w", JournalName(e.Changes.Revision), err)
		}
	}
	return reports, nil
}

// addJournalReports keeps the records of entries that are being folded.
func addJournalReports(b blob.Set, entries []JournalEntry) error {
	reports, err := reportsOf(entries)
	if err != nil {
		return err
	}
	if len(reports) > maxFoldedReports {
		return AddReport(b, JointReport(reports))
	}
	for _, report := range reports {
		if err := AddReport(b, *report); err != nil {
			return err
		}
	}
	return nil
}

// JointReport sums the reports of appended events. Its time and its totals are the last one's.
func JointReport(reports []*game.SyncReport) game.SyncReport {
	joint := *reports[len(reports)-1]
	joint.Files, joint.Kinds, joint.Forgotten = nil, []game.KindReport{}, 0
	for _, r := range reports {
		joint.Files, joint.Forgotten = append(joint.Files, r.Files...), joint.Forgotten+r.Forgotten
		if len(r.Kinds) == 0 {
			continue
		} else if len(joint.Kinds) == 0 {
			joint.Kinds = slices.Clone(r.Kinds)
			continue
		}
		all, one := &joint.Kinds[0], r.Kinds[0]
		all.Rows, all.New, all.Repeated = all.Rows+one.Rows, all.New+one.New, all.Repeated+one.Repeated
		all.First = slices.MinFunc([]time.Time{all.First, one.First}, time.Time.Compare)
		all.Last = slices.MaxFunc([]time.Time{all.Last, one.Last}, time.Time.Compare)
	}
	joint.Files = slices.Compact(joint.Files)
	return joint
}

// SyncHistory returns the reports of a server's last syncs, oldest first.
func (s *Store) SyncHistory(ctx context.Context, server string, limit int) ([]game.SyncReport, error) {
	if _, err := catalog.Read(ctx, s.client, server); err != nil {
		return nil, err
	}
	// First, so that a record which is being folded is in one or the other.
	_, entries, err := readJournal(ctx, s.client, server, 0)
	if err != nil {
		return nil, err
	}
	appended, err := reportsOf(lastOf(entries, limit))
	if err != nil {
		return nil, err
	}
	byName, err := storedReports(ctx, s.client, server, limit)
	if err != nil {
		return nil, err
	}
	for _, report := range appended {
		byName[reportName(report)] = *report
	}
	reports := []game.SyncReport{}
	for _, name := range lastOf(slices.Sorted(maps.Keys(byName)), limit) {
		reports = append(reports, byName[name])
	}
	return reports, nil
}

// storedReports returns the newest records outside the journal, by name.
func storedReports(ctx context.Context, client *neo.Client, server string, limit int) (map[string]game.SyncReport, error) {
	names, err := blob.Names(ctx, client, server, SyncPrefix)
	if err != nil {
		return nil, err
	}
	stored, err := blob.Get(ctx, client, server, lastOf(names, limit)...)
	if err != nil {
		return nil, err
	}
	reports := make(map[string]game.SyncReport, len(stored))
	for name, data := range stored {
		var report game.SyncReport
		text, err := packed.Unpack(reportFormat, data)
		if err == nil {
			err = json.Unmarshal(text, &report)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read the record %s: %w", name, err)
		}
		reports[name] = report
	}
	return reports, nil
}

func lastOf[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }
