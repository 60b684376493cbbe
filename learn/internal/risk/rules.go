package risk

import (
	"math"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/learn/internal/absence"
	"guildgraph/learn/internal/eval/metrics"
	"guildgraph/learn/internal/timeline"
)

// The simple rules, which models are measured against and which stand in for them.
const (
	quitRule      = "guild's recent quit rate"
	damageRule    = "share of the guild played with"
	lapseRule     = "days played and days away"
	returnRule    = "days away"
	followerRule  = "time spent together"
	valueRule     = "own value × guild's recent quit rate"
	ruleDecayDays = 10

	inferredDamageRule   = "share of the guild who are companions"
	inferredFollowerRule = "strength of companionship"
)

// guildHazards returns each guild's recent quits per active member and day,
// shrunk towards the server's as if it had five more members, and the server's.
func (l *Learner) guildHazards(s *timeline.State) (hazards []float64, server float64) {
	weight := func(days float64) float64 { return math.Exp(-days / ruleDecayDays) }
	span := 0.0
	for i, day := range s.Past() {
		span += l.exposure.between(i, i+1) * weight((s.Now - (day.Start+day.End)/2).Days())
	}
	quits, exposure := make([]float64, len(s.Guilds)), make([]float64, len(s.Guilds))
	// The prior is half a quit, at a rate of 2% of members a week.
	allQuits, allExposure := 0.5, 0.5/(0.02/7)
	for g := range s.Guilds {
		for _, i := range s.Guilds[g].Ended {
			if stint := &s.Stints[i]; stint.Reason == game.Left {
				quits[g] += weight((s.Now - stint.Known).Days())
			}
		}
		exposure[g] = span * float64(s.Rate(s.Guilds[g].Heads, timeline.Medium))
		allQuits, allExposure = allQuits+quits[g], allExposure+exposure[g]
	}
	server = allQuits / allExposure
	const extra = 5 * ruleDecayDays
	for g := range quits {
		quits[g] = (quits[g] + extra*server) / (exposure[g] + extra)
	}
	return quits, server
}

// predictByRules gives every output but followers, which the rule divides from a model's damage.
func (l *Learner) predictByRules(s *timeline.State, e, away *snapshot, values []float64) predictions {
	n, horizon := len(e.players), float64(l.settings.HorizonDays)
	p := predictions{quit: make([]float64, n), damage: make([]float64, n), lapse: make([]float64, n), value: make([]float64, n)}
	hazards, _ := l.guildHazards(s)
	lapsing, stayingAway := l.gaps.Silent(lapseSpan), l.gaps.Silent(returnSpan)
	habit := float32(metrics.Mean(lists.Map(away.standings, func(at absence.Standing) float64 { return float64(at.Habit) })))
	for _, at := range away.standings {
		p.returns = append(p.returns, 1-stayingAway.Of(absence.Standing{Gap: at.Gap, Habit: habit}))
	}
	for row, id := range e.players {
		p.lapse[row] = lapsing.Of(e.standings[row])
		if g := s.GuildOf(id); g != game.NoGuild {
			p.quit[row] = -math.Expm1(-hazards[g] * horizon)
			p.damage[row], p.value[row] = sharePlayedWith(s, id, e.mates[row]), p.quit[row]*values[row]
		}
	}
	for _, o := range outlooks(s, e, p.quit) {
		// For a collapse, it is the share of the guild that would quit at its recent rate.
		p.guildQuits, p.collapse = append(p.guildQuits, o.ExpectedQuits), append(p.collapse, -math.Expm1(-hazards[o.Guild]*collapseDays))
	}
	return p
}

func sharePlayedWith(s *timeline.State, p game.Player, mates []mate) float64 {
	friends := 0
	for _, link := range s.Players[p].Links {
		if s.Guildmates(p, link.Other) && s.Pair(link).Friends() {
			friends++
		}
	}
	for _, m := range mates {
		if m.inferred {
			friends++
		}
	}
	return float64(friends) / float64(max(1, len(s.Guilds[s.GuildOf(p)].Members)-1))
}
