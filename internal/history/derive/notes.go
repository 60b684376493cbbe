package derive

import (
	"slices"
	"time"

	"guildgraph/game"
)

// A note is a roster row that lists nobody and has a text in Zone. Stored among
// the rosters, notes are backed up, replaced and replayed with them.
//
//	Zone                     Guild  Value   Amount
//	accepted or rejected                    when the user decided, in microseconds
//	originNote               guild  server
const originNote = "origin"

// DecisionNote returns the row that records a user's decision about all rosters
// of the day that holds t. The outcome is game.DoubtAccepted or game.DoubtRejected.
func DecisionNote(words *game.Words, t game.Time, outcome game.DoubtOutcome, decided time.Time) game.Row {
	return game.Row{Time: t, Zone: words.Word(string(outcome)), Amount: float64(game.TimeOf(decided))}
}

// OriginNote returns the row that says which merged server a guild came from.
// That server's rosters cover the guild until one of this server's lists it.
func OriginNote(words *game.Words, t game.Time, guild, server string) game.Row {
	return game.Row{Time: t, Zone: words.Word(originNote), Guild: words.Word(guild), Value: words.Word(server)}
}

// IsNote reports whether a roster row is a note.
func IsNote(r game.Row) bool { return r.Zone != game.Blank }

// takeNotes applies the notes among a day's roster rows, and returns the other rows.
func (rr *rosterReader) takeNotes(rows []game.Row) []game.Row {
	if !slices.ContainsFunc(rows, IsNote) {
		return rows
	}
	var latest float64
	for _, r := range rows {
		switch note := rr.rows.Text(r.Zone); {
		case note == originNote && rr.guilds.known(r.Guild) >= 0:
			rr.state.Guilds[rr.guild(r.Guild)].Origin = rr.rows.Text(r.Value)
		case note == originNote:
			rr.state.Origins[rr.rows.Text(r.Guild)] = rr.rows.Text(r.Value)
		case note != "" && r.Amount > latest:
			rr.decision, latest = game.DoubtOutcome(note), r.Amount
		}
	}
	return slices.DeleteFunc(slices.Clone(rows), IsNote)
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
