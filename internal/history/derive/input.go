package derive

import "guildgraph/game"

// input gives the other parts their rows, with ids as they are after the day's renames.
type input struct {
	*workspace
	renamer *renamer
	// omitted are the kinds that do not count as a record of what players did.
	omitted game.KindSet
}

// used returns no rows if their kind is omitted.
func (in *input) used(kind game.Kind, rows []game.Row) []game.Row {
	if in.omitted.Has(kind) {
		return nil
	}
	return rows
}

func (in *input) read(kind game.Kind, span game.Span) []game.Row {
	return in.take(kind, in.rows.Rows(kind, span))
}

// take notes that the server has rows of a kind, and returns them with current ids.
func (in *input) take(kind game.Kind, rows []game.Row) []game.Row {
	if len(in.used(kind, rows)) > 0 {
		in.state.Kinds = in.state.Kinds.With(kind)
	}
	return in.renamer.withCurrentIDs(kind, rows)
}

// sessionsInDay returns the sessions that start in the day or run into it.
func (in *input) sessionsInDay() []game.Row {
	var sessions []game.Row
	for _, r := range in.rows.Rows(game.Sessions, game.Span{From: in.day.Start - game.MaxSession, To: in.day.End}) {
		if r.Time >= in.day.Start || r.End() > in.day.Start {
			sessions = append(sessions, r)
		}
	}
	return in.take(game.Sessions, sessions)
}
