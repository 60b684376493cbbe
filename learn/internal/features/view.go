package features

import (
	"guildgraph/internal/game"
	"guildgraph/learn/internal/graph"
)

// View is one player in a scene. Each goroutine needs its own.
type View struct {
	*Scene
	id     game.Player
	player *graph.Player
	// These three are nil for a player in no guild.
	guild   *graph.Guild
	summary *guildSummary
	stint   *graph.Stint

	circle    circle
	relations [maxRelations]relation
	pull      []float32 // By guild; all 0 between players.
	pulled    []game.Guild
}

// circle sums a player's friends. Weights are Close ones unless they say otherwise.
type circle struct {
	friends, mates, recentMates, excessive, quitters float32
	matesMinutes                                     float32

	all, inGuild, slowAll, slowInGuild float32
	best, bestMate                     float32
	pull, exMates, guildless           float32
	left, leftFast, away, blank        float32
	fresh, quits, mateQuits            float32
	matesFresh, matesPresent           float32
	leftCount                          float32

	hostile, hostileInGuild   float32
	listed, listedMates       float32
	intimacy, intimacyInGuild float32
	closest                   [closestCount]closeFriend
}

// closestCount is how many guildmates count as a player's closest.
const closestCount = 6

type closeFriend struct {
	weight float32
	left   bool
}

type relation struct{ sent, received, inGuild, partners, mates float32 }

// View returns a view of no one yet.
func (sc *Scene) View() *View { return &View{Scene: sc, pull: make([]float32, len(sc.Guilds))} }

// Look turns the view to a player, and returns it.
func (v *View) Look(id game.Player) *View {
	v.id, v.player = id, &v.Players[id]
	v.guild, v.summary, v.stint = nil, nil, v.Stint(id)
	if g := v.player.Guild; g != game.NoGuild {
		v.guild, v.summary = &v.Guilds[g], &v.guilds[g]
	}
	v.circle = circle{}
	for _, link := range v.player.Links {
		v.meet(link.Other, v.Pair(link))
	}
	for _, g := range v.pulled {
		v.circle.pull, v.pull[g] = max(v.circle.pull, v.pull[g]), 0
	}
	v.pulled = v.pulled[:0]
	v.sumRelations()
	return v
}

func (v *View) meet(other game.Player, pair *graph.Pair) {
	c, who, w := &v.circle, &v.people[other], v.Weights(pair)
	mate := v.guild != nil && who.guild == v.player.Guild
	c.hostile += w.Hostile
	c.hostileInGuild += w.Hostile * is(mate)
	if !pair.Friends() {
		return
	}
	if pair.Listed {
		c.listed++
		c.listedMates += is(mate)
		c.intimacy += max(pair.Intimacy, 0)
		c.intimacyInGuild += max(pair.Intimacy, 0) * is(mate)
		w.Close, w.SlowClose = w.Close+listedWeight, w.SlowClose+listedWeight
	}
	c.friends++
	c.all += w.Close
	c.slowAll += w.SlowClose
	c.best = max(c.best, w.SlowClose)
	c.fresh += w.Close * who.fresh
	c.quits += w.Close * min(who.quits, 3)
	if mate {
		v.meetMate(who, pair, w)
	} else {
		v.meetOutsider(other, who, w)
	}
}

// listedWeight is the Close weight that being on the friend list adds.
const listedWeight = 1

func (v *View) meetMate(who *person, pair *graph.Pair, w graph.Weights) {
	c := &v.circle
	c.mates++
	c.recentMates += is(pair.Last != graph.NoDay && v.Today.Day-pair.Last < 7)
	c.excessive += is(pair.Total > v.excessive)
	c.matesMinutes += w.Minutes
	c.inGuild += w.Close
	c.slowInGuild += w.SlowClose
	c.bestMate = max(c.bestMate, w.SlowClose)
	c.away += w.SlowClose * is(who.awayDays > 7)
	c.blank += w.SlowClose * is(who.blank)
	c.matesFresh += who.fresh
	c.matesPresent += is(who.awayDays <= 3)
	c.rank(closeFriend{weight: w.SlowClose})
}

func (v *View) meetOutsider(other game.Player, who *person, w graph.Weights) {
	c := &v.circle
	if who.guild == game.NoGuild {
		c.guildless += w.Close
	} else if w.Close > 0 {
		if v.pull[who.guild] == 0 {
			v.pulled = append(v.pulled, who.guild)
		}
		v.pull[who.guild] += w.Close
	}
	if v.guild == nil || who.left == game.NoGuild || !v.HasBeenIn(other, v.player.Guild) {
		return
	}
	c.quitters++
	c.exMates += w.Close
	if who.left == v.player.Guild {
		c.left += w.SlowClose * fade(who.leftDays, 10)
		c.leftFast += w.SlowClose * fade(who.leftDays, 2)
		c.leftCount += fade(who.leftDays, 5)
		if who.leftDays <= 7 {
			c.rank(closeFriend{w.SlowClose, true})
		}
	}
}

// rank keeps a friend if they are among the closest.
func (c *circle) rank(f closeFriend) {
	for i := range c.closest {
		if f.weight > c.closest[i].weight {
			f, c.closest[i] = c.closest[i], f
		}
	}
}

func (c *circle) closestLeft() (left, of float32) {
	for _, f := range c.closest {
		left, of = left+is(f.left), of+is(f.weight > 0)
	}
	return left, of
}

func (v *View) sumRelations() {
	v.relations = [maxRelations]relation{}
	for c := range v.Contacts(v.id) {
		if c.Relation < maxRelations {
			r := &v.relations[c.Relation]
			r.sent += c.Sent
			r.received += c.Received
			r.inGuild += (c.Sent + c.Received) * is(v.Guildmates(v.id, c.Other))
		}
	}
}

// daily returns a Medium trend as an amount per observed day.
func (v *View) daily(t graph.Trend) float32 { return v.Rate(t, graph.Medium) }

// others counts the player's guildmates.
func (v *View) others() float32 { return float32(len(v.guild.Members) - 1) }
