package derive

import (
	"cmp"
	"fmt"
	"slices"

	"guildgraph/internal/game"
)

// CrowdError says that a zone held more players at once than the limit allows.
// Ties grow with the square of a crowd, so past it they would swamp the graph.
type CrowdError struct {
	Zone         string
	At           game.Time
	Crowd, Limit int
}

func (e *CrowdError) Error() string {
	return fmt.Sprintf("zone %q holds %d players at once at %s, over the limit of %d; "+
		"list it in graph.idle_zones, or raise sync.max_crowd", e.Zone, e.Crowd, e.At, e.Limit)
}

// piece is a stay of at most longestPiece, outside the idle zones.
type piece struct {
	from, to game.Time
	player   game.Player
	// others is how many other players were in the zone at its middle.
	others float32
	// The pieces that may overlap this one lie from first up to end.
	first, end int32
}

// longestPiece bounds how far back a piece must look for those that overlap it.
const longestPiece = game.Hour

// tieFinder holds the buffers that one day after another reuses.
type tieFinder struct {
	pieces []piece // By zone, then start.
	places []int32 // The places of the pieces, by player.
	ends   []game.Time
	shared []sharedTime // By the other player.
	met    []game.Player
	ties   []game.Tie
}

type sharedTime struct {
	time  game.Time
	close float64
}

// findTies sums, for each pair, the time they spent in the same zones. It goes
// player by player with one dense row of sums, so no pair is ever hashed or
// sorted, and its cost is that of the overlaps themselves.
func (d *deriver) findTies(stays []stay) error {
	if len(stays) == 0 {
		return nil
	}
	f := &d.ties
	starts := f.arrange(stays, d.idle)
	for z := range d.idle {
		if at, crowd := f.measure(starts[z], starts[z+1]); crowd > d.maxCrowd {
			return &CrowdError{Zone: d.state.Names.Zones[z], At: at, Crowd: crowd, Limit: d.maxCrowd}
		}
	}
	d.day.Ties = f.sum(len(d.state.Players), game.Time(d.rules.TieMinutes)*game.Minute)
	return nil
}

// arrange cuts stays into pieces, and returns where each zone's pieces start.
func (f *tieFinder) arrange(stays []stay, idle []bool) []int32 {
	type key struct {
		from  game.Time
		order int32
	}
	var cut []piece
	byZone := make([][]key, len(idle))
	for _, s := range stays {
		if s.zone == noZone || idle[s.zone] {
			continue
		}
		for from := s.from; from < s.to; from += longestPiece {
			byZone[s.zone] = append(byZone[s.zone], key{from, int32(len(cut))})
			cut = append(cut, piece{from: from, to: min(s.to, from+longestPiece), player: s.player})
		}
	}
	f.pieces, f.places = f.pieces[:0], slices.Grow(f.places[:0], len(cut))[:len(cut)]
	starts := make([]int32, len(idle)+1)
	for z, keys := range byZone {
		slices.SortFunc(keys, func(a, b key) int {
			if a.from != b.from {
				return cmp.Compare(a.from, b.from)
			}
			return int(a.order - b.order)
		})
		for _, k := range keys {
			f.places[k.order] = int32(len(f.pieces))
			f.pieces = append(f.pieces, cut[k.order])
		}
		starts[z+1] = int32(len(f.pieces))
	}
	return starts
}

// measure fills in one zone's neighbourhoods, and returns its largest crowd.
func (f *tieFinder) measure(start, end int32) (at game.Time, crowd int) {
	pieces := f.pieces[start:end]
	f.ends = f.ends[:0]
	for _, p := range pieces {
		f.ends = append(f.ends, p.to)
	}
	slices.Sort(f.ends)
	started := func(t game.Time) int {
		n, _ := slices.BinarySearchFunc(pieces, t+1, func(p piece, t game.Time) int { return cmp.Compare(p.from, t) })
		return n
	}
	present := func(t game.Time) int {
		ended, _ := slices.BinarySearch(f.ends, t+1)
		return started(t) - ended
	}

	first := 0
	for i := range pieces {
		p := &pieces[i]
		if i > 0 && p.from == pieces[i-1].from && p.to == pieces[i-1].to {
			p.others, p.first, p.end = pieces[i-1].others, pieces[i-1].first, pieces[i-1].end
			continue
		}
		for pieces[first].to <= p.from {
			first++
		}
		p.first, p.end = start+int32(first), start+int32(started(p.to-1))
		p.others = float32(max(1, present(p.from+(p.to-p.from)/2)-1))
		if n := present(p.from); n > crowd {
			at, crowd = p.from, n
		}
	}
	return at, crowd
}

func (f *tieFinder) sum(players int, least game.Time) []game.Tie {
	f.shared = append(f.shared, make([]sharedTime, players-len(f.shared))...)
	f.ties = f.ties[:0]
	for i, place := range f.places {
		p := &f.pieces[place]
		f.meet(p)
		if i+1 == len(f.places) || f.pieces[f.places[i+1]].player != p.player {
			f.keepTies(p.player, least)
		}
	}
	return slices.Clone(f.ties)
}

// meet adds a piece's overlaps with the players numbered after its own.
func (f *tieFinder) meet(p *piece) {
	near := f.pieces[p.first:p.end]
	for i := range near {
		q := &near[i]
		if q.player <= p.player {
			continue
		}
		overlap := min(p.to, q.to) - max(p.from, q.from)
		if overlap <= 0 {
			continue
		}
		sum := &f.shared[q.player]
		if sum.time == 0 {
			f.met = append(f.met, q.player)
		}
		sum.time += overlap
		sum.close += float64(2*overlap) / float64(p.others+q.others)
	}
}

func (f *tieFinder) keepTies(a game.Player, least game.Time) {
	for _, b := range f.met {
		if sum := f.shared[b]; sum.time >= least {
			f.ties = append(f.ties, game.Tie{
				A: a, B: b, Minutes: float32(sum.time.Minutes()), Close: float32(sum.close / float64(game.Minute)),
			})
		}
		f.shared[b] = sharedTime{}
	}
	f.met = f.met[:0]
}
