package erasure

import (
	"cmp"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/estimate"
	"guildgraph/internal/history/pages"
)

// Links is what some rows say of who is who: the rows that tie an id to another
// id, an account, a name or a server, and when each id was in use.
type Links struct {
	calendar game.Calendar
	// renames is by both the old id and the new, in order of time.
	renames         map[string][]rename
	accounts, names []link
	// Transfers has an entry for each transfer to or from a known server.
	Transfers []Transfer
	// seen has every id, with the extent of its rows of activity, which is zero if it has none.
	seen map[string]extent
	// sightings holds the times of those rows, for the ids in renames.
	sightings map[string][]game.Time
	// texts holds some of each portrait column's values.
	texts map[string]map[string]bool
}

type rename struct {
	at       game.Time
	old, new string
}

// link is a portrait's account or name.
type link struct {
	at            game.Time
	player, value string
}

// Transfer says that Player here is OtherID on another Server.
type Transfer struct {
	At                      game.Time
	Player, Server, OtherID string
}

type extent struct{ First, Last game.Time }

func (e extent) with(t game.Time) extent {
	if e == (extent{}) {
		return extent{t, t}
	}
	return extent{min(e.First, t), max(e.Last, t)}
}

// HoldsLinks reports whether a page may tie one id to another.
func HoldsLinks(key game.PageKey) bool {
	return key.Kind == game.Events || key.Kind == game.PlayerPortraits
}

// ReadLinks reads stored pages and a log, either of which may be empty.
func ReadLinks(archive pages.Archive, log *game.Log, calendar game.Calendar) (*Links, error) {
	l := &Links{
		calendar: calendar, renames: map[string][]rename{}, seen: map[string]extent{},
		sightings: map[string][]game.Time{}, texts: map[string]map[string]bool{},
	}
	stored := pages.NewReader(archive)
	each := func(wanted func(game.PageKey) bool, read func(game.Kind, []game.Row, *game.Words)) {
		for _, key := range slices.DeleteFunc(archive.Keys(), func(key game.PageKey) bool { return !wanted(key) }) {
			stored.Release(game.Never)
			read(key.Kind, stored.Page(key), &stored.Words)
		}
		for _, key := range log.Pages() {
			if wanted(key) {
				read(key.Kind, log.Page(key), &log.Words)
			}
		}
	}
	each(HoldsLinks, l.readLinks)
	each(func(game.PageKey) bool { return true }, l.readSightings)
	for id, renames := range l.renames {
		// At one instant ids are given up before they are taken, so that two players can swap.
		slices.SortFunc(renames, func(a, b rename) int {
			return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(estimate.One(a.new == id), estimate.One(b.new == id)), cmp.Compare(a.old, b.old), cmp.Compare(a.new, b.new))
		})
		l.renames[id] = slices.Compact(renames)
		slices.Sort(l.sightings[id])
	}
	return l, stored.Err()
}

func (l *Links) readLinks(kind game.Kind, rows []game.Row, words *game.Words) {
	for _, r := range rows {
		switch player, label := words.Text(r.Player), words.Text(r.Label); {
		case player == "":
		case kind == game.PlayerPortraits && label == game.AttrAccount:
			l.accounts = append(l.accounts, link{r.Time, player, words.Text(r.Value)})
		case kind == game.PlayerPortraits && label == game.AttrName:
			l.names = append(l.names, link{r.Time, player, words.Text(r.Value)})
		case kind == game.PlayerPortraits:
		case label == game.EventRename && r.Other != game.Blank && r.Other != r.Player:
			change := rename{r.Time, player, words.Text(r.Other)}
			l.renames[change.old], l.renames[change.new] = append(l.renames[change.old], change), append(l.renames[change.new], change)
		case (label == game.EventTransferIn || label == game.EventTransferOut) && r.Zone != game.Blank:
			l.Transfers = append(l.Transfers, Transfer{r.Time, player, words.Text(r.Zone), cmp.Or(words.Text(r.Value), player)})
		}
	}
}

func (l *Links) readSightings(kind game.Kind, rows []game.Row, words *game.Words) {
	for _, r := range rows {
		active := kind.IsActivity() && r.Time != game.Undated && (kind != game.Events || words.Text(r.Label) != game.EventRename)
		for _, w := range [2]game.Word{r.Player, r.Other} {
			if w <= game.Blank {
				continue
			}
			id := words.Text(w)
			if !active {
				l.noteID(id)
			} else if l.seen[id] = l.seen[id].with(r.Time); l.renames[id] != nil {
				l.sightings[id] = append(l.sightings[id], r.Time)
			}
		}
		if kind == game.PlayerPortraits || kind == game.GuildPortraits {
			l.noteText(words.Text(r.Label), words.Text(r.Value))
		}
	}
}

// noteID records an id, and leaves the extent of its activity as it is.
func (l *Links) noteID(id string) {
	if !l.Names(id) {
		l.seen[id] = extent{}
	}
}

// Names reports whether any of the rows has an id.
func (l *Links) Names(id string) bool {
	_, ok := l.seen[id]
	return ok
}

// AddAccount adds a link that the graph shows: a player is a character of an account.
func (l *Links) AddAccount(player, account string) {
	l.accounts = append(l.accounts, link{game.Undated, player, account})
	l.noteID(player)
}

// seenIn returns the extent of an id's rows of activity in [from, until).
func (l *Links) seenIn(id string, from, until game.Time) extent {
	if l.renames[id] == nil {
		return l.seen[id]
	}
	first, _ := slices.BinarySearch(l.sightings[id], from)
	end, _ := slices.BinarySearch(l.sightings[id], until)
	if first >= end {
		return extent{}
	}
	return extent{l.sightings[id][first], l.sightings[id][end-1]}
}
