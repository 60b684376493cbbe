// Package premise tests, on a server's own logs, whether what happens in guilds goes with leaving the game.
// docs/backtest.md states the method.
package premise

import (
	"context"
	"math/bits"

	"guildgraph/game"
	"guildgraph/internal/estimate"
	"guildgraph/learn/internal/timeline"
)

const (
	// Players are matched on the day, on how many of the habitDays before it they
	// played, and on whether they played that day or only within recentDays.
	habitDays  = 14
	recentDays = 3
	// A player has left the game if they are not seen in a span that starts delayDays after the event.
	delayDays = 7
	// minCoverage is how much of that span the logs must observe.
	minCoverage = 1.0 / 3
	// A guild collapses when, within collapseDays, it loses as many members as it has active ones left, and minCollapse at least.
	collapseDays = 28
	minCollapse  = 3
	// A friend has lapsed on the day that makes lapsedDays without play, after at least minFriendDays of play in the weeks before.
	lapsedDays    = 7
	minFriendDays = 4
)

type event int

const (
	join event = iota
	quit
	collapse
	friendLapse
	events
)

// subject is a player on one day, who either met an event or could have and did not.
type subject struct {
	player game.Player
	// group is what the event concerns, a guild or a friend, or noGroup for one of the others.
	group int
	match match
}

const noGroup = -1

// match is what players must share to be compared.
type match struct {
	event       event
	habit       uint8
	playedToday bool
}

// cohort holds one day's subjects until their outcomes are known.
type cohort struct {
	end      game.Time
	subjects []subject
}

type study struct {
	// played has a bit for each of a player's last days, today's lowest.
	played []uint32
	// stints holds each player's open stint of the day before, as an index plus one.
	stints    []int32
	collapsed map[game.Guild]game.Time
	waiting   []cohort
	tallies   [events]tally
}

// Test returns an association for joining a guild, leaving one, its collapse, and the lapse of a player's closest friend.
// It returns none if the logs do not show who plays.
func Test(ctx context.Context, h *game.History, settings timeline.Settings) ([]game.Association, error) {
	st := &study{collapsed: map[game.Guild]game.Time{}}
	last, err := timeline.Sweep(ctx, h, settings, func(s *timeline.State) error {
		st.observe(s)
		return nil
	})
	if err != nil || !last.ShowsPlay() {
		return []game.Association{}, err
	}
	var all []game.Association
	for e := range events {
		all = append(all, st.tallies[e].association(e))
	}
	return all, nil
}

func (st *study) observe(s *timeline.State) {
	st.played = append(st.played, make([]uint32, len(s.Players)-len(st.played))...)
	st.stints = append(st.stints, make([]int32, len(s.Players)-len(st.stints))...)
	for p := range st.played {
		st.played[p] <<= 1
	}
	for _, p := range s.PlayedToday {
		for _, character := range s.Characters(p) {
			st.played[character] |= 1
		}
	}
	st.findCollapses(s)
	today := cohort{end: s.Now}
	for i := range s.Players {
		p := game.Player(i)
		// In the first days nothing is known of how active anyone was.
		if s.Days > recentDays && st.played[p]&(1<<recentDays-1) != 0 && s.ShowsPlay() {
			today.subjects = st.appendSubjects(today.subjects, s, p)
		}
		st.stints[p] = 0
		if stints := s.Players[p].Stints; s.GuildOf(p) != game.NoGuild {
			st.stints[p] = stints[len(stints)-1] + 1
		}
	}
	st.waiting = append(st.waiting, today)
	if len(st.waiting) > delayDays+s.Settings.ActiveDays {
		st.judge(s, st.waiting[0])
		st.waiting[0] = cohort{}
		st.waiting = st.waiting[1:]
	}
}

