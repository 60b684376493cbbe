package rowstore

import (
	"context"
	"errors"
	"time"

	"guildgraph/game"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/progress"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
)

const (
	loadAttempts = 5
	// loadPatience bounds each wait for the write lease. A sync that holds it for longer commits rarely, so a read is likely to succeed without it.
	loadPatience = 10 * time.Second
)

var errChanged = errors.New("a sync committed during the read")

// LoadAllPages returns a server's pages as of one revision. Neo4j has no snapshots, so a sync
// that commits meanwhile means reading again, and from then on syncs are made to wait.
func LoadAllPages(ctx context.Context, client *neo.Client, server string) (pages.Archive, catalog.State, error) {
	archive, state, err := tryLoadAllPages(ctx, client, server)
	for attempt := 1; attempt < loadAttempts && errors.Is(err, errChanged); attempt++ {
		l, leaseErr := lease.AcquireWithin(ctx, client, server, lease.Write, loadPatience)
		if leaseErr != nil && !errors.Is(leaseErr, lease.ErrBusy) {
			return nil, state, leaseErr
		}
		archive, state, err = tryLoadAllPages(ctx, client, server)
		if l != nil {
			l.Release()
		}
	}
	if errors.Is(err, errChanged) {
		err = game.Errorf(game.ErrUnavailable, "the logs of server %q changed during each of %d attempts to read them; try again when fewer syncs are waiting", server, loadAttempts)
	}
	return archive, state, err
}

func tryLoadAllPages(ctx context.Context, client *neo.Client, server string) (pages.Archive, catalog.State, error) {
	before, err := catalog.Read(ctx, client, server)
	if err != nil {
		return nil, before, err
	}
	progress.Report(ctx, "loading days", 0, 0)
	archive, err := LoadPages(ctx, client, server, func(game.PageKey) bool { return true })
	if err != nil {
		return nil, before, err
	}
	after, err := catalog.Read(ctx, client, server)
	if err == nil && after.Revision != before.Revision {
		err = errChanged
	}
	return archive, after, err
}
