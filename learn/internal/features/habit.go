package features

import (
	"guildgraph/learn/internal/ml/scalar"
	"guildgraph/learn/internal/timeline"
)

// habitFeatures read the record of play, which every game that shows play has in the same form.
var habitFeatures = Set{
	{
		Name: "days_played", Topic: "play",
		Formula: "the share of days on which they played",
		reason:  daysSeenReason,
		value:   func(v *View) float32 { return v.summaries[v.id].habit },
	}, {
		Name: "usual_days_played", Topic: "play",
		Formula: "`days_played`, slow",
		reason:  daysSeenReason,
		value:   func(v *View) float32 { return min(1, v.Rate(v.player.Seen, timeline.Slow)) },
	}, {
		Name: "longest_gap", Topic: "play",
		Formula: "the most observed days between two of their last 14 day records",
		value:   (*View).longestGap,
	}, {
		Name: "last_day_play_time", Needs: Play, Topic: "play",
		Formula: "their minutes on the last day on which they played",
		value: func(v *View) float32 {
			if len(v.player.Records) == 0 {
				return scalar.Missing
			}
			return v.player.Records[len(v.player.Records)-1].Minutes
		},
	}, {
		Name: "guild_days_played", Member: true, Topic: "guild_present",
		Formula: "(the sum of their active guildmates' `days_played` + 0.5) / (their number + 2)",
		value:   func(v *View) float32 { return (v.summary.habit - v.summaries[v.id].habit + 0.5) / (v.active() + 1) },
	}, {
		Name: "friends_days_played", Needs: Ties,
		Formula: "(Σ slow bond × the friend's `recent_days_seen` + 0.05) / (slow bonds + 0.1)",
		value:   func(v *View) float32 { return (v.friends.present + 0.05) / (v.friends.slow + 0.1) },
	}, {
		Name: "zone_days_played", Needs: Zones, Topic: "zones",
		Formula: "the mean `days_played` of the players in their zones",
		value: func(v *View) float32 {
			return v.overZones(func(z *zoneSummary, _ float32) float32 { return z.habit / (z.players + 1) })
		},
	},
}

func (v *View) longestGap() (longest float32) {
	records, first := v.player.Records, v.Past()[0].Day
	for i := 1; i < len(records); i++ {
		if before, after := records[i-1].Day, records[i].Day; after-before > 1 {
			longest = max(longest, v.ObservedBetween(int(before-first)+1, int(after-first)))
		}
	}
	return missingUnless(len(records) > 1, longest)
}
