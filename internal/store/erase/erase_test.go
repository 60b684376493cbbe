package erase_test

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"guildgraph/game"
	"guildgraph/internal/progress"
	"guildgraph/internal/store/erase"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/internal/store/storetest"
	"guildgraph/internal/testkit/logtest"
	"guildgraph/internal/testkit/neotest"
)

// scrubber erases a player from scores and from models of plain text, and counts the runs whose scores it was given.
func scrubber(player string, decoded *int) func(*game.Results) error {
	return func(r *game.Results) error {
		if r.Players != nil {
			*decoded++
		}
		r.Players = slices.DeleteFunc(r.Players, func(p game.PlayerScore) bool { return p.ID == player })
		r.Models["names"] = bytes.ReplaceAll(r.Models["names"], []byte(player), nil)
		return nil
	}
}

func TestAnErasureThatIsCutShortGoesOnFromTheRunsItHasDone(t *testing.T) {
	const player = `<é"\>` // JSON escapes most of it.
	f := storetest.New(t)
	server := f.Server(logtest.Parse(t, storetest.SmallCensus))
	for _, scored := range []string{player, player, player, "10"} {
		r := storetest.SampleResults(scored)
		r.Players, r.Models["names"] = append(r.Players, storetest.SampleResults("9").Players...), []byte("9,"+player)
		f.Publish(server, 0, storetest.Giving(r, ""))
	}
	decoded := 0
	if _, err := f.TryForget(storetest.StopAt(t, "erasing from stored runs", 3), server, player, scrubber(player, &decoded)); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if _, err := f.TryForget(t.Context(), server, player, scrubber(player, &decoded)); err != nil || decoded != 3 {
		t.Fatalf("the three runs that scored the player were decoded %d times, with %v", decoded, err)
	}
	for run, others := range map[string][]string{"1": {"9"}, "2": {"9"}, "3": {"9"}, "4": {"10", "9"}} {
		want := &game.Results{Models: map[string][]byte{"trees": {1, 2, 3}, "names": []byte("9,")}}
		for _, id := range others {
			want.Players = append(want.Players, storetest.SampleResults(id).Players...)
		}
		got, err := f.Store.Runs.Results(t.Context(), server, run)
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("run %s: %v %s", run, err, diff)
		}
	}
}

func TestErasingAStrangerDerivesLittleAndKeepsThemOut(t *testing.T) {
	f := storetest.New(t)
	_, log := storetest.RandomLog(1)
	tenMinutes := graphwrite.Options{Rules: func(r *game.Rules) { r.IntervalMinutes = 10 }}
	const later = "time,player,guild,event\n2024-03-12 12:00,a,new,join"
	server, undisturbed := neotest.Server(t), neotest.Server(t)
	f.Sync(server, log, tenMinutes)
	f.Sync(undisturbed, log, tenMinutes)

	var replayed int64
	ctx := progress.With(t.Context(), func(step string, _, total int64) {
		if step == "deriving days" {
			replayed = total
		}
	})
	if found, err := f.TryForget(ctx, server, "stranger", nil); found || err != nil || replayed != 4 {
		t.Fatalf("found is %t after replaying %d days, with %v", found, replayed, err)
	}
	f.Sync(server, logtest.Parse(t, later+"\n2024-03-12 12:00,stranger,new,join"), tenMinutes)
	f.Sync(undisturbed, logtest.Parse(t, later), tenMinutes)
	f.ExpectDump(server, f.Dump(undisturbed))
}

func TestAnErasedPlayerStaysErasedUnderEveryID(t *testing.T) {
	f := storetest.New(t)
	const start = "rosters 1 00:00 a=g b=g c=g d=g; account - - c=7; rename 2 10:00 a=a2; rosters 3 00:00 a2=g b2=g c=g d=g"
	server, other := f.Server(logtest.Script(start)), neotest.Server(t)
	for _, subject := range []erase.Subject{{Player: "a2"}, {Player: "b"}, {Account: "7"}} {
		f.Erase(server, subject)
	}
	f.Expect(server, storetest.PlayerIDs, "b2", "d")

	// The late rename shows that b2 is b, and e is a new character of the erased account.
	later := start + "; rename 2 10:00 b=b2; rosters 4 00:00 a2=g b2=g d=g e=g; account 4 00:00 e=7"
	if _, err := f.Store.Writer.Sync(t.Context(), server, logtest.Script(later), graphwrite.Options{}); !errors.Is(err, graphwrite.ErrErases) {
		t.Fatalf("a sync must leave the erasing of b2 to its caller, and gives %v", err)
	}
	if outcome, err := f.Store.Erasures.Erase(t.Context(), server, erase.Request{Log: logtest.Script(later)}); err != nil || !slices.Contains(outcome.IDs, "b2") {
		t.Fatalf("the log erases %q, with %v", outcome.IDs, err)
	}
	f.Sync(server, logtest.Script(later), graphwrite.Options{})
	f.Expect(server, storetest.PlayerIDs, "d")

	f.Sync(other, logtest.Script("arrive 5 10:00 a2="+server+" d="+server), graphwrite.Options{})
	f.Sync(other, logtest.Script("join 6 10:00 a2=h"), graphwrite.Options{})
	f.Expect(other, storetest.PlayerIDs, "d")
}