func (st *study) findCollapses(s *timeline.State) {
	since := s.Now - collapseDays*game.FullDay
	for g := range s.Guilds {
		guild, lost := &s.Guilds[g], 0
		for i := len(guild.Ended) - 1; i >= 0 && s.Stints[guild.Ended[i]].Known >= since; i-- {
			lost++
		}
		if lost >= max(minCollapse, len(guild.Active)) && !st.hasCollapsed(s, game.Guild(g)) {
			st.collapsed[game.Guild(g)] = s.Now
		}
	}
}

func (st *study) hasCollapsed(s *timeline.State, g game.Guild) bool {
	at, ever := st.collapsed[g]
	return ever && at >= s.Now-collapseDays*game.FullDay
}

func (st *study) appendSubjects(subjects []subject, s *timeline.State, p game.Player) []subject {
	// Bands of two days leave enough players in each to compare with.
	habit := uint8(bits.OnesCount32(st.played[p]>>1&(1<<habitDays-1))+1) / 2
	add := func(e event, g game.Guild) {
		group := int(g)
		if g == game.NoGuild {
			group = noGroup
		}
		subjects = append(subjects, subject{p, group, match{e, habit, st.played[p]&1 != 0}})
	}
	if group, ok := st.friendsLapse(s, p); ok {
		subjects = append(subjects, subject{p, group, match{friendLapse, habit, st.played[p]&1 != 0}})
	}
	if st.stints[p] == 0 {
		if stint := s.Stint(p); stint == nil || stint.Joined {
			add(join, s.GuildOf(p))
		}
		return subjects
	}
	stint := &s.Stints[st.stints[p]-1]
	open := stint.Known == game.Never
	switch {
	case open:
		add(quit, game.NoGuild)
	case stint.Reason == game.Left:
		add(quit, stint.Guild)
	}
	switch {
	case !st.hasCollapsed(s, stint.Guild):
		add(collapse, game.NoGuild)
	case st.collapsed[stint.Guild] == s.Now:
		add(collapse, stint.Guild)
	}
	return subjects
}

// friendsLapse returns a player's closest friend if that friend lapsed today, and noGroup if the friend is still playing.
// Closeness is all their time together: a measure that decays would stop choosing those who have gone.
func (st *study) friendsLapse(s *timeline.State, p game.Player) (group int, comparable bool) {
	friend, most := game.Player(0), float32(0)
	for _, link := range s.Players[p].Links {
		if total := s.Pair(link).Total; total > most {
			friend, most = link.Other, total
		}
	}
	switch days := st.played[friend]; {
	case most == 0 || bits.OnesCount32(days>>lapsedDays) < minFriendDays:
		return noGroup, false
	case bits.TrailingZeros32(days) == lapsedDays:
		return int(friend), s.Players[friend].TransferredOut == game.Undated
	default:
		return noGroup, bits.TrailingZeros32(days) < lapsedDays
	}
}

// judge compares a cohort's subjects, at the end of the span in which they may have been seen.
func (st *study) judge(s *timeline.State, c cohort) {
	from := s.Past()[s.Days-s.Settings.ActiveDays].Start
	if float64(s.ObservedSince(from)) < minCoverage*float64(s.Settings.ActiveDays) {
		return
	}
	others := map[match]estimate.Group{}
	for _, x := range c.subjects {
		if gone, known := leftGame(s, x.player, c.end, from); known && x.group == noGroup {
			others[x.match] = withCase(others[x.match], estimate.One(gone))
		}
	}
	for _, x := range c.subjects {
		if x.group == noGroup {
			continue
		}
		if gone, known := leftGame(s, x.player, c.end, from); known && others[x.match].Cases > 0 {
			st.tallies[x.match.event].add(x.group, gone, others[x.match].Sum/others[x.match].Cases)
		}
	}
}

// leftGame is not known of a player who has moved to another server since the day of the event.
func leftGame(s *timeline.State, p game.Player, dayEnd, from game.Time) (gone, known bool) {
	known = true
	for _, character := range s.Characters(p) {
		if s.Players[character].LastPlayed >= from {
			return false, true
		}
		known = known && s.Players[character].TransferredOut < dayEnd-game.FullDay
	}
	return true, known
}
