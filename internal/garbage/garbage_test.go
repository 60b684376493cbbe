package garbage

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"testing/synctest"
	"time"
)

func TestLargeHeapsAndTrainingAreCollectedSooner(t *testing.T) {
	for _, c := range []struct {
		megabytes uint64
		training  bool
		want      int
	}{{0, false, 100}, {400, false, 100}, {400, true, 50}, {2048, false, 25}, {2048, true, 25}, {20000, false, 20}} {
		if got := percent(c.megabytes<<20, c.training); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestOnlyManageChangesTheCollector(t *testing.T) {
	t.Setenv("GOGC", "")
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	synctest.Test(t, func(t *testing.T) {
		soonIs := func(want uint64) {
			t.Helper()
			time.Sleep(time.Second)
			sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
			if metrics.Read(sample); sample[0].Value.Uint64() != want {
				t.Errorf("GOGC is %d, want %d", sample[0].Value.Uint64(), want)
			}
		}
		done := Training()
		soonIs(100)
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go Manage(ctx)
		soonIs(50)
		done()
		soonIs(100)
	})
}
