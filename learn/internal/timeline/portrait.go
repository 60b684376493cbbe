package timeline

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"guildgraph/game"
)

// Portrait holds a player's or guild's facts by column. It may be shorter than the columns.
type Portrait []string

// Text returns a column's value, or "" if it has none or the column is -1.
func (p Portrait) Text(column int32) string {
	if column < 0 || int(column) >= len(p) {
		return ""
	}
	return p[column]
}

// Number returns a column's value, or NaN unless it is a finite number.
func (p Portrait) Number(column int32) float64 { return ParseNumber(p.Text(column)) }

// ParseNumber reads a portrait's text as Number does.
func ParseNumber(text string) float64 {
	if text == "" {
		return math.NaN()
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.Abs(x) > 1e30 {
		return math.NaN()
	}
	return x
}

func (p Portrait) with(f game.Fact) Portrait {
	for len(p) <= int(f.Column) {
		p = append(p, "")
	}
	p[f.Column] = f.Value
	return p
}

// Column returns the number of a portrait column, or -1 if it is not yet known.
func (s *State) Column(name string) int32 {
	return int32(slices.Index(s.Names.Columns[:s.Known.Columns], name))
}

// IsLabel reports whether a column is not for a model to read: it identifies its subject, or it is undated.
func IsLabel(column string) bool {
	return column == game.AttrName || column == game.AttrAccount || strings.HasPrefix(column, game.UndatedPrefix)
}

// PlayerColumns lists the columns in which a player's number has changed so far.
func (s *State) PlayerColumns() []int32 { return s.playerMoves.columns() }

// GuildColumns lists the columns in which a guild's number has changed so far.
func (s *State) GuildColumns() []int32 { return s.guildMoves.columns() }

// ProgressColumn returns the players' column that has risen most often, such
// as points, or -1. It stands for progress whatever a game calls its numbers.
func (s *State) ProgressColumn() int32 {
	best := int32(-1)
	for c, n := range s.playerRises {
		if n > 0 && (best < 0 || n > s.playerRises[best]) {
			best = int32(c)
		}
	}
	return best
}

// columnCounts counts something by portrait column.
type columnCounts []int

func (n *columnCounts) add(column int32) {
	for len(*n) <= int(column) {
		*n = append(*n, 0)
	}
	(*n)[column]++
}

func (n columnCounts) columns() (counted []int32) {
	for c, count := range n {
		if count > 0 {
			counted = append(counted, int32(c))
		}
	}
	return counted
}

// MovingColumns returns what PlayerColumns and GuildColumns would at the end of a history.
func MovingColumns(h *game.History) (players, guilds []int32) {
	return movingColumns(h, func(day *game.DayRecord) []game.Fact { return day.PlayerFacts }),
		movingColumns(h, func(day *game.DayRecord) []game.Fact { return day.GuildFacts })
}

func movingColumns(h *game.History, facts func(*game.DayRecord) []game.Fact) []int32 {
	moved, hasNumber := make(columnCounts, len(h.Columns)), map[[2]int32]bool{}
	for i := range h.Days {
		for _, f := range facts(&h.Days[i]) {
			if moved[f.Column] > 0 || IsLabel(h.Columns[f.Column]) {
				continue
			}
			switch cell := [2]int32{f.Subject, f.Column}; {
			case math.IsNaN(ParseNumber(f.Value)):
				delete(hasNumber, cell)
			case hasNumber[cell]:
				moved[f.Column]++
			default:
				hasNumber[cell] = true
			}
		}
	}
	return moved.columns()
}

func (s *State) applyFacts(day *game.DayRecord) {
	if day.Known.Kinds.HasPlayTime() && day.Coverage > 0 || len(day.PlayerFacts)+len(day.GuildFacts) > 0 ||
		slices.ContainsFunc(day.Presences, func(p game.Presence) bool { return p.Listed }) {
		s.dumpDay = s.Days
	}
	ranks := s.rankColumns(day.PlayerFacts)
	for _, f := range day.PlayerFacts {
		s.applyPlayerFact(f, ranks[f.Column])
	}
	for _, f := range day.GuildFacts {
		g := &s.Guilds[f.Subject]
		g.Portrait = g.Portrait.with(f)
		if !IsLabel(s.Names.Columns[f.Column]) && g.Numbers.set(f.Column, s.Days, ParseNumber(f.Value)) {
			s.guildMoves.add(f.Column)
		}
	}
}

func (s *State) applyPlayerFact(f game.Fact, isRank bool) {
	p, column := &s.Players[f.Subject], s.Names.Columns[f.Column]
	old := p.Portrait.Text(f.Column)
	p.Portrait = p.Portrait.with(f)
	if f.Column == s.level {
		p.Level = float32(ParseNumber(f.Value))
	}
	if column == game.AttrAccount {
		s.moveToAccount(game.Player(f.Subject), old, f.Value)
	}
	if !IsLabel(column) && p.Numbers.set(f.Column, s.Days, ParseNumber(f.Value)) {
		s.playerMoves.add(f.Column)
		if !isRank && int(p.Numbers[f.Column].rose) == s.Days {
			s.playerRises.add(f.Column)
		}
	}
	// The first day's portraits show who exists, not who plays. Later, a first
	// portrait is a newcomer's, unless other logs already knew the player.
	newcomer := p.Described == game.Never && p.FirstSeen == game.Never
	p.Described = min(p.Described, s.Today.Start)
	if s.Days > 1 && (newcomer || old != "" && !isRank) && p.LastChanged < s.Today.Start {
		p.LastChanged = s.Today.Start
		s.kernel.add(&p.Changed, 1)
	}
}

// rankColumns marks the columns that look like places in a league table, which
// change when others play: many different whole numbers, none above the
// number of players. A column keeps its mark, since quiet days show too little.
func (s *State) rankColumns(facts []game.Fact) []bool {
	const fewest = 30 // Fewer numbers can all differ by chance.
	s.ranks = append(s.ranks, make([]bool, s.Known.Columns-len(s.ranks))...)
	places, ruledOut := make([]map[float64]bool, len(s.ranks)), slices.Clone(s.ranks)
	for _, f := range facts {
		if ruledOut[f.Column] {
			continue
		}
		x := ParseNumber(f.Value)
		if x != math.Trunc(x) || x < 0 || x > float64(len(s.Players)+1) || places[f.Column][x] {
			ruledOut[f.Column], places[f.Column] = true, nil
			continue
		}
		if places[f.Column] == nil {
			places[f.Column] = map[float64]bool{}
		}
		places[f.Column][x] = true
	}
	for c := range places {
		// A league table starts at the top.
		s.ranks[c] = s.ranks[c] || len(places[c]) >= max(fewest, len(s.Players)/2) && places[c][1]
	}
	return s.ranks
}
