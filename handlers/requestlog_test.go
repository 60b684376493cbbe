package handlers

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestEveryRequestGetsOneLineInOrder(t *testing.T) {
	const callers, each = 4, 3 * logBacklog
	var out bytes.Buffer
	log := &requestLog{handler: slog.NewTextHandler(&out, nil)}
	var work sync.WaitGroup
	for caller := range callers {
		work.Go(func() {
			for i := range each {
				log.add(&requestLine{id: fmt.Sprint(caller, "-", i)})
			}
		})
	}
	work.Wait()
	log.flush()
	var seen [callers]int
	for line := range strings.Lines(out.String()) {
		var caller, i int
		if _, err := fmt.Sscanf(line, "level=INFO msg=request request_id=%d-%d", &caller, &i); err != nil || i != seen[caller] {
			t.Fatalf("after %v came %q, %v", seen, line, err)
		}
		seen[caller]++
	}
	if seen != [callers]int{each, each, each, each} {
		t.Errorf("the callers have %v lines", seen)
	}
}

func TestALineIsWrittenSoonWithoutAnotherRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out bytes.Buffer
		log := &requestLog{handler: slog.NewTextHandler(&out, nil)}
		for want := 1; want <= 3; want++ {
			log.add(&requestLine{})
			time.Sleep(logDelay)
			synctest.Wait()
			if got := strings.Count(out.String(), "\n"); got != want {
				t.Fatalf("%d lines for %d requests", got, want)
			}
		}
	})
}

func TestAStuckLogHoldsRequestsBackRatherThanFillMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		unread, out := io.Pipe()
		defer unread.Close()
		log, added := &requestLog{handler: slog.NewTextHandler(out, nil)}, 0
		go func() {
			for ; added < 2*logBacklog; added++ {
				log.add(&requestLine{})
			}
		}()
		if synctest.Wait(); added >= logBacklog {
			t.Errorf("%d lines are waiting", added)
		}
	})
}
