// Package historytest writes small histories by hand, for tests.
package historytest

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"guildgraph/game"
)

// Builder makes a history of whole, fully covered days, the first of which is
// 1970-01-01. Times are in days from its start. Every name is known from the first day.
type Builder struct {
	h     game.History
	kinds game.KindSet
	guild map[game.Player]game.Guild
	// numbers holds the latest by player and column, and rose those with a rise by day.
	numbers map[[2]string]float64
	rose    map[int][]game.Player
}

// New starts a history of so many days.
func New(days int) *Builder {
	b := &Builder{guild: map[game.Player]game.Guild{}, numbers: map[[2]string]float64{}, rose: map[int][]game.Player{}}
	b.h.Rules, b.h.Cutoff = game.DefaultRules(), At(float64(days))
	for d := range days {
		b.h.Days = append(b.h.Days, game.DayRecord{Day: game.Day(d), Start: At(float64(d)), End: At(float64(d + 1)), Coverage: 1})
	}
	return b
}

// At returns the instant so many days into a history.
func At(days float64) game.Time { return game.Time(math.Round(days * float64(game.FullDay))) }

func number(names *[]string, name string) int32 {
	if !slices.Contains(*names, name) {
		*names = append(*names, name)
	}
	return int32(slices.Index(*names, name))
}

// Player returns a player's number.
func (b *Builder) Player(name string) game.Player { return game.Player(number(&b.h.Players, name)) }

// Guild returns a guild's number; "" is no guild.
func (b *Builder) Guild(name string) game.Guild {
	if name == "" {
		return game.NoGuild
	}
	return game.Guild(number(&b.h.Guilds, name))
}

// Day returns a day's record, for what the other methods cannot say.
func (b *Builder) Day(day int) *game.DayRecord { return &b.h.Days[day] }

// Found puts players in a guild from the start, as first sightings.
func (b *Builder) Found(guild string, players ...string) {
	for _, p := range players {
		b.Move(0, p, guild).First = true
	}
}

// Move has a player leave their guild, if any, for another or for none.
// Call it in order of time. The move may be changed until the next call.
func (b *Builder) Move(at float64, player, to string) *game.Move {
	m := game.Move{Player: b.Player(player), From: game.NoGuild, To: b.Guild(to), At: At(at), Known: At(at)}
	if from, ok := b.guild[m.Player]; ok && from != game.NoGuild {
		m.From, m.Reason = from, game.Left
	}
	b.guild[m.Player] = m.To
	day := b.Day(int(at))
	day.Moves = append(day.Moves, m)
	return &day.Moves[len(day.Moves)-1]
}

// Play has a player spend one session in a zone, ending at the hour given.
// Call it once for a player and day. The presence may be changed until the next call.
func (b *Builder) Play(day int, player, zone string, minutes float32, endHour int) *game.Presence {
	b.kinds = b.kinds.With(game.Census)
	d, p := b.Day(day), b.Player(player)
	seen := game.Presence{Player: p, Minutes: minutes, Sessions: 1, Last: d.Start + game.Time(endHour)*game.Hour}
	for slot := endHour*4 - int(minutes)/15; slot < endHour*4; slot++ {
		seen.Slots[slot/64] |= 1 << (slot % 64)
	}
	d.Visits = append(d.Visits, game.Visit{Player: p, Zone: game.Zone(number(&b.h.Zones, zone)), Minutes: minutes})
	d.Presences = append(d.Presences, seen)
	return &d.Presences[len(d.Presences)-1]
}

// List has a roster show players at a day's start.
func (b *Builder) List(day int, players ...string) {
	b.kinds = b.kinds.With(game.Rosters)
	for _, p := range players {
		d := b.Day(day)
		d.Presences = append(d.Presences, game.Presence{Player: b.Player(p), Last: d.Start, Listed: true})
	}
}

