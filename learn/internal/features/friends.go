package features

import (
	"guildgraph/game"
	"guildgraph/learn/internal/ml/scalar"
	"guildgraph/learn/internal/timeline"
)

const (
	// closestCount is how many guildmates count as a player's closest.
	closestCount = 6
	// listedBond is what being on the friend list adds to a bond, in minutes a day.
	listedBond = 1
)

// friendSums holds sums over a player's friends.
type friendSums struct {
	// Counts.
	count, mates, recentMates, excessive, quitters, listed, listedMates float32
	// Sums of bonds.
	all, inGuild, pull, exMates, guildless, newness, quits float32
	// Sums and maxima of slow bonds.
	slow, present, slowInGuild, best, bestMate, latelyLeft, justLeft, away, blank float32

	matesMinutes, hostileInGuild, intimacy, intimacyInGuild float32
	pulledBy                                                game.Guild
	closest                                                 [closestCount]closeFriend
}

// bond is a pair's Close weight per observed day, at two speeds.
type bond struct{ medium, slow float32 }

type closeFriend struct {
	bond float32
	left bool
}

func (v *View) sumFriends() {
	c := &v.friends
	*c, v.mates = friendSums{}, v.mates[:0]
	perDay := bond{v.PerDay(timeline.Medium), v.PerDay(timeline.Slow)}
	for _, link := range v.player.Links {
		v.addLink(link.Other, v.Pair(link), perDay)
	}
	for _, g := range v.pulled {
		if v.pull[g] > c.pull {
			c.pull, c.pulledBy = v.pull[g], g
		}
		v.pull[g] = 0
	}
	v.pulled = v.pulled[:0]
}

func (v *View) addLink(other game.Player, pair *timeline.Pair, perDay bond) {
	c, who, w := &v.friends, &v.summaries[other], v.Weights(pair)
	mate := v.guild != nil && who.guild == v.player.Guild
	c.hostileInGuild += w.Hostile * scalar.OneIf(mate)
	if !pair.Friends() {
		return
	}
	b := bond{w.Close * perDay.medium, w.SlowClose * perDay.slow}
	if pair.Listed {
		c.listed++
		c.listedMates += scalar.OneIf(mate)
		c.intimacy += max(pair.Intimacy, 0)
		c.intimacyInGuild += max(pair.Intimacy, 0) * scalar.OneIf(mate)
		b = bond{b.medium + listedBond, b.slow + listedBond}
	}
	c.count++
	c.all += b.medium
	c.slow += b.slow
	c.present += b.slow * who.presence
	c.newness += b.medium * who.newness
	c.quits += b.medium * who.cappedQuits()
	if b.slow > c.best {
		c.best = b.slow
	}
	if mate {
		c.matesMinutes += w.Minutes
		v.addGuildmate(other, pair, b)
	} else {
		v.addOutsider(other, b)
	}
}

func (v *View) addGuildmate(other game.Player, pair *timeline.Pair, b bond) {
	c, who := &v.friends, &v.summaries[other]
	c.mates++
	c.recentMates += scalar.OneIf(pair.Last != timeline.NoDay && v.Today.Day-pair.Last < 7)
	c.excessive += scalar.OneIf(pair.Total > v.excessive)
	c.inGuild += b.medium
	c.slowInGuild += b.slow
	c.bestMate = max(c.bestMate, b.slow)
	c.away += b.slow * scalar.OneIf(who.awayDays > 7)
	c.blank += b.slow * scalar.OneIf(who.blank)
	c.rank(closeFriend{bond: b.slow})
	if v.Players[other].Active {
		v.mates = append(v.mates, Mate{Player: other, Bond: b.slow})
	}
}

func (v *View) addOutsider(other game.Player, b bond) {
	c, who := &v.friends, &v.summaries[other]
	if who.guild == game.NoGuild {
		c.guildless += b.medium
	} else if b.medium > 0 {
		if v.pull[who.guild] == 0 {
			v.pulled = append(v.pulled, who.guild)
		}
		v.pull[who.guild] += b.medium
	}
	if v.guild == nil || who.left == game.NoGuild || !v.HasBeenIn(other, v.player.Guild) {
		return
	}
	c.quitters++
	c.exMates += b.medium
	if who.left != v.player.Guild {
		return
	}
	c.latelyLeft += b.slow * scalar.Fade(who.leftDays, 10)
	c.justLeft += b.slow * scalar.Fade(who.leftDays, 2)
	if who.leftDays <= 7 {
		c.rank(closeFriend{b.slow, true})
	}
}

// rank inserts a friend into the list of the closest, if they belong there.
func (c *friendSums) rank(f closeFriend) {
	for i := range c.closest {
		if f.bond > c.closest[i].bond {
			f, c.closest[i] = c.closest[i], f
		}
	}
}

func (c *friendSums) closestLeft() (left, of float32) {
	for _, f := range c.closest {
		left, of = left+scalar.OneIf(f.left), of+scalar.OneIf(f.bond > 0)
	}
	return left, of
}
