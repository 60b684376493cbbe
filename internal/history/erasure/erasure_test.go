package erasure_test

import (
	"crypto/sha256"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"guildgraph/game"
	"guildgraph/internal/history/erasure"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/identity"
	"guildgraph/internal/packed"
	"guildgraph/internal/testkit/logtest"
)

func TestErasingFollowsThePersonAndNotTheName(t *testing.T) {
	// The guild of each roster row says which person it is about.
	const (
		chain  = "rosters 1 00:00 a=ann x=xia; rename 3 10:00 a=b; rosters 5 00:00 b=ann x=xia; rename 7 10:00 b=c; rosters 9 00:00 c=ann x=xia"
		reused = "rosters 1 00:00 a=ann x=xia; rename 3 10:00 a=b; rename 5 10:00 x=a; rosters 9 00:00 b=ann a=xia"
		swap   = "rosters 1 00:00 a=ann x=xia; rename 3 10:00 a=x x=a; rosters 3 12:00 x=ann a=xia"
	)
	for _, c := range []struct {
		name, script, id string

		erasedOn string
		want     []string
	}{
		{"by the present id", chain, "c", "2024-04-01", []string{"xia", "xia", "xia"}},
		{"by a former id", chain, "b", "2024-04-01", []string{"xia", "xia", "xia"}},
		{"by the first id, before any rename", chain, "a", "2024-03-02", []string{"xia", "xia", "xia"}},
		{"whose old id another has taken", reused, "b", "2024-04-01", []string{"xia", "xia"}},
		{"who has taken another's old id", reused, "a", "2024-04-01", []string{"ann", "ann"}},
		{"who has swapped ids", swap, "a", "2024-04-01", []string{"ann", "ann"}},
		{"who has displaced another", "rosters 1 00:00 a=ann x=xia; rename 5 10:00 x=a; rosters 6 00:00 a=xia", "a", "2024-04-01", []string{"ann"}},
		{"whose new id showed early", "rosters 1 00:00 a=ann x=xia; rosters 2 00:00 b=ann; rename 3 10:00 a=b", "b", "2024-04-01", []string{"xia"}},
		{"by account", chain + "; account - - a=7 x=8", "7", "2024-04-01", []string{"xia", "xia", "xia"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			log := logtest.Script(c.script)
			calendar, _ := game.DefaultRules().Calendar()
			links, _ := erasure.ReadLinks(nil, log, calendar)
			forgotten, _ := erasure.Decode("eu1", nil)
			now := logtest.At(c.erasedOn + " 00:00")
			if c.id == "7" {
				forgotten.EraseAccount(c.id, now)
			} else {
				forgotten.ErasePlayer(identity.Key{ID: c.id, At: game.Undated}, links, now)
			}
			forgotten.Spread(links, nil, now)
			data, err := forgotten.Encode()
			if err == nil {
				forgotten, err = erasure.Decode("eu1", data)
			}
			if err != nil {
				t.Fatal(err)
			}
			log.Edit(pages.Erasing(forgotten.Covers))
			rows := slices.DeleteFunc(slices.Collect(log.All(game.Rosters)), func(r game.Row) bool { return r.Player == game.Blank })
			var left []string
			for _, r := range rows {
				left = append(left, log.Text(r.Guild))
			}
			if diff := cmp.Diff(c.want, left); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestTombstonesOfTheFirstFormatStillHold(t *testing.T) {
	hash := sha256.Sum256([]byte("eu1/ann"))
	forgotten, err := erasure.Decode("eu1", packed.Pack(1, hash[:]))
	if err != nil || !forgotten.Has("ann") || !forgotten.Covers("ann", logtest.Start) || forgotten.Names("bob") {
		t.Errorf("ann is not the one erased player: %v", err)
	}
}

func TestARedactorFindsWholeWords(t *testing.T) {
	got := erasure.NewRedactor([]string{"bob", "Bob Smith", "47", "a.b"}).Redact("Bob Smith (bob,47,47) asked bobby and 470 of aXb about BOB")
	if want := "… (…,…,…) asked bobby and 470 of aXb about …"; got != want {
		t.Errorf("got %q", got)
	}
}
