package derive

import (
	"cmp"
	"slices"

	"guildgraph/game"
)

// zoneSpan is a stretch of time that a player spent in one zone.
type zoneSpan struct {
	from, to game.Time
	player   game.Player
	zone     game.Zone
}

// spans returns where everyone was, sorted by player and then time. One player's spans never overlap.
func (ar *activityReader) spans(readings, sessions []game.Row) []zoneSpan {
	read := ar.readingSpans(readings)
	if len(sessions) == 0 {
		return read
	}
	logged := make([]zoneSpan, len(sessions))
	for i, r := range sessions {
		s := zoneSpan{max(r.Time, ar.day.Start), min(r.End(), ar.day.End), ar.player(r.Player, r.Time), ar.zone(r.Zone)}
		ar.sightings.see(s.player, s.from, false)
		ar.sightings.see(s.player, s.to, false)
		logged[i] = s
	}
	logged = byPlayer(nil, logged, len(ar.state.Players))

	var spans []zoneSpan
	for len(logged) > 0 {
		p := logged[0].player
		var ownRead, ownLogged []zoneSpan
		for len(read) > 0 && read[0].player < p {
			spans, read = append(spans, read[0]), read[1:]
		}
		ownRead, read = splitPlayer(read, p)
		ownLogged, logged = splitPlayer(logged, p)
		spans = resolveOverlaps(spans, byPrecedence(ownRead, ownLogged, ar.day.End))
	}
	return append(spans, read...)
}

// readingSpans lets each reading stand for one interval, cut short by the player's next.
func (ar *activityReader) readingSpans(readings []game.Row) []zoneSpan {
	if len(readings) == 0 {
		return nil
	}
	ar.asRead = resize(ar.asRead, len(readings))
	for i := range readings {
		r := &readings[i]
		// Most readings are of a player and a zone that are already numbered; this path avoids the calls.
		p, z := game.Player(ar.players.known(r.Player)), game.Zone(ar.zones.known(r.Zone))
		if !ar.sightings.seenToday(p) {
			p = ar.player(r.Player, r.Time)
			ar.sightings.see(p, r.Time, false)
		}
		if z < 0 || int(z) >= len(ar.idle) {
			z = ar.zone(r.Zone)
		}
		ar.asRead[i] = zoneSpan{r.Time, r.Time + ar.interval, p, z}
	}
	ar.sorted = byPlayer(ar.sorted, ar.asRead, len(ar.state.Players))
	spans, next := ar.sorted, ar.firstReadingsTomorrow()
	for i := range spans {
		s := &spans[i]
		if i+1 < len(spans) && spans[i+1].player == s.player {
			s.to = min(s.to, spans[i+1].from)
			continue
		}
		ar.sightings.see(s.player, s.from, false)
		if t, ok := next[s.player]; ok {
			s.to = min(s.to, t)
		}
	}
	return spans
}

func (ar *activityReader) firstReadingsTomorrow() map[game.Player]game.Time {
	if !ar.lookAhead {
		return nil
	}
	first := map[game.Player]game.Time{}
	for _, r := range slices.Backward(ar.rows.Rows(game.Census, game.Span{From: ar.day.End, To: ar.day.End + ar.interval})) {
		if index := *ar.players.slot(r.Player); index > 0 {
			first[game.Player(index-1)] = r.Time
		}
	}
	return first
}

// byPlayer is a stable counting sort into a buffer.
func byPlayer(buffer, spans []zoneSpan, players int) []zoneSpan {
	next := make([]int32, players+1)
	for _, s := range spans {
		next[s.player+1]++
	}
	for p := range players {
		next[p+1] += next[p]
	}
	sorted := resize(buffer, len(spans))
	for _, s := range spans {
		sorted[next[s.player]] = s
		next[s.player]++
	}
	return sorted
}

// splitPlayer takes p's spans off the front.
func splitPlayer(spans []zoneSpan, p game.Player) (own, rest []zoneSpan) {
	n := 0
	for n < len(spans) && spans[n].player == p {
		n++
	}
	return spans[:n], spans[n:]
}

// byPrecedence orders one player's spans by which wins where they overlap: sessions
// with a zone, latest first; then readings; then sessions with no zone.
func byPrecedence(read, logged []zoneSpan, end game.Time) []zoneSpan {
	all := make([]zoneSpan, 0, len(read)+len(logged))
	for _, s := range slices.Backward(logged) {
		if s.zone != noZone {
			all = append(all, s)
		}
	}
	for _, s := range read {
		// Tomorrow's share of a session must not be counted today as well.
		s.to = min(s.to, end)
		all = append(all, s)
	}
	for _, s := range logged {
		if s.zone == noZone {
			all = append(all, s)
		}
	}
	return all
}

// resolveOverlaps appends, in order of time, the part of each span that no earlier span in layers covers.
func resolveOverlaps(out, layers []zoneSpan) []zoneSpan {
	edges := make([]game.Time, 0, 2*len(layers))
	for _, s := range layers {
		edges = append(edges, s.from, s.to)
	}
	slices.Sort(edges)
	edges = slices.Compact(edges)

	// skip[i] is 0 while the piece from edge i is uncovered, else a later edge to jump to.
	skip := make([]int, len(edges))
	start := len(out)
	for _, s := range layers {
		i, _ := slices.BinarySearch(edges, s.from)
		end, _ := slices.BinarySearch(edges, s.to)
		for i < end {
			next := skip[i]
			if next == 0 {
				next = i + 1
				out = append(out, zoneSpan{edges[i], edges[next], s.player, s.zone})
			}
			skip[i], i = max(next, end), next
		}
	}
	slices.SortFunc(out[start:], func(a, b zoneSpan) int { return cmp.Compare(a.from, b.from) })
	return joinAdjacent(out, start)
}

func joinAdjacent(spans []zoneSpan, start int) []zoneSpan {
	out := spans[:start]
	for _, s := range spans[start:] {
		if last := len(out) - 1; last >= start && out[last].to == s.from && out[last].zone == s.zone {
			out[last].to = s.to
		} else {
			out = append(out, s)
		}
	}
	return out
}
