package nodescores_test

import (
	"testing"

	"guildgraph/game"
	"guildgraph/internal/store/storetest"
	"guildgraph/internal/testkit/logtest"
)

func TestLapsesAndHabitsAreOnTheNodesUntilARunLeavesThemOut(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(logtest.Script("join 1 10:00 ann=red bob=red cat=red"))
	f.Publish(server, 0, storetest.Giving(&game.Results{Activity: []game.Activity{
		{ID: "ann", UsualHours: []int{0, 23}, UsualZones: []string{"cave"}, Lapses: []game.Day{1}, Returns: []game.Day{20}},
		{ID: "bob", Lapses: []game.Day{2}},
		{ID: "cat", Unknown: map[string]string{game.UnknownLapses: "why"}},
	}}, ""))
	const activity = `MATCH (p:Player {server: $s}) RETURN p.id, p{.lapsed, .usual_hours, .usual_zones, .unknown_activity, .unknown_activity_reasons,
		lapses: [d IN p.lapse_days | d.day], returns: [d IN p.return_days | d.day]}`
	f.Expect(server, activity, "ann {lapsed=false lapses=[2] returns=[21] usual_hours=[0 23] usual_zones=[cave]}",
		"bob {lapsed=true lapses=[3] returns=[]}", "cat {unknown_activity=[lapsed] unknown_activity_reasons=[why]}")
	f.Publish(server, 0, storetest.Giving(&game.Results{}, ""))
	f.Expect(server, activity, "ann {}", "bob {}", "cat {}")
}
