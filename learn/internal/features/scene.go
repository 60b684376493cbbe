package features

import (
	"math"
	"slices"
	"strings"
	"sync"

	"guildgraph/internal/game"
	"guildgraph/learn/internal/graph"
)

// Scene is a day's state with the sums that many players' features share. It
// is valid until the state advances, and safe for concurrent use.
type Scene struct {
	*graph.State
	// Triangles and GuildTriangles are counted on first use.
	Triangles, GuildTriangles func() graph.Triangles

	people []person
	guilds []guildSummary
	zones  []zoneSummary
	// excessive is the mean of all pairs' minutes plus two standard deviations.
	excessive  float32
	commonness func() []map[string]float32
}

// person is the little of a player that their friends' features read, kept
// apart so that walking a list of friends stays in the cache.
type person struct {
	guild, left game.Guild // left is the guild of their latest quit.
	leftDays    float32    // Days since that quit.
	awayDays    float32    // Observed days since they were last seen.
	quits       float32
	blank       bool
	fresh       float32 // exp(−tenure/7) of one who joined, else 0.
}

type guildSummary struct {
	hours                         [24]float32
	zones                         map[int32]float32 // Of length 1.
	blanks, fresh, quits          float32           // Sums over the active members.
	seenWeek                      float32
	level, minutes                float32 // Means over them.
	attacked, social, guildSocial float32
	leftWeek, leftDays            float32
	leftMinutes                   float32 // The daily play of those who just left.
	joined, joinedLeft            float32
	clustering                    func() float64
}

type zoneSummary struct {
	players, members, quits, minutes float32
	idle                             bool
}

// NewScene prepares to describe the players of a state.
func NewScene(s *graph.State) *Scene {
	sc := &Scene{State: s, Triangles: sync.OnceValue(s.Triangles), GuildTriangles: sync.OnceValue(s.GuildTriangles)}
	sc.commonness = sync.OnceValue(sc.countValues)
	sc.summarisePeople()
	sc.summariseZones()
	sc.guilds = make([]guildSummary, len(s.Guilds))
	for g := range s.Guilds {
		sc.summariseMembers(&s.Guilds[g], &sc.guilds[g])
		sc.summariseLeavers(&s.Guilds[g], &sc.guilds[g])
	}
	for i := range s.Stints {
		if stint := &s.Stints[i]; stint.Joined {
			sc.guilds[stint.Guild].joined++
			sc.guilds[stint.Guild].joinedLeft += is(stint.Reason == game.Left)
		}
	}
	sc.findExcessive()
	return sc
}

func (sc *Scene) summarisePeople() {
	sc.people = make([]person, len(sc.Players))
	for i := range sc.Players {
		p := &sc.Players[i]
		who := person{guild: p.Guild, left: game.NoGuild, blank: p.Blanks > 0, awayDays: sc.ObservedSince(p.LastSeen)}
		for _, n := range p.Stints {
			switch stint := &sc.Stints[n]; {
			case stint.Until != game.Never:
				who.left, who.leftDays = stint.Guild, sc.DaysSince(stint.Until)
				who.quits += is(stint.Reason == game.Left)
			case stint.Joined:
				who.fresh = fade(sc.DaysSince(stint.Since), 7)
			}
		}
		sc.people[i] = who
	}
}

func (sc *Scene) summariseZones() {
	sc.zones = make([]zoneSummary, sc.Known.Zones)
	for z := range sc.zones {
		sc.zones[z].idle = slices.ContainsFunc(sc.Rules().IdleZones, func(name string) bool {
			return strings.EqualFold(name, sc.Names.Zones[z])
		})
	}
	for i := range sc.Players {
		p := &sc.Players[i]
		// A passing character says less of a zone than one who lives there.
		total := sum(p.Zones) + 1
		for _, share := range p.Zones {
			zone, part := &sc.zones[share.Key], share.Amount/total
			zone.players += part
			zone.members += part * is(len(p.Stints) > 0)
			zone.quits += part * min(sc.people[i].quits, 3)
			zone.minutes += part * sc.Rate(p.Minutes, graph.Slow)
		}
	}
}

func (sc *Scene) summariseMembers(g *graph.Guild, sum *guildSummary) {
	sum.clustering = sync.OnceValue(func() float64 { return sc.GuildTriangles().Among(g.Members) })
	sum.zones = map[int32]float32{}
	var levels float32
	for _, id := range g.Active {
		p, who := &sc.Players[id], &sc.people[id]
		sum.blanks += is(who.blank)
		sum.attacked += sc.Rate(p.Attacked, graph.Fast)
		sum.social += p.Social[graph.Medium]
		sum.guildSocial += p.GuildSocial[graph.Medium]
		sum.fresh += who.fresh
		sum.quits += min(who.quits, 3)
		sum.seenWeek += is(who.awayDays <= 3)
		sum.minutes += sc.Rate(p.Minutes, graph.Medium) / float32(len(g.Active))
		if !isNaN(p.Level) {
			sum.level, levels = sum.level+p.Level, levels+1
		}
		for slot, x := range p.Hours {
			sum.hours[slot/4] += x
		}
		for _, share := range p.Zones {
			sum.zones[share.Key] += share.Amount
			sum.zones[-1] += share.Amount
		}
	}
	sum.level /= levels
}

func (sc *Scene) summariseLeavers(g *graph.Guild, sum *guildSummary) {
	sum.leftDays = nan
	for _, i := range g.Ended {
		stint := &sc.Stints[i]
		age := sc.DaysSince(stint.Known)
		sum.leftDays = age
		sum.leftWeek += is(age <= 7)
		if p := &sc.Players[stint.Player]; p.Guild != stint.Guild {
			sum.leftMinutes += fade(age, 7) * sc.Rate(p.Minutes, graph.Slow)
		}
	}
}

func (sc *Scene) findExcessive() {
	var n, total, squares float64
	pairs := sc.Pairs()
	for i := range pairs {
		if x := float64(pairs[i].Total); x > 0 {
			n, total, squares = n+1, total+x, squares+x*x
		}
	}
	if n > 0 {
		mean := total / n
		sc.excessive = float32(mean + 2*math.Sqrt(max(0, squares/n-mean*mean)))
	}
}

// countValues finds, for each portrait column, the share of active players with each value.
func (sc *Scene) countValues() []map[string]float32 {
	shares := make([]map[string]float32, min(sc.Known.Columns, maxColumns))
	for c := range shares {
		shares[c] = map[string]float32{}
		for _, p := range sc.Active {
			if portrait := sc.Players[p].Portrait; math.IsNaN(portrait.Number(int32(c))) {
				shares[c][portrait.Text(int32(c))] += 1 / float32(len(sc.Active))
			}
		}
	}
	return shares
}

func sum(p graph.Profile) (total float32) {
	for _, share := range p {
		total += share.Amount
	}
	return total
}

func is(b bool) float32 {
	if b {
		return 1
	}
	return 0
}

// fade returns exp(−age/scale).
func fade(age, scale float32) float32 { return float32(math.Exp(-float64(min(age/scale, 40)))) }

// ratio returns a/b, or 0 if there is no b.
func ratio(a, b float32) float32 {
	if b <= 0 {
		return 0
	}
	return a / b
}
