package nodescores

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"guildgraph/game"
	"guildgraph/internal/identity"
	"guildgraph/internal/lists"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/runstore"
	"guildgraph/internal/store/scorehistory"
)

// The blob history/RUN/CUTOFF is a scorehistory.Record. It outlives its run, and
// the nodes' history_ properties are a copy of those that are kept.
const historyPrefix = "history/"

func historyName(run scorehistory.Run) string {
	return fmt.Sprintf("%s%d/%d", historyPrefix, run.Number, int64(run.Cutoff))
}

func historyRuns(ctx context.Context, client *neo.Client, server string) ([]scorehistory.Run, error) {
	names, err := blob.Names(ctx, client, server, historyPrefix)
	runs := make([]scorehistory.Run, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		_, err = fmt.Sscanf(names[i], historyPrefix+"%d/%d", &runs[i].Number, &runs[i].Cutoff)
	}
	return runs, err
}

func historyRecord(ctx context.Context, client *neo.Client, server string, run scorehistory.Run) (*scorehistory.Record, error) {
	stored, err := blob.Get(ctx, client, server, historyName(run))
	if err != nil {
		return nil, err
	}
	record, err := scorehistory.Decode(stored[historyName(run)])
	if err != nil {
		return nil, fmt.Errorf("cannot read the score history of run %d of server %q: %w", run.Number, server, err)
	}
	return record, nil
}

// runNumber reads a run's id, which the store itself wrote.
func runNumber(id string) int {
	number, _ := strconv.Atoi(id)
	return number
}

// recordHistory stores the record of each published run that lacks one, and deletes
// those that are no longer kept. results are the current run's.
func recordHistory(ctx context.Context, l *lease.Lease, current string, results *game.Results, keys identity.Keys) error {
	recorded, err := historyRuns(ctx, l.Client, l.Server)
	if err != nil {
		return err
	}
	kept, err := runsToKeep(ctx, l, current, recorded)
	if err != nil {
		return err
	}
	changes := blob.Set{}
	for _, run := range recorded {
		if !slices.Contains(kept, run) {
			changes[historyName(run)] = nil
		}
	}
	for _, run := range kept {
		if slices.Contains(recorded, run) {
			continue
		}
		theirs := results
		if id := strconv.Itoa(run.Number); id != current {
			if theirs, err = runstore.New(l.Client).Results(ctx, l.Server, id); err != nil {
				return err
			}
		}
		if changes[historyName(run)], err = scorehistory.NewRecord(theirs, keys).Encode(); err != nil {
			return err
		}
	}
	return blob.Commit(ctx, l, changes, blob.NoWork)
}

func runsToKeep(ctx context.Context, l *lease.Lease, current string, recorded []scorehistory.Run) ([]scorehistory.Run, error) {
	state, err := catalog.Read(ctx, l.Client, l.Server)
	if err != nil {
		return nil, err
	}
	calendar, err := state.Rules.Calendar()
	if err != nil {
		return nil, err
	}
	stored, err := runstore.Find(ctx, l.Client, l.Server, nil)
	all := slices.Clone(recorded)
	for _, run := range stored {
		if run.State != game.Held {
			all = append(all, scorehistory.Run{Number: runNumber(run.ID), Cutoff: game.TimeOf(run.Cutoff)})
		}
	}
	return scorehistory.Keep(all, runNumber(current), calendar), err
}

// ForgetHistory takes players out of every record. Their nodes go with the rest of the erasure.
func ForgetHistory(ctx context.Context, l *lease.Lease, table identity.Table, players []string) error {
	runs, err := historyRuns(ctx, l.Client, l.Server)
	if err != nil {
		return err
	}
	for _, run := range runs {
		record, err := historyRecord(ctx, l.Client, l.Server, run)
		if err != nil {
			return err
		}
		if !slices.Contains(lists.Map(record.Moves(run, table).Players.Sources(players), record.Forget), true) {
			continue
		}
		data, err := record.Encode()
		if err != nil {
			return err
		}
		if err := blob.Commit(ctx, l, blob.Set{historyName(run): data}, blob.NoWork); err != nil {
			return err
		}
	}
	return nil
}

// PlayerHistory returns a player's scores by run, in order of cutoff.
func (s *Store) PlayerHistory(ctx context.Context, server, id string) ([]game.PastScores, error) {
	return scoreHistory(ctx, s.client, server, playerNodes, id)
}

// GuildHistory returns a guild's scores by run, in order of cutoff.
func (s *Store) GuildHistory(ctx context.Context, server, id string) ([]game.PastScores, error) {
	return scoreHistory(ctx, s.client, server, guildNodes, id)
}

func scoreHistory(ctx context.Context, client *neo.Client, server string, kind nodeKind, id string) ([]game.PastScores, error) {
	node, err := neo.First[struct {
		Runs    []string
		Cutoffs []time.Time
		Scores  [][]float64
	}](client.Read(ctx, server, "serve/"+kind.name+"_history", neo.Params{"id": id, "scores": lists.Map(kind.history, historyProperty)}))
	if node == nil {
		return nil, cmp.Or(err, game.Errorf(game.ErrNotFound, "server %q has no %s %.200q", server, kind.name, id))
	}
	history := make([]game.PastScores, min(len(node.Runs), len(node.Cutoffs)))
	for i := range history {
		history[i] = game.PastScores{Run: node.Runs[i], Cutoff: node.Cutoffs[i], Scores: map[string]float64{}}
		for k, values := range node.Scores {
			if i < len(values) && !math.IsNaN(values[i]) {
				history[i].Scores[kind.history[k]] = values[i]
			}
		}
	}
	return history, nil
}
