package gamelog

import (
	"time"

	"guildgraph/game"
	"guildgraph/internal/ingest/records"
)

// maxCounted is how many different values of a column are counted.
const maxCounted = 20

// findings is what a file's rows have shown that can be judged only once all are read.
type findings struct {
	report                                               *Report
	hasNoGuild, guildZero, hasLongSession, unclearRename bool
	// sessions counts those whose duration names no unit, and sessionTime sums them as seconds.
	sessions    int64
	sessionTime game.Time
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
	if l.kind == "" && l.name == kindMemberships && !l.has(fEnd) {
		r.note("The memberships have no end, so a player leaves a guild only by joining another. If the file lists the present members, " +
			"put its date in its name and give --kind rosters.")
	}
	if n := f.overlaps; n > 0 {
		r.note("A player is in two guilds at once (%d in all), and the older membership stands: %s. If they are groups of different types, give --group-type.",
			n, f.firstOverlap)
	}

	if f.similar > 0 {
		r.note("Some ids differ only by letter case, spaces or invisible characters (%d in all), and are kept apart: %s. To join two, give --value FIELD:ID=ID.",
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

	if source.TooManyFields() {
		r.note("The file has more than %d nested fields, and those that come later are ignored.", records.MaxFields)
	}
}
