package gamelog

import (
	"slices"
	"time"

	"guildgraph/game"
	"guildgraph/internal/ingest/records"
)

// maxCounted is how many different values of a column are counted.
const maxCounted = 20

// findings is what a file's rows have shown that can be judged only once all are read.
type findings struct {
	report                                           *Report
	hasNoGuild, guildZero, pointZero, hasLongSession bool
	// markers holds the texts that were read as no guild.
	markers, groupTypes, currencies map[string]bool
	// numeric marks the columns of a roster that have given a number.
	numeric map[int]bool
	// overlaps counts the memberships that began during another, and similar the ids that look like an earlier one.
	overlaps, similar          int
	firstOverlap, firstSimilar string
}

func countValue(values *map[string]bool, value string) {
	if *values == nil {
		*values = map[string]bool{}
	}
	if len(*values) < maxCounted {
		(*values)[value] = true
	}
}

func (f *findings) noteMarker(marker string) {
	if f.markers[marker] {
		return
	}
	if f.markers == nil {
		f.markers = map[string]bool{}
	}
	f.markers[marker] = true
	f.report.note("Guild %s is read as no guild. If it is a guild, give --value guild:%[1]s=%[1]s.", marker)
}

var anyGroup = optional(fGuild, groups)

// addNotes points out the choices that the user may want to overrule.
func (f *findings) addNotes(l *layout, e *evidence, source *records.File, times *timeReader) {
	r := f.report
	if l.datedByName && !e.isSnapshot && l.stored.IsPortrait() {
		r.note("The rows are dated by the file's name, and count only from then. To leave them undated, give --value 'time:*='.")
	}
	if l.kind == "" {
		f.noteOtherKinds(l, e)
	}
	if n := f.overlaps; n > 0 {
		r.note("A player is in two guilds at once (%d in all), and the older membership stands: %s. If they are groups of different types, give --group-type.",
			n, f.firstOverlap)
	}
	if _, mapped := l.values[fGuild]["0"]; f.guildZero && !f.hasNoGuild && !mapped {
		r.note("Guild 0 is read as a real guild. If it means no guild, give --value guild:0=.")
	}
	if f.similar > 0 {
		r.note("Some ids differ only by letter case, spaces or Unicode form (%d in all), and are kept apart: %s. To join two, give --value FIELD:ID=ID.",
			f.similar, f.firstSimilar)
	}
	if t := times.parser.Repeated; !t.IsZero() {
		r.note("%s occurs twice in %s, because the clocks go back. Times in that hour are read with the offset %s, so some may be an hour out. "+
			"Export times in UTC or with an offset.", t.Format(time.DateTime), t.Location(), t.Format("-07:00"))
	}
	for _, field := range []field{fTime, fStart, fEnd} {
		if source.Types[l.nameOf(field)] == records.AssumedUTC && times.parser.Zone != time.UTC {
			r.note("The column %s has the Parquet type INT96, which is read as UTC, as Spark and Hive write it. --time-zone does not apply to it.", quote(l.nameOf(field)))
		}
	}
	if times.parser.MayStartWithYear && !times.orderGiven {
		r.note("A date's last two digits are read as its year. If the year comes first, give --date-order ymd.")
	}
	if source.TooManyFields() {
		r.note("The file has more than %d nested fields, and those that come later are ignored.", records.MaxFields)
	}
}

// noteOtherKinds says what a detected kind implies, where another was possible.
func (f *findings) noteOtherKinds(l *layout, e *evidence) {
	r := f.report
	var others []column
	for i, c := range e.ownColumns() {
		if !l.uses(i) && c.name != "" {
			others = append(others, c)
		}
	}
	switch {
	case l.name == kindMemberships && !l.has(fEnd):
		r.note("The memberships have no end, so a player leaves a guild only by joining another. If the file lists the present members, " +
			"put its date in its name and give --kind rosters.")
	case l.stored == game.Rosters && (len(others) > 0 && !l.has(fRank) || l.datedByName && !e.isSnapshot):
		r.note("The file is read as rosters, in which a member who is not listed has left. If it is something else, give --kind and --column.")
	case l.stored == game.Sessions && f.hasLongSession && l.has(fGuild) && !l.has(fZone):
		r.note("The file is read as sessions of play, though some last a day or more. If its rows are stays in a guild, give --kind memberships.")
	case l.stored == game.GuildPortraits && slices.ContainsFunc(others, disbandTime.matches):
		r.note("A date of disbanding in a portrait ends no memberships. To end them, sync those rows again with --kind events --column time=COLUMN --value 'event:*=disband'.")
	case l.stored == game.PlayerPortraits:
		mayBeGuild := func(c column) bool { return anyGroup.matches(c) || anyGuildName.MatchString(c.name) }
		if i := slices.IndexFunc(others, anyGuild.matches); i >= 0 {
			r.note("The column %s gives no memberships, because the file has no date. To read it as a roster, put the date in the file's name; "+
				"if a column says when each player joined, give --kind memberships.", quote(others[i].name))
		} else if i := slices.IndexFunc(others, mayBeGuild); i >= 0 {
			r.note("The column %s is kept as part of the portrait. If it is the guild, give --kind rosters --column guild=COLUMN.", quote(others[i].name))
		}
		if slices.ContainsFunc(l.alternatives, func(l *layout) bool { return l.stored == game.Purchases && l.complete() }) {
			r.note("Each row replaces the player's earlier values. If each is a payment, give --kind purchases.")
		}
	}
}
