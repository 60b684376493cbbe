package features

import (
	"cmp"
	"math"
	"sync"

	"guildgraph/game"
	"guildgraph/learn/internal/ml/scalar"
	"guildgraph/learn/internal/timeline"
)

// Scene is a day's state with the sums that many players' features share. It
// is valid until the state advances, and safe for concurrent use.
type Scene struct {
	*timeline.State
	// Triangles and GuildTriangles are counted on first use.
	Triangles, GuildTriangles func() timeline.Triangles

	summaries []playerSummary
	guilds    []func() *guildSummary
	zones     []zoneSummary
	// allMinutes and allSeen sum every player's.
	allMinutes, allSeen timeline.Trend
	// excessive is the mean of all pairs' minutes plus two standard deviations.
	excessive                 float32
	playerValues, guildValues func() []map[string]float32

	progressColumn int32
	progress       func() *serverProgress
	guildsProgress []func() *guildProgress
	guildNumbers   func() map[int32]Distribution
	guildSizes     func() Distribution
	// serverLossShare is only for reasons.
	serverLossShare func() float32
}

// playerSummary holds the few fields that features read of a friend. It is
// small, so that a pass over a list of friends stays in the CPU cache.
type playerSummary struct {
	guild, left game.Guild // left is the guild of their latest quit.
	leftDays    float32    // Days since that quit.
	awayDays    float32    // Observed days since they were last seen.
	quits       float32
	newness     float32 // exp(−tenure/7) of one who joined, else 0.
	// habit and presence are the shares of days on which they played, at Medium and Fast speed.
	habit, presence float32
	blank           bool
}

// cappedQuits is their quits, capped so that one restless player does not swamp a mean.
func (p *playerSummary) cappedQuits() float32 { return min(p.quits, 3) }

// zoneSummary sums over players, each weighted by their zoneShare.
type zoneSummary struct {
	players, members, quits, minutes, habit float32
	idle                                    bool
}

// NewScene prepares to describe the active players of a state.
func NewScene(s *timeline.State) *Scene {
	sc := &Scene{State: s, Triangles: sync.OnceValue(s.Triangles), GuildTriangles: sync.OnceValue(s.GuildTriangles)}
	sc.playerValues = sync.OnceValue(func() []map[string]float32 {
		return sc.countValues(func(p *timeline.Player) timeline.Portrait { return p.Portrait })
	})
	sc.guildValues = sync.OnceValue(func() []map[string]float32 { return sc.countValues(sc.guildPortrait) })
	for g := range s.Guilds {
		sc.guilds = append(sc.guilds, sync.OnceValue(func() *guildSummary { return sc.summarise(&s.Guilds[g]) }))
		sc.guildsProgress = append(sc.guildsProgress, sync.OnceValue(func() *guildProgress { return sc.summariseGuildProgress(game.Guild(g)) }))
	}
	sc.progressColumn, sc.progress = s.ProgressColumn(), sync.OnceValue(sc.summariseProgress)
	sc.guildNumbers, sc.guildSizes = sync.OnceValue(sc.summariseGuildNumbers), sync.OnceValue(sc.summariseGuildSizes)
	sc.serverLossShare = sync.OnceValue(sc.findServerLossShare)
	sc.summarisePlayers()
	sc.summariseZones()
	sc.findExcessiveThreshold()
	return sc
}

func (sc *Scene) guildName(g game.Guild) string {
	return cmp.Or(sc.Guilds[g].Portrait.Text(sc.Column(game.AttrName)), sc.Names.Guilds[g])
}

func (sc *Scene) guildPortrait(p *timeline.Player) timeline.Portrait {
	if p.Guild == game.NoGuild {
		return nil
	}
	return sc.Guilds[p.Guild].Portrait
}

func (sc *Scene) summarisePlayers() {
	sc.summaries = make([]playerSummary, len(sc.Players))
	for i := range sc.Players {
		p := &sc.Players[i]
		who := playerSummary{guild: p.Guild, left: game.NoGuild, blank: p.Blanks > 0, awayDays: sc.ObservedSince(p.LastPlayed)}
		who.habit, who.presence = min(1, sc.Rate(p.Seen, timeline.Medium)), min(1, sc.Rate(p.Seen, timeline.Fast))
		for _, n := range p.Stints {
			switch stint := &sc.Stints[n]; {
			case stint.Reason.IsQuit():
				who.left, who.leftDays = stint.Guild, sc.DaysSince(stint.Until)
				who.quits += scalar.OneIf(stint.Reason == game.Left)
			case stint.Joined && stint.Until == game.Never:
				who.newness = scalar.Fade(sc.DaysSince(stint.Since), 7)
			}
		}
		sc.summaries[i] = who
		for speed := range p.Seen {
			sc.allMinutes[speed] += p.Minutes[speed]
			sc.allSeen[speed] += p.Seen[speed]
		}
	}
}

// zoneShare is a zone's share of a player's time. The added minute gives
// players who hardly play less weight.
func zoneShare(minutes, played float32) float32 { return minutes / (played + 1) }

func (sc *Scene) summariseZones() {
	sc.zones = make([]zoneSummary, sc.Known.Zones)
	for z := range sc.zones {
		sc.zones[z].idle = sc.Today.IsIdle(game.Zone(z), sc.Names.Zones[z], sc.Rules())
	}
	for i := range sc.Players {
		p := &sc.Players[i]
		played, daily := sum(p.Zones), sc.Rate(p.Minutes, timeline.Slow)
		for _, share := range p.Zones {
			zone, part := &sc.zones[share.Key], zoneShare(share.Amount, played)
			zone.players += part
			zone.members += part * scalar.OneIf(len(p.Stints) > 0)
			zone.quits += part * sc.summaries[i].cappedQuits()
			zone.minutes += part * daily
			zone.habit += part * sc.summaries[i].habit
		}
	}
}

func (sc *Scene) findExcessiveThreshold() {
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

func sum(p timeline.Profile) (total float32) {
	for _, share := range p {
		total += share.Amount
	}
	return total
}

// ratio returns a/b, or 0 if there is no b.
func ratio(a, b float32) float32 {
	if b <= 0 {
		return 0
	}
	return a / b
}
