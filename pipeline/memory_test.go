package pipeline

import (
	"context"
	"testing"
	"testing/synctest"

	"guildgraph/game"
)

func TestRunsWaitForTheirShareOfMemory(t *testing.T) {
	small, huge := game.Server{Rows: 1000}, game.Server{Rows: 1e9}
	for name, c := range map[string]struct {
		megabytes int64
		servers   []game.Server
		want      int
	}{
		"two fit":                    {4096, []game.Server{small, small, small}, 2},
		"one fits":                   {500, []game.Server{small, small}, 1},
		"one too large runs, alone":  {4096, []game.Server{huge, small}, 1},
		"one too large waits a turn": {4096, []game.Server{small, huge}, 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var budget memoryBudget
			running := make(chan func(), len(c.servers))
			for _, server := range c.servers {
				go func() {
					if release, err := budget.reserve(ctx, c.megabytes, server); err == nil {
						running <- release
					}
				}()
				synctest.Wait()
			}
			if len(running) != c.want {
				t.Errorf("%s: %d run at once", name, len(running))
			}
			for range c.servers {
				(<-running)()
			}
		})
	}
}
