package incident

import (
	"cmp"
	"maps"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"guildgraph/game"
)

// thresholds say how much evidence an incident needs.
type thresholds struct {
	// days is how far back quits count.
	days int
	// players is the fewest who must have left, moved to one guild or gone quiet.
	players int
	// share is the least part of the leavers who went to one guild, or of the regulars who are quiet.
	share float64
	// chance is the most probability with which the server's own rate may give as many.
	chance float64
	// expected is the fewest players that must still be expected to go.
	expected float64
}

// It takes more to open an incident than to keep it open, so that one near the line does not flicker.
var (
	toOpen = thresholds{days: 7, players: 3, share: 1.0 / 3, chance: 0.05, expected: 1}
	toKeep = thresholds{days: 14, players: 2, share: 1.0 / 4, chance: 0.2, expected: 0.5}
)

// minDrainShare is the least part of a guild that must have moved. A very large guild loses a few to each rival every week.
const minDrainShare = 0.02

// Quits are under way for ongoingDays after the last one, and are news for staleDays.
const ongoingDays, staleDays = 4, 7

// guildKinds are in order of precedence.
var guildKinds = []game.IncidentKind{game.Drain, game.QuitCascade, game.Fading, game.QuietLeader}

// detector applies the rules with one set of thresholds.
type detector struct {
	thresholds
	server *Server
	loss   lossModel
	guilds map[string]group
	// leavers holds, by guild, the last quit of each player who left within the days and has not come back.
	leavers map[string][]game.Quit
	// quitRate and quietRate are the server's shares of members who left and of regulars who are quiet.
	quitRate, quietRate float64
}

func newDetector(s *Server, t thresholds) *detector {
	d := &detector{thresholds: t, server: s, loss: newLossModel(s), guilds: s.guilds(), leavers: map[string][]game.Quit{}}
	members, counted := s.members(), map[[2]string]bool{}
	population := len(members)
	for _, q := range slices.Backward(s.quitsSince(s.Cutoff.AddDate(0, 0, -t.days))) {
		if p, key := s.player(q.Player), [2]string{q.Player, q.Guild}; !counted[key] && (p == nil || p.Guild != q.Guild) {
			counted[key], d.leavers[q.Guild] = true, append(d.leavers[q.Guild], q)
			if p == nil || p.Guild == "" {
				population++
			}
		}
	}
	quiet, regulars := countQuiet(members)
	d.quitRate, d.quietRate = ratio(len(counted), population), ratio(quiet, regulars)
	return d
}

func ratio(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

func countQuiet(g group) (quiet, regulars int) {
	return len(g.where((*Player).quiet)), len(g.where(func(p *Player) bool { return p.regular }))
}

// unusual reports whether k of n is more than a rate would give by chance. P(X ≥ k)
// for a binomial X is the regularised incomplete beta function I_rate(k, n − k + 1).
func (d *detector) unusual(k, n int, rate float64) bool {
	return k >= d.players && mathext.RegIncBeta(float64(k), float64(n-k+1), rate) <= d.chance
}

// fits reports whether a guild has an incident of a kind.
func (d *detector) fits(guild string, kind game.IncidentKind) bool {
	members, left := d.guilds[guild], len(d.leavers[guild])
	if d.missing(guild) > 0 {
		return kind == game.QuitCascade
	}
	// An open incident lasts while members keep leaving, however few the model expects next.
	stillLosing := d.thresholds == toKeep && left >= d.players && d.leftWithin(guild, ongoingDays, anywhere)
	if d.loss.players(members) < d.expected && !stillLosing {
		return false
	}
	switch kind {
	case game.Drain:
		to, moved := d.chiefDestination(guild)
		// Two guilds that swap members are not draining each other.
		return d.leftWithin(guild, ongoingDays, func(next string) bool { return next == to }) && moved >= d.players && ratio(moved, left) >= d.share && ratio(moved, len(members)+left) >= minDrainShare && moved >= 2*d.moved(to, guild)
	case game.QuitCascade:
		return stillLosing || d.leftWithin(guild, staleDays, anywhere) && d.unusual(left, len(members)+left, d.quitRate)
	case game.Fading:
		quiet, regulars := countQuiet(members)
		return ratio(quiet, regulars) >= d.share && d.unusual(quiet, regulars, d.quietRate)
	default:
		_, absent := d.server.absentLeaders[guild]
		return absent
	}
}

// missing counts the active members whom the latest roster lacks, if they are most of a guild that is large enough for an incident.
func (d *detector) missing(guild string) int {
	if n := len(d.guilds[guild].where(func(p *Player) bool { return p.absent })); n >= toOpen.players && 2*n > len(d.guilds[guild]) {
		return n
	}
	return 0
}

func anywhere(string) bool { return true }

func (d *detector) leftWithin(guild string, days int, to func(string) bool) bool {
	return slices.ContainsFunc(d.leavers[guild], func(q game.Quit) bool { return to(q.To) && !q.KnownAt.Before(d.server.Cutoff.AddDate(0, 0, -days)) })
}

func (d *detector) moved(from, to string) (n int) {
	for _, q := range d.leavers[from] {
		if q.To == to {
			n++
		}
	}
	return n
}

// chiefDestination returns the guild that most of a guild's leavers went to, and how many did.
func (d *detector) chiefDestination(guild string) (to string, moved int) {
	counts := map[string]int{}
	for _, q := range d.leavers[guild] {
		if q.To != "" && q.To != guild {
			counts[q.To]++
		}
	}
	if ranked := commonest(counts); len(ranked) > 0 {
		return ranked[0], counts[ranked[0]]
	}
	return "", 0
}

func commonest(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
}

// unplacedNewcomers returns the newcomers who have found no guild, if they make an incident, and counts all newcomers.
func (d *detector) unplacedNewcomers() (unplaced group, newcomers int) {
	all := d.server.everyone().where(func(p *Player) bool { return p.newcomer })
	unplaced = all.where(func(p *Player) bool { return !p.placed })
	if len(unplaced) < d.players || ratio(len(unplaced), len(all)) < d.share || unplaced.sum(lapseRisk) < d.expected/2 {
		return nil, len(all)
	}
	return unplaced, len(all)
}

// classify returns a guild's kind of incident, and the detector that found it, or nil. An
// open incident keeps its kind on weaker evidence, unless a graver kind has the full evidence.
func classify(guild string, open *game.Incident, strict, lenient *detector) (game.IncidentKind, *detector) {
	for _, kind := range guildKinds {
		if strict.fits(guild, kind) {
			return kind, strict
		}
		if open != nil && open.Kind == kind && lenient.fits(guild, kind) {
			return kind, lenient
		}
	}
	for _, kind := range guildKinds {
		if open != nil && lenient.fits(guild, kind) {
			return kind, lenient
		}
	}
	return "", nil
}
