package nodescores

import (
	"context"
	"maps"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/scores"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
)

const unknownActivityProperty = "unknown_activity"

// copyActivity writes a run's stages, lapses, returns and habits onto the players, and takes an earlier run's off the others.
func copyActivity(ctx context.Context, l *lease.Lease, all []game.Activity) error {
	byID := make(map[string]*game.Activity, len(all))
	for i := range all {
		byID[all[i].ID] = &all[i]
	}
	markers := []string{game.UnknownLapses, unknownActivityProperty}
	return replaceProperties(ctx, l, playerNodes, markers, slices.Collect(maps.Keys(byID)), func(id string) neo.Params { return activityProperties(byID[id]) })
}

// activityProperties takes nil for a player who has none.
func activityProperties(a *game.Activity) neo.Params {
	p := neo.Params{
		"lapsed": nil, "lapse_days": nil, "return_days": nil, "usual_hours": nil, "usual_zones": nil,
		unknownActivityProperty: nil, "unknown_activity_reasons": nil,
	}
	if a == nil {
		maps.Copy(p, scores.Play.Properties(nil))
		return p
	}
	maps.Copy(p, scores.Play.Properties(&a.Play))
	if a.Unknown[game.UnknownLapses] == "" {
		p["lapsed"], p["lapse_days"], p["return_days"] = len(a.Lapses) > len(a.Returns), lists.Map(a.Lapses, neo.Date), lists.Map(a.Returns, neo.Date)
	}
	if len(a.UsualHours) > 0 {
		p["usual_hours"] = a.UsualHours
	}
	p["usual_zones"] = neo.ListOrNull(a.UsualZones)
	p[unknownActivityProperty], p["unknown_activity_reasons"] = neo.ListOrNull(scores.UnknownScores(a.Unknown)), neo.ListOrNull(scores.UnknownReasons(a.Unknown))
	return p
}
