package nodescores

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/lookup"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/scorehistory"
)

const (
	historyRunsProperty    = "history_runs"
	historyCutoffsProperty = "history_cutoffs"
)

func historyProperty(score string) string { return "history_" + score }

// copyHistory adds the current run to the history, and writes that onto all nodes.
func copyHistory(ctx context.Context, l *lease.Lease, current string, results *game.Results) error {
	table, err := lookup.Identities(ctx, l.Client, l.Server)
	if err != nil {
		return err
	}
	if err := recordHistory(ctx, l, current, results, table.Keys()); err != nil {
		return err
	}
	runs, err := historyRuns(ctx, l.Client, l.Server)
	if err != nil {
		return err
	}
	// Restoring a run takes back those after it.
	runs = slices.DeleteFunc(runs, func(run scorehistory.Run) bool { return run.Number > runNumber(current) })
	slices.SortFunc(runs, scorehistory.Compare)
	players, guilds := map[string]*scorehistory.Series{}, map[string]*scorehistory.Series{}
	for _, run := range runs {
		record, err := historyRecord(ctx, l.Client, l.Server, run)
		if err != nil {
			return err
		}
		moves := record.Moves(run, table)
		record.Players.AppendTo(players, run, playerNodes.history, moves.Players)
		record.Guilds.AppendTo(guilds, run, guildNodes.history, moves.Guilds)
	}
	if err := playerNodes.writeHistory(ctx, l, players); err != nil {
		return err
	}
	return guildNodes.writeHistory(ctx, l, guilds)
}

func (k nodeKind) writeHistory(ctx context.Context, l *lease.Lease, all map[string]*scorehistory.Series) error {
	return replaceProperties(ctx, l, k, []string{historyRunsProperty}, slices.Collect(maps.Keys(all)), k.historyProperties(all))
}

func (k nodeKind) historyProperties(all map[string]*scorehistory.Series) func(id string) neo.Params {
	return func(id string) neo.Params {
		p := neo.Params{historyRunsProperty: nil, historyCutoffsProperty: nil}
		series := all[id]
		if series != nil {
			p[historyRunsProperty] = lists.Map(series.Runs, func(r scorehistory.Run) string { return strconv.Itoa(r.Number) })
			p[historyCutoffsProperty] = lists.Map(series.Runs, func(r scorehistory.Run) any { return r.Cutoff.UTC().In(neo.OffsetZero) })
		}
		for i, name := range k.history {
			p[historyProperty(name)] = nil
			if series != nil {
				p[historyProperty(name)] = series.Scores[i]
			}
		}
		return p
	}
}
