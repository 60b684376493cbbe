package graphwrite

import (
	"context"
	"maps"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/progress"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/graphdiff"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/rowstore"
	"guildgraph/internal/store/tombstone"
)

func (j *syncJob) changesGraph() bool {
	return j.state.Syncing || j.options.Rebuild || j.erasing || j.absorb != nil || j.intervalSure != j.state.IntervalSure ||
		j.rules.IntervalMinutes != j.state.Rules.IntervalMinutes || j.rules.PrunedBefore != j.state.Rules.PrunedBefore ||
		slices.ContainsFunc(j.changes, pages.Change.Changed)
}

// commit stores the call, whole or not at all.
func (j *syncJob) commit(ctx context.Context, report game.SyncReport) error {
	progress.Report(ctx, "storing rows", 0, 0)
	write, err := j.blobsToCommit(report)
	if err != nil {
		return err
	}
	return blob.Commit(ctx, j.lease, write, func(t neo.Tx) error {
		if j.changesGraph() {
			settings := catalog.SettingsOf(j.rules)
			settings["complete_until"] = neo.Instant(j.replayed.CompleteUntil)
			state := neo.Params{"interval_sure": j.intervalSure, "rows": j.rowsStored()}
			if err := t.Exec("sync/begin", neo.Params{"settings": settings, "state": state, "format": catalog.Format}); err != nil {
				return err
			}
		}
		return rowstore.RecordFiles(t, j.options.Files, j.options.Replace)
	})
}

func (j *syncJob) rowsStored() int64 {
	rows := j.state.Rows
	for _, change := range slices.Concat(j.changes, j.edits) {
		rows += int64(change.New - change.Removed)
	}
	return rows
}

func (j *syncJob) blobsToCommit(report game.SyncReport) (write blob.Set, err error) {
	write = blob.Set{}
	if len(report.Kinds) > 0 || j.options.Rebuild {
		if err := rowstore.AddReport(write, report); err != nil {
			return nil, err
		}
	}
	if !j.changesGraph() {
		return write, nil
	}
	if j.absorb != nil {
		maps.Copy(write, j.absorb.records)
	}
	maps.Copy(write, tombstone.TransferRecords(j.log))
	if j.erasing || j.absorb != nil {
		if write[tombstone.Blob], err = j.forgotten.Encode(); err != nil {
			return nil, err
		}
	}
	for _, change := range slices.Concat(j.changes, j.edits) {
		if change.Changed() {
			write[rowstore.PageName(change.Key)] = j.pages[change.Key]
		}
	}
	if !j.replayed.Resumed {
		write[rowstore.CheckpointBlob] = nil
	}
	write[rowstore.FingerprintsBlob], err = j.fingerprints.Encode()
	return write, err
}

// writeGraph writes the plan to the graph, and then marks the graph as up to date.
func (j *syncJob) writeGraph(ctx context.Context) error {
	calendar, err := j.rules.Calendar()
	if err != nil {
		return err
	}
	var deferred []graphdiff.DayWrite
	if j.options.DeferTies && !j.replayed.Resumed {
		deferred, j.plan.Ties = j.plan.Ties, nil
	}
	if err := (&graphWriter{lease: j.lease, plan: j.plan, calendar: calendar}).write(ctx); err != nil {
		return err
	}

	j.plan.Done()
	write, next := blob.Set{}, j.replayed.Next
	var tiesDeferred any // Null removes the properties.
	if len(deferred) > 0 {
		j.fingerprints.InvalidateTies(deferred)
		tiesDeferred, next = true, derive.Checkpoint{}
	}
	if write[rowstore.FingerprintsBlob], err = j.fingerprints.Encode(); err != nil {
		return err
	}
	if !j.replayed.Resumed || next.Day != j.checkpoint.Day {
		write[rowstore.CheckpointBlob] = next.Data
	}
	state := neo.Params{"checkpoint_day": int(next.Day)}
	if j.options.Rebuild {
		state["copied_run"] = nil // It may have made nodes again, without their scores.
	}
	return blob.Commit(ctx, j.lease, write, func(t neo.Tx) error {
		if err := j.storeIdentities(t); err != nil {
			return err
		}
		return t.Exec("sync/end", neo.Params{"state": state, "ties_deferred": tiesDeferred})
	})
}
