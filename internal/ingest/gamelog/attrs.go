package gamelog

import (
	"regexp"
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/ingest/records"
)

// custom is the field of any portrait column that the product has no name for.
const custom = fieldCount

// attr is a column that goes into a portrait.
type attr struct {
	column int
	label  string
	field  field
	// ofGuild is set if, in a file of another kind, the column describes the guild and not the player.
	ofGuild bool
	// numbersOnly leaves out the cells that are not numbers.
	numbersOnly bool
	// sum adds up the cells of one portrait's rows.
	sum bool
}

// bindAttrs finds the portrait columns among the file's first width columns.
func (l *layout) bindAttrs(width int) {
	for _, spec := range l.extras {
		if spec.field == fFrom || spec.field == fTo {
			l.bindAlternatives(spec)
		}
	}
	// A census and sessions store level, class and race in their own rows, not in portraits.
	inRows := func(f field) bool { return (l.stored == game.Census || l.stored == game.Sessions) && f > fName }
	for field := range fieldCount {
		switch {
		case !l.has(field):
		case field == fGuildName:
			l.attrs = append(l.attrs, attr{column: l.at[field], label: game.AttrName, field: field, ofGuild: true})
		case field == fAccount || field >= fName && !inRows(field):
			ofGuild := field == fLevel && l.isList(fPlayer) && !l.isList(field)
			l.attrs = append(l.attrs, attr{column: l.at[field], label: field.String(), field: field, ofGuild: ofGuild})
		}
	}
	if l.preset != nil {
		for _, name := range slices.Concat(l.preset.Keep, l.preset.Sum) {
			if i := columnNamed(l.columns, name); i != absent {
				l.addCustom(attr{column: i, sum: slices.Contains(l.preset.Sum, name)}, name)
			}
		}
		return
	}
	for i, c := range l.columns[:width] {
		// In a portrait, the account and the group type are also kept under their columns' own names.
		shared := l.stored.IsPortrait() && (i == l.at[fAccount] && l.keyOf(fAccount) != game.AttrAccount || i == l.at[fGroupType] && i != l.at[fType])
		isIndex := strings.HasPrefix(c.name, "Unnamed: ") || c.name == "__index_level_0__"
		if l.bindOther != nil && (shared || !l.uses(i)) && !isIndex {
			l.bindOther(l, i)
		}
	}
}

func (l *layout) addCustom(a attr, name string) {
	a.field, a.label = custom, game.AttrPrefix+snakeCase(strings.TrimPrefix(name, game.AttrPrefix))
	taken := slices.ContainsFunc(l.attrs, func(b attr) bool { return b.label == a.label && b.ofGuild == a.ofGuild })
	if a.label != game.AttrPrefix && !taken {
		l.attrs = append(l.attrs, a)
	}
}

// bindCustom keeps a portrait's column, unless it is a player's guild. Membership
// comes from other logs, and an undated guild would leak the future to a model.
func bindCustom(l *layout, i int) {
	if _, isGuild := anyGuild.ranks()[normalize(l.columns[i].name)]; !isGuild || l.stored != game.PlayerPortraits {
		l.addCustom(attr{column: i}, l.columns[i].name)
	}
}

var (
	notAQuantity = regexp.MustCompile(`(^|_)(id|guid|uuid|at|date|timestamp|ts|index|row)$`)
	guildPrefix  = regexp.MustCompile(`^(` + strings.ReplaceAll(guildStems, " ", "|") + `)_`)
	anyGuildName = regexp.MustCompile(`(?i)` + strings.ReplaceAll(guildStems, " ", "|"))
)

// bindRosterNumber keeps the numbers that come with a roster, such as each member's points.
func bindRosterNumber(l *layout, i int) {
	c := l.columns[i]
	name := c.name
	if c.list {
		list, item, _ := strings.Cut(name, records.ListMark)
		if !strings.HasPrefix(l.nameOf(fPlayer), list+records.ListMark) {
			return
		}
		name = item
	}
	name = snakeCase(name)
	if notAQuantity.MatchString(name) || anyGuild.matches(c) || anyPlayer.matches(c) || date.matches(c) {
		return
	}
	a := attr{column: i, numbersOnly: true, ofGuild: !c.list && (l.isList(fPlayer) || guildPrefix.MatchString(name) && !strings.HasSuffix(name, "_rank"))}
	if a.ofGuild {
		name = guildPrefix.ReplaceAllString(name, "")
	}
	l.addCustom(a, name)
}
