package fromgraph

import (
	"cmp"
	"context"
	"slices"

	"guildgraph/game"
)

const (
	// earlierDays is how far a history reaches back before its first observed day, for stints that are older.
	earlierDays = 2 * 365
	// maxDays is the longest history. A longer one comes from a placeholder date such as 1970-01-01.
	maxDays = 20 * 365
)

// PlayerColumns lists the portrait columns that History uses, for recruiting rules, messages and accounts.
// The models cannot learn from any column, since its values at earlier cutoffs are not known.
func PlayerColumns() []string { return append(playerFacts(), game.AttrAccount) }

func playerFacts() []string { return []string{game.AttrName, game.AttrLevel, game.AttrClass} }

// GuildColumns is PlayerColumns for guilds.
func GuildColumns() []string {
	return []string{game.AttrName, game.AttrCapacity, game.AttrOpen, game.AttrMinLevel, game.AttrClasses}
}

// Options say which history to build.
type Options struct {
	Rules game.Rules
	// Cutoff is the first instant that the history may not show.
	Cutoff game.Time
	// Today says that the cutoff is the graph's end, so that today's values hold on the last day.
	Today bool
	// Part says that the graph is only a part of a server's. Every player is then in the history,
	// with the same number as in the graph and with their account, and being in a guild is no sighting.
	Part bool
}

// History returns what the graph showed before a cutoff. The result depends on the order of
// g.Players and g.Guilds, so sort them by id. It leaves out nodes with no relationship before the cutoff.
//
// It adds to problems, which may hold the reader's own, and fails if there is any.
func (g *Graph) History(ctx context.Context, options Options, problems *Problems) (*game.History, error) {
	calendar, err := options.Rules.Calendar()
	if err != nil {
		return nil, game.Errorf(game.ErrInvalid, "%w", err)
	}
	h := &game.History{Rules: options.Rules, Calendar: calendar, Cutoff: options.Cutoff, FromGraph: true}
	last := calendar.Day(options.Cutoff - 1)
	first := g.firstDay(calendar, last, problems)
	b := newBuilder(g, h, first, last, problems)
	b.part = options.Part
	for day := first; day <= last; day++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		h.Days = append(h.Days, b.build(day, options.Today && day == last))
	}
	return h, problems.Err()
}

// firstDay returns a day after last if the graph shows nothing up to then.
func (g *Graph) firstDay(calendar game.Calendar, last game.Day, problems *Problems) game.Day {
	first := last + 1
	g.eachObservedDay(func(day game.Day) { first = min(first, day) })
	if last-first > maxDays {
		problems.Add("a day, tie or interaction is dated more than 20 years before the cutoff", first.String())
		return last + 1
	}
	since := calendar.Start(first)
	for _, s := range g.Stints {
		since = min(since, s.Since)
	}
	return max(calendar.Day(since), first-earlierDays)
}

// builder makes a history's days in order.
type builder struct {
	graph    *Graph
	history  *game.History
	problems *Problems
	first    game.Day
	part     bool
	// What is still to come, with the graph's indexes. The last three are by day.
	moves        []game.Move
	friendings   []game.Friending
	ties         [][]Tie
	interactions [][]Interaction
	active       [][]ActiveDay

	players, guilds numbering
	kinds           game.KindSet
	anyTies         bool
	// lastShowingPlay is the latest day with PlayDays, or the first day.
	lastShowingPlay game.Day
	// These are by the history's number for a player.
	accounts []string
	member   []bool
	seen     []sighting
	day      game.DayRecord
}

// numbering gives a graph's nodes their numbers in a history, in order of first appearance.
type numbering struct {
	nodes []Node
	ids   *[]string
	// numbers holds one more than each node's number, and 0 for none.
	numbers []int32
}

func (n *numbering) of(node int32) int32 {
	if n.numbers[node] == 0 {
		*n.ids = append(*n.ids, n.nodes[node].ID)
		n.numbers[node] = int32(len(*n.ids))
	}
	return n.numbers[node] - 1
}

func newBuilder(g *Graph, h *game.History, first, last game.Day, problems *Problems) *builder {
	return &builder{
		graph: g, history: h, problems: problems, first: first, lastShowingPlay: first,
		moves: g.moves(h.Calendar.Start(first), problems), friendings: g.friendings(problems),
		ties:         byDay(g.Ties, first, last, func(t Tie) game.Day { return t.Day }),
		interactions: byDay(g.Interactions, first, last, func(i Interaction) game.Day { return i.Day }),
		active:       byDay(g.ActiveDays, first, last, func(a ActiveDay) game.Day { return a.Day }),
		players:      numbering{g.Players, &h.Players, make([]int32, len(g.Players))},
		guilds:       numbering{g.Guilds, &h.Guilds, make([]int32, len(g.Guilds))},
		kinds:        game.KindSet(0).With(game.Events),
	}
}

func byDay[T any](items []T, first, last game.Day, dayOf func(T) game.Day) [][]T {
	days := make([][]T, last-first+1)
	for _, item := range items {
		if day := dayOf(item); first <= day && day <= last {
			days[day-first] = append(days[day-first], item)
		}
	}
	return days
}

func (b *builder) player(node int32) game.Player {
	p := b.players.of(node)
	if int(p) == len(b.member) {
		b.member, b.seen = append(b.member, false), append(b.seen, sighting{})
		b.accounts = append(b.accounts, b.graph.Players[node].Portrait[game.AttrAccount])
	}
	return game.Player(p)
}

