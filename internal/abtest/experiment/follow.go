package experiment

import (
	"slices"

	"guildgraph/game"
	"guildgraph/internal/abtest/followup"
	"guildgraph/internal/estimate"
)

// A day that the log mostly missed says nothing about who played.
const minCoverage = 0.5

// firstJoins returns each player's first acceptance, given feedback in order of time.
func firstJoins(feedback []game.Feedback) (joins []game.Feedback) {
	joined := map[string]bool{}
	for _, f := range feedback {
		if f.Event == game.Accepted && !joined[f.Player] {
			joined[f.Player], joins = true, append(joins, f)
		}
	}
	return joins
}

// joinerDay is one day after a player joined.
type joinerDay struct {
	join      *game.Feedback
	day       *game.FollowUpDay
	sinceJoin int
	did       game.PlayerDay
}

// joinerDays lists the whole, observed days after each join, up to any transfer to another server.
func joinerDays(joins []game.Feedback, f *game.FollowUp) (all []joinerDay) {
	for j := range joins {
		joined := f.Calendar.Day(game.TimeOf(joins[j].At))
		for i := range f.Days {
			day := &f.Days[i]
			since := int(day.Day - joined)
			if since < 0 || since > followup.JoinDays {
				continue
			}
			did, known := day.Of(joins[j].Player)
			if did.Transferred {
				break
			}
			if since > 0 && known && day.End >= f.Calendar.Start(day.Day+1) && day.Coverage >= minCoverage {
				all = append(all, joinerDay{&joins[j], day, since, did})
			}
		}
	}
	return all
}

// follow adds the measures of what those who joined did afterwards.
func follow(arms map[string]*armData, server string, joins []game.Feedback, f *game.FollowUp) {
	days := joinerDays(joins, f)
	relations, activities := map[string]bool{}, map[string]bool{}
	for _, d := range days {
		for _, kind := range d.day.Relations {
			relations[kind] = true
		}
		for _, kind := range d.day.Activities {
			activities[kind] = true
		}
	}
	for _, d := range days {
		arm := arms[d.join.Arm]
		who := arm.number(server, d.join.Player)
		arm.add(stillMember, d.sinceJoin, who, estimate.One(isMember(followup.StintsIn(f, d.join.Player, d.join.Guild), d.day.End)))
		if d.day.PlayDays == 1 {
			arm.add(retention, d.sinceJoin, who, estimate.One(d.did.LastPlayed != 0))
		}
		if d.day.Kinds.HasPlayTime() {
			arm.add(minutes, d.sinceJoin, who, float64(d.did.Minutes))
		}
		for kind := range relations {
			arm.add(interaction+kind, d.sinceJoin, who, d.did.Interactions[kind])
		}
		for kind := range activities {
			arm.add(activity+kind, d.sinceJoin, who, d.did.Activities[kind])
		}
	}
}

func isMember(stints []game.Stint, at game.Time) bool {
	return slices.ContainsFunc(stints, func(s game.Stint) bool {
		return game.TimeOf(s.Since) < at && (s.Until.IsZero() || game.TimeOf(s.Until) >= at)
	})
}
