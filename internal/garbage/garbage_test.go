package garbage

import (
	"runtime/debug"
	"runtime/metrics"
	"testing"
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
	soonIs := func(want uint64) {
		t.Helper()
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		for range 1000 {
			if metrics.Read(sample); sample[0].Value.Uint64() == want {
				return
			}
			time.Sleep(10 * time.Millisecond)
		}
		t.Fatalf("GOGC is %d, want %d", sample[0].Value.Uint64(), want)
	}
	done := Training()
	soonIs(100)
	go Manage(t.Context())
	soonIs(50)
	done()
	soonIs(100)
}
