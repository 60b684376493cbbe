package learn

import (
	"guildgraph/game"
	"guildgraph/learn/internal/borrow"
	"guildgraph/learn/internal/risk"
)

// Peer is another server of the same game, with its Server name and its History.
// The history may run past a cutoff: only the days that had ended by then are used.
type Peer = borrow.Peer

// WantsPeers reports whether the months that training looks back on have so few quits, joins or lapses that peers would help.
func WantsPeers(h *game.History, o Options) bool {
	if len(h.Days) > 0 {
		if day := o.fitDay(h, h.Calendar.Day(h.Cutoff)); day != 0 {
			h = h.Before(day)
		}
	}
	// No absence is long until a player has been away for ActiveDays.
	return borrow.Wanted(h.Days[max(0, len(h.Days)-risk.MemoryDays):]) || len(h.Days) <= o.ActiveDays+1
}
