package recommend

import (
	"slices"
	"sort"

	"guildgraph/game"
	"guildgraph/learn/internal/recommend/match"
	"guildgraph/learn/internal/timeline"
)

// horizon is how many days ahead a recommendation is judged.
const horizon = 7

// join is a stint that was seen to begin.
type join struct {
	player game.Player
	// from is their last guild before it, or game.NoGuild.
	from, guild game.Guild
	day         int // Its index in History.Days.
	// at is when it became known, and ended when its end did, or game.Never.
	at, ended game.Time
	// censored says that it ended in a transfer, after which nothing is known.
	censored bool
}

// outcome says whether a join lasted, and whether that was known by the given time.
func (j join) outcome(by game.Time) (lasted, known bool) {
	due := j.at + match.StayDays*game.FullDay
	return j.ended >= due, due <= j.observedUntil(by)
}

func (j join) observedUntil(cutoff game.Time) game.Time {
	if j.censored {
		return min(cutoff, j.ended)
	}
	return cutoff
}

// joins are a history's, in order of time.
type joins []join

func findJoins(h *game.History) (all joins) {
	open := map[game.Player]int{}
	last := slices.Repeat([]game.Guild{game.NoGuild}, len(h.Players))
	for day := range h.Days {
		for _, m := range h.Days[day].Moves {
			if m.Reason == game.Merged { // They stay with their guild, under another name.
				last[m.Player] = m.To
				continue
			}
			if i, ok := open[m.Player]; ok {
				all[i].ended, all[i].censored = m.Known, m.Reason == game.Transferred
				delete(open, m.Player)
			}
			if m.To != game.NoGuild && !m.First {
				open[m.Player] = len(all)
				all = append(all, join{player: m.Player, guild: m.To, from: last[m.Player], day: day, at: m.Known, ended: game.Never})
			}
			if m.To != game.NoGuild {
				last[m.Player] = m.To
			}
		}
	}
	return all
}

// between returns the joins of the days in [from, to).
func (all joins) between(from, to int) joins {
	before := func(day int) int { return sort.Search(len(all), func(i int) bool { return all[i].day >= day }) }
	return all[before(from):before(to)]
}

// mightJoin reports whether a player gets a list: they are active, or in no guild and still on the server.
func mightJoin(s *timeline.State, id game.Player) bool {
	p := &s.Players[id]
	transferred := len(p.Stints) > 0 && s.Stints[p.Stints[len(p.Stints)-1]].Reason == game.Transferred
	return p.Active || p.Guild == game.NoGuild && !transferred
}

// after returns what recommendations made in a state are judged on: each player's
// first join, in the next week, of a guild that existed and is new to them. It
// includes newcomers, whom the state does not have yet.
func (all joins) after(s *timeline.State) (next joins) {
	taken := map[game.Player]bool{}
	for _, j := range all.between(s.Days, s.Days+horizon) {
		if int(j.guild) >= len(s.Guilds) || s.Guilds[j.guild].Founded == game.Never || taken[j.player] {
			continue
		}
		if int(j.player) >= len(s.Players) || mightJoin(s, j.player) && !s.HasBeenIn(j.player, j.guild) {
			taken[j.player], next = true, append(next, j)
		}
	}
	return next
}

// sampleMostlyKnown keeps at most n joins. In many games most joiners are newcomers, who would crowd out the players whom the state knows.
func (all joins) sampleMostlyKnown(s *timeline.State, n int) joins {
	const fewest = 10
	isNew := func(j join) bool { return int(j.player) >= len(s.Players) }
	known := slices.DeleteFunc(slices.Clone(all), isNew)
	newcomers := slices.DeleteFunc(slices.Clone(all), func(j join) bool { return !isNew(j) })
	newcomers = newcomers.sample(min(max(n/3, n-len(known)), max(fewest, len(known))))
	return append(known.sample(n-len(newcomers)), newcomers...)
}

// sample keeps at most n joins, evenly spread.
func (all joins) sample(n int) joins {
	if len(all) <= n {
		return all
	}
	kept := make(joins, n)
	for i := range kept {
		kept[i] = all[i*len(all)/n]
	}
	return kept
}
