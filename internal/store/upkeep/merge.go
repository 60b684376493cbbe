package upkeep

import (
	"context"

	"guildgraph/game"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/internal/store/lease"
)

// MergeServers copies the rows and the erased players of one server into
// another, and then drops the first with its runs, campaigns and feedback. A
// player or guild whose id is in use on both becomes "ID@FROM". If it is cut
// short, calling it again finishes the job.
func (s *Store) MergeServers(ctx context.Context, from, into string) (game.MergeReport, error) {
	report := game.MergeReport{From: from, Into: into}
	if from == into {
		return report, game.Errorf(game.ErrInvalid, "server %q cannot be merged into itself", from)
	}
	// Taking the leases in order of name keeps two merges from waiting for each other.
	leases := map[string]*lease.Lease{}
	for _, server := range []string{min(from, into), max(from, into)} {
		if _, err := catalog.Read(ctx, s.client, server); err != nil {
			return report, err
		}
		if err := catalog.RefuseExternal(ctx, s.client, server, "a merge"); err != nil {
			return report, err
		}
		l, unlock, err := lease.LockServer(ctx, s.client, server)
		if err != nil {
			return report, err
		}
		defer unlock()
		leases[server] = l
	}
	if err := graphwrite.CopyServer(ctx, s.client, from, leases[into], &report); err != nil {
		return report, err
	}
	if err := graphwrite.RepairLocked(ctx, leases[into], nil); err != nil {
		return report, err
	}
	if err := DropLocked(ctx, leases[from], false); err != nil {
		return report, err
	}
	_, err := s.client.Write(ctx, from, "upkeep/drop_leases", nil)
	return report, err
}
