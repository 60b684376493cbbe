package derive

import (
	"maps"
	"slices"

	"guildgraph/game"
)

// Members who are missing from one roster and back on the next never left, if they
// are more than fewReturns beyond timesUsualReturns the usual roster's.
const fewReturns, timesUsualReturns = 3, 3

// findHole returns the members whom a roster shows to have been missed by the last one.
func (rr *rosterReader) findHole(l *listing, source *rosterSource) map[game.Player]bool {
	back, guilds := map[game.Player]bool{}, map[string]bool{}
	var missed game.Time
	for word, i := range l.rowOf {
		p, g := game.Player(rr.players.known(word)), game.Guild(rr.guilds.known(l.rows[i].Guild))
		if p < 0 || g == game.NoGuild || rr.state.Players[p].Guild != game.NoGuild || len(rr.state.Players[p].Stints) == 0 {
			continue
		}
		player := &rr.state.Players[p]
		last := player.Stints[len(player.Stints)-1]
		byLastRoster := last.KnownAt == rr.state.Guilds[g].LastRoster && player.LastEvent+minLag <= last.Until && last.KnownAt-last.Until < confirmAfter
		if last.Guild == g && last.Reason == game.Left && byLastRoster && last.KnownAt > source.Accepted {
			back[p], guilds[rr.state.Names.Guilds[g]], missed = true, true, max(missed, last.KnownAt)
		}
	}
	usual := 0
	if n := len(source.Returns); n > 0 {
		usual = slices.Sorted(slices.Values(source.Returns))[(n-1)/2]
	}
	source.Returns = append(source.Returns[max(0, len(source.Returns)+1-lossesKept):], len(back))
	if rr.decision == game.DoubtAccepted {
		source.Accepted = l.end()
	}
	if len(back) <= fewReturns+timesUsualReturns*usual {
		return nil
	}
	rr.state.addDoubt(doubt{
		Time: missed, Settled: l.end(), Cause: game.DoubtMissingMembers, Outcome: game.DoubtRefuted,
		Guilds: slices.Sorted(maps.Keys(guilds)), Members: len(back), Returned: len(back),
	})
	return back
}
