package gamelog

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"guildgraph/game"
)

// rating says how well a kind fits a file.
type rating int

const (
	// evident makes the kind win even if it lacks a column, so that the error names that column.
	evident rating = iota
	// possible leaves the choice to the layouts' scores.
	possible
	ruledOut
)

func ruledOutIf(condition bool) rating {
	if condition {
		return ruledOut
	}
	return possible
}

func evidentIf(condition bool) rating {
	if condition {
		return evident
	}
	return ruledOut
}

// candidates holds how each kind would read one file.
type candidates struct {
	*evidence
	layouts []*layout
}

func (c *candidates) of(kind game.Kind) *layout {
	return c.layouts[slices.IndexFunc(c.layouts, func(l *layout) bool { return l.name == kind.String() })]
}

func (c *candidates) rating(l *layout) rating {
	if l.rate == nil {
		return possible
	}
	return l.rate(l, c)
}

// bestLayout returns the layout of the kind that explains the file best, complete or not.
func bestLayout(m *mapping, e *evidence) *layout {
	c := &candidates{evidence: e}
	for _, kind := range kinds {
		if m.kind == kind.name {
			return fit(kind, m, e)
		}
		if m.kind == "" {
			c.layouts = append(c.layouts, fit(kind, m, e))
		}
	}
	ratings := map[*layout]rating{}
	for _, l := range c.layouts {
		ratings[l] = c.rating(l)
	}
	best := slices.MinFunc(c.layouts, func(a, b *layout) int {
		return cmp.Or(cmp.Compare(ratings[a], ratings[b]), cmp.Compare(min(len(a.missing), 1), min(len(b.missing), 1)),
			cmp.Compare(b.score-len(b.missing), a.score-len(a.missing)))
	})
	const twoCertainColumns = 4
	for _, l := range c.layouts {
		if l != best && len(l.missing) <= 1 && l.score >= twoCertainColumns {
			best.alternatives = append(best.alternatives, l)
		}
	}
	return best
}

// hasActivity reports whether the rows say where someone was or what they did.
func (c *candidates) hasActivity() bool {
	return c.of(game.Census).certain(fZone) || c.of(game.Events).certain(fEvent)
}

// fitsOtherKind reports whether the header is that of a kind other than portraits, whole or in part.
func (c *candidates) fitsOtherKind() bool {
	for _, l := range c.layouts {
		if !l.stored.IsPortrait() && l.complete() && l.certain(fPlayer) && c.rating(l) != ruledOut {
			return true
		}
	}
	sessions := c.of(game.Sessions)
	return c.of(game.Census).hasOwnTime() && c.hasActivity() || c.of(game.Interactions).certain(fOther) ||
		sessions.has(fZone) && (sessions.certain(fStart) || sessions.certain(fEnd))
}

func (c *candidates) describesPlayers() bool {
	players := c.of(game.PlayerPortraits)
	return players.has(fLevel) || players.has(fClass) || players.has(fRace)
}

func rateMoves(l *layout, c *candidates) rating {
	if !l.certain(fOldGuild) || !l.has(fPlayer) {
		return ruledOut
	}
	// If the new guild's column is just called guild, the file may be a roster or an event log that also shows the previous guild.
	scattered := c.scattered(l.at[fTime]) || c.distinct(l.at[fTime]) > 1 && 3*c.distinct(l.at[fPlayer]) > 2*len(c.rows)
	return evidentIf(l.certain(fNewGuild) || l.complete() && scattered && !c.hasActivity() && !c.describesPlayers())
}

var namesJoins = regexp.MustCompile(`(?i)join|histor`)

