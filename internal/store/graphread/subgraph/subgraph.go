// Package subgraph builds a history from a part of a graph, whose relationships may come in any order.
package subgraph

import (
	"cmp"
	"maps"
	"slices"

	"guildgraph/game"
)

// Builder gathers a history. What is dated at or after the cutoff is left out.
type Builder struct {
	history game.History
	lastDay game.Day

	players, guilds, relations map[string]int32
	days                       map[game.Day]*game.DayRecord
	stints                     map[game.Player][]Stint
	// undated holds what goes in the first day.
	undated game.DayRecord
	zones   int
}

// Stint is a MEMBER_OF relationship. Reason is empty while it lasts.
type Stint struct {
	Guild               string
	Joined              bool
	Since, Until, Known game.Time
	Reason              game.QuitReason
}

// New starts a history that ends at a cutoff.
func New(rules game.Rules, calendar game.Calendar, cutoff game.Time) *Builder {
	return &Builder{
		history: game.History{Rules: rules, Calendar: calendar, Cutoff: cutoff, Names: game.Names{Columns: []string{game.AttrAccount}}},
		lastDay: calendar.Day(cutoff - 1),
		players: map[string]int32{}, guilds: map[string]int32{}, relations: map[string]int32{},
		days: map[game.Day]*game.DayRecord{}, stints: map[game.Player][]Stint{},
	}
}

func number(numbers map[string]int32, names *[]string, name string) int32 {
	n, ok := numbers[name]
	if !ok {
		n = int32(len(*names))
		numbers[name], *names = n, append(*names, name)
	}
	return n
}

// Player returns a player's number.
func (b *Builder) Player(id string) game.Player {
	return game.Player(number(b.players, &b.history.Players, id))
}

func (b *Builder) day(d game.Day) *game.DayRecord {
	if b.days[d] == nil {
		b.days[d] = &game.DayRecord{}
	}
	return b.days[d]
}

// SetStints gives a player their stints and account, unless they have been given some.
func (b *Builder) SetStints(id, account string, stints []Stint) {
	p := b.Player(id)
	if b.stints[p] != nil {
		return
	}
	b.stints[p] = stints
	if account != "" {
		b.undated.PlayerFacts = append(b.undated.PlayerFacts, game.Fact{Subject: int32(p), Value: account})
	}
}

// AddTie adds a day's tie. One of no minutes says only that the two met.
func (b *Builder) AddTie(one, other game.Player, d game.Day, minutes float64) {
	day := b.day(d)
	day.Ties, b.zones = append(day.Ties, game.Tie{A: min(one, other), B: max(one, other), Minutes: float32(minutes)}), 1
}

// HasTies reports whether any tie has been added.
func (b *Builder) HasTies() bool { return b.zones > 0 }

// AddInteraction adds a day's interactions of one kind. A weight of 0 says only that the two met.
func (b *Builder) AddInteraction(from, to game.Player, d game.Day, kind string, weight float64) {
	day, relation := b.day(d), number(b.relations, &b.history.Relations, kind)
	day.Interactions = append(day.Interactions, game.Interaction{From: from, To: to, Relation: relation, Count: 1, Weight: weight})
}

// AddFriendship adds the start of an entry in the friend list, which may be game.Undated.
func (b *Builder) AddFriendship(one, other game.Player, since game.Time) {
	day := &b.undated
	if since != game.Undated {
		day = b.day(b.history.Calendar.Day(since))
	}
	if since < b.history.Cutoff {
		day.Friendings = append(day.Friendings, game.Friending{Time: since, A: min(one, other), B: max(one, other), Intimacy: game.NoIntimacy})
	}
}

// See records a player's latest sighting.
func (b *Builder) See(p game.Player, last game.Time) {
	day := b.day(b.lastDay)
	day.Presences = append(day.Presences, game.Presence{Player: p, Last: min(last, b.history.Cutoff-1)})
}

// History finishes the history.
func (b *Builder) History() *game.History {
	h := &b.history
	for p := range h.Players {
		b.addMoves(game.Player(p))
	}
	b.day(b.lastDay)
	known := game.Known{Players: len(h.Players), Guilds: len(h.Guilds), Zones: b.zones, Relations: len(h.Relations), Columns: len(h.Columns)}
	for d := slices.Min(slices.Collect(maps.Keys(b.days))); d <= b.lastDay; d++ {
		day := *b.day(d)
		day.Day, day.Start, day.End, day.Coverage, day.Known = d, h.Calendar.Start(d), min(h.Calendar.Start(d+1), h.Cutoff), 1, known
		slices.SortStableFunc(day.Moves, func(x, y game.Move) int { return cmp.Compare(x.Known, y.Known) })
		h.Days = append(h.Days, day)
	}
	first := &h.Days[0]
	first.PlayerFacts, first.Friendings = b.undated.PlayerFacts, append(b.undated.Friendings, first.Friendings...)
	return h
}

// addMoves leaves open a stint whose end became known only after the cutoff.
func (b *Builder) addMoves(p game.Player) {
	add := func(m game.Move) {
		day := b.day(b.history.Calendar.Day(m.Known))
		day.Moves = append(day.Moves, m)
	}
	end := func(s Stint) game.Time {
		if s.Reason == "" {
			return game.Never
		}
		return max(s.Since, s.Known)
	}
	stints := b.stints[p]
	slices.SortStableFunc(stints, func(x, y Stint) int { return cmp.Or(cmp.Compare(x.Since, y.Since), cmp.Compare(end(x), end(y))) })
	for i, s := range stints {
		if s.Since >= b.history.Cutoff {
			return
		}
		g := game.Guild(number(b.guilds, &b.history.Guilds, s.Guild))
		add(game.Move{Player: p, From: game.NoGuild, To: g, First: !s.Joined, At: s.Since, Known: s.Since})
		known := end(s)
		if i+1 < len(stints) {
			known = min(known, stints[i+1].Since) // A player is in one guild at a time, whatever the graph says.
		}
		if known < b.history.Cutoff && s.Reason != "" {
			add(game.Move{Player: p, From: g, To: game.NoGuild, At: s.Until, Known: known, Reason: s.Reason})
		}
	}
}
