package nodescores

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/lists"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/scorehistory"
)

const (
	historyRunsProperty    = "history_runs"
	historyCutoffsProperty = "history_cutoffs"
	// renamesBlob holds a hash of the renames that the nodes' histories follow.
	renamesBlob = "renames"
)

func historyProperty(score string) string { return "history_" + score }

// historyWriter copies the score history onto the nodes.
type historyWriter struct {
	lease           *lease.Lease
	current         string
	players, guilds scorehistory.Index
}

func newHistoryWriter(ctx context.Context, l *lease.Lease, current string) (*historyWriter, error) {
	w := &historyWriter{lease: l, current: current, players: scorehistory.Index{}, guilds: scorehistory.Index{}}
	records, err := neo.Rows[struct {
		Guild     bool
		IDs       []string
		FirstSeen time.Time
	}](l.Client.Read(ctx, l.Server, "publish/renamed", nil))
	for _, record := range records {
		index := w.players
		if record.Guild {
			index = w.guilds
		}
		index.Add(&scorehistory.Node{IDs: record.IDs, FirstSeen: game.TimeOf(record.FirstSeen)})
	}
	return w, err
}

// copyHistory adds the current run to the history, and writes that onto all nodes.
func copyHistory(ctx context.Context, l *lease.Lease, current string, results *game.Results) error {
	w, err := newHistoryWriter(ctx, l, current)
	if err != nil {
		return err
	}
	if err := recordHistory(ctx, l, current, results, w.players, w.guilds); err != nil {
		return err
	}
	return w.write(ctx, func(kind nodeKind, _ scorehistory.Index, all map[string]*scorehistory.Series) error {
		return replaceProperties(ctx, l, kind, []string{historyRunsProperty}, slices.Collect(maps.Keys(all)), kind.historyProperties(all))
	})
}

// MoveHistories gives the renamed their histories, which a sync leaves under their former ids.
func MoveHistories(ctx context.Context, l *lease.Lease, current string, replayed *derive.Replayed) error {
	var renames []string
	for i := range replayed.Players {
		if p := &replayed.Players[i]; len(p.FormerIDs) > 0 {
			renames = append(renames, fmt.Sprintf("player %q %q", p.FormerIDs, p.ID))
		}
	}
	for i := range replayed.Guilds {
		if g := &replayed.Guilds[i]; len(g.FormerIDs) > 0 {
			renames = append(renames, fmt.Sprintf("guild %q %q", g.FormerIDs, g.ID))
		}
	}
	if current == "" || len(renames) == 0 {
		return nil
	}
	slices.Sort(renames)
	hash := sha256.Sum256(fmt.Append(nil, renames))
	stored, err := blob.Get(ctx, l.Client, l.Server, renamesBlob)
	if err != nil || bytes.Equal(stored[renamesBlob], hash[:]) {
		return err
	}
	w, err := newHistoryWriter(ctx, l, current)
	if err != nil {
		return err
	}
	err = w.write(ctx, func(kind nodeKind, renamed scorehistory.Index, all map[string]*scorehistory.Series) error {
		return setProperties(ctx, l, kind, slices.Collect(maps.Keys(renamed)), kind.historyProperties(all))
	})
	if err != nil {
		return err
	}
	return blob.Commit(ctx, l, blob.Set{renamesBlob: hash[:]}, blob.NoWork)
}

// write gathers the series of the players and of the guilds, and passes each lot to send.
func (w *historyWriter) write(ctx context.Context, send func(nodeKind, scorehistory.Index, map[string]*scorehistory.Series) error) error {
	runs, err := historyRuns(ctx, w.lease.Client, w.lease.Server)
	if err != nil {
		return err
	}
	// Restoring a run takes back those after it.
	runs = slices.DeleteFunc(runs, func(run scorehistory.Run) bool { return run.Number > runNumber(w.current) })
	slices.SortFunc(runs, scorehistory.Compare)
	players, guilds := map[string]*scorehistory.Series{}, map[string]*scorehistory.Series{}
	for _, run := range runs {
		record, err := historyRecord(ctx, w.lease.Client, w.lease.Server, run)
		if err != nil {
			return err
		}
		record.Players.AppendTo(players, run, playerNodes.history, w.players)
		record.Guilds.AppendTo(guilds, run, guildNodes.history, w.guilds)
	}
	if err := send(playerNodes, w.players, players); err != nil {
		return err
	}
	return send(guildNodes, w.guilds, guilds)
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
