package learn_test

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/packed"
	"guildgraph/internal/simulate"
	"guildgraph/learn"
)

func TestForgettingLeavesNoTraceOfAPlayerAndModelsThatStillAnswer(t *testing.T) {
	log, err := simulate.Log(t.Context(), simulate.Options{Seed: 1, Players: 120, Days: 14, Kinds: game.KindSet(0).With(game.Census)})
	if err != nil {
		t.Fatal(err)
	}
	// An id that no other bytes will spell by chance.
	const id = "the-one-to-forget"
	rows := slices.Collect(log.All(game.Census))
	twin := rows[slices.IndexFunc(rows, func(r game.Row) bool { return r.Guild != game.Blank })].Player
	for _, row := range rows {
		if row.Player == twin {
			row.Player = log.Word(id)
			log.Add(game.Census, row)
		}
	}
	h, err := derive.FromLog(t.Context(), log, game.DefaultRules())
	if err != nil {
		t.Fatal(err)
	}
	results, err := learn.Run(t.Context(), h, learn.DefaultOptions())
	if err != nil {
		t.Fatal(err)
	}
	traces := func() (n int) {
		scores, _ := json.Marshal(results)
		parts := [][]byte{scores}
		for _, model := range results.Models {
			body, _ := packed.Unpack(model[0], model)
			parts = append(parts, model, body)
		}
		return len(slices.DeleteFunc(parts, func(part []byte) bool { return !bytes.Contains(part, []byte(id)) }))
	}
	if before := traces(); before < 3 {
		t.Fatalf("the player is in only %d parts to begin with", before)
	}
	if err := learn.Forget(results, id); err != nil || traces() > 0 {
		t.Fatalf("the player is still in %d parts, with %v", traces(), err)
	}

	cascades, err := learn.OpenCascades(results)
	if err != nil {
		t.Fatal(err)
	}
	if slices.ContainsFunc(cascades.Of([]string{log.Text(twin)}, nil).Followers, func(f game.Follower) bool { return f.Player == "" }) {
		t.Error("the player still follows their closest friend")
	}
	advisor, err := learn.OpenAdvisor(results)
	if err != nil {
		t.Fatal(err)
	}
	if advice, err := advisor.Recommend(game.GuildSearch{Player: log.Text(twin)}, nil); err != nil || len(advice.Guilds) == 0 {
		t.Errorf("got %+v and %v", advice, err)
	}
}
