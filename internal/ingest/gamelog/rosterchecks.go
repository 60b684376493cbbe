package gamelog

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"guildgraph/game"
)

// checkCensus refuses a roster that has a column such as region or location.
// Read as a census, nobody would ever leave, and all of a region would play together.
func (k *kindCheck) checkCensus() error {
	if strings.HasPrefix(k.keyOf(fZone), "zone") || k.named[fZone.String()] != "" {
		return nil
	}
	var repeats, moved, withinADay int
	k.eachRepeat(func(before, after game.Row) {
		if after.Time > before.Time {
			repeats++
		}
		if after.Zone != before.Zone {
			moved++
		}
		if after.Time > before.Time && after.Time-before.Time < 12*game.Hour {
			withinADay++
		}
	})
	daily := repeats >= 2 && withinADay == 0 && k.timesPerDay() == 1
	isDate := k.count > 1 && date.matches(k.columns[k.at[fTime]]) && k.timesPerDay() == 1
	// A few sweeps may well show nobody moving.
	const manyRepeats = 100
	hasSweeps := 2*k.timesPerDay() <= k.count || repeats+1 == k.count
	static := !k.certain(fZone) && moved == 0 && (repeats >= manyRepeats || repeats > 0 && !hasSweeps)
	if daily || isDate || static {
		return fmt.Errorf("the column %s makes this look like a census of who is online where, but the rows do not; "+
			"give --kind rosters if they list members, --kind events --column event=COLUMN for events, or --kind census", quote(k.nameOf(fZone)))
	}
	return nil
}

// timesPerDay returns the most distinct times that a server has on one day.
func (k *kindCheck) timesPerDay() (most int) {
	for _, rows := range k.observed {
		for _, day := range byDay(rows) {
			most = max(most, len(slices.CompactFunc(slices.Clone(day), func(a, b game.Row) bool { return a.Time == b.Time })))
		}
	}
	return most
}

// byDay sorts rows by time, and splits them into days.
func byDay(rows []game.Row) [][]game.Row {
	slices.SortFunc(rows, func(a, b game.Row) int { return cmp.Compare(a.Time, b.Time) })
	return splitRows(rows, func(a, b game.Time) bool { return game.PageDay(a) != game.PageDay(b) })
}

// splitRows splits sorted rows between each two times that are apart.
func splitRows(rows []game.Row, apart func(a, b game.Time) bool) (parts [][]game.Row) {
	start := 0
	for i := range rows {
		if i+1 == len(rows) || apart(rows[i].Time, rows[i+1].Time) {
			parts = append(parts, rows[start:i+1])
			start = i + 1
		}
	}
	return parts
}

// checkRosters refuses rows that are not whole lists of members. Read as
// rosters, they would make everyone who is not in a row quit.
func (k *kindCheck) checkRosters() error {
	// maxRostersADay is one every half hour.
	const maxRostersADay, minLists = 48, 3
	crowded := k.timesPerDay() > maxRostersADay
	for _, rows := range k.observed {
		days := byDay(rows)
		if crowded && slices.ContainsFunc(days, func(day []game.Row) bool { return !isCrawl(day) }) {
			return errors.New("the columns are those of rosters, but the times are too close together for that; give --column zone=COLUMN for a census, " +
				"--column event=COLUMN for events, --kind memberships --column start=COLUMN if they are the times of joining, or --kind rosters")
		}
		lists := splitRows(rows, func(a, b game.Time) bool { return b-a > maxPause })
		if len(lists) < len(days) {
			lists = days
		}
		stayed, members := carryOver(lists)
		if len(lists) >= minLists && (members > 1 || len(days) >= minLists) && 10*stayed < members {
			return fmt.Errorf("the columns are those of rosters, but %d of %d members are still there when their guild is next listed. "+
				"If %s is when each member joined, give --kind memberships --column %s; if the file does list all members each time, give --kind rosters",
				stayed, members, quote(k.nameOf(fTime)), quote("start="+k.nameOf(fTime)))
		}
	}
	return nil
}

// isCrawl reports whether a day's rows come from a few passes over the guilds,
// each of which lists a player once and a guild's members together.
func isCrawl(day []game.Row) bool {
	const maxPasses = 6
	passes, repeats, visits := 0, 0, 0
	var players map[game.Word]bool
	var visited map[game.Word]game.Time
	for i, row := range day {
		if i == 0 || row.Time-day[i-1].Time > maxPause {
			passes, players, visited = passes+1, map[game.Word]bool{}, map[game.Word]game.Time{}
		}
		if players[row.Player] {
			repeats++
		}
		if last, ok := visited[row.Guild]; !ok || row.Time-last > maxPause {
			visits++
		}
		players[row.Player], visited[row.Guild] = true, row.Time
	}
	return passes <= maxPasses && 10*repeats <= len(day) && 10*visits <= 11*passes*len(visited)
}

// carryOver counts the members of each guild that a later list has too, and how many of them that list still has.
func carryOver(lists [][]game.Row) (stayed, members int) {
	previous := map[game.Word]map[game.Word]bool{}
	for _, list := range lists {
		listed := map[game.Word]map[game.Word]bool{}
		for _, row := range list {
			if listed[row.Guild] == nil {
				listed[row.Guild] = map[game.Word]bool{}
			}
			listed[row.Guild][row.Player] = true
		}
		for guild, now := range listed {
			for player := range previous[guild] {
				if members++; now[player] {
					stayed++
				}
			}
		}
		maps.Copy(previous, listed)
	}
	return stayed, members
}
