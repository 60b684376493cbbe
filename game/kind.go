package game

import (
	"fmt"
	"slices"
	"strings"
)

// Kind is a kind of log.
type Kind uint8

// The kinds of log. Their names and numbers are stored, so a new kind goes last.
const (
	Census Kind = iota
	Sessions
	Events
	Rosters
	Interactions
	Friends
	PlayerPortraits
	GuildPortraits
	Purchases
	// RosterNotes are guildgraph's own: the user's decisions about rosters, and which merged server a guild came from.
	RosterNotes
	kindCount
)

// kindTable declares every kind. Code elsewhere asks for a property, through
// the methods below, and never depends on the order of the kinds.
var kindTable = [kindCount]struct {
	name                                                    string
	activity, playTime, prunable, portrait, undated, rowIDs bool
}{
	Census:          {name: "census", activity: true, playTime: true, prunable: true},
	Sessions:        {name: "sessions", activity: true, playTime: true, prunable: true},
	Events:          {name: "events", activity: true},
	Rosters:         {name: "rosters", activity: true},
	Interactions:    {name: "interactions", activity: true, prunable: true, rowIDs: true},
	Friends:         {name: "friends", undated: true},
	PlayerPortraits: {name: "players", portrait: true, undated: true},
	GuildPortraits:  {name: "guilds", portrait: true, undated: true},
	Purchases:       {name: "purchases", rowIDs: true},
	RosterNotes:     {name: "roster_notes"},
}

// IsActivity reports whether the kind's rows set the time span of a history.
// Rows of other kinds may be years older than the log, and count in its first day.
func (k Kind) IsActivity() bool { return kindTable[k].activity }

// IsPrunable reports whether pruning deletes the kind's old rows.
func (k Kind) IsPrunable() bool { return kindTable[k].prunable }

// IsPortrait reports whether each of the kind's rows is one cell of a portrait.
func (k Kind) IsPortrait() bool { return kindTable[k].portrait }

// AllowsUndated reports whether the kind's rows may have the time Undated.
func (k Kind) AllowsUndated() bool { return kindTable[k].undated }

// HasRowIDs reports whether Row.Value is an id. Of one day's rows with the same
// id and label, one counts. Identical rows with no id each count.
func (k Kind) HasRowIDs() bool { return kindTable[k].rowIDs }

// Kinds lists every kind.
func Kinds() []Kind {
	kinds := make([]Kind, kindCount)
	for i := range kinds {
		kinds[i] = Kind(i)
	}
	return kinds
}

// ParseKind reads a kind's name.
func ParseKind(name string) (Kind, error) {
	var names []string
	for _, kind := range Kinds() {
		if strings.EqualFold(name, kind.String()) {
			return kind, nil
		}
		names = append(names, kind.String())
	}
	return 0, fmt.Errorf("%q is not a kind of log; the kinds are %s", name, strings.Join(names, ", "))
}

func (k Kind) String() string { return kindTable[k].name }

// MarshalText writes the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads the kind's name.
func (k *Kind) UnmarshalText(text []byte) (err error) {
	*k, err = ParseKind(string(text))
	return err
}

// KindSet is a set of kinds.
type KindSet uint16

// With returns the set with k added.
func (s KindSet) With(k Kind) KindSet { return s | 1<<k }

// Has reports whether the set holds any of the kinds.
func (s KindSet) Has(kinds ...Kind) bool {
	return slices.ContainsFunc(kinds, func(k Kind) bool { return s&(1<<k) != 0 })
}

// HasPlayTime reports whether the set holds a kind that shows when, and for how
// long, each player was online.
func (s KindSet) HasPlayTime() bool {
	for k := range kindCount {
		if kindTable[k].playTime && s.Has(k) {
			return true
		}
	}
	return false
}
