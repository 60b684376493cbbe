package graphread

import (
	"context"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/abtest/followup"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/followups"
	"guildgraph/internal/store/lookup"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/rowstore"
)

// FollowUp returns what some players did on the days that a span touches. Of a
// day that has been pruned, it knows those whom a campaign or an experiment followed then.
func (s *Store) FollowUp(ctx context.Context, server string, players []string, span game.Span) (game.FollowUp, error) {
	before, err := catalog.New(s.client).Get(ctx, server)
	for err == nil {
		var f game.FollowUp
		if f, err = readFollowUp(ctx, s.client, before, players, span); err != nil {
			break
		}
		// Neo4j has no snapshots, so days that were pruned meanwhile mean reading again.
		horizon := before.Rules.PrunedBefore
		if before, err = catalog.New(s.client).Get(ctx, server); err == nil && before.Rules.PrunedBefore == horizon {
			return f, nil
		}
	}
	return game.FollowUp{}, err
}

func readFollowUp(ctx context.Context, client *neo.Client, server game.Server, players []string, span game.Span) (f game.FollowUp, err error) {
	if f.Calendar, err = server.Rules.Calendar(); err != nil {
		return f, err
	}
	from, before := f.Calendar.Day(span.From), f.Calendar.Day(span.To)+1
	f.Cutoff = min(game.TimeOf(server.CompleteUntil), f.Calendar.Start(before))
	table, err := lookup.Identities(ctx, client, server.Name)
	if err != nil {
		return f, err
	}
	if f.Stints, err = lookup.New(client).Stints(ctx, server.Name, slices.Compact(slices.Sorted(slices.Values(players)))); err != nil {
		return f, err
	}
	if f.Days, err = followups.Saved(ctx, client, server.Name, from, min(before, server.Rules.PrunedBefore), table); err != nil {
		return f, err
	}
	if from = max(from, server.Rules.PrunedBefore); f.Calendar.Start(from) >= f.Cutoff {
		return f, nil
	}
	if server.External {
		loaded, err := New(client).LoadGraph(ctx, server.Name, GraphOptions{})
		if err == nil {
			h := *loaded.Before(before)
			h.Days = h.Days[len(h.Before(from).Days):]
			f.Days = followup.Days(&h, players, table)
		}
		return f, err
	}
	keys, err := rowstore.PageKeys(ctx, client, server.Name)
	if err != nil {
		return f, err
	}
	archive, err := rowstore.LoadPages(ctx, client, server.Name, followups.Pages(keys, from, before))
	if err != nil {
		return f, err
	}
	days, err := followups.Derive(ctx, archive, keys, server.Rules, from, f.Cutoff, players, table)
	f.Days = append(f.Days, days...)
	return f, err
}
