package exports

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"guildgraph/config"
	"guildgraph/internal/backoff"
	"guildgraph/internal/failures"
	"guildgraph/internal/panics"
)

const keepEvery = time.Minute

// Keep updates the exports of some servers, or with none named of all, every minute until ctx ends.
func (s *Store) Keep(ctx context.Context, all config.Exports, only []string, log *slog.Logger) {
	for len(all) > 0 && backoff.Sleep(ctx, keepEvery) == nil {
		err := panics.Catch(func() error {
			servers, err := s.servers.List(ctx)
			for _, server := range servers {
				if server.Unreachable == "" && (len(only) == 0 || slices.Contains(only, server.Name)) {
					err = errors.Join(err, s.Update(ctx, all, server.Name))
				}
			}
			return err
		})
		if err != nil && ctx.Err() == nil {
			failures.Report(log, "export", "an export failed", "error", err)
		}
	}
}
