package nodescores

import (
	"context"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/progress"
	"guildgraph/internal/scores"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
)

const (
	// scoreBatch is small because each row carries an embedding.
	scoreBatch = 2000
	clearBatch = 10_000
)

// Copy writes a run onto the nodes, and removes the scores of those that it leaves out.
func Copy(ctx context.Context, l *lease.Lease, run string, results *game.Results) error {
	// Each player's activity and history are written too, and take about as long as the scores.
	total := 2*len(results.Players) + len(results.Guilds) + len(results.Inactive) + len(results.Quits)
	c := &scoreCopy{lease: l, run: run, total: int64(total)}
	remove := func(statement string, cleared neo.Params) func(context.Context) error {
		return func(ctx context.Context) error {
			return l.InBatches(ctx, statement, neo.Params{"run": run, "cleared": cleared, "limit": clearBatch})
		}
	}
	for _, step := range []func(context.Context) error{
		copyRows(c, "publish/players", "players", results.Players, scoreBatch, playerScores),
		copyRows(c, "publish/guilds", "guilds", results.Guilds, scoreBatch, guildScores),
		remove("publish/unscore_players", scores.Players.Properties(nil)),
		remove("publish/unscore_guilds", scores.Guilds.Properties(nil)),
		copyRows(c, "publish/inactive", "players", results.Inactive, neo.NodeBatch/2, inactiveRow),
		remove("publish/clear_inactive", nil),
		remove("publish/clear_blame", nil),
		remove("publish/clear_damage", nil),
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	for batch := range slices.Chunk(results.Quits, neo.NodeBatch) {
		if err := l.Exec(ctx, "publish/quits", neo.Params{"quits": lists.Map(batch, quitRow)}); err != nil {
			return err
		}
		c.advance(ctx, len(batch))
	}
	if err := copyActivity(ctx, l, results.Activity); err != nil {
		return err
	}
	c.advance(ctx, len(results.Players)/2)
	if err := copyHistory(ctx, l, run, results); err != nil {
		return err
	}
	c.advance(ctx, int(c.total-c.done))
	return l.Exec(ctx, "sync/set_state", neo.Params{"state": neo.Params{"copied_run": run}})
}

// scoreCopy counts the rows of a run that have been sent to the nodes.
type scoreCopy struct {
	lease       *lease.Lease
	run         string
	done, total int64
}

func (c *scoreCopy) advance(ctx context.Context, rows int) {
	if c.done += int64(rows); rows > 0 {
		progress.Report(ctx, "writing scores", c.done, c.total)
	}
}

// copyRows returns a step that sends items to a statement in batches, as the list called name.
func copyRows[T any](c *scoreCopy, statement, name string, items []T, size int, row func(T) neo.Params) func(context.Context) error {
	return func(ctx context.Context) error {
		sent := 0
		err := lease.ExecAll(ctx, c.lease, statement, items, size, func(batch []T) neo.Params {
			c.advance(ctx, sent)
			sent = len(batch)
			return neo.Params{"run": c.run, name: lists.Map(batch, row)}
		})
		c.advance(ctx, sent)
		return err
	}
}

func inactiveRow(p game.PlayerScore) neo.Params {
	return neo.Params{"id": p.ID, "recommended": scores.Recommended.Value(&p)}
}

func playerScores(p game.PlayerScore) neo.Params {
	return neo.Params{"id": p.ID, "embedding": vector(p.Embedding), "scores": scores.Players.Properties(&p)}
}

func guildScores(g game.GuildScore) neo.Params {
	return neo.Params{"id": g.ID, "embedding": vector(g.Embedding), "scores": scores.Guilds.Properties(&g)}
}

func quitRow(q game.Quit) neo.Params {
	return neo.Params{
		"player": q.Player, "guild": q.Guild, "at": neo.Datetime(q.At), "damage": q.Damage,
		"followed": lists.Map(q.Followed, func(b game.Blame) neo.Params {
			return neo.Params{"player": b.Player, "blame": b.Share, "inferred": b.Inferred}
		}),
	}
}

func vector(embedding []float32) any {
	if len(embedding) == 0 {
		return nil
	}
	return lists.Map(embedding, func(x float32) float64 { return float64(x) })
}
