package derive

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"guildgraph/game"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/packed"
	"guildgraph/internal/progress"
)

// Checkpoint is the state at the start of a day. Resuming from it keeps the
// cost of a sync from growing with the history. It can always be derived again, so
// a checkpoint in another format is ignored.
type Checkpoint struct {
	Day game.Day
	// Data is the packed state, and then the identityHash of its players.
	Data []byte
}

const (
	checkpointFormat = 6
	hashSize         = 8
	// checkpointLag is how many days the checkpoint trails the logs. A row that arrives
	// later than that makes the sync derive the whole history again.
	checkpointLag = 3
)

// ValidAfter reports whether the checkpoint, and the days before it, are still right
// after a change to a page. A reading may cut short those of the day before.
func (c Checkpoint) ValidAfter(changed game.PageKey) bool {
	// Two days allow for that, and for any calendar's offset from UTC.
	return c.usable() && (changed.Day == game.UndatedDay || changed.Day >= c.Day+2)
}

// Needs reports whether a replay from the checkpoint reads a page.
func (c Checkpoint) Needs(key game.PageKey) bool {
	from := c.Day - 1
	if key.Kind == game.Sessions {
		from -= game.Day(game.MaxSession / game.FullDay)
	}
	return !c.usable() || key.Day == game.UndatedDay || key.Day >= from
}

func (c Checkpoint) usable() bool { return len(c.Data) > hashSize && c.Data[0] == checkpointFormat }

// ErrStaleCheckpoint says that the days before a checkpoint must be derived
// again, because a player of those days has been renamed or has changed account.
var ErrStaleCheckpoint = errors.New("the checkpoint is out of date")

// Day is a day as the graph shows it.
type Day struct {
	game.DayRecord
	BlanksIgnored  int
	DoubleListings []DoubleListing
	// Noticed holds the guild renames that no event announced.
	Noticed []game.Rename
}

// Replayed is what the graph should hold after the last row.
type Replayed struct {
	// Days are all those from the checkpoint on, or all if it was not Resumed.
	Days    []Day
	Resumed bool
	Names   game.Names
	Players []Player
	Guilds  []Guild
	// CompleteUntil is 0 if the logs show no play.
	CompleteUntil game.Time
	Next          Checkpoint
	// Doubts are those of the whole history.
	Doubts []game.RosterDoubt
	Strays []Strays
	// Currencies are those of all purchases.
	Currencies []string
	// Tail is nil unless it was asked for, and the log's end allows one.
	Tail *Tail
}

// WithoutGraph returns a copy with only the doubts and strays, which Diagnose reports for every span.
func (r *Replayed) WithoutGraph() *Replayed { return &Replayed{Doubts: r.Doubts, Strays: r.Strays} }

// Replay derives the graph from a checkpoint on; from the start if it is empty.
// The archive must hold every page that the checkpoint Needs. A zone with more
// than maxCrowd players at once is a CrowdError.
func Replay(ctx context.Context, pages pages.Archive, rules game.Rules, from Checkpoint, maxCrowd int) (*Replayed, error) {
	return replay(ctx, pages, rules, from, maxCrowd, false)
}

// ReplayWithTail is Replay that keeps its state in memory, as the result's Tail.
func ReplayWithTail(ctx context.Context, pages pages.Archive, rules game.Rules, from Checkpoint, maxCrowd int) (*Replayed, error) {
	return replay(ctx, pages, rules, from, maxCrowd, true)
}

func replay(ctx context.Context, pages pages.Archive, rules game.Rules, from Checkpoint, maxCrowd int, withTail bool) (*Replayed, error) {
	d, err := newDeriver(pages, rules, maxCrowd)
	if err != nil {
		return nil, err
	}
	d.lookAhead = true
	out := &Replayed{Resumed: from.usable(), CompleteUntil: d.extent.completeUntil()}
	first, dated := d.extent.firstDay()
	if out.Resumed {
		var s state
		if err := packed.Unmarshal(checkpointFormat, from.Data[:len(from.Data)-hashSize], &s); err != nil {
			return nil, fmt.Errorf("cannot read the last sync's checkpoint, which `sync --rebuild` makes again: %w", err)
		}
		d.resume(&s)
		first, out.Next = from.Day, from
		d.extent.strays = slices.DeleteFunc(d.extent.strays, func(s Strays) bool { return s.Early })
	}
	playersAtStart, playersAtNext := len(d.state.Players), -1
	if dated && withTail {
		d.tail = d.newTail(first, out.Resumed)
	}
	if dated {
		if playersAtNext, err = d.replay(ctx, first, out); err != nil {
			return nil, err
		}
	}
	out.Doubts, out.Strays, out.Currencies = d.state.listDoubts(), d.extent.strays, d.state.Currencies
	d.tail.recordEnd()
	out.Players, out.Guilds = d.snapshot()
	out.Names = d.state.Names
	if out.Resumed && !bytes.HasSuffix(from.Data, identityHash(out.Players[:playersAtStart])) {
		return nil, cmp.Or(d.rows.Err(), ErrStaleCheckpoint)
	}
	if playersAtNext >= 0 {
		out.Next.Data = append(out.Next.Data, identityHash(out.Players[:playersAtNext])...)
	}
	// The graph's links follow the accounts as they are now.
	for i := range out.Days {
		d.dropWithinAccounts(&out.Days[i].DayRecord)
	}
	if d.tail != nil {
		d.tail.open(out)
	}
	return out, d.rows.Err()
}

// identityHash covers what the graph's past days depend on and a later row can
// change: the players' ids, and which of them share an account.
func identityHash(players []Player) []byte {
	hash, firstOf := xxhash.New(), map[string]int{}
	for p, player := range players {
		account := player.Portrait[game.AttrAccount]
		if _, ok := firstOf[account]; !ok || account == "" {
			firstOf[account] = p
		}
		fmt.Fprintln(hash, strconv.Quote(player.ID), firstOf[account])
	}
	return hash.Sum(nil)
}

// replay derives the days from first on. It returns how many players the new
// checkpoint holds, or -1 if it made none.
func (d *deriver) replay(ctx context.Context, first game.Day, out *Replayed) (players int, err error) {
	last, next := d.extent.lastDay(), d.calendar.Day(out.CompleteUntil-1)-checkpointLag
	players = -1
	for day := first; day <= last; day++ {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		// The first few rows may yet turn out to be strays, so they get no checkpoint.
		if day == next && day > first && d.state.ActivityRows > sparseRows.maxRows {
			data, err := packed.Marshal(checkpointFormat, d.state)
			if err != nil {
				return 0, err
			}
			out.Next, players = Checkpoint{Day: day, Data: data}, len(d.state.Players)
		}
		d.begin(day, game.Never)
		record, err := d.finish(day == first && !out.Resumed)
		if err != nil {
			return 0, err
		}
		out.Days = append(out.Days, Day{DayRecord: record, BlanksIgnored: d.memberships.ignoredBlanks, DoubleListings: d.rosters.doubleListings, Noticed: d.renamer.noticed})
		progress.Report(ctx, "deriving days", int64(day-first+1), int64(last-first+1))
	}
	return players, nil
}
