package graphwrite

import (
	"context"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/lists"
	"guildgraph/internal/progress"
	"guildgraph/internal/store/graphdiff"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
)

// graphWriter carries out a plan.
type graphWriter struct {
	lease    *lease.Lease
	plan     *graphdiff.Plan
	calendar game.Calendar

	done, total int64
}

func (w *graphWriter) write(ctx context.Context) error {
	w.total = planSize(w.plan)
	for _, step := range []func(context.Context) error{
		w.writeNodes, w.writeStints, w.writeFriends, w.writeDays, w.writeTies, w.writeInteractions, w.deleteNodes,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func planSize(plan *graphdiff.Plan) int64 {
	size := len(plan.Players) + len(plan.Guilds) + len(plan.Stints) + len(plan.GonePlayers) + len(plan.GoneGuilds)
	for _, p := range plan.Friends {
		size += len(p.Friends)
	}
	for _, day := range plan.Days {
		size += len(day.Presences)
	}
	for _, day := range plan.Ties {
		size += len(day.Ties)
	}
	for _, day := range plan.Interactions {
		size += len(day.Interactions)
	}
	return int64(size)
}

func (w *graphWriter) advance(ctx context.Context, n int) {
	w.done += int64(n)
	progress.Report(ctx, "writing the graph", w.done, w.total)
}

// writeRows sends items to a statement in batches, as the list called name.
func writeRows[T, Row any](ctx context.Context, w *graphWriter, statement, name string, items []T, row func(T) Row) error {
	for batch := range slices.Chunk(items, neo.NodeBatch) {
		if err := w.lease.Exec(ctx, statement, neo.Params{name: lists.Map(batch, row)}); err != nil {
			return err
		}
		w.advance(ctx, len(batch))
	}
	return nil
}

func (w *graphWriter) writeNodes(ctx context.Context) error {
	if err := writeRows(ctx, w, "sync/guilds", "guilds", w.plan.Guilds, guildRow); err != nil {
		return err
	}
	return writeRows(ctx, w, "sync/players", "players", w.plan.Players, playerRow)
}

func guildRow(g *derive.Guild) neo.Params {
	row := g.Portrait.Typed()
	row["id"], row["size"] = g.ID, g.Size
	row["former_ids"], row["former_names"], row["merged_into"] = neo.ListOrNull(g.Former.IDs), neo.ListOrNull(g.Former.Names), neo.OrNull(g.MergedInto)
	return row
}

func playerRow(p *derive.Player) neo.Params {
	row := p.Portrait.Typed()
	row["id"], row["guild"] = p.ID, neo.OrNull(p.Guild)
	row["first_seen"], row["last_seen"], row["last_played"] = neo.Instant(p.FirstSeen), neo.Instant(p.LastSeen), neo.Instant(p.LastPlayed)
	row["former_ids"], row["former_names"] = neo.ListOrNull(p.Former.IDs), neo.ListOrNull(p.Former.Names)
	row["transferred_to"], row["purchases"], row["spend"] = nil, nil, nil
	if p.Away {
		row["transferred_to"] = p.AwayOn
	}
	if p.Purchases > 0 {
		row["purchases"], row["spend"] = p.Purchases, p.Spend
	}
	return row
}

func (w *graphWriter) writeStints(ctx context.Context) error {
	return writeRows(ctx, w, "sync/stints", "players", w.plan.Stints, func(p *derive.Player) neo.Params { return stintsRow(p, w.calendar) })
}

func stintsRow(p *derive.Player, calendar game.Calendar) neo.Params {
	return neo.Params{"id": p.ID, "stints": lists.Map(p.Stints, func(s derive.Stint) neo.Params { return stintRow(s, calendar) })}
}

func stintRow(s derive.Stint, calendar game.Calendar) neo.Params {
	stint := neo.Params{"since": neo.Instant(s.Since), "since_day": neo.Date(calendar.Day(s.Since)), "joined": s.Joined, "rank": neo.OrNull(s.Rank)}
	if s.Reason != "" {
		stint["until"], stint["until_day"] = neo.Instant(s.Until), neo.Date(calendar.Day(s.Until))
		stint["known_at"], stint["reason"] = neo.Instant(s.KnownAt), string(s.Reason)
		stint["next_guild"] = neo.OrNull(s.NextGuild)
	}
	return neo.Params{"guild": s.Guild, "properties": stint}
}

func (w *graphWriter) deleteNodes(ctx context.Context) error {
	same := func(id string) string { return id }
	if err := writeRows(ctx, w, "sync/delete_players", "ids", w.plan.GonePlayers, same); err != nil {
		return err
	}
	return writeRows(ctx, w, "sync/delete_guilds", "ids", w.plan.GoneGuilds, same)
}
