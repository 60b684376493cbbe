// Package erasure decides which rows are about erased players. A player may
// have several ids over time, and an id several holders, so erasing follows
// renames, accounts and transfers, and a tombstone covers an id for a span of time.
package erasure

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/packed"
)

// Tombstones recognise a server's erased players and accounts without keeping their ids or names.
// They are not safe for concurrent use.
type Tombstones struct {
	// servers holds this server's name, and then those of the servers merged into it.
	servers []string
	byHash  map[hash][]tombstone
	// columns are those of portraits that were found to refer to players.
	columns []string
	// cache holds the result of find, since an id has many rows.
	cache map[string][]tombstone
}

// hash is the SHA-256 of "server/id".
type hash = [sha256.Size]byte

// tombstone covers one holder of an id, from From up to Until.
type tombstone struct {
	From, Until game.Time
	// Erased is when the player was erased, or Never if that is not known.
	Erased game.Time
	// Seen is from their first row under the id to their last. It is zero if they had none, and in a tombstone of release 1 or 2.
	Seen extent
	// Retaken says that someone else has had the id since.
	Retaken bool
}

func (t tombstone) covers(at game.Time) bool {
	if at == game.Undated { // Such a row is about whoever had the id last.
		return !t.Retaken
	}
	return t.From <= at && at < t.Until
}

// Format 1 is the hashes alone, sorted, each covering its id for all time. Format 2 is stored, as gob.
const (
	hashesFormat = 1
	format       = 2
)

type stored struct {
	Merged, Columns []string
	// Hashes has an entry for each of Tombstones, so one may repeat.
	Hashes     []hash
	Tombstones []tombstone
}

// These keep accounts and names apart from the ids of players.
const (
	accountPrefix = "\x00account/"
	namePrefix    = "\x00name/"
)

func newTombstones(servers ...string) *Tombstones {
	return &Tombstones{servers: servers, byHash: map[hash][]tombstone{}, cache: map[string][]tombstone{}}
}

// Clone returns a copy.
func (t *Tombstones) Clone() *Tombstones {
	clone := newTombstones(slices.Clone(t.servers)...)
	clone.byHash, clone.columns = maps.Clone(t.byHash), slices.Clone(t.columns)
	return clone
}

// Decode reads what Encode wrote. No bytes at all stand for no tombstones.
func Decode(server string, data []byte) (*Tombstones, error) {
	t := newTombstones(server)
	if len(data) == 0 {
		return t, nil
	}
	var s stored
	var err error
	if data[0] == hashesFormat {
		var body []byte
		for body, err = packed.Unpack(hashesFormat, data); len(body) >= sha256.Size; body = body[sha256.Size:] {
			t.byHash[hash(body)] = []tombstone{{From: game.Undated, Until: game.Never, Erased: game.Never}}
		}
	} else {
		err = packed.Unmarshal(format, data, &s)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the list of forgotten players: %w", err)
	}
	t.servers, t.columns = append(t.servers, s.Merged...), s.Columns
	for i := range min(len(s.Hashes), len(s.Tombstones)) {
		t.byHash[s.Hashes[i]] = append(t.byHash[s.Hashes[i]], s.Tombstones[i])
	}
	return t, nil
}

// Encode returns the tombstones as they are stored.
func (t *Tombstones) Encode() ([]byte, error) {
	s := stored{Merged: t.servers[1:], Columns: t.columns}
	for _, h := range slices.SortedFunc(maps.Keys(t.byHash), func(a, b hash) int { return bytes.Compare(a[:], b[:]) }) {
		for _, one := range t.byHash[h] {
			s.Hashes, s.Tombstones = append(s.Hashes, h), append(s.Tombstones, one)
		}
	}
	return packed.Marshal(format, s)
}

// Servers returns this server's name, and then those of the servers merged into it.
func (t *Tombstones) Servers() []string { return t.servers }

// Empty reports whether nobody has been erased.
func (t *Tombstones) Empty() bool { return len(t.byHash) == 0 }

// Has reports whether whoever has a player's id now is erased.
func (t *Tombstones) Has(id string) bool { return t.Covers(id, game.Never-1) }

// Names reports whether any holder of a player's id is erased.
func (t *Tombstones) Names(id string) bool { return len(t.find(id)) > 0 }

// Covers reports whether whoever had a player's id at a time is erased.
func (t *Tombstones) Covers(id string, at game.Time) bool { return t.index(id, at) >= 0 }

// index returns the place in find's result of the tombstone that covers an instant, or -1.
func (t *Tombstones) index(id string, at game.Time) int {
	return slices.IndexFunc(t.find(id), func(one tombstone) bool { return one.covers(at) })
}

func hashOf(server, id string) hash { return sha256.Sum256([]byte(server + "/" + id)) }

func (t *Tombstones) find(id string) []tombstone {
	found, ok := t.cache[id]
	if !ok && !t.Empty() {
		for _, server := range t.servers {
			found = append(found, t.byHash[hashOf(server, id)]...)
		}
		t.cache[id] = found
	}
	return found
}

// set replaces an id's tombstones. The lists are never changed in place, since clones share them.
func (t *Tombstones) set(id string, all []tombstone) {
	for _, server := range t.servers {
		delete(t.byHash, hashOf(server, id))
	}
	t.byHash[hashOf(t.servers[0], id)] = all
	delete(t.cache, id)
}

func (t *Tombstones) add(id string, one tombstone) { t.set(id, append(slices.Clip(t.find(id)), one)) }

func (t *Tombstones) change(id string, index int, edit func(*tombstone)) {
	all := slices.Clone(t.find(id))
	edit(&all[index])
	t.set(id, all)
}

// Absorb adds the tombstones of a server that is merged into this one, or of an older state of this
// one. Its ids that are keys of renamed belong to other players here, and take the new id.
func (t *Tombstones) Absorb(other *Tombstones, renamed map[string]string) {
	hashes := maps.Clone(other.byHash)
	for id, newID := range renamed {
		for _, one := range other.find(id) {
			t.add(newID, one)
		}
		for _, server := range other.servers {
			delete(hashes, hashOf(server, id))
		}
	}
	for h, all := range hashes {
		if len(t.byHash[h]) == 0 {
			t.byHash[h] = all
		}
	}
	t.servers, t.columns = appendNew(t.servers, other.servers...), appendNew(t.columns, other.columns...)
	clear(t.cache)
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