// Do records a player's minutes at an activity.
func (b *Builder) Do(day int, player, activity string, minutes float32) {
	d := b.Day(day)
	d.Gameplay = append(d.Gameplay, game.Gameplay{Player: b.Player(player), Activity: number(&b.h.Activities, activity), Minutes: minutes})
}

// Tie has two players spend time in a zone that holds so many others beside each.
func (b *Builder) Tie(day int, one, other string, minutes, others float32) {
	x, y, d := b.Player(one), b.Player(other), b.Day(day)
	d.Ties = append(d.Ties, game.Tie{A: min(x, y), B: max(x, y), Minutes: minutes, Close: minutes / others})
}

// Interact records a number of interactions, each of weight 1.
func (b *Builder) Interact(day int, from, to, kind string, count int32) {
	b.kinds = b.kinds.With(game.Interactions)
	d := b.Day(day)
	d.Interactions = append(d.Interactions, game.Interaction{
		From: b.Player(from), To: b.Player(to), Relation: number(&b.h.Relations, kind), Count: count, Weight: float64(count),
	})
}

// Befriend adds an entry to the friend list. It may be changed until the next call.
func (b *Builder) Befriend(day int, one, other string, intimacy float64) *game.Friending {
	b.kinds = b.kinds.With(game.Friends)
	x, y, d := b.Player(one), b.Player(other), b.Day(day)
	d.Friendings = append(d.Friendings, game.Friending{Time: d.Start, A: min(x, y), B: max(x, y), Intimacy: intimacy})
	return &d.Friendings[len(d.Friendings)-1]
}

// Describe sets a column of a player's portrait. Call it in order of time. A rise in a number other than a rank is play.
func (b *Builder) Describe(day int, player, column, value string) {
	d, cell := b.Day(day), [2]string{player, column}
	if x, err := strconv.ParseFloat(value, 64); err == nil && !strings.Contains(column, "rank") {
		if before, ok := b.numbers[cell]; ok && x > before {
			b.rose[day] = append(b.rose[day], b.Player(player))
		}
		b.numbers[cell] = x
	}
	d.PlayerFacts = append(d.PlayerFacts, game.Fact{Subject: int32(b.Player(player)), Column: number(&b.h.Columns, column), Value: value})
}

// DescribeGuild sets a column of a guild's portrait.
func (b *Builder) DescribeGuild(day int, guild, column, value string) {
	d := b.Day(day)
	d.GuildFacts = append(d.GuildFacts, game.Fact{Subject: int32(b.Guild(guild)), Column: number(&b.h.Columns, column), Value: value})
}

// Buy records a purchase at a day's start.
func (b *Builder) Buy(day int, player string, amount float64) {
	b.kinds = b.kinds.With(game.Purchases)
	d := b.Day(day)
	d.Purchases = append(d.Purchases, game.Purchase{Time: d.Start, Player: b.Player(player), Amount: amount})
}

// History finishes the history.
func (b *Builder) History() *game.History {
	h := &b.h
	for i := range h.Days {
		d := &h.Days[i]
		d.Known = game.Known{
			Players: len(h.Players), Guilds: len(h.Guilds), Zones: len(h.Zones), Activities: len(h.Activities),
			Relations: len(h.Relations), Columns: len(h.Columns), Kinds: b.kinds,
		}
		b.recordPlay(d, b.rose[i])
		slices.SortStableFunc(d.Presences, func(x, y game.Presence) int { return cmp.Compare(x.Player, y.Player) })
	}
	return h
}

func (b *Builder) recordPlay(d *game.DayRecord, rose []game.Player) {
	for _, p := range rose {
		if i := slices.IndexFunc(d.Presences, func(seen game.Presence) bool { return seen.Player == p }); i >= 0 {
			d.Presences[i].Listed = false
		} else {
			d.Presences = append(d.Presences, game.Presence{Player: p, Last: d.Start})
		}
	}
	if len(rose) > 0 || b.kinds.HasPlayTime() && d.Coverage > 0 {
		d.PlayDays = 1
	}
}
