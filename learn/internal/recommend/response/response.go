// Package response learns from feedback which guilds accept applicants, and which ones players pass over.
package response

import (
	"maps"
	"math"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/estimate"
)

// ExploredShare is the share of players whose lists ignore what was learnt. They keep every guild in sight, and show the gain.
const ExploredShare = 0.05

// tally is a guild's count of something, and what the server's rates predicted.
type tally struct{ observed, expected float64 }

// answer is what became of one list.
type answer struct {
	list     []game.GuildHash
	explored bool
	// interest is 1 for a guild that was clicked or applied to, and -1 for one that was dismissed.
	interest map[game.GuildHash]float64
	decided  map[game.GuildHash]game.Response
}

func answersOf(feedback []game.Feedback) (answers []*answer) {
	byID := map[string]*answer{}
	for _, f := range feedback {
		a := byID[f.Recommendation]
		if a == nil {
			a = &answer{f.List, f.Explored, map[game.GuildHash]float64{}, map[game.GuildHash]game.Response{}}
			byID[f.Recommendation], answers = a, append(answers, a)
		}
		switch guild := game.HashGuild(f.Guild); {
		case f.Event == game.Dismissed && a.interest[guild] == 0:
			a.interest[guild] = -1
		case f.Event == game.Accepted, f.Event == game.Rejected && a.decided[guild] == "":
			a.interest[guild], a.decided[guild] = 1, f.Event
		case f.Event == game.Clicked || f.Event == game.Applied:
			a.interest[guild] = 1
		}
	}
	return answers
}

// Boosts returns what to add to the logarithm of each guild's chance.
func Boosts(feedback []game.Feedback) map[game.GuildHash]float64 {
	answers := answersOf(feedback)
	boosts := logRatios(interest(answers))
	for guild, boost := range logRatios(acceptance(answers)) {
		boosts[guild] += boost
	}
	return boosts
}

// interest compares each guild's clicks with those that any guild gets at the places where it was shown. A dismissal counts as two showings.
func interest(answers []*answer) (_ map[game.GuildHash]tally, noise float64) {
	taken, shown := map[int]float64{}, map[int]float64{}
	for _, a := range answers {
		for place, guild := range a.list {
			taken[place], shown[place] = taken[place]+max(0, a.interest[guild]), shown[place]+1+max(0, -a.interest[guild])
		}
	}
	tallies := map[game.GuildHash]tally{}
	for _, a := range answers {
		for place, guild := range a.list {
			t := tallies[guild]
			tallies[guild] = tally{t.observed + max(0, a.interest[guild]), t.expected + (1+max(0, -a.interest[guild]))*taken[place]/shown[place]}
		}
	}
	return tallies, 1
}

// acceptance compares each guild's share of accepted applications with the server's, which starts at a half.
func acceptance(answers []*answer) (_ map[game.GuildHash]tally, noise float64) {
	tallies, accepted, decided := map[game.GuildHash]tally{}, 5.0, 10.0
	for _, a := range answers {
		for guild, response := range a.decided {
			yes := estimate.One(response == game.Accepted)
			tallies[guild], accepted, decided = tally{tallies[guild].observed + yes, tallies[guild].expected + 1}, accepted+yes, decided+1
		}
	}
	// Where nearly all are refused, a guild that has not refused anyone yet is still the better bet.
	rate := max(accepted/decided, minRate)
	for guild, t := range tallies {
		tallies[guild] = tally{t.observed, t.expected * rate}
	}
	return tallies, 1 - rate
}

const minRate = 0.2

// logRatios shrinks each guild's ratio towards 1 by empirical Bayes, with the spread between guilds found by moments.
// noise is the variance of a count for each one expected. If guilds differ by no more than that, nothing is learnt.
func logRatios(tallies map[game.GuildHash]tally, noise float64) map[game.GuildHash]float64 {
	var excess, squares float64
	for _, guild := range slices.Sorted(maps.Keys(tallies)) {
		t := tallies[guild]
		gap := t.observed - t.expected
		excess, squares = excess+gap*gap-noise*t.expected, squares+t.expected*t.expected
	}
	ratios := map[game.GuildHash]float64{}
	if excess <= 0 {
		return ratios
	}
	prior := max(0.5, noise*squares/excess)
	for guild, t := range tallies {
		ratios[guild] = math.Log((t.observed + prior) / (t.expected + prior))
	}
	return ratios
}

// Summarise counts the lists and their accepted applications, the explored ones apart. It returns nil if there are none.
func Summarise(feedback []game.Feedback) *game.FeedbackSummary {
	var sides [2]estimate.Sample
	for _, a := range answersOf(feedback) {
		side := &sides[int(estimate.One(a.explored))]
		accepted := slices.Contains(slices.Collect(maps.Values(a.decided)), game.Accepted)
		side.Groups, side.Share = append(side.Groups, estimate.Group{Sum: estimate.One(accepted), Cases: 1}), true
	}
	if len(feedback) == 0 {
		return nil
	}
	gain := estimate.Compare(sides[0], sides[1], estimate.Alpha)
	return &game.FeedbackSummary{Lists: sides[0].Cases() + sides[1].Cases(), Explored: sides[1].Cases(), Gain: gain.Value, Low: gain.Low, High: gain.High}
}
