// Package failures logs and counts what goes wrong where no caller would see an
// error: in background work, and in steps that have a fallback.
package failures

import (
	"log/slog"
	"maps"
	"sync"
)

var (
	mu     sync.Mutex
	counts = map[string]int64{}
)

// Report logs a failure as an error, and counts it. The kind is a constant such as
// "load", and becomes a metric's label. Code that has no logger passes slog.Default().
func Report(log *slog.Logger, kind, message string, args ...any) {
	mu.Lock()
	counts[kind]++
	mu.Unlock()
	log.Error(message, append(args, "failure", kind)...)
}

// Counts returns how many failures of each kind this process has reported.
func Counts() map[string]int64 {
	mu.Lock()
	defer mu.Unlock()
	return maps.Clone(counts)
}
