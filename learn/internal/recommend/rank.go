package recommend

import (
	"hash/fnv"
	"slices"

	"guildgraph/game"
	"guildgraph/learn/internal/recommend/match"
)

// candidates holds the guilds that a model scored for one query.
type candidates struct {
	guilds  []game.Guild
	chances []float64
	// total is the logarithm of the softmax's denominator.
	total float64
	net   []float32
	// promoted is the new guild that is given a place in this player's list, or game.NoGuild.
	promoted game.Guild
}

// withMatcher calls f with a pooled matcher that is set to the query's player.
func (q *query) withMatcher(f func(*match.Matcher) error) error {
	v, _ := q.now.matchers.Get().(*match.Matcher)
	defer q.now.matchers.Put(v)
	v.SetPlayer(&q.player)
	return f(v)
}

// score finds the candidates and gives each its chance.
func (a *Advisor) score(q *query, v *match.Matcher) (s candidates, err error) {
	s.promoted = a.promoted(q)
	allowed, named := q.allowed, q.now.find(q.Candidates)
	if len(q.Candidates) > 0 {
		allowed = func(g game.Guild) bool {
			_, found := slices.BinarySearch(named, g)
			return found && q.allowed(g)
		}
	}
	if q.rule != nil {
		s.guilds, s.chances = q.rule.order(v, allowed)
	} else {
		s.guilds = v.Candidates(make([]game.Guild, 0, match.MaxCandidates), allowed)
	}
	// Only a full list can lack a guild that is allowed.
	if s.promoted != game.NoGuild && !slices.Contains(s.guilds, s.promoted) {
		s.guilds[len(s.guilds)-1] = s.promoted
	}
	if s.net, err = a.scorer.scores(q.embedding, s.guilds); err != nil || q.rule != nil {
		return s, err
	}
	s.chances = a.rawScores(q, v, s.guilds, s.net)
	s.total = softmax(s.chances)
	return s, nil
}

func (a *Advisor) rawScores(q *query, v *match.Matcher, guilds []game.Guild, net []float32) (scores []float64) {
	if q.model == GuildNet {
		for _, score := range net {
			scores = append(scores, float64(score))
		}
		return scores
	}
	rows, paths := a.features.Rows(v, guilds, net), v.Paths(guilds)
	switch q.model {
	case Network:
		return a.Ranker.networkScores(rows, paths)
	case NoNetwork:
		return a.Ranker.withoutNetwork().scores(rows, paths)
	}
	return a.Ranker.scores(rows, paths)
}

// balancesExposure reports whether the cap and the promotion of new guilds apply: to the
// default model's lists, spread or not, unless the caller has chosen the candidates.
func balancesExposure(q game.GuildSearch) bool {
	return (q.Model == "" || q.Model == Default || q.Model == Spread) && len(q.Candidates) == 0
}

// promoted picks the new guild to show a player, if any, by the hash of their id.
func (a *Advisor) promoted(q *query) game.Guild {
	hash := playerHash(q.Player)
	if newGuilds := q.now.newGuilds; balancesExposure(q.GuildSearch) && hash < a.Options.NewGuildShare {
		start := int(hash / a.Options.NewGuildShare * float64(len(newGuilds)))
		for i := range newGuilds {
			if g := newGuilds[(start+i)%len(newGuilds)]; q.allowed(g) {
				return g
			}
		}
	}
	return game.NoGuild
}

// playerHash maps a player's id to [0, 1).
func playerHash(player string) float64 {
	h := fnv.New64a()
	h.Write([]byte(player))
	// FNV alone leaves the high bits of short names alike.
	x := h.Sum64() * 0x9e3779b97f4a7c15
	return float64((x^x>>29)*0xbf58476d1ce4e5b9>>11) / (1 << 53)
}

// order returns the indexes in s of the guilds to show, first to last.
func (a *Advisor) order(q game.GuildSearch, s candidates, keys []float64) []int {
	order := bestFirst(keys)
	if !balancesExposure(q) {
		return order
	}
	if a.Bars != nil {
		hash := playerHash(q.Player)
		order = slices.DeleteFunc(order, func(i int) bool {
			return int(s.guilds[i]) < len(a.Bars) && priority(s.chances[i], hash) <= a.Bars[s.guilds[i]]
		})
	}
	last := a.Options.Count - 1
	if at := slices.IndexFunc(order, func(i int) bool { return s.guilds[i] == s.promoted }); at > last && last > 0 {
		promoted := order[at]
		copy(order[last+1:at+1], order[last:at])
		order[last] = promoted
	}
	return order
}

func (a *Advisor) choose(q *query, v *match.Matcher, s candidates) []game.Recommendation {
	keys := a.sortKeys(q, s)
	if q.Lasting {
		keys = slices.Clone(keys)
		var row []float32
		for i, g := range s.guilds {
			row = a.features.Append(row[:0], v.SetGuild(g, s.net[i]))
			keys[i] *= a.lastingChance(v, g, row)
		}
	}
	order := a.order(q.GuildSearch, s, keys)
	list := make([]game.Recommendation, min(len(order), q.Limit))
	for place := range list {
		i := order[place]
		list[place] = a.describe(q, v, s.guilds[i], s.net[i], s.chances[i])
		if s.guilds[i] == s.promoted {
			list[place].Reasons = q.appendWorded(list[place].Reasons, game.Reason{Code: "new_guild", Value: 1, Text: "It is a new guild"}, 0)
		}
	}
	return list
}
