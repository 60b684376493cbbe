package fromgraph

import (
	"cmp"
	"fmt"
	"slices"

	"guildgraph/game"
)

// sighting is what the day being built shows of one player.
type sighting struct {
	// timed says that their ACTIVE_ON stands for time online, and not for an action or a rise in a number.
	seen, timed bool
	blanks      uint8
	minutes     float32
	// tied is the sum of their ties' minutes, and longestTie the largest.
	tied, longestTie float32
}

func (b *builder) addActiveDays(active []ActiveDay) {
	slices.SortFunc(active, func(a, b ActiveDay) int { return cmp.Compare(a.Player, b.Player) })
	for i, a := range active {
		if i > 0 && active[i-1].Player == a.Player {
			b.problems.Add("a player has two ACTIVE_ON relationships to one day; keep one, with the sum of their minutes",
				fmt.Sprintf("%s-[:ACTIVE_ON]->(:Day {date: %s})", b.graph.PlayerPattern(a.Player), a.Day))
		}
		p := b.player(a.Player)
		b.seen[p] = sighting{seen: true, timed: a.Minutes != 0, minutes: max(a.Minutes, 0), blanks: a.Blanks}
		if a.Minutes != 0 {
			b.kinds = b.kinds.With(game.Sessions)
		}
		// Of the two kinds with play time, only this has blank readings.
		if a.Blanks > 0 {
			b.kinds = b.kinds.With(game.Census)
		}
	}
}

func pairKey[P ~int32](a, b P) int64 { return int64(min(a, b))<<32 | int64(max(a, b)) }

func (b *builder) addTies(ties []Tie) {
	if len(ties) == 0 {
		return
	}
	slices.SortFunc(ties, func(s, t Tie) int { return cmp.Compare(pairKey(s.A, s.B), pairKey(t.A, t.B)) })
	kept := make([]game.Tie, 0, len(ties))
	for i, t := range ties {
		if i > 0 && pairKey(ties[i-1].A, ties[i-1].B) == pairKey(t.A, t.B) {
			b.problems.Add("a pair has two PLAYED_WITH relationships on one day; keep one, in either direction",
				fmt.Sprintf("%s-[:PLAYED_WITH {day: %s}]-%s", b.graph.PlayerPattern(min(t.A, t.B)), t.Day, b.graph.PlayerPattern(max(t.A, t.B))))
		}
		p, q := b.player(min(t.A, t.B)), b.player(max(t.A, t.B))
		for _, end := range [2]game.Player{p, q} {
			s := &b.seen[end]
			s.seen, s.tied, s.longestTie = true, s.tied+t.Minutes, max(s.longestTie, t.Minutes)
		}
		if !b.samePerson(p, q) {
			kept = append(kept, game.Tie{A: min(p, q), B: max(p, q), Minutes: t.Minutes})
		}
	}
	for i := range kept {
		t := &kept[i]
		t.Close = 2 * t.Minutes / (b.seen[t.A].crowd() + b.seen[t.B].crowd())
	}
	slices.SortFunc(kept, func(s, t game.Tie) int { return cmp.Compare(pairKey(s.A, s.B), pairKey(t.A, t.B)) })
	b.day.Ties, b.anyTies = kept, true
}

// crowd estimates how many others were around a player at a time, for game.Tie.Close. The graph has no
// zones to count them in. Their ties' minutes add up to that number times their time in company, which is at least the longest tie.
func (s sighting) crowd() float32 { return s.tied / s.longestTie }

// setPlayDays applies the rule that a sync does. The graph does not say why a player counts as active
// on a day, so one with no tie, interaction or change of guild is taken to have had a rise in a number.
func (b *builder) setPlayDays() {
	if b.kinds.HasPlayTime() {
		if b.day.Coverage > 0 {
			b.day.PlayDays = 1
		}
		return
	}
	moved, interacted := map[game.Player]bool{}, map[game.Player]bool{}
	for _, m := range b.day.Moves {
		moved[m.Player] = true
	}
	for _, i := range b.day.Interactions {
		interacted[i.From] = true
	}
	var evidence game.PlayEvidence
	for p, s := range b.seen {
		if !b.member[p] {
			continue
		}
		evidence.Members++
		if interacted[game.Player(p)] || s.tied > 0 {
			evidence.Active++
		} else if s.seen && !moved[game.Player(p)] {
			evidence.Active++
			evidence.Progressed++
		}
	}
	if !evidence.ShowsPlay() {
		return
	}
	if b.day.PlayDays = 1; evidence.Progressed > 0 {
		b.day.PlayDays = max(1, int(b.day.Day-b.lastShowingPlay))
	}
	b.lastShowingPlay = b.day.Day
}

// closePresences lists who was seen. Where the graph has no play time, being in a guild counts too, as on a roster.
func (b *builder) closePresences() {
	listing := !b.part && b.day.Coverage > 0 && !b.kinds.HasPlayTime()
	for p, s := range b.seen {
		if !s.seen && (!listing || !b.member[p]) {
			continue
		}
		presence := game.Presence{Player: game.Player(p), Last: b.day.End - 1, Minutes: s.minutes, Blanks: s.blanks, Listed: !s.seen}
		if s.timed {
			presence.Sessions = 1
		}
		b.day.Presences = append(b.day.Presences, presence)
	}
	clear(b.seen)
}
