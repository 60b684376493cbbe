package nodescores_test

import (
	"fmt"
	"strings"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/store/storetest"
	"guildgraph/internal/testkit/logtest"
)

func TestANewRunLeavesNothingOfTheLastOnTheNodes(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(logtest.Parse(t, storetest.SmallCensus))
	// The history of scores is meant to stay.
	const nodes = `MATCH (n:Player|Guild {server: $s}) UNWIND keys(n) AS key WITH n, key WHERE NOT key STARTS WITH 'history_'
		RETURN labels(n), n.id, key, n[key]`
	unscored := f.Lines(server, nodes)

	full := storetest.SampleResults("9")
	full.Players[0].Unknown = map[string]string{"lapse_risk": "no sign of life"}
	full.Inactive = []game.PlayerScore{{ID: "10", Recommended: []game.Recommendation{{Guild: "0"}}}}
	f.Publish(server, 0, storetest.Giving(full, ""))
	f.Expect(server, `MATCH (p:Player {server: $s}) WHERE p.run = '1' RETURN p.id, p:Scored, p.recommended, p.lapse_risk IS NULL, size(coalesce(p.unknown_reasons, [])) ORDER BY p.id`,
		"10 false [0] true 0", "9 true [0] true 1")

	f.Publish(server, 0, storetest.Giving(&game.Results{}, ""))
	f.Expect(server, nodes, unscored...)
}

// Three quits each, so that a batch ends among one player's.
func TestALargeRunIsClearedFromTheNodesInBatches(t *testing.T) {
	const players, quitters = 10_100, 3_400
	var events strings.Builder
	events.WriteString("time,player,guild,event\n")
	large := &game.Results{}
	for p := range players {
		id := fmt.Sprint("é", p)
		large.Players = append(large.Players, game.PlayerScore{ID: id, QuitRisk: new(0.25)})
		for hour := 10; hour < 13 && p < quitters; hour++ {
			left := fmt.Sprintf("2024-03-01 %d:30", hour)
			fmt.Fprintf(&events, "2024-03-01 %d:00,%s,g,join\n%s,%[2]s,g,leave\n", hour, id, left)
			large.Quits = append(large.Quits, game.Quit{Player: id, Guild: "g", At: logtest.At(left).UTC(), Followed: []game.Blame{{Player: "é9999", Share: 1}}})
		}
		fmt.Fprintf(&events, "2024-03-01 20:00,%s,g,join\n", id)
	}
	const traces = `MATCH (p:Player {server: $s})
		RETURN count(p.run), sum(COUNT { (p)-[:FOLLOWED]->() }), sum(COUNT { (p)-[m:MEMBER_OF WHERE m.damage_caused IS NOT NULL]->() })`
	f := storetest.New(t)
	server := f.Server(logtest.Parse(t, events.String()))
	f.Publish(server, 0, storetest.Giving(large, ""))
	f.Expect(server, traces, "10100 10200 10200")
	f.Publish(server, 0, storetest.Giving(&game.Results{}, ""))
	f.Expect(server, traces, "0 0 0")
}
