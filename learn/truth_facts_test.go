package learn_test

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"guildgraph/game"
)

// rawFacts works out what happened from a log's rows, with none of the product's code.
type rawFacts struct {
	now     game.Time
	players map[string]*rawPlayer
	// together counts, by day and pair, the sweeps that showed two players in one zone.
	together map[rawMeeting]int
}

type rawMeeting struct {
	day  game.Day
	a, b string
}

type rawPlayer struct {
	id, guild            string
	since, first, listed game.Time
	played               []game.Time
	exits                []rawExit
	numbers              map[string][]rawNumber
	blanks               int
}

type rawExit struct {
	guild, next string
	known       game.Time
	disbanded   bool
}

type rawNumber struct {
	at    game.Time
	value float64
}

func rawFactsOf(log *game.Log, now game.Time) *rawFacts {
	f := &rawFacts{now: now, players: map[string]*rawPlayer{}, together: map[rawMeeting]int{}}
	f.readCensus(log)
	f.readPortraits(log)
	f.readRosters(log)
	return f
}

func byTime(log *game.Log, kind game.Kind) (groups [][]game.Row) {
	rows := slices.SortedStableFunc(log.All(kind), func(a, b game.Row) int { return cmp.Compare(a.Time, b.Time) })
	for i, row := range rows {
		if i == 0 || rows[i-1].Time != row.Time {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], row)
	}
	return groups
}

func (f *rawFacts) see(id string, at game.Time) *rawPlayer {
	if f.players[id] == nil {
		f.players[id] = &rawPlayer{id: id, first: at, numbers: map[string][]rawNumber{}}
	}
	p := f.players[id]
	p.first, p.listed = min(p.first, at), max(p.listed, at)
	return p
}

func (p *rawPlayer) move(to string, at game.Time, disbanded bool) {
	if to == p.guild {
		return
	}
	if p.guild != "" {
		p.exits = append(p.exits, rawExit{guild: p.guild, known: at, disbanded: disbanded})
	}
	if n := len(p.exits); n > 0 && p.exits[n-1].next == "" {
		p.exits[n-1].next = to
	}
	p.guild, p.since = to, at
}

func (f *rawFacts) readCensus(log *game.Log) {
	for _, sweep := range byTime(log, game.Census) {
		zones := map[string][]string{}
		for _, row := range sweep {
			p, guild := f.see(log.Text(row.Player), row.Time), log.Text(row.Guild)
			if p.played, p.blanks = append(p.played, row.Time), p.blanks+1; guild != "" {
				p.blanks = 0
			}
			if guild != "" || p.blanks >= 3 {
				p.move(guild, row.Time, false)
			}
			if level, err := strconv.ParseFloat(game.UnpackLook(log.Text(row.Value)).Level, 64); err == nil {
				p.numbers["level"] = append(p.numbers["level"], rawNumber{row.Time, level})
			}
			if zone := log.Text(row.Zone); !slices.Contains([]string{"Dalaran", "Orgrimmar", "Undercity"}, zone) {
				for _, other := range zones[zone] {
					f.together[rawMeeting{game.DayOf(row.Time.UTC()), min(other, p.id), max(other, p.id)}]++
				}
				zones[zone] = append(zones[zone], p.id)
			}
		}
	}
}

func (f *rawFacts) readPortraits(log *game.Log) {
	for _, dump := range byTime(log, game.PlayerPortraits) {
		for _, row := range dump {
			p, column := f.see(log.Text(row.Player), row.Time), log.Text(row.Label)
			value, err := strconv.ParseFloat(log.Text(row.Value), 64)
			if earlier := p.numbers[column]; err == nil {
				if len(earlier) > 0 && value > earlier[len(earlier)-1].value {
					p.played = append(p.played, row.Time)
				}
				p.numbers[column] = append(earlier, rawNumber{row.Time, value})
			}
		}
	}
}

func (f *rawFacts) readRosters(log *game.Log) {
	for _, dump := range byTime(log, game.Rosters) {
		guildOf, listed := map[string]string{}, map[string]bool{}
		for _, row := range dump {
			guildOf[f.see(log.Text(row.Player), row.Time).id], listed[log.Text(row.Guild)] = log.Text(row.Guild), true
		}
		for id, p := range f.players {
			p.move(guildOf[id], dump[0].Time, !listed[p.guild])
		}
	}
}

func (f *rawFacts) daysSince(t game.Time) float64 { return (f.now - t).Days() }

// dayBack returns the day that is so many before the last.
func (f *rawFacts) dayBack(days int) game.Day { return game.DayOf((f.now - 1).UTC()) - game.Day(days) }

func (f *rawFacts) inLast(days int, t game.Time) bool { return game.DayOf(t.UTC()) > f.dayBack(days) }

func (f *rawFacts) active(guild string) []*rawPlayer {
	return slices.DeleteFunc(slices.Collect(maps.Values(f.players)), func(p *rawPlayer) bool { return p.guild != guild || f.daysSince(p.listed) > 14 })
}

func (f *rawFacts) daysPlayed(p *rawPlayer, last int) int {
	days := map[game.Day]bool{}
	for _, at := range p.played {
		if f.inLast(last, at) {
			days[game.DayOf(at.UTC())] = true
		}
	}
	return len(days)
}

// leavers counts those who left a guild in the last days: for another guild or, if that is empty, for anywhere.
func (f *rawFacts) leavers(guild, to string, days int) (n int) {
	for _, p := range f.players {
		for _, exit := range p.quits() {
			if exit.guild == guild && f.daysSince(exit.known) <= float64(days) && (to == "" || exit.next == to) {
				n++
			}
		}
	}
	return n
}

func (p *rawPlayer) quits() []rawExit {
	return slices.DeleteFunc(slices.Clone(p.exits), func(e rawExit) bool { return e.disbanded })
}

// matesOf counts the guildmates with whom a player spent half an hour of a day in the last week.
func (f *rawFacts) matesOf(p *rawPlayer) (n int) {
	for _, other := range f.active(p.guild) {
		for back := range 7 {
			if f.together[rawMeeting{f.dayBack(back), min(other.id, p.id), max(other.id, p.id)}] >= 3 {
				n++
				break
			}
		}
	}
	return n
}

// number returns a player's value in a column at the end of the day that is so many before the last.
func (f *rawFacts) number(p *rawPlayer, column string, daysBack int) (value float64) {
	for _, n := range slices.Concat(p.numbers[column], p.numbers["attr_"+column]) {
		if !f.inLast(daysBack, n.at) {
			value = n.value
		}
	}
	return value
}
