package derive

import (
	"slices"

	"guildgraph/game"
	"guildgraph/internal/history/pages"
)

// Strays are a few rows whose dates lie far outside the rest of the log, as a
// wrong clock writes them. They must not decide where a history starts or ends.
type Strays struct {
	Rows     int
	From, To game.Day
	// Early says that they lie before the log, and not after it.
	Early bool
}

// strayRule defines strays: at most maxRows rows, at least gap days from the rest of the log.
type strayRule struct {
	gap     game.Day
	maxRows int
}

var (
	// A census, sessions and rosters never pause for long and come back with a few rows.
	lateSteadyRows = strayRule{gap: 2, maxRows: 50}
	// Events may be rare, and a log may start small.
	sparseRows = strayRule{gap: 21, maxRows: 5}
)

// The two nearest days of the log must have timesStrayRows times as many rows as the strays.
const timesStrayRows = 20

// count returns how many pages are strays. The keys run from one end of the log inwards.
func (rule strayRule) count(rows *pages.Reader, keys []game.PageKey) (n int, found Strays) {
	distance := func(i, j int) game.Day { return max(keys[i].Day-keys[j].Day, keys[j].Day-keys[i].Day) }
	outside := 0
	for i := 0; i+1 < len(keys); i++ {
		if outside += len(rows.Page(keys[i])); outside > rule.maxRows {
			break
		}
		if distance(i, i+1) < rule.gap {
			continue
		}
		inside := 0
		for j := i + 1; j < len(keys) && distance(i+1, j) < 2; j++ {
			inside += len(rows.Page(keys[j]))
		}
		if inside >= timesStrayRows*outside {
			n, found = i+1, Strays{Rows: outside, From: min(keys[0].Day, keys[i].Day), To: max(keys[0].Day, keys[i].Day)}
		}
	}
	return n, found
}

// withoutLateStrays returns the dated pages of the kinds, except strays after the log.
func (ef *extentFinder) withoutLateStrays(rule strayRule, kinds ...game.Kind) []game.PageKey {
	keys := ef.rows.DatedPages(kinds...)
	slices.Reverse(keys)
	n, found := rule.count(ef.rows, keys)
	if n > 0 {
		ef.strays = append(ef.strays, found)
	}
	slices.Reverse(keys)
	return keys[:len(keys)-n]
}

// DropEarlyStrays deletes the readings, sessions, rosters and interactions that
// are strays before the log. Call it before the first pruning, since a pruned log
// has too few early rows for strays to stand out.
func DropEarlyStrays(archive pages.Archive) ([]pages.Change, error) {
	rows := pages.NewReader(archive)
	keys := rows.DatedPages(activityKinds...)
	n, _ := sparseRows.count(rows, keys)
	var changes []pages.Change
	for _, key := range keys[:n] {
		if key.Kind != game.Events {
			changes = append(changes, pages.Change{Key: key, Removed: len(rows.Page(key))})
			delete(archive, key)
		}
	}
	return changes, rows.Err()
}
