package derive

import (
	"slices"

	"guildgraph/game"
	"guildgraph/internal/identity"
)

// state is everything that carries over from one day to the next. Its fields are exported for the
// checkpoint; changing one, or a rule, takes a new checkpointFormat.
type state struct {
	Names   game.Names
	Kinds   game.KindSet
	Players []playerState
	Guilds  []guildState
	// Friendships holds each pair's periods, oldest first.
	Friendships map[[2]game.Player][]Friendship
	Cadence     cadence
	Crowds      crowds
	// Sources is by the server that the rosters came from: "" or a merged one.
	// Origins holds that server for guilds that have yet to appear.
	Sources map[string]rosterSource
	Origins map[string]string
	Doubts  []doubt
	Renames []rename
	// Currencies lists those of the purchases, sorted.
	Currencies []string
	// Trends is by portrait column. LastDump is the latest day with players' numbers, or 0.
	Trends   []columnTrend
	LastDump game.Day
	// BeforeZero holds the last other value of each number that has dropped to zero.
	BeforeZero map[cell]float64
	// ActivityRows counts the rows of activity read so far.
	ActivityRows int
}

type playerState struct {
	// Named is when any dated row first named the player.
	Named               game.Time
	FirstSeen, LastSeen game.Time // 0 until seen.
	// LastPlayed is their latest play, and LastOnline the latest in a census or a session; or 0.
	LastPlayed, LastOnline game.Time
	// Numbers holds, by portrait column, their latest dated number, or NaN.
	Numbers []float64
	// Placed says that their guild is known: some row has named it, or shown that they have none.
	Placed bool
	Guild  game.Guild
	Stints []stint
	// Blanks readings in a row, from FirstBlank on, have shown no guild.
	Blanks     int
	FirstBlank game.Time
	// LastEvent and LastStated are when an event, and an event or a roster,
	// last stated their guild.
	LastEvent, LastStated game.Time
	Absence               absence
	// AwayUntil is the lagEnd of a transfer to the server AwayOn, or 0.
	AwayUntil game.Time
	AwayOn    string
	Purchases int
	Spend     float64
	Former    Former
	Portrait  portrait
}

type guildState struct {
	LastRoster game.Time
	// Origin is the merged server whose rosters cover the guild, or "".
	Origin string
	// MergedUntil is the lagEnd of its merge into MergedInto, or 0.
	MergedUntil game.Time
	MergedInto  game.Guild
	// Movers are the stints that ended as disbanded while the guild was missing and might return.
	Movers     []stintRef
	HadMembers bool
	// Hidden marks an id that only a portrait had named when a guild was renamed to it.
	Hidden bool
	// Disbanded is the lagEnd of an event that disbanded it, until it has a member again; or 0.
	Disbanded game.Time
	Former    Former
	Portrait  portrait
	members   map[game.Player]struct{}
}

type stint struct {
	Guild                 game.Guild
	Since, Until, KnownAt game.Time
	Joined                bool
	Rank                  string
	Reason                game.QuitReason // Empty while it lasts.
}

type stintRef struct {
	Player game.Player
	Index  int
}

// portrait holds a value for each column, by its number.
type portrait []string

// set reports whether the value is a change.
func (p *portrait) set(column int32, value string) bool {
	for int(column) >= len(*p) {
		*p = append(*p, "")
	}
	changed := (*p)[column] != value
	(*p)[column] = value
	return changed
}

// numbering gives words their indexes in a list of names, as they first appear.
type numbering struct {
	names   *[]string
	words   *game.Words
	indexes []int32 // By word: its index plus 1, or 0.
}

func newNumbering(names *[]string, words *game.Words) numbering {
	n := numbering{names: names, words: words}
	for i, name := range *names {
		*n.slot(words.Word(name)) = int32(i + 1)
	}
	return n
}

func (n *numbering) slot(w game.Word) *int32 {
	if int(w) >= len(n.indexes) {
		n.indexes = append(n.indexes, make([]int32, n.words.Len()-len(n.indexes))...)
	}
	return &n.indexes[w]
}

// known returns a word's index, or -1 if it has none yet.
func (n *numbering) known(w game.Word) int32 {
	if uint(w) < uint(len(n.indexes)) {
		return n.indexes[w] - 1
	}
	return -1
}

// isAlias reports whether w leads to an entry that has another name.
func (n *numbering) isAlias(w game.Word) bool {
	index := n.known(w)
	return index >= 0 && (*n.names)[index] != n.words.Text(w)
}

// isRespelt reports whether a sync would store a new id in another spelling.
func (n *numbering) isRespelt(w game.Word) bool {
	if w <= game.Blank || n.known(w) >= 0 {
		return false
	}
	id := n.words.Text(w)
	return identity.Spelling(id) != id || slices.ContainsFunc(identity.OtherSpellings(id), func(other string) bool { return n.known(n.words.Word(other)) >= 0 })
}

func (n *numbering) bind(w game.Word, index int32) { *n.slot(w) = index + 1 }
func (n *numbering) free(w game.Word)              { *n.slot(w) = 0 }

func (n *numbering) of(w game.Word) int32 {
	slot := n.slot(w)
	if *slot == 0 {
		*n.names = append(*n.names, n.words.Text(w))
		*slot = int32(len(*n.names))
	}
	return *slot - 1
}

// growTo pads a list with zero values up to length n.
func growTo[T any](list []T, n int) []T { return append(list, make([]T, max(0, n-len(list)))...) }
