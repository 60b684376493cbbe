package derive

import "guildgraph/game"

// Friendship is one period on the game's friend list.
type Friendship struct {
	Since    game.Time // Undated if the log does not show its start.
	Until    game.Time // Never while it lasts.
	Intimacy float64
	// Updated is the time of the last row about it.
	Updated game.Time
}

func (fr *factReader) applyFriends(rows []game.Row) {
	for _, r := range rows {
		a, b := fr.player(r.Player, r.Time), fr.player(r.Other, r.Time)
		if a == b {
			continue
		}
		pair := [2]game.Player{min(a, b), max(a, b)}
		periods, changed := fr.updateFriendship(fr.state.Friendships[pair], r)
		fr.state.Friendships[pair] = periods
		if changed {
			last := periods[len(periods)-1]
			fr.day.Friendings = append(fr.day.Friendings, game.Friending{
				Time: r.Time, A: pair[0], B: pair[1], Intimacy: last.Intimacy, Ended: last.Until != game.Never,
			})
		}
	}
}

// updateFriendship applies a row to a pair's periods, and reports whether they changed.
func (fr *factReader) updateFriendship(periods []Friendship, r game.Row) ([]Friendship, bool) {
	ends := fr.rows.Text(r.Label) == game.Unfriend
	if len(periods) == 0 && ends {
		return []Friendship{{Since: game.Undated, Until: r.Time, Intimacy: r.Amount, Updated: r.Time}}, true
	}
	if len(periods) == 0 || periods[len(periods)-1].Until != game.Never {
		if ends {
			return periods, false
		}
		return append(periods, Friendship{Since: r.Time, Until: game.Never, Intimacy: r.Amount, Updated: r.Time}), true
	}
	last := &periods[len(periods)-1]
	before := last.Intimacy
	// Both friends may list each other at once; the higher intimacy wins.
	if r.Amount != game.NoIntimacy && (r.Time != last.Updated || r.Amount > before) {
		last.Intimacy = r.Amount
	}
	last.Updated = r.Time
	if ends {
		last.Until = r.Time
	}
	return periods, ends || last.Intimacy != before
}
