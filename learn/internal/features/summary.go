package features

import (
	"guildgraph/game"
	"guildgraph/learn/internal/ml/scalar"
	"guildgraph/learn/internal/timeline"
)

// presentDays is how lately, in observed days, a member was seen to count as present.
const presentDays = 3

// guildSummary is what all of a guild's members' features share.
type guildSummary struct {
	// Sums over the active members.
	hours                                  [24]float64
	zones                                  map[int32]float32
	zoneMinutes, minutes                   float32
	blanks, newness, quits, present, habit float32
	attacked, social, guildSocial          float32

	level, clustering                 float32
	justLeft, latelyLeft, lostMinutes float32
	joined, joinedLeft                float32
	exodus                            float32
	// numbers holds the active members' numbers in each column that changes.
	numbers map[int32]Distribution
}

func (sc *Scene) summarise(g *timeline.Guild) *guildSummary {
	s := &guildSummary{zones: map[int32]float32{}, clustering: float32(sc.GuildTriangles().Among(g.Members))}
	var levels float32
	for _, id := range g.Active {
		sc.addMember(s, id)
		if level := sc.Players[id].Level; !scalar.IsMissing(level) {
			s.level, levels = s.level+level, levels+1
		}
	}
	s.level /= levels
	for _, id := range g.Members {
		s.joined += scalar.OneIf(sc.Stint(id).Joined)
	}
	for _, i := range g.Ended {
		sc.addLeaver(s, &sc.Stints[i])
	}
	sc.findExodus(s, g.Ended)
	s.numbers = map[int32]Distribution{}
	for _, c := range sc.PlayerColumns() {
		s.numbers[c] = NewDistribution(g.Active, func(p game.Player) float32 { return sc.Players[p].Numbers.At(c).Value() })
	}
	return s
}

func (sc *Scene) addMember(s *guildSummary, id game.Player) {
	p, who := &sc.Players[id], &sc.summaries[id]
	s.blanks += scalar.OneIf(who.blank)
	s.newness += who.newness
	s.habit += who.habit
	s.quits += who.cappedQuits()
	s.present += scalar.OneIf(who.awayDays <= presentDays)
	s.minutes += sc.Rate(p.Minutes, timeline.Medium)
	s.attacked += sc.Rate(p.Attacked, timeline.Fast)
	s.social += p.Social[timeline.Medium]
	s.guildSocial += p.GuildSocial[timeline.Medium]
	for hour, x := range byHour(p) {
		s.hours[hour] += x
	}
	for _, share := range p.Zones {
		s.zones[share.Key] += share.Amount
	}
	s.zoneMinutes += sum(p.Zones)
}

func (sc *Scene) addLeaver(s *guildSummary, stint *timeline.Stint) {
	s.joined += scalar.OneIf(stint.Joined)
	s.joinedLeft += scalar.OneIf(stint.Joined && stint.Reason == game.Left)
	observed := sc.ObservedSince(stint.Known)
	s.justLeft += scalar.Fade(observed, 2)
	s.latelyLeft += scalar.Fade(observed, 10)
	if p := &sc.Players[stint.Player]; p.Guild != stint.Guild {
		s.lostMinutes += scalar.Fade(sc.DaysSince(stint.Known), 7) * sc.Rate(p.Minutes, timeline.Slow)
	}
}

func byHour(p *timeline.Player) (hours [24]float64) {
	for slot, x := range &p.Hours {
		hours[slot/4] += float64(x)
	}
	return hours
}
