package derive

import "guildgraph/game"

// noteMergesAndTransfers records the day's merges and transfers in advance,
// since a roster or another event may show their effect earlier in the day. It
// reports whether there are other events.
func (ms *memberships) noteMergesAndTransfers(events []game.Row) (others bool) {
	ms.mergingInto, ms.transferring = map[game.Word]game.Word{}, map[game.Word]bool{}
	for _, r := range events {
		switch ms.rows.Text(r.Label) {
		case game.EventMerge:
			ms.mergingInto[r.Guild] = r.Value
		case game.EventTransferOut:
			ms.transferring[r.Player] = true
		case game.EventTransferIn:
		default:
			others = true
		}
	}
	return others
}

// explain relabels the end of a stint that one of the day's merges or transfers accounts for.
func (ms *memberships) explain(m *game.Move) {
	if len(ms.mergingInto)+len(ms.transferring) == 0 {
		return
	}
	into, merging := ms.mergingInto[ms.guildWord(m.From)]
	switch {
	case m.To == game.NoGuild && m.Reason != game.Kicked && ms.transferring[ms.playerWord(m.Player)]:
		m.Reason = game.Transferred
	case merging && m.To != game.NoGuild && ms.guildWord(m.To) == into:
		m.Reason, m.First = game.Merged, true
	}
}

// mergeGuild moves every member of g into another guild.
func (ms *memberships) mergeGuild(g, into game.Guild, t game.Time) {
	if g == game.NoGuild || into == game.NoGuild || g == into {
		return
	}
	for _, p := range ms.members(g) {
		player := &ms.state.Players[p]
		player.LastEvent, player.LastStated = t, t
		ms.move(game.Move{Player: p, To: into, First: true, At: t, Known: t, Reason: game.Merged})
	}
	guild := &ms.state.Guilds[g]
	guild.MergedInto, guild.MergedUntil = into, ms.lagEnd(t)
}

// survivor returns the guild that a row at t means by g: the one that g has
// just merged into, while rows may still lag behind that.
func (ws *workspace) survivor(g game.Guild, t game.Time) game.Guild {
	if g != game.NoGuild && t < ws.state.Guilds[g].MergedUntil {
		return ws.state.Guilds[g].MergedInto
	}
	return g
}

func (ms *memberships) transferOut(r game.Row) {
	p := ms.player(r.Player, r.Time)
	ms.setByEvent(p, game.NoGuild, r.Time, game.Transferred)
	player := &ms.state.Players[p]
	player.AwayUntil, player.AwayOn = ms.lagEnd(r.Time), ms.rows.Text(r.Zone)
	ms.day.Transfers = append(ms.day.Transfers, game.Transfer{Time: max(r.Time, ms.day.Start), Player: p, Out: true})
}

func (ms *memberships) transferIn(r game.Row) {
	p := ms.player(r.Player, r.Time)
	ms.state.Players[p].AwayUntil = 0
	ms.day.Transfers = append(ms.day.Transfers, game.Transfer{Time: max(r.Time, ms.day.Start), Player: p})
}
