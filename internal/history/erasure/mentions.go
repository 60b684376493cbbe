package erasure

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"guildgraph/game"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/lists"
)

// referringName matches the portrait columns whose names say that they hold a player's id or name.
var referringName = regexp.MustCompile(`_(leader|owner|founder|creator|officers?|master|guildmaster|gm|chief|referrer|inviter|recruiter|sponsor|mentor|spouse|partner|main|player|friend|by)(_?(ids?|names?|uid|guid))?$`)

// maxTexts is how many of a column's values show whether it refers to players.
const maxTexts = 200

func (l *Links) noteText(column, value string) {
	if !strings.HasPrefix(column, game.AttrPrefix) || !strings.ContainsFunc(value, unicode.IsLetter) || len(l.texts[column]) >= maxTexts {
		return
	}
	if l.texts[column] == nil {
		l.texts[column] = map[string]bool{}
	}
	l.texts[column][value] = true
}

// addNames gives a tombstone to each name that only erased players have had, and notes the columns that mostly hold ids and names.
func (t *Tombstones) addNames(links *Links, now game.Time) {
	known := map[string]bool{}
	for _, n := range links.names {
		known[n.value] = true
	}
	for _, name := range t.NamesOf(links) {
		if !t.Has(namePrefix + name) {
			t.add(namePrefix+name, tombstone{From: game.Undated, Until: game.Never, Erased: now})
		}
	}
	for _, column := range slices.Sorted(maps.Keys(links.texts)) {
		players := 0
		for value := range links.texts[column] {
			if _, isID := links.seen[value]; isID || known[value] {
				players++
			}
		}
		if 2*players > len(links.texts[column]) {
			t.columns = appendNew(t.columns, column)
		}
	}
}

// NamesOf returns, in order, the names in the links that only erased players have had.
func (t *Tombstones) NamesOf(links *Links) []string {
	erased := map[string]bool{}
	for _, n := range links.names {
		only, seen := erased[n.value]
		erased[n.value] = n.value != "" && (only || !seen) && t.Covers(n.player, n.at)
	}
	maps.DeleteFunc(erased, func(_ string, only bool) bool { return !only })
	return slices.Sorted(maps.Keys(erased))
}

// Editor returns what removes every trace of the erased players from rows: their own, and their ids and names in others' portraits.
func (t *Tombstones) Editor() pages.Editor {
	own, refers := pages.Erasing(t.Covers), map[string]bool{}
	return func(kind game.Kind, row *game.Row, text func(game.Word) string) bool {
		if !own(kind, row, text) {
			return false
		}
		if kind != game.PlayerPortraits && kind != game.GuildPortraits {
			return true
		}
		column := text(row.Label)
		if _, ok := refers[column]; !ok {
			refers[column] = referringName.MatchString(column) || slices.Contains(t.columns, column)
		}
		if refers[column] && slices.ContainsFunc(strings.Split(text(row.Value), game.ListSeparator), func(item string) bool {
			item = strings.TrimSpace(item)
			return t.Covers(item, row.Time) || t.Has(namePrefix+item)
		}) {
			row.Value = game.Blank
		}
		return true
	}
}

// Redactor replaces some ids and names in free text, where they stand as whole words, in any letter case.
type Redactor struct{ words *regexp.Regexp }

// NewRedactor takes any number of words.
func NewRedactor(words []string) Redactor {
	if len(words) == 0 {
		return Redactor{}
	}
	words = slices.SortedFunc(slices.Values(words), func(a, b string) int { return len(b) - len(a) })
	return Redactor{regexp.MustCompile(`(?i)(^|[^\pL\pN_])(?:` + strings.Join(lists.Map(words, regexp.QuoteMeta), "|") + `)($|[^\pL\pN_])`)}
}

// Finds reports whether a text has any of the words.
func (r Redactor) Finds(text string) bool { return r.words != nil && r.words.MatchString(text) }

// Redact returns a text without them.
func (r Redactor) Redact(text string) string {
	if r.words == nil {
		return text
	}
	// Two words can share the character between them, so one pass finds only every other.
	const replacement = "${1}…${2}"
	return r.words.ReplaceAllString(r.words.ReplaceAllString(text, replacement), replacement)
}
