package graphread_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"guildgraph/game"
	"guildgraph/internal/progress"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/internal/store/storetest"
	"guildgraph/internal/testkit/logtest"
)

const heldWriteLease = `MATCH (l:_Lease {server: $s, name: 'write'}) WHERE l.holder IS NOT NULL RETURN l`

func TestSteadySyncsCannotKeepALoadFromEnding(t *testing.T) {
	f := storetest.New(t)
	server, syncs := f.Server(logtest.Script("join 1 10:00 ann=red; join 5 10:00 bob=red")), 0
	// A sync commits during every read that lets it. Deriving reports the same step, with a total.
	ctx := progress.With(t.Context(), func(step string, _, total int64) {
		if step != "loading days" || total > 0 || len(f.Rows(server, heldWriteLease)) > 0 {
			return
		}
		if syncs++; syncs > 10 {
			t.Fatal("the load keeps starting again")
		}
		f.Sync(server, logtest.Script(fmt.Sprintf("join 2 10:00 p%d=red", syncs)), graphwrite.Options{})
	})
	history, revision, err := f.Store.Histories.Load(ctx, server, nil)
	if err != nil {
		t.Fatal(err)
	}
	now, err := f.Store.Servers.Get(t.Context(), server)
	if err != nil || syncs == 0 || revision != now.Revision || len(history.Players) != 2+syncs || len(f.Rows(server, heldWriteLease)) > 0 {
		t.Errorf("after %d syncs it has %d players at revision %d of %d: %v", syncs, len(history.Players), revision, now.Revision, err)
	}
}

func TestLoadStopsAtTheCutoff(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(logtest.Parse(t, storetest.SmallCensus))
	second := game.PageDay(logtest.At("2024-03-02 00:00"))
	h, _, err := f.Store.Histories.Load(t.Context(), server, &second)
	if err != nil || len(h.Days) != 1 || !cmp.Equal(h.Guilds, []string{"0"}) || len(h.Days[0].Ties) != 1 {
		t.Errorf("got %+v and %v", h, err)
	}
	for _, day := range []game.Day{second - 1, second + 2} {
		if _, _, err := f.Store.Histories.Load(t.Context(), server, &day); !errors.Is(err, game.ErrInvalid) {
			t.Errorf("a cutoff of %s gave %v", day, err)
		}
	}
}
