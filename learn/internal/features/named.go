package features

import (
	"math"
	"slices"

	"guildgraph/game"
	"guildgraph/learn/internal/ml/scalar"
	"guildgraph/learn/internal/timeline"
)

// Only the first kinds of interaction, activities and portrait columns to appear become features.
const (
	maxRelations  = 12
	maxActivities = 16
	maxColumns    = 40
)

// All returns every feature, with those made from a server's own names.
func All(names game.Names) Set {
	all := PatilDamage()
	for _, f := range PatilQuit() {
		if !slices.Contains(all, f) {
			all = append(all, f)
		}
	}
	all = slices.Concat(all, playerFeatures, habitFeatures, guildFeatures, socialFeatures, moveFeatures, progressFeatures, purchaseFeatures)
	for i, kind := range names.Relations[:min(len(names.Relations), maxRelations)] {
		all = append(all, relationFeatures(i, kind)...)
	}
	for i, activity := range names.Activities[:min(len(names.Activities), maxActivities)] {
		all = append(all, activityFeature(i, activity))
	}
	for i, column := range names.Columns[:min(len(names.Columns), maxColumns)] {
		if !timeline.IsLabel(column) {
			all = slices.Concat(all, columnFeatures(int32(i), column), columnTrends(int32(i), column))
		}
	}
	return all
}

func relationFeatures(i int, kind string) Set {
	known := func(k *available) bool { return i < k.Relations }
	sent := func(v *View) float32 { return v.relations[i].sent * v.PerDay(timeline.Medium) }
	received := func(v *View) float32 { return v.relations[i].received * v.PerDay(timeline.Medium) }
	inGuild := func(v *View) float32 {
		return v.relations[i].inGuild * v.PerDay(timeline.Medium) / (sent(v) + received(v) + 0.05)
	}
	return Set{{
		Name: "sent:" + kind, Needs: Interactions, Formula: "interactions of that kind that they start, a day", known: known,
		reason: friendly(i, lowWarns("They start fewer "+kind+" interactions than most players", "They start more "+kind+" interactions than most players")),
		value:  sent,
	}, {
		Name: "received:" + kind, Needs: Interactions, Formula: "those that they receive, a day", known: known,
		reason: friendly(i, lowWarns("They receive fewer "+kind+" interactions than most players", "They receive more "+kind+" interactions than most players")),
		value:  received,
	}, {
		Name: "in_guild:" + kind, Needs: Interactions, Member: true, Formula: "those with guildmates, either way / (all of them + 0.05)", known: known,
		reason: friendly(i, func(v *View, claim Claim) string {
			return claim.warn(claim.Value < 0.25 && sent(v)+received(v) >= 0.2, "Few of their "+kind+" interactions are with guildmates") +
				claim.reassure(claim.Value > 0.5, "Most of their "+kind+" interactions are with guildmates")
		}),
		value: inGuild,
	}}
}

func activityFeature(i int, activity string) *Feature {
	share := func(v *View) float32 {
		for _, s := range v.player.Gameplay {
			if int(s.Key) == i {
				return s.Amount / sum(v.player.Gameplay)
			}
		}
		return 0
	}
	return &Feature{
		Name: "activity:" + activity, Needs: Gameplay, Formula: "the share of their gameplay that is that activity",
		known: func(k *available) bool { return i < k.Activities },
		reason: func(_ *View, c Claim) string {
			return when(c.Value >= 0.3 && c.high(), c.spellOut("Much of their play is "+activity))
		},
		value: share,
	}
}

// columnFeatures serves players and guilds alike, since they share one list of columns.
func columnFeatures(c int32, column string) Set {
	label := columnLabel(column)
	known := func(k *available) bool { return int(c) < k.Columns }
	guilds := &Feature{
		Name: "guild:" + column, Needs: Portraits, Member: true, known: known, Formula: "the same for their guild's portrait",
		reason: func(v *View, claim Claim) string {
			return columnReason(claim, "Their guild is", "Their guild's", v.guild.Portrait, c, label)
		},
		value: func(v *View) float32 { return v.encode(v.guild.Portrait, c, v.guildValues) },
	}
	if column == game.AttrLevel {
		return Set{guilds}
	}
	return Set{{
		Name: "player:" + column, Needs: Portraits, known: known,
		Formula: "that column of their portrait; for a text, the share of active players who have it",
		reason: func(v *View, claim Claim) string {
			return columnReason(claim, "They are", "Their", v.player.Portrait, c, label)
		},
		value: func(v *View) float32 { return v.encode(v.player.Portrait, c, v.playerValues) },
	}, guilds}
}

// encode uses frequency encoding for text, which lets a tree single out any common value.
func (v *View) encode(p timeline.Portrait, c int32, shares func() []map[string]float32) float32 {
	if p.Text(c) == "" {
		return scalar.Missing
	}
	if x := p.Number(c); !math.IsNaN(x) {
		return float32(x)
	}
	return shares()[c][p.Text(c)]
}

// countValues finds, for each column, the share of active players for whom a portrait has each text.
func (sc *Scene) countValues(portrait func(*timeline.Player) timeline.Portrait) []map[string]float32 {
	shares := make([]map[string]float32, min(sc.Known.Columns, maxColumns))
	for c := range shares {
		shares[c] = map[string]float32{}
		if timeline.IsLabel(sc.Names.Columns[c]) {
			continue
		}
		for _, id := range sc.Active {
			if text := portrait(&sc.Players[id]).Text(int32(c)); text != "" {
				shares[c][text] += 1 / float32(len(sc.Active))
			}
		}
	}
	return shares
}
