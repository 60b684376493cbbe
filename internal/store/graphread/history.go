package graphread

import (
	"context"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/followups"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/rowstore"
)

// FirstDay returns the first day of a server's logs.
func (s *Store) FirstDay(ctx context.Context, server string) (game.Day, error) {
	first, err := neo.First[game.Day](s.client.Read(ctx, server, "load/first_day", nil))
	if err != nil {
		return 0, err
	}
	if first == nil {
		return 0, game.Errorf(game.ErrNotFound, "the graph of server %q has no days yet", server)
	}
	return *first, nil
}

// Load returns a server's history before the start of a day, or with a nil day
// up to where its logs are complete, and the revision of the logs that it shows.
//
// It derives the history from the stored rows, which is faster than
// reading the ties back and cannot see past the cutoff. An external server has no
// rows, so its history is LoadGraph's.
func (s *Store) Load(ctx context.Context, server string, before *game.Day) (h *game.History, revision int64, err error) {
	state, err := catalog.Read(ctx, s.client, server)
	if err != nil {
		return nil, 0, err
	}
	if state.External {
		loaded, err := s.LoadGraph(ctx, server, GraphOptions{Before: before})
		return loaded.History, loaded.Revision, err
	}
	archive, state, err := rowstore.LoadAllPages(ctx, s.client, server)
	if err != nil {
		return nil, 0, err
	}
	cutoff, err := catalog.CutoffOf(state.Server, before)
	if err != nil {
		return nil, 0, err
	}
	if h, err = derive.History(ctx, archive, state.Rules, cutoff); err == nil && len(h.Days) == 0 {
		err = game.Errorf(game.ErrInvalid, "server %q has no logs before %s", server, cutoff)
	}
	return h, state.Revision, err
}

// Play returns a server's history of play alone, from a day up to where its
// logs are complete or, if that is earlier, the start of another day. Not having
// read what came before, it has no ties, and its moves mean nothing.
func (s *Store) Play(ctx context.Context, server game.Server, from, before game.Day) (*game.History, error) {
	calendar, err := server.Rules.Calendar()
	if err != nil {
		return nil, err
	}
	archive, err := rowstore.LoadPages(ctx, s.client, server.Name, followups.PlayPages(from, before))
	if err != nil {
		return nil, err
	}
	return followups.DerivePlay(ctx, archive, server.Rules, from, min(game.TimeOf(server.CompleteUntil), calendar.Start(before)))
}