func rateMemberships(l *layout, c *candidates) rating {
	sessions, rosters := c.of(game.Sessions), c.of(game.Rosters)
	switch {
	case !l.has(fPlayer), !l.has(fGuild), c.of(game.Friends).certain(fOther),
		c.of(game.Interactions).certain(fOther) && c.of(game.Interactions).at[fOther] != l.at[fEnd]:
		return ruledOut
	case c.hasActivity() && rosters.hasOwnTime(), sessions.certain(fZone), sessions.has(fDuration) && !l.certain(fStart),
		sessions.certain(fStart) && sessions.at[fStart] != l.at[fStart],
		sessions.certain(fEnd) && sessions.at[fEnd] != l.at[fEnd] && sessions.at[fStart] == l.at[fStart]:
		return ruledOut
	case l.certain(fEnd):
		return evidentIf(l.has(fStart) || c.count(l.at[fEnd], c.isTime) > 0)
	case !l.has(fStart):
		return ruledOut
	case l.keyOf(fEnd) == "deletedat":
		// In a table of players, these are the dates of the account.
		return evidentIf(!c.describesPlayers() && (!rosters.hasOwnTime() || c.count(l.at[fEnd], c.isTime) > 0))
	case l.has(fEnd) && l.keyOf(fStart) != "createdat":
		return evidentIf(l.certain(fStart) || c.mostlyOutlastSessions(l))
	case rosters.hasOwnTime() || c.isSnapshot || c.describesPlayers() || l.keyOf(fStart) == "createdat":
		return ruledOut
	case rosters.datedByName:
		// Either a list of the members on that day, or a list of joins.
		day, _ := c.time(c.path[len(c.path)-1].value)
		joinedEarlier := func(cell []byte) bool { t, ok := c.time(cell); return ok && t < day }
		return evidentIf(namesJoins.MatchString(c.fileName) || c.distinct(l.at[fPlayer]) < len(c.rows) || c.count(l.at[fStart], joinedEarlier) == 0)
	}
	return evidentIf(l.certain(fGuild) || l.keyOf(fGuild) == "groupid")
}

// mostlyOutlastSessions reports whether most rows have no end, or last a day or more.
func (c *candidates) mostlyOutlastSessions(l *layout) bool {
	long := 0
	for _, row := range c.rows {
		start, hasStart := c.time(c.cell(row, l.at[fStart]))
		cell := c.cell(row, l.at[fEnd])
		end, hasEnd := c.time(cell)
		if hasStart && (isOpenEnd(cell) || hasEnd && end-start >= game.FullDay-game.Hour) {
			long++
		}
	}
	return long > 0 && 2*long >= len(c.rows)
}

func ratePurchases(l *layout, c *candidates) rating {
	signs := 0
	for _, f := range []field{fItem, fCurrency, fID} {
		if l.certain(f) {
			signs++
		}
	}
	pairs, events := c.of(game.Interactions), c.of(game.Events)
	showsMembers := c.of(game.Rosters).complete()
	isPayment := func(cell []byte) bool { return paymentEvents[normalize(string(cell))] }
	switch {
	case !l.has(fPlayer), pairs.certain(fOther) && pairs.has(fPlayer), c.of(game.Sessions).complete():
		return ruledOut
	case events.certain(fEvent) || events.complete():
		return evidentIf(l.complete() && c.share(events.at[fEvent], isPayment) == 1)
	case !l.has(fTime):
		return evidentIf(l.has(fAmount) && (l.certain(fID) || l.certain(fItem)) || l.certain(fAmount) && l.has(fCurrency))
	case l.has(fAmount) && signs > 0:
		// Revenue and a currency alone may be a player's total so far.
		mayBeTotal := !l.certain(fAmount) && signs == 1 && l.has(fCurrency)
		return evidentIf(!mayBeTotal || !c.describesPlayers() && !showsMembers && !date.matches(l.columns[l.at[fTime]]))
	case l.has(fAmount):
		isRevenue := strings.HasPrefix(l.keyOf(fAmount), "revenue") && !date.matches(l.columns[l.at[fTime]])
		return evidentIf((l.certain(fAmount) || l.has(fItem) || isRevenue && c.scattered(l.at[fTime])) && !c.describesPlayers() && !showsMembers)
	}
	return evidentIf(signs > 1 || l.certain(fItem) && !c.describesPlayers() && !showsMembers)
}

// rateSessions rules out columns such as from and to that hold no times.
func rateSessions(l *layout, c *candidates) rating {
	isTime := func(cell []byte) bool { return isClock(cell) || c.isTime(cell) }
	return ruledOutIf(l.keyOf(fStart) == "from" && len(c.rows) > 0 && c.count(l.at[fStart], isTime) == 0)
}

func rateEvents(l *layout, c *candidates) rating {
	changesMembers := func(cell []byte) bool { event := guildEventOf(cell); return event == game.EventJoin || isExit(event) }
	if l.has(fTime) && l.certain(fGuild) && !l.has(fPlayer) && c.share(l.at[fEvent], changesMembers) > 0.5 {
		return evident
	}
	if l.complete() && (l.waived || c.count(l.at[fEvent], isIdentityEvent) > 0 && l.certain(fGuild)) {
		return evident
	}
	return ruledOutIf(l.has(fGuild) && !l.certain(fGuild) && c.of(game.Interactions).certain(fOther) ||
		l.has(fPlayer) && !l.certain(fPlayer) && !l.certain(fEvent))
}

