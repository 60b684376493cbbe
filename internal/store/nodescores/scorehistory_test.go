package nodescores_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/packed"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/internal/store/query"
	"guildgraph/internal/store/storetest"
	"guildgraph/internal/testkit/logtest"
)

// publishRisks publishes a run, at the start of a day of March 2024, that gives players their lapse risks and one guild its size.
func publishRisks(f *storetest.Fixture, server string, day int, guild string, risks map[string]float64) {
	f.T.Helper()
	results := &game.Results{Guilds: []game.GuildScore{{ID: guild, Size: len(risks)}}}
	for _, id := range slices.Sorted(maps.Keys(risks)) {
		results.Players = append(results.Players, game.PlayerScore{ID: id, LapseRisk: risks[id]})
	}
	f.Publish(server, 1, func(context.Context) (game.Run, *game.Results, error) {
		return game.Run{Cutoff: (logtest.Start + game.Time(day-1)*game.FullDay).UTC()}, results, nil
	})
}

const (
	lapseHistory = `MATCH (p:Player {server: $s}) WHERE p.id IS NOT NULL AND p.history_runs IS NOT NULL RETURN p.id, p.history_runs, p.history_lapse_risk`
	sizeHistory  = `MATCH (g:Guild {server: $s}) WHERE g.id IS NOT NULL RETURN g.id, g.history_size`
)

func TestScoreHistoryFollowsRenamesAndSurvivesABackupButNotAnErasure(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(logtest.Script("join 1 10:00 ann=red bob=red cat=red dorothea=red"))
	publishRisks(f, server, 2, "red", map[string]float64{"ann": 0.1, "bob": 0.2, "cat": 0.3, "dorothea": 0.4})

	// Ann and bob swap ids, and a newcomer takes the id that cat gives up.
	f.Sync(server, logtest.Script("rename 3 10:00 ann=bob bob=ann cat=kit dorothea=dot; rename_guild 3 10:00 red=rose; join 5 10:00 cat=rose"), graphwrite.Options{})
	f.Expect(server, lapseHistory, "ann [1] [0.2]", "bob [1] [0.1]", "dot [1] [0.4]", "kit [1] [0.3]")
	f.Expect(server, sizeHistory, "rose [4]")

	// Only one run is stored at a time, so the history outlives its runs.
	publishRisks(f, server, 6, "rose", map[string]float64{"ann": 0.25, "bob": 0.15, "cat": 0.9, "dot": 0.45, "kit": 0.35})
	publishRisks(f, server, 7, "rose", map[string]float64{"ann": 0.27})
	want := []string{"ann [1 2 3] [0.2 0.25 0.27]", "bob [1 2] [0.1 0.15]", "cat [2] [0.9]", "dot [1 2] [0.4 0.45]", "kit [1 2] [0.3 0.35]"}
	f.Expect(server, lapseHistory, want...)
	f.Expect(server, sizeHistory, "rose [4 5 1]")

	recordsNaming := func(id string) (count int) {
		for _, row := range f.Rows(server, `MATCH (b:_Blob {server: $s}) WHERE b.name STARTS WITH 'history/' RETURN b.data`) {
			if body, _ := packed.Unpack(1, row[0].([]byte)); bytes.Contains(body, []byte(id)) {
				count++
			}
		}
		return count
	}
	before := recordsNaming("dorothea") + recordsNaming("dot")
	if _, err := f.TryForget(t.Context(), server, "dot", func(*game.Results) error { return nil }); err != nil {
		t.Fatal(err)
	}
	if after := recordsNaming("dorothea") + recordsNaming("dot"); before == 0 || after != 0 {
		t.Errorf("%d records named the player before the erasure, and %d after", before, after)
	}
	f.Expect(server, lapseHistory, slices.Delete(want, 3, 4)...)

	graph := f.Dump(server)
	var backup bytes.Buffer
	if err := f.Store.Backups.Write(t.Context(), &backup, []string{server}); err != nil {
		t.Fatal(err)
	}
	if err := f.TryRestore(backup.Bytes()); err != nil {
		t.Fatal(err)
	}
	f.ExpectDump(server, graph)
}

func TestScoreHistoryIsThinnedAndLeavesOutHeldRuns(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(logtest.Script("join 1 10:00 ann=red bob=red"))
	publishRisks(f, server, 2, "red", map[string]float64{"bob": 0.5})
	f.Publish(server, 0, storetest.Giving(storetest.SampleResults("ann"), "it looks wrong"))
	for range 10 {
		publishRisks(f, server, 2, "red", map[string]float64{"ann": 1})
	}
	f.Expect(server, lapseHistory, "ann [3 4 5 6 7 8 9 10 11 12] [1 1 1 1 1 1 1 1 1 1]")
	f.Expect(server, `MATCH (b:_Blob {server: $s}) WHERE b.name STARTS WITH 'history/' RETURN count(*)`, "10")

	rows, _, err := f.Stream(query.Typed(server, `MATCH (p:Player {server: $server, id: 'ann'}) RETURN p`, nil))
	text, _ := json.Marshal(rows)
	if err != nil || !strings.Contains(string(text), `"history_quit_risk":[null,`) {
		t.Error("a score that did not apply is not null:", fmt.Sprint(rows), err)
	}
}
