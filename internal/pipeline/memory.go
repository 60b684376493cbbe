package pipeline

import (
	"cmp"
	"context"
	"os"
	"runtime/debug"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"golang.org/x/sync/semaphore"

	"guildgraph/internal/game"
)

// What a run is expected to take, fitted to the peaks in docs/sizing.md.
const (
	runBaseBytes   = 600 << 20
	runBytesPerRow = 200
)

// SpareMemory has the collector run twice as often, unless GOGC is set. That is
// cheap for a process that only trains, whose arrays hold no pointers.
func SpareMemory() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
}

// RunsAtOnce bounds the runs of one process, whatever their size. Each uses every
// core, so more would not be faster; two fill each other's waits for the database.
const RunsAtOnce = 2

// memoryBudget makes a process's runs wait for their share of runs.memory_mb.
type memoryBudget struct {
	once  sync.Once
	total int64
	free  *semaphore.Weighted
}

// reserve waits for room to run a server. One too large for the budget runs alone.
func (b *memoryBudget) reserve(ctx context.Context, megabytes int64, server game.Server) (release func(), err error) {
	b.once.Do(func() {
		// The container's limit, or else the machine's memory; 0 if neither can be read.
		machine, _ := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)()
		b.total = cmp.Or(megabytes<<20, int64(machine/2), runBaseBytes)
		b.free = semaphore.NewWeighted(b.total)
	})
	need := min(b.total, max(b.total/RunsAtOnce, runBaseBytes+runBytesPerRow*server.Rows))
	if err := b.free.Acquire(ctx, need); err != nil {
		return nil, err
	}
	return func() { b.free.Release(need) }, nil
}
