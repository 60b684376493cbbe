// Package leaktest fails a package's tests if they leave goroutines behind.
package leaktest

import (
	"runtime"
	"testing"

	"go.uber.org/goleak"
)

// Main is the body of a TestMain.
func Main(m *testing.M, options ...goleak.Option) { goleak.VerifyTestMain(collected{m}, options...) }

// collected ends with a garbage collection, which is what stops the workers of the models' pools.
type collected struct{ m *testing.M }

func (c collected) Run() int {
	defer runtime.GC()
	return c.m.Run()
}