// rateCensus rules out an analytics export, whose rows are events though they have a place.
func rateCensus(l *layout, c *candidates) rating {
	events := c.of(game.Events)
	return ruledOutIf(events.certain(fEvent) && !l.certain(fZone) || l.datedByName && !l.certain(fZone))
}

func rateFriends(l *layout, c *candidates) rating {
	pairs := c.of(game.Interactions)
	weighted := pairs.has(fWeight) && pairs.has(fTime) && !l.certain(fIntimacy)
	return ruledOutIf(weighted && !strings.Contains(l.keyOf(fOther), "friend"))
}

func rateRosters(l *layout, c *candidates) rating {
	if l.has(fGuild) && !l.certain(fGuild) && !l.has(fGroupType) && !l.isList(fPlayer) {
		// A column such as team is a guild only if the file has little else to say.
		for i, column := range l.columns {
			if !l.uses(i) && !column.fromPath && !strings.HasSuffix(normalize(column.name), "name") {
				return ruledOut
			}
		}
	}
	return ruledOutIf(c.hasActivity() || c.of(game.Interactions).certain(fOther) || !l.certain(fPlayer))
}

// ratePlayers rules portraits out wherever another kind fits, since they need so few columns that they fit almost any file.
func ratePlayers(l *layout, c *candidates) rating {
	guilds := c.of(game.GuildPortraits)
	onlyMembers := guilds.certain(fGuild) && (c.hasActivity() || !l.has(fLevel) && !l.has(fName) && !l.has(fClass))
	return ruledOutIf(c.fitsOtherKind() || onlyMembers || !l.certain(fPlayer) && l.score <= guilds.score)
}

func rateGuilds(l *layout, c *candidates) rating {
	players := c.of(game.PlayerPortraits)
	return ruledOutIf(c.fitsOtherKind() || c.hasActivity() || players.certain(fPlayer) || !l.certain(fGuild) && l.score <= players.score)
}

// err says why the layout cannot be used, or returns nil.
func (l *layout) err() error {
	if l.ambiguousField != "" {
		return fmt.Errorf("two columns could be the %s; rename one, or choose with --column %[1]s=COLUMN", l.ambiguousField)
	}
	if l.complete() {
		return nil
	}
	var names, missing []string
	for _, c := range l.columns[:min(len(l.columns), 30)] {
		if c.name != nameDateColumn {
			names = append(names, quote(c.name))
		}
	}
	found := strings.Join(names, ", ")
	for _, f := range l.missing {
		if name, ok := l.named[f.String()]; ok && l.preset == nil {
			return fmt.Errorf("--column %s=%s: the file has no such column, only %s", f, name, found)
		}
		missing = append(missing, f.String())
	}
	switch {
	case l.score < 3 && l.kind == "":
		return fmt.Errorf("cannot detect the kind of log from the columns %s; say what they hold with --kind and --column FIELD=COLUMN, "+
			"or give --header or --preset if the file has no header", found)
	case slices.Equal(l.missing, []field{fKind}):
		return fmt.Errorf("the columns %s do not say the kind of interaction; give --column kind=COLUMN, or --value 'kind:*=message' if all are of one kind%s",
			found, l.otherKinds())
	case l.snapshot && slices.Equal(l.missing, []field{fTime}):
		return fmt.Errorf("the columns %s have no time, which a log of kind %s needs; put the date in the file's name (as in %[2]s_2025-03-01.csv), "+
			"or give --column time=COLUMN or --value 'time:*=DATE'%s", found, l.name, l.otherKinds())
	}
	return fmt.Errorf("the columns %s have no %s, which a log of kind %s needs; name it with --column %s=COLUMN%s",
		found, strings.Join(missing, " and no "), l.name, missing[0], l.otherKinds())
}

// otherKinds ends an error with the flags that would read the file as another kind.
func (l *layout) otherKinds() string {
	var choices []string
	for _, other := range l.alternatives {
		choice := "--kind " + other.name
		if !other.complete() {
			choice += " --column " + other.missing[0].String() + "=COLUMN"
		}
		if other.complete() || other.score >= l.score && !slices.Equal(other.missing, l.missing) {
			choices = append(choices, choice)
		}
	}
	if len(choices) == 0 {
		return ""
	}
	return "; if it is another kind, give " + strings.Join(choices, ", or ")
}
