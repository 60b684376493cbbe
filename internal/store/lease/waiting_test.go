package lease_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"guildgraph/internal/store/storetest"
	"guildgraph/internal/testkit/logtest"
)

func TestALeaseGoesToWhoeverHasWaitedLongest(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(logtest.Script("join 1 10:00 ann=red"))
	const lease = `MATCH (l:_Lease {server: $s, name: 'run'}) `
	for round := range 2 {
		held, err := f.Store.Publisher.AcquireRunLease(t.Context(), server)
		if err != nil {
			t.Fatal(err)
		}
		order := make(chan string, 2)
		take := func(ctx context.Context, who string) {
			taken, err := f.Store.Publisher.AcquireRunLease(ctx, server)
			if order <- fmt.Sprint(who, err); err == nil {
				taken.Release()
			}
		}
		go take(t.Context(), "the waiter")
		for len(f.Rows(server, lease+`WHERE l.next IS NOT NULL RETURN l`)) == 0 && len(order) == 0 {
			time.Sleep(20 * time.Millisecond)
		}
		// So that a slow machine cannot let the claim lapse.
		f.Rows(server, lease+`SET l.next_expires = timestamp() + 60000`)
		held.Release()
		take(t.Context(), "the newcomer")
		if first, second := <-order, <-order; first != "the waiter<nil>" || second != "the newcomer<nil>" {
			t.Fatalf("round %d: %s came before %s", round, first, second)
		}
	}
	f.Rows(server, lease+`SET l.next = 'gone', l.next_since = 0, l.next_expires = 0`)
	taken, err := f.Store.Publisher.AcquireRunLease(t.Context(), server)
	if err != nil {
		t.Fatal(err)
	}
	taken.Release()
}
