package gamelog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/lists"
)

// A mean duration below this many seconds is as likely to be in minutes, given enough sessions.
const shortSession, enoughSessions = 120 * game.Second, 10

// doubt returns what the whole file leaves open, unless the user or a preset has said.
func (f *file) doubt(l *layout) error {
	if f.opts.TrustHeader || l.preset != nil || f.report.Rows == 0 {
		return nil
	}
	_, zeroMapped := l.values[fGuild]["0"]
	switch found, times := f.found, &f.row.times; {
	case found.guildZero && !found.hasNoGuild && !zeroMapped:
		return doubt("some rows have the guild 0", choice("that means no guild", "value", "guild:0="), choice("it is a guild", "value", "guild:0=0"))
	case times.parser.MayStartWithYear && !times.orderGiven:
		return dateOrderDoubt("the dates have years of two digits, which may come first or last")
	case found.unclearRename:
		return doubt("a rename does not say what was renamed",
			choice("it is the player", "value", "event:rename=player_rename"), choice("it is the guild", "value", "event:rename=guild_rename"))
	case found.sessions > 0 && (!l.certain(fDuration) || found.sessions >= enoughSessions && found.sessionTime < shortSession*game.Time(found.sessions)):
		return unitDoubt(l.nameOf(fDuration), found.sessionTime/game.Time(found.sessions))
	}
	return cmp.Or(f.serverDoubt(l), f.found.groupTypeDoubt(l), f.found.kindDoubt(l, f.binder.basis))
}

func unitDoubt(column string, mean game.Time) error {
	units := []string{"seconds", "minutes", "ms"}
	if mean < 2*shortSession {
		units[0], units[1] = units[1], units[0]
	}
	return doubt("the column "+quote(column)+" does not say its unit", lists.Map(units, func(unit string) Choice {
		return choice("it is in "+unit, "value", "duration:"+unitCell+"="+unit)
	})...)
}

// serverDoubt keeps a column such as realm from silently overruling the server that the user named.
func (f *file) serverDoubt(l *layout) error {
	given := f.opts.Server
	if given == defaultServer || !l.has(fServer) || l.names(fServer) || l.values[fServer] != nil || f.out.servers[given] != nil ||
		strings.HasPrefix(l.keyOf(fServer), "server") {
		return nil
	}
	return doubt(fmt.Sprintf("the column %s names other servers than %s", quote(l.nameOf(fServer)), quote(given)),
		choice("all rows are for that one", "value", "server:*="+given), choice("the column is right", "column", "server="+l.nameOf(fServer)))
}

// kindDoubt says which other kind the columns point to, if the kind was detected.
func (f *findings) kindDoubt(l *layout, e *evidence) error {
	if l.kind != "" {
		return nil
	}
	var others []column
	for i, c := range e.ownColumns() {
		if !l.uses(i) && c.name != "" {
			others = append(others, c)
		}
	}
	switch i := slices.IndexFunc(others, disbandTime.matches); {
	case l.stored == game.Sessions && f.hasLongSession && l.has(fGuild) && !l.has(fZone):
		return doubt("the columns are those of sessions, but some last a day or more",
			choice("the rows are stays in a guild", "kind", kindMemberships), choice("they are sessions of play", "kind", l.name))
	case l.stored == game.GuildPortraits && i >= 0:
		return doubt("the column "+quote(others[i].name)+" dates disbandings, and a portrait ends no membership", choice("the rows are to describe the guilds", "kind", l.name),
			choice("they are to disband them", "kind", game.Events.String(), "column", "time="+others[i].name, "value", "event:*=disband"))
	case l.stored == game.PlayerPortraits:
		return portraitDoubt(l, e, others)
	}
	return nil
}

// portraitDoubt keeps portraits, which fit almost any header, from being what a file is read as when nothing else fits.
func portraitDoubt(l *layout, e *evidence, others []column) error {
	portraits := choice("the rows only describe the players", "kind", l.name)
	if i := slices.IndexFunc(others, func(c column) bool { return anyGroup.matches(c) || NamesGuild(c.name) }); i >= 0 {
		cause, rosters := "the column "+quote(others[i].name)+" may be the guild", []string{"kind", game.Rosters.String(), "column", "guild=" + others[i].name}
		if l.has(fTime) {
			return doubt(cause, choice("the rows list its members", rosters...), portraits)
		}
		return doubt(cause+", but the file has no date; put the date in its name to read it as a roster", portraits)
	}
	if slices.ContainsFunc(l.alternatives, func(other *layout) bool { return other.stored == game.Purchases && other.complete() }) {
		return doubt("the columns fit both payments and portraits", choice("each row is a payment", "kind", game.Purchases.String()), portraits)
	}
	isNumber := func(cell []byte) bool { _, ok := parseNumber(cell, '.'); return ok && len(cell) > 0 }
	hasNumbers := slices.ContainsFunc(others, func(c column) bool { return e.share(columnNamed(e.columns, c.name), isNumber) > 0 })
	if !hasNumbers && !slices.ContainsFunc([]field{fName, fLevel, fClass, fRace, fAccount}, l.has) {
		return doubt("no column says what kind of log this is", portraits)
	}
	return nil
}
