package derive

import (
	"cmp"
	"maps"
	"slices"

	"guildgraph/game"
)

const (
	// crawlPause is the silence after which a guild or player that is listed
	// again starts a new roster.
	crawlPause = 30 * game.Minute
	// partialPause is the silence that ends a roster when rosters are partial.
	partialPause = game.Minute
	// longestCrawlStep is the most time that a crawl is expected to spend on one guild.
	longestCrawlStep = 5 * game.Minute
)

// roster is one listing of a server: a dump at one instant, or a crawl that
// visits one guild or shard after another. It takes effect at its last row.
type roster struct {
	rows []game.Row
	// origin is the merged server that the roster came from, or "" for this server's own.
	origin string
}

func (r roster) start() game.Time { return r.rows[0].Time }
func (r roster) end() game.Time   { return r.rows[len(r.rows)-1].Time }

// isCrawl reports whether the roster is anything but a dump of several guilds at one instant.
func (r roster) isCrawl() bool {
	return r.start() != r.end() || !slices.ContainsFunc(r.rows, func(row game.Row) bool { return row.Guild != r.rows[0].Guild })
}

// splitRosters cuts a day's rows into rosters, in order of their end.
func (rr *rosterReader) splitRosters(rows []game.Row) []roster {
	byOrigin := map[string][]game.Row{}
	for _, r := range rows {
		origin := rr.rows.Text(r.Value)
		byOrigin[origin] = append(byOrigin[origin], r)
	}
	var rosters []roster
	for _, origin := range slices.Sorted(maps.Keys(byOrigin)) {
		rest := byOrigin[origin]
		for fromYesterday := rr.state.Sources[origin].continuesAt(rest[0].Time); len(rest) > 0; fromYesterday = false {
			n := rr.rosterLength(rest, fromYesterday)
			rosters, rest = append(rosters, roster{rows: rest[:n], origin: origin}), rest[n:]
		}
	}
	slices.SortStableFunc(rosters, func(a, b roster) int { return cmp.Compare(a.end(), b.end()) })
	return rosters
}

// rosterLength returns how many of the rows belong to the first roster. A roster
// ends where the listing starts to repeat itself, however long it took, unless a
// crawl only asks for the same guild twice in a row.
func (rr *rosterReader) rosterLength(rows []game.Row, fromYesterday bool) int {
	if rows[0].Time == rows[len(rows)-1].Time {
		return len(rows)
	}
	// seen holds memberships, and also players and guilds alone.
	type key struct{ player, guild game.Word }
	const anyone = game.Unstated
	seen := map[key]bool{}
	for n := 0; n < len(rows); {
		batch, _ := splitTime(rows[n:], rows[n].Time)
		pause := rows[n].Time - rows[max(0, n-1)].Time
		if rr.rules.PartialRosters && pause > partialPause || fromYesterday && pause >= crawlPause {
			return n
		}
		retry := n > 0 && pause < partialPause && rows[0].Guild != rows[n-1].Guild &&
			!slices.ContainsFunc(batch, func(r game.Row) bool { return r.Guild != rows[n-1].Guild })
		for _, r := range batch {
			if !retry && r.Player != game.Blank && seen[key{r.Player, r.Guild}] ||
				pause >= crawlPause && (r.Player != game.Blank && seen[key{r.Player, anyone}] || seen[key{anyone, r.Guild}]) {
				return n
			}
		}
		for _, r := range batch {
			seen[key{r.Player, r.Guild}], seen[key{r.Player, anyone}], seen[key{anyone, r.Guild}] = true, true, true
		}
		n += len(batch)
	}
	return len(rows)
}

// runsPastMidnight reports whether the roster looks like a crawl that the end
// of the day cut short. The guilds that it has not reached are then not missing.
func (rr *rosterReader) runsPastMidnight(r roster) bool {
	var step game.Time
	for i := 1; i < len(r.rows); i++ {
		step = max(step, r.rows[i].Time-r.rows[i-1].Time)
	}
	if step == 0 && r.isCrawl() {
		step = partialPause / 2 // Only the crawl's first guild.
	}
	return rr.calendar.Start(rr.day.Day+1)-r.end() <= min(2*step, longestCrawlStep)
}