func (b *builder) guild(node game.Guild) game.Guild {
	if node == game.NoGuild {
		return node
	}
	return game.Guild(b.guilds.of(int32(node)))
}

// samePerson reports whether two players are one, or characters of one account. No link between them counts.
func (b *builder) samePerson(p, q game.Player) bool {
	return p == q || b.accounts[p] != "" && b.accounts[p] == b.accounts[q]
}

func (b *builder) build(day game.Day, today bool) game.DayRecord {
	h, i := b.history, day-b.first
	b.day = game.DayRecord{Day: day, Start: h.Calendar.Start(day), End: min(h.Calendar.Start(day+1), h.Cutoff)}
	b.cover(len(b.ties[i])+len(b.interactions[i]) > 0)
	if b.part && i == 0 {
		for node := range int32(len(b.graph.Players)) {
			b.player(node)
		}
		b.day.PlayerFacts = b.facts(&b.players, []string{game.AttrAccount})
	}
	b.addActiveDays(b.active[i])
	b.addMoves()
	b.addTies(b.ties[i])
	b.addInteractions(b.interactions[i])
	b.addFriendings()
	b.setPlayDays()
	b.closePresences()
	b.ties[i] = nil
	if today {
		b.addTodaysValues()
	}
	b.day.Known = game.Known{
		Players: len(h.Players), Guilds: len(h.Guilds), Relations: len(h.Relations), Columns: len(h.Columns), Kinds: b.kinds, GraphTies: b.anyTies,
	}
	return b.day
}

// cover sets the day's coverage. The graph does not say which hours were observed, so they are taken to be the first.
func (b *builder) cover(hasLinks bool) {
	day := &b.day
	coverage, hasNode := b.graph.Coverage[day.Day]
	if !hasNode && (hasLinks || len(b.graph.Coverage) == 0) {
		coverage = 1
	}
	day.Coverage = min(coverage, float32(day.End-day.Start)/float32(b.history.Calendar.Start(day.Day+1)-day.Start))
	for slot := range int(day.Coverage*game.SlotsPerDay + 0.5) {
		day.Covered[slot/64] |= 1 << (slot % 64)
	}
}

func (b *builder) addMoves() {
	for ; len(b.moves) > 0 && b.moves[0].Known < b.day.End; b.moves = b.moves[1:] {
		m := b.moves[0]
		m.Player, m.From, m.To = b.player(int32(m.Player)), b.guild(m.From), b.guild(m.To)
		b.day.Moves, b.member[m.Player] = append(b.day.Moves, m), m.To != game.NoGuild
		if m.Reason == game.Transferred && m.To == game.NoGuild {
			b.transferOut(m.Player)
		}
	}
}

// transferOut dates a transfer at the day's end, as sightings are, so that one on the same day does not undo it.
func (b *builder) transferOut(p game.Player) {
	b.day.Transfers = append(b.day.Transfers, game.Transfer{Time: b.day.End - 1, Player: p, Out: true})
}

func (b *builder) addFriendings() {
	for ; len(b.friendings) > 0 && b.friendings[0].Time < b.day.End; b.friendings = b.friendings[1:] {
		f := b.friendings[0]
		if p, q := b.player(int32(f.A)), b.player(int32(f.B)); !b.samePerson(p, q) {
			f.A, f.B = min(p, q), max(p, q)
			b.day.Friendings, b.kinds = append(b.day.Friendings, f), b.kinds.With(game.Friends)
		}
	}
}

func (b *builder) addInteractions(interactions []Interaction) {
	slices.SortFunc(interactions, func(a, b Interaction) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Weight, b.Weight))
	})
	var sums []game.Interaction
	for _, i := range interactions {
		from, to := b.player(i.From), b.player(i.To)
		// Acting is a sighting, and being acted on is not.
		b.seen[from].seen, b.kinds = true, b.kinds.With(game.Interactions)
		if b.samePerson(from, to) {
			continue
		}
		relation := numberOf(&b.history.Relations, i.Kind)
		if n := len(sums) - 1; n >= 0 && sums[n].From == from && sums[n].To == to && sums[n].Relation == relation {
			sums[n].Count, sums[n].Weight = sums[n].Count+i.Count, sums[n].Weight+i.Weight
		} else {
			sums = append(sums, game.Interaction{From: from, To: to, Relation: relation, Count: i.Count, Weight: i.Weight})
		}
	}
	slices.SortStableFunc(sums, func(a, b game.Interaction) int { return cmp.Compare(a.From, b.From) })
	b.day.Interactions = sums
}

func numberOf(names *[]string, name string) int32 {
	if i := slices.Index(*names, name); i >= 0 {
		return int32(i)
	}
	*names = append(*names, name)
	return int32(len(*names) - 1)
}

func (b *builder) addTodaysValues() {
	b.day.PlayerFacts, b.day.GuildFacts = b.facts(&b.players, playerFacts()), b.facts(&b.guilds, GuildColumns())
	for node, number := range b.players.numbers {
		if number > 0 && b.graph.Players[node].Transferred {
			b.transferOut(game.Player(number - 1))
		}
	}
}

func (b *builder) facts(subjects *numbering, columns []string) (facts []game.Fact) {
	for node, number := range subjects.numbers {
		for _, column := range columns {
			if value := subjects.nodes[node].Portrait[column]; value != "" && number > 0 {
				facts = append(facts, game.Fact{Subject: number - 1, Column: numberOf(&b.history.Columns, column), Value: value})
			}
		}
	}
	return facts
}
