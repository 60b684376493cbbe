package derive

import (
	"time"

	"guildgraph/game"
)

// The rows of game.RosterNotes are:
//
//	Label                 Guild  Value   Amount
//	accepted or rejected                 when the user decided, in microseconds
//	originNote            guild  server
const originNote = "origin"

// DecisionNote returns the row that records a user's decision about all rosters
// of the day that holds t. The outcome is game.DoubtAccepted or game.DoubtRejected.
func DecisionNote(words *game.Words, t game.Time, outcome game.DoubtOutcome, decided time.Time) game.Row {
	return game.Row{Time: t, Label: words.Word(string(outcome)), Amount: float64(game.TimeOf(decided))}
}

// OriginNote returns the row that says which merged server a guild came from.
// That server's rosters cover the guild until one of this server's lists it.
func OriginNote(words *game.Words, t game.Time, guild, server string) game.Row {
	return game.Row{Time: t, Label: words.Word(originNote), Guild: words.Word(guild), Value: words.Word(server)}
}

// applyNotes applies a day's roster notes.
func (rr *rosterReader) applyNotes(rows []game.Row) {
	var latest float64
	for _, r := range rows {
		switch note := rr.rows.Text(r.Label); {
		case note == originNote && rr.guilds.known(r.Guild) >= 0:
			rr.state.Guilds[rr.guild(r.Guild)].Origin = rr.rows.Text(r.Value)
		case note == originNote:
			rr.state.Origins[rr.rows.Text(r.Guild)] = rr.rows.Text(r.Value)
		case r.Amount > latest:
			rr.decision, latest = game.DoubtOutcome(note), r.Amount
		}
	}
}

// claimGuilds makes the roster's server the origin of the guilds that it lists.
// Listing one guild of a merged server shows that the game has merged them, so
// it takes over all of that server's guilds.
func (rr *rosterReader) claimGuilds(l *listing) {
	merged := map[string]bool{}
	for word := range l.guilds {
		if g := rr.guilds.known(word); g >= 0 && rr.state.Guilds[g].Origin != l.origin {
			merged[rr.state.Guilds[g].Origin] = true
		}
	}
	for g := range rr.state.Guilds {
		if guild := &rr.state.Guilds[g]; merged[guild.Origin] && guild.Origin != "" {
			guild.Origin = l.origin
		}
	}
}
