package graphread

import (
	"context"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/history/feeds"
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
	loaded, err := s.LoadChecked(ctx, server, before, nil)
	return loaded.History, loaded.Revision, err
}

// LoadChecked is Load that also says which failing feeds it left out. For a backtest, first is its first cutoff.
func (s *Store) LoadChecked(ctx context.Context, server string, before, first *game.Day) (loaded GraphHistory, err error) {
	state, err := catalog.Read(ctx, s.client, server)
	if err != nil {
		return loaded, err
	} else if state.External {
		return s.LoadGraph(ctx, server, GraphOptions{Before: before})
	}
	archive, state, err := rowstore.LoadAllPages(ctx, s.client, server)
	if err != nil {
		return loaded, err
	}
	cutoff, err := catalog.CutoffOf(state.Server, before)
	if err != nil {
		return loaded, err
	}
	verdict, err := feeds.Judge(ctx, archive, cutoff)
	earliest := verdict
	if err == nil && first != nil {
		earliest, err = feeds.Judge(ctx, archive, min(cutoff, game.TimeOf(first.Date())))
	}
	if err != nil {
		return loaded, err
	}
	omitted := verdict.Omissions(earliest)
	if err := omitted.RemoveColumns(ctx, archive); err != nil {
		return loaded, err
	}
	loaded = GraphHistory{Revision: state.Revision, FeedNotes: verdict.Notes(), Hold: verdict.HoldReason()}
	if loaded.History, err = derive.HistoryWithout(ctx, archive, state.Rules, cutoff, omitted.Kinds); err == nil && len(loaded.Days) == 0 {
		err = game.Errorf(game.ErrInvalid, "server %q has no logs before %s", server, cutoff)
	}
	return loaded, err
}

// Feeds judges a server's feeds as they are now.
func (s *Store) Feeds(ctx context.Context, server game.Server) (*feeds.Verdict, game.Time, error) {
	keys, err := rowstore.PageKeys(ctx, s.client, server.Name)
	if err != nil {
		return nil, 0, err
	}
	var completeUntil game.Time
	if !server.CompleteUntil.IsZero() {
		completeUntil = game.TimeOf(server.CompleteUntil)
	}
	until, needed := feeds.Recent(keys, completeUntil)
	archive, err := rowstore.LoadPages(ctx, s.client, server.Name, func(key game.PageKey) bool { return needed[key] || !slices.Contains(keys, key) })
	if err != nil {
		return nil, 0, err
	}
	verdict, err := feeds.Judge(ctx, archive, until)
	return verdict, until, err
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
