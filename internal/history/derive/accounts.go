package derive

import (
	"slices"

	"guildgraph/game"
)

// accountOf returns a player's account as known so far, or "".
func (ws *workspace) accountOf(p game.Player) string {
	column, portrait := ws.columns.known(ws.rows.Word(game.AttrAccount)), ws.state.Players[p].Portrait
	if column < 0 || int(column) >= len(portrait) {
		return ""
	}
	return portrait[column]
}

func (ws *workspace) sameAccount(a, b game.Player) bool {
	account := ws.accountOf(a)
	return account != "" && account == ws.accountOf(b)
}

// dropWithinAccounts removes a day's links between characters of one person.
func (ws *workspace) dropWithinAccounts(day *game.DayRecord) {
	if ws.columns.known(ws.rows.Word(game.AttrAccount)) < 0 {
		return
	}
	day.Ties = slices.DeleteFunc(day.Ties, func(t game.Tie) bool { return ws.sameAccount(t.A, t.B) })
	day.Interactions = slices.DeleteFunc(day.Interactions, func(i game.Interaction) bool { return ws.sameAccount(i.From, i.To) })
	day.Friendings = slices.DeleteFunc(day.Friendings, func(f game.Friending) bool { return !f.Ended && ws.sameAccount(f.A, f.B) })
}
