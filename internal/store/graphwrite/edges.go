package graphwrite

import (
	"context"
	"math"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/lists"
	"guildgraph/internal/store/graphdiff"
	"guildgraph/internal/store/neo"
)

// edgeList is a batch of relationships between players in the shape that Neo4j
// creates fastest: each player once, and the ends as indexes in that list.
type edgeList struct {
	ids      []string
	from, to []int64
	index    map[string]int64
}

func (e *edgeList) add(from, to string) {
	e.from, e.to = append(e.from, e.indexOf(from)), append(e.to, e.indexOf(to))
}

func (e *edgeList) indexOf(id string) int64 {
	index, ok := e.index[id]
	if !ok {
		if e.index == nil {
			e.index = map[string]int64{}
		}
		index = int64(len(e.ids))
		e.index[id], e.ids = index, append(e.ids, id)
	}
	return index
}

// create returns the work that sends the list with its properties, which are parallel lists.
func (w *graphWriter) create(ctx context.Context, statement string, edges *edgeList, p neo.Params) func(neo.Tx) error {
	p["ids"], p["from"], p["to"] = edges.ids, edges.from, edges.to
	w.advance(ctx, len(edges.from))
	return func(t neo.Tx) error { return t.Link(statement, p, len(edges.from)) }
}

// clearDays deletes the relationships of one type on those days that may have any.
func (w *graphWriter) clearDays(ctx context.Context, statement string, days []graphdiff.DayWrite) error {
	for _, day := range days {
		if !day.Clear {
			continue
		}
		if err := w.lease.DeleteAll(ctx, statement, neo.Params{"day": neo.Date(day.Day), "limit": neo.EdgeBatch}); err != nil {
			return err
		}
	}
	return nil
}

// createByDay creates relationships from each day's items, in batches.
func createByDay[T any](
	ctx context.Context, w *graphWriter, days []graphdiff.DayWrite, items func(graphdiff.DayWrite) []T, create func(game.Day, []T) func(neo.Tx) error,
) error {
	return w.lease.WriteAll(ctx, func(yield func(func(neo.Tx) error) bool) {
		for _, day := range days {
			// Two batches are in Neo4j's heap at once.
			for batch := range slices.Chunk(items(day), neo.EdgeBatch/2) {
				if !yield(create(day.Day, batch)) {
					return
				}
			}
		}
	})
}

func (w *graphWriter) writeTies(ctx context.Context) error {
	if err := w.clearDays(ctx, "sync/clear_ties", w.plan.Ties); err != nil {
		return err
	}
	ids, ties := w.plan.Names.Players, func(day graphdiff.DayWrite) []game.Tie { return day.Ties }
	return createByDay(ctx, w, w.plan.Ties, ties, func(day game.Day, batch []game.Tie) func(neo.Tx) error {
		var edges edgeList
		for _, tie := range batch {
			edges.add(min(ids[tie.A], ids[tie.B]), max(ids[tie.A], ids[tie.B]))
		}
		p := neo.Params{"day": neo.Date(day), "minutes": lists.Map(batch, func(t game.Tie) float64 { return neo.Minutes(t.Minutes) })}
		return w.create(ctx, "sync/ties", &edges, p)
	})
}

func (w *graphWriter) writeInteractions(ctx context.Context) error {
	if err := w.clearDays(ctx, "sync/clear_interactions", w.plan.Interactions); err != nil {
		return err
	}
	names, interactions := w.plan.Names, func(day graphdiff.DayWrite) []game.Interaction { return day.Interactions }
	return createByDay(ctx, w, w.plan.Interactions, interactions, func(day game.Day, batch []game.Interaction) func(neo.Tx) error {
		var edges edgeList
		for _, i := range batch {
			edges.add(names.Players[i.From], names.Players[i.To])
		}
		return w.create(ctx, "sync/interactions", &edges, neo.Params{
			"day":    neo.Date(day),
			"kind":   lists.Map(batch, func(i game.Interaction) string { return names.Relations[i.Relation] }),
			"count":  lists.Map(batch, func(i game.Interaction) int64 { return int64(i.Count) }),
			"weight": lists.Map(batch, func(i game.Interaction) float64 { return i.Weight }),
		})
	})
}

func (w *graphWriter) writeFriends(ctx context.Context) error {
	for players := range slices.Chunk(w.plan.Friends, neo.NodeBatch/5) {
		ids := lists.Map(players, func(p *derive.Player) string { return p.ID })
		if err := w.lease.Exec(ctx, "sync/clear_friends", neo.Params{"ids": ids}); err != nil {
			return err
		}
		var edges edgeList
		var friends []derive.Friend
		for _, p := range players {
			for _, f := range p.Friends {
				edges.add(p.ID, f.ID)
			}
			friends = append(friends, p.Friends...)
		}
		if len(friends) == 0 {
			continue
		}
		err := w.lease.Write(ctx, w.create(ctx, "sync/friends", &edges, neo.Params{
			"since":    lists.Map(friends, func(f derive.Friend) any { return neo.Instant(f.Since) }),
			"until":    lists.Map(friends, func(f derive.Friend) any { return neo.Instant(f.Until) }),
			"intimacy": lists.Map(friends, intimacyOf),
		}))
		if err != nil {
			return err
		}
	}
	return nil
}

func intimacyOf(f derive.Friend) any {
	if f.Intimacy == game.NoIntimacy {
		return nil
	}
	return f.Intimacy
}

func (w *graphWriter) writeDays(ctx context.Context) error {
	if err := w.clearDays(ctx, "sync/clear_activity", w.plan.Days); err != nil {
		return err
	}
	for days := range slices.Chunk(w.plan.Days, neo.NodeBatch) {
		var rows []neo.Params
		for _, day := range days {
			if day.Coverage != 0 || slices.ContainsFunc(day.Presences, game.Presence.Played) {
				rows = append(rows, neo.Params{"date": neo.Date(day.Day), "coverage": math.Round(float64(day.Coverage)*1e4) / 1e4, "play_days": day.PlayDays})
			}
		}
		err := w.lease.Write(ctx, func(t neo.Tx) error {
			if err := t.Exec("sync/delete_days", neo.Params{"days": lists.Map(days, func(d graphdiff.DayWrite) any { return neo.Date(d.Day) })}); err != nil {
				return err
			}
			return t.Exec("sync/days", neo.Params{"days": rows})
		})
		if err != nil {
			return err
		}
	}
	active := func(day graphdiff.DayWrite) []game.Presence {
		seen := slices.DeleteFunc(slices.Clone(day.Presences), func(p game.Presence) bool { return p.Listed })
		w.advance(ctx, len(day.Presences)-len(seen))
		return seen
	}
	return createByDay(ctx, w, w.plan.Days, active, func(day game.Day, batch []game.Presence) func(neo.Tx) error {
		p := neo.Params{
			"day":     neo.Date(day),
			"ids":     lists.Map(batch, func(p game.Presence) string { return w.plan.Names.Players[p.Player] }),
			"minutes": lists.Map(batch, func(p game.Presence) float64 { return neo.Minutes(p.Minutes) }),
			"blanks":  lists.Map(batch, func(p game.Presence) int64 { return int64(p.Blanks) }),
		}
		w.advance(ctx, len(batch))
		return func(t neo.Tx) error { return t.Link("sync/activity", p, len(batch)) }
	})
}
