// Package garbage tunes the garbage collector for the guildgraph command.
//
// The collector's settings apply to the whole process, so only Manage changes them, and only
// a main function calls Manage. In any other program, Training and Release have no effect.
package garbage

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"
)

// The percentages are values of GOGC.
const (
	usualPercent = 100
	// trainingPercent costs little time, since the arrays of training hold no pointers.
	trainingPercent = 50
	// A large heap is collected after it has grown by maxGarbage bytes, but never before leastPercent.
	maxGarbage, leastPercent = 512 << 20, 20
	// releaseDelay lets the requests that still use the old data finish.
	releaseDelay = 2 * time.Second
)

var (
	trainings atomic.Int64
	releases  = make(chan struct{}, 1)
)

// Training notes that a job is training models, until done is called.
func Training() (done func()) {
	trainings.Add(1)
	return func() { trainings.Add(-1) }
}

// Release notes that much memory has become garbage. An idle process would otherwise keep it for minutes.
func Release() {
	select {
	case releases <- struct{}{}:
	default:
	}
}

// Manage adjusts the collector until ctx ends. It leaves the percentage alone if the user has set GOGC.
func Manage(ctx context.Context) {
	var ticks, release <-chan time.Time
	if os.Getenv("GOGC") == "" {
		ticks = time.Tick(100 * time.Millisecond)
	}
	live, current := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, usualPercent
	for {
		select {
		case <-ctx.Done():
			return
		case <-releases:
			if release == nil {
				release = time.After(releaseDelay)
			}
		case <-release:
			release = nil
			debug.FreeOSMemory()
		case <-ticks:
			metrics.Read(live)
			if wanted := percent(live[0].Value.Uint64(), trainings.Load() > 0); wanted != current {
				debug.SetGCPercent(wanted)
				current = wanted
			}
		}
	}
}

func percent(liveBytes uint64, training bool) int {
	most := uint64(usualPercent)
	if training {
		most = trainingPercent
	}
	return int(min(max(100*maxGarbage/max(liveBytes, 1), leastPercent), most))
}
