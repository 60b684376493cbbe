package gamelog

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"guildgraph/game"
)

// The checks here and in rosterchecks.go refuse a kind that the header suggested and the rows
// contradict. They run only on a detected kind, so --kind overrules them.

const (
	// maxObserved is how many of a file's first rows the checks look at.
	maxObserved = 100_000
	// maxPause is the longest time between two rows of one pass of a crawler.
	maxPause = 5 * game.Minute
)

// kindCheck keeps a file's first rows, to test the kind that its header suggested.
type kindCheck struct {
	*layout
	report *Report
	// observed holds each server's rows, and count is their total.
	observed map[*serverRows][]game.Row
	count    int
}

// observe keeps the current record's rows for the checks. A portrait becomes one
// row, whose Value is a hash of all its cells, and whose Label is one of those that have no digits.
func (k *kindCheck) observe(pending []pendingRow) {
	if k.count >= maxObserved {
		return
	}
	s := pending[0].server
	if !k.stored.IsPortrait() {
		for _, p := range pending {
			if p.how == asMain && p.Player != game.Blank {
				k.observed[s] = append(k.observed[s], p.Row)
				k.count++
			}
		}
		return
	}
	row := game.Row{Time: pending[0].Time, Player: max(pending[0].Player, pending[0].Guild)}
	for _, p := range pending {
		text := s.log.Text(p.Value)
		hash := game.Word(xxhash.Sum64String(text)) * (2*p.Label + 1)
		if row.Value += hash; !strings.ContainsAny(text, "0123456789") && text != "true" && text != "false" {
			row.Label += hash
		}
	}
	k.observed[s] = append(k.observed[s], row)
	k.count++
}

// eachRepeat calls visit with each two consecutive rows about one player, or one portrait's subject.
func (k *kindCheck) eachRepeat(visit func(before, after game.Row)) {
	for _, rows := range k.observed {
		slices.SortFunc(rows, func(a, b game.Row) int { return cmp.Or(cmp.Compare(a.Player, b.Player), cmp.Compare(a.Time, b.Time)) })
		for i := 1; i < len(rows); i++ {
			if rows[i-1].Player == rows[i].Player {
				visit(rows[i-1], rows[i])
			}
		}
	}
}

var changedColumn = regexp.MustCompile(`^(old|from|previous|prev)(|name|\w*id|server|realm|world|faction)$`)

func (k *kindCheck) checkPortraits() error {
	var conflicts, later, textChanges int
	k.eachRepeat(func(before, after game.Row) {
		switch {
		case before.Time != after.Time:
			if later++; before.Label != after.Label {
				textChanges++
			}
		case before.Value != after.Value:
			conflicts++
		}
	})
	subject := "player"
	advice := "For payments give --kind purchases, for events --kind events, for daily values --column time=COLUMN"
	if k.stored == game.GuildPortraits {
		subject, advice = "guild", "For a list of members give --kind rosters --column player=COLUMN"
	}
	switch {
	case conflicts > 0 && 5*conflicts >= k.count && (conflicts > 1 || k.count <= 3 || k.stored == game.GuildPortraits):
		return fmt.Errorf("the header is that of portraits of %ss, but %d of %d rows describe a %[1]s again, differently and with no later time. %[4]s; "+
			"if they are portraits, give --kind %s", subject, conflicts, k.count, advice, k.name)
	case textChanges >= 3 && 2*textChanges > later:
		return fmt.Errorf("the header is that of portraits of %ss, but a %[1]s's text changes from most rows to the next, as in a log of events. "+
			"Give --kind events --column event=COLUMN, or --kind purchases; if they are portraits, give --kind %s", subject, k.name)
	case conflicts > 0:
		k.report.note("%d of the rows describe a %s again, differently and with no later time. The smaller value as text is kept.", conflicts, subject)
	}
	return nil
}

// checkSample looks for another kind's columns among those that hold no field.
func checkSample(l *layout, e *evidence) error {
	if l.check == nil {
		return nil
	}
	for i, c := range e.ownColumns() {
		if l.uses(i) {
			continue
		}
		joins := e.count(i, func(cell []byte) bool { return guildEventOf(cell) == game.EventJoin })
		exits := e.count(i, func(cell []byte) bool { return isExit(guildEventOf(cell)) })
		switch {
		case slices.ContainsFunc(l.filters, func(c filter) bool { return c.at == i }):
		case joins > 0 && exits > 0 && 2*(joins+exits) > len(e.rows) || exits == len(e.rows) && exits > 0 && l.stored == game.Rosters:
			return doubt(fmt.Sprintf("the header is that of %s, but the column %s holds events such as joining and leaving", l.name, quote(c.name)),
				choice("the rows are those events", "column", "event="+c.name), choice("they are not", "kind", l.name))
		case l.stored == game.Rosters && e.count(i, saysNoMember) > 0:
			return doubt(fmt.Sprintf("the column %s says that some of the players are not members", quote(c.name)),
				choice("those are to be left out", "where", c.name+"!="+strings.Join(e.cellsThat(i, saysNoMember), "|")), choice("all are members", "kind", l.name))
		}
		if m := changedColumn.FindStringSubmatch(normalize(c.name)); m != nil && l.stored.IsPortrait() && l.hasOwnTime() {
			if j := max(columnNamed(l.columns, "new"+m[2]), columnNamed(l.columns, "to"+m[2])); j != absent {
				return fmt.Errorf("the columns %s and %s show changes, which a portrait does not; for changes of guild give --kind moves "+
					"--column old_guild=COLUMN --column new_guild=COLUMN, for renames --value 'event:*=player_rename' or guild_rename, or else --kind %s",
					quote(c.name), quote(l.columns[j].name), l.name)
			}
		}
	}
	return nil
}

var notMembers = setOf("former formermember exmember invited applied applicant pending requested")

func saysNoMember(cell []byte) bool {
	word := normalize(string(cell))
	// Rows of events use the bare verbs, which may as well be names.
	return notMembers[word] || isExit(guildEventOf(cell)) && (word == "left" || word == "quit" || strings.HasSuffix(word, "ed"))
}

// checkGuildNames refuses a name as the guild's id where a tag tells two guilds of one name apart.
func checkGuildNames(l *layout, e *evidence) error {
	stem, isName := strings.CutSuffix(l.keyOf(fGuild), "name")
	tag := columnNamed(l.columns, stem+"tag")
	if !isName || tag == absent || l.names(fGuild) {
		return nil
	}
	tags := map[string]string{}
	for _, row := range e.rows {
		name, own := string(e.cell(row, l.at[fGuild])), string(e.cell(row, tag))
		if other, ok := tags[name]; ok && other != own {
			return doubt(fmt.Sprintf("the guild name %s goes with two tags, %s and %s", quote(name), quote(other), quote(own)),
				choice("they are two guilds", "column", "guild="+l.columns[tag].name), choice("they are one", "column", "guild="+l.nameOf(fGuild)))
		}
		tags[name] = own
	}
	return nil
}
