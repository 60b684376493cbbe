package recommend

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"guildgraph/game"
	"guildgraph/learn/internal/recommend/match"
)

// The names of the models that are not rules.
const (
	Default  = game.DefaultModel
	GuildNet = "guildnet"
	Spread   = "spread"
	// Network is the default's graph network alone, and NoNetwork the default without it.
	Network   = "network"
	NoNetwork = "no_network"
)

// rule orders guilds by one feature. Ties go to the one with more active members.
type rule struct {
	name    string
	feature *match.Feature
}

var (
	// byLevel is the heuristic that Deng et al. tested against: the nearest mean level first.
	byLevel    = rule{"level", match.Named("level_gap")}
	byJoins    = rule{"recent_joins", match.Named("joins")}
	byMembers  = rule{"active_members", match.Named("active_members")}
	byTogether = rule{"time_together", match.Named("together")}
)

var rules = []rule{byLevel, byJoins, byMembers, byTogether}

// baselines are the rules that the default model must match on held-out weeks.
var baselines = []rule{byJoins, byMembers, byTogether}

// defaultRule is the baseline until held-out weeks show a better one.
func defaultRule(s match.Schema) rule {
	if s.DenseTies {
		return byTogether
	}
	return byJoins
}

// value is above 0, and higher for a better guild.
func (r rule) value(v *match.Matcher, g game.Guild) float64 {
	x := float64(r.feature.Value(v.SetGuild(g, 0)))
	if r.feature.Monotone < 0 {
		x = 1 / (1 + x)
	}
	if math.IsNaN(x) {
		x = 0
	}
	return x + 1e-9*float64(v.Guilds[g].Active)
}

func (r rule) values(v *match.Matcher, allowed func(game.Guild) bool) (guilds []game.Guild, values []float64) {
	guilds, values = make([]game.Guild, 0, len(v.Popular)), make([]float64, 0, len(v.Popular))
	for _, g := range v.Popular {
		if allowed(g) {
			guilds, values = append(guilds, g), append(values, r.value(v, g))
		}
	}
	return guilds, values
}

// order returns the best allowed guilds, first to last, each with its share of the rule's total.
func (r rule) order(v *match.Matcher, allowed func(game.Guild) bool) (guilds []game.Guild, shares []float64) {
	all, values := r.values(v, allowed)
	total := floats.Sum(values)
	for _, i := range bestFirst(values)[:min(len(values), match.MaxCandidates)] {
		guilds, shares = append(guilds, all[i]), append(shares, values[i]/total)
	}
	return guilds, shares
}

// rank returns a guild's place in order, from 1, or 0 if it has none. It sorts nothing
// and stops at the end of the list, since a server may have tens of thousands.
func (r rule) rank(v *match.Matcher, allowed func(game.Guild) bool, g game.Guild) int {
	at := slices.Index(v.Popular, g)
	if at < 0 || !allowed(g) {
		return 0
	}
	own, rank := r.value(v, g), 1
	for i, other := range v.Popular {
		if !allowed(other) {
			continue
		}
		if value := r.value(v, other); value > own || value == own && i < at {
			if rank++; rank > match.MaxCandidates {
				return 0
			}
		}
	}
	return rank
}

// share returns one allowed guild's share of the rule's total.
func (r rule) share(v *match.Matcher, allowed func(game.Guild) bool, g game.Guild) float64 {
	_, values := r.values(v, allowed)
	return r.value(v, g) / floats.Sum(values)
}
