package derive

import (
	"fmt"
	"slices"

	"guildgraph/game"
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

// tieFinder holds the buffers that are reused from day to day.
type tieFinder struct {
	groups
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
func (ar *activityReader) findTies(spans []zoneSpan) error {
	idle := ar.findIdleZones()
	if len(spans) == 0 {
		return nil
	}
	f := &ar.ties
	f.build(spans, idle, ar.day.Start)
	for rest := f.all; len(rest) > 0; {
		zone := rest[0].zone
		n := slices.IndexFunc(rest, func(g group) bool { return g.zone != zone })
		if n < 0 {
			n = len(rest)
		}
		if at, crowd := f.findOverlaps(rest[:n], int32(len(f.all)-len(rest))); crowd > ar.maxCrowd {
			return &CrowdError{Zone: ar.state.Names.Zones[zone], At: at, Crowd: crowd, Limit: ar.maxCrowd}
		}
		rest = rest[n:]
	}
	ar.day.Ties = f.sum(len(ar.state.Players), game.Time(ar.rules.TieMinutes)*game.Minute)
	return nil
}

func (f *tieFinder) sum(players int, least game.Time) []game.Tie {
	f.shared = append(f.shared, make([]sharedTime, players-len(f.shared))...)
	f.ties = f.ties[:0]
	for i, s := range f.entries {
		f.addOverlaps(s)
		if i+1 == len(f.entries) || f.entries[i+1].player != s.player {
			f.keepTies(s.player, least)
		}
	}
	return slices.Clone(f.ties)
}

// addOverlaps adds the time that an entry's player shares with each higher-numbered player.
func (f *tieFinder) addOverlaps(s groupEntry) {
	p := &f.all[s.group]
	for i := p.first; i < p.last; i++ {
		q := &f.all[i]
		overlap := min(p.to, q.to) - max(p.from, q.from)
		if overlap <= 0 || f.members[q.end-1] <= s.player {
			continue
		}
		from := s.index + 1
		if i != s.group {
			from = q.start
			for f.members[from] <= s.player {
				from++
			}
		}
		f.add(f.members[from:q.end], sharedTime{overlap, float64(2*overlap) / float64(p.others+q.others)})
	}
}

func (f *tieFinder) add(others []game.Player, more sharedTime) {
	// Each player is written to met, and n advances only for a new one. That
	// avoids a branch that the processor cannot predict.
	shared, n := f.shared, len(f.met)
	met := slices.Grow(f.met, len(others))[:n+len(others)]
	for _, b := range others {
		sum := &shared[b]
		met[n] = b
		n += int(uint64(sum.time-1) >> 63)
		sum.time += more.time
		sum.close += more.close
	}
	f.met = met[:n]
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
