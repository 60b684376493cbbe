package pipeline

import (
	"cmp"
	"context"
	"log/slog"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"golang.org/x/sync/semaphore"

	"guildgraph/game"
	"guildgraph/internal/failures"
	"guildgraph/internal/garbage"
)

// What a run is expected to take, fitted to the peaks in docs/sizing.md.
const (
	runBaseBytes   = 600 << 20
	runBytesPerRow = 200
)

// maxConcurrentRuns bounds the runs of one process, whatever their size. Each uses every
// core, so more would not be faster; two fill each other's waits for the database.
const maxConcurrentRuns = 2

// memoryBudget makes a process's runs wait for their share of runs.memory_mb.
type memoryBudget struct {
	once  sync.Once
	total int64
	free  *semaphore.Weighted
}

// reserve waits for room to run a server. One too large for the budget runs alone.
func (b *memoryBudget) reserve(ctx context.Context, megabytes int64, server game.Server) (release func(), err error) {
	b.once.Do(func() {
		// The container's limit, or else the machine's memory.
		machine, err := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)()
		if err != nil && megabytes == 0 {
			failures.Report(slog.Default(), "memory", "cannot read how much memory there is, so runs go one at a time; set runs.memory_mb", "error", err)
		}
		b.total = cmp.Or(megabytes<<20, int64(machine/2), runBaseBytes)
		b.free = semaphore.NewWeighted(b.total)
	})
	need := min(b.total, max(b.total/maxConcurrentRuns, runBaseBytes+runBytesPerRow*server.Rows))
	if err := b.free.Acquire(ctx, need); err != nil {
		return nil, err
	}
	done := garbage.Training() // The estimate assumes that garbage is collected as the command does it.
	return func() {
		done()
		b.free.Release(need)
	}, nil
}
