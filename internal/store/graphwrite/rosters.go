package graphwrite

import (
	"context"
	"time"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/rowstore"
)

// RosterDoubts lists a server's rosters that were not believed at once, oldest first.
func (s *Store) RosterDoubts(ctx context.Context, server string) ([]game.RosterDoubt, error) {
	job := &syncJob{client: s.client, server: server, log: &game.Log{}, options: Options{DryRun: true}}
	if _, err := job.run(ctx); err != nil {
		return nil, err
	}
	return append([]game.RosterDoubt{}, job.replayed.Doubts...), nil
}

// SettleRosters records that a day's rosters are right or wrong, and updates the
// graph. Accepted rosters apply as they are, and rejected ones are not used. The
// latest decision about a day stands.
func (s *Store) SettleRosters(ctx context.Context, server string, day game.Day, accept bool) (game.SyncReport, error) {
	state, err := catalog.Read(ctx, s.client, server)
	if err != nil {
		return game.SyncReport{}, err
	}
	calendar, err := state.Rules.Calendar()
	if err != nil {
		return game.SyncReport{}, err
	}
	rosters := pages.Replacement{Kind: game.Rosters, Span: game.Span{From: calendar.Start(day), To: calendar.Start(day + 1)}}
	archive, err := rowstore.LoadPages(ctx, s.client, server, rosters.Touches)
	if err != nil {
		return game.SyncReport{}, err
	}
	reader := pages.NewReader(archive)
	rows := reader.Rows(game.Rosters, rosters.Span)

	if err := reader.Err(); err != nil {
		return game.SyncReport{}, err
	} else if len(rows) == 0 {
		return game.SyncReport{}, game.Errorf(game.ErrNotFound, "server %q has no roster on %s", server, day)
	}
	outcome := game.DoubtRejected
	if accept {
		outcome = game.DoubtAccepted
	}
	log := &game.Log{}
	log.Add(game.RosterNotes, derive.DecisionNote(&log.Words, rows[0].Time, outcome, time.Now()))
	return s.Sync(ctx, server, log, Options{})
}
