package query_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"guildgraph/game"
	"guildgraph/internal/simulate"
	"guildgraph/internal/store/storetest"
	"guildgraph/learn"
)

func TestPlainCypherEqualsWhatARunComputes(t *testing.T) {
	simulated, err := simulate.Log(t.Context(), simulate.Options{Seed: 3, Players: 80, Days: 32})
	if err != nil {
		t.Fatal(err)
	}
	if compareWithRun(t, simulated)+compareWithRun(t, storetest.SmallWorld(t)) == 0 {
		t.Error("no quit followed more than one friend, so the sharing of blame goes unchecked")
	}
}

// compareWithRun returns how many of the quits have their blame shared.
func compareWithRun(t *testing.T, log *game.Log) (shared int) {
	f := storetest.New(t)
	server := f.Server(log)
	history, _, err := f.Store.Histories.Load(t.Context(), server, nil)
	if err != nil {
		t.Fatal(err)
	}
	options := learn.DefaultOptions()
	options.Recommend.GuildNet.Steps = 1
	results, err := learn.Run(t.Context(), history, options)
	if err != nil {
		t.Fatal(err)
	}

	want, got := map[string]float64{}, map[string]float64{}
	degrees := map[any]any{}
	for _, guild := range f.Rows(server, `MATCH (g:Guild {server: $s}) WHERE g.id IS NOT NULL RETURN g.id`) {
		for _, row := range saved(f, server, fmt.Sprint("weighted_degree guild=", guild[0])) {
			degrees[row[0]] = row[2]
		}
		for _, row := range saved(f, server, fmt.Sprint("blame guild=", guild[0])) {
			got[fmt.Sprintln("blame", row[0], row[1].(time.Time).Unix(), row[2])] = row[3].(float64)
		}
	}
	for _, g := range results.Guilds {
		want["guild clustering "+g.ID], got["guild clustering "+g.ID] = g.Clustering, saved(f, server, "guild_clustering guild="+g.ID)[0][4].(float64)
	}
	for i, p := range results.Players {
		if i%4 == 0 { // Each costs a query.
			want["clustering "+p.ID], got["clustering "+p.ID] = p.Clustering, saved(f, server, "clustering player="+p.ID)[0][3].(float64)
		}
		if p.Guild != "" {
			want["degree "+p.ID] = p.WeightedDegree
			got["degree "+p.ID], _ = degrees[p.ID].(float64)
		}
	}
	shared = addBlame(want, results.Quits)
	// A run sums 32-bit floats.
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-5, 1e-9)); diff != "" {
		t.Error(diff)
	}
	return shared
}

func addBlame(values map[string]float64, quits []game.Quit) (shared int) {
	for _, quit := range quits {
		for _, b := range quit.Followed {
			values[fmt.Sprintln("blame", quit.Player, quit.At.Unix(), b.Player)] = b.Share
		}
		if len(quit.Followed) > 1 {
			shared++
		}
	}
	return shared
}
