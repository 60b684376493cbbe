package recommend

import (
	"cmp"
	"slices"

	"guildgraph/game"
	"guildgraph/learn/internal/ml/scalar"
	"guildgraph/learn/internal/recommend/match"
)

// query is a search with its names resolved and its model chosen.
type query struct {
	game.GuildSearch
	now       *serverState
	player    match.PlayerProfile
	embedding []float32
	allowed   func(game.Guild) bool

	// model is what will answer, and fallback why, if it is not what was asked for. rule is set if it is one.
	model, fallback string
	rule            *rule
	// spread says that the default model's chances are ordered as Spread does.
	spread bool
	// recruit says that the guild is asking about the player.
	recruit bool
}

func (a *Advisor) newQuery(now *serverState, search game.GuildSearch) (*query, error) {
	q := &query{GuildSearch: search, now: now, player: match.UnknownPlayer(a.Schema.Encoder)}
	q.Limit = min(cmp.Or(q.Limit, a.Options.Count), match.MaxCandidates)
	known := facts(noFacts)
	id := game.Player(-1)
	if p, ok := now.player(search.Player); ok {
		id, known = p, now.facts(p)
		if int(p) < len(a.Seekers) {
			q.player = a.Seekers[p]
		}
		q.player.Move(now.board.Seats[p].Guild)
	}
	known = known.with(search.Portrait)
	var friends []game.Player
	for _, name := range search.Friends {
		if p, ok := now.player(name); ok && name != search.Player {
			friends = append(friends, p)
		}
	}
	q.player = q.player.WithOverrides(a.Schema, now.board, a.portrait(known), search.Hours, friends)
	q.allowed = now.without(search.Exclude, now.allowed(&q.player, known, search.IncludePast))
	a.chooseModel(q)
	var err error
	q.embedding, err = a.embed(id, &q.player)
	return q, err
}

// player finds a player, unless they have been erased.
func (now *serverState) player(name string) (game.Player, bool) {
	p, ok := now.players.find(name)
	if ok && now.standing != nil {
		_, ok = now.standing.Players[name]
	}
	return game.Player(p), ok
}

// find returns the numbers of those named guilds that exist, in order.
func (now *serverState) find(guilds []string) (found []game.Guild) {
	for _, name := range guilds {
		if g, ok := now.guilds.find(name); ok {
			found = append(found, game.Guild(g))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (now *serverState) without(exclude []string, allowed func(game.Guild) bool) func(game.Guild) bool {
	if len(exclude) == 0 {
		return allowed
	}
	excluded := now.find(exclude)
	return func(g game.Guild) bool {
		_, found := slices.BinarySearch(excluded, g)
		return !found && allowed(g)
	}
}

func (a *Advisor) chooseModel(q *query) {
	q.model = cmp.Or(q.Model, Default)
	if q.model == Spread || q.Model == "" && len(q.Candidates) == 0 {
		q.model, q.spread = Default, a.Penalties != nil
	}
	switch {
	case q.model == Network:
		q.fallback = a.noNetworkReason()
	case q.model == Default, q.model == NoNetwork:
		q.fallback = a.NoRanker
	case q.model == GuildNet:
		q.fallback = a.NoNet
	case q.model == byLevel.name && !a.Schema.Levels():
		q.fallback = "the server's logs have no levels"
	case q.model == byLevel.name && scalar.IsMissing(q.player.Level):
		q.fallback = "the player's level is unknown"
	}
	if q.fallback != "" {
		q.model = a.Rule
	}
	if i := slices.IndexFunc(rules, func(r rule) bool { return r.name == q.model }); i >= 0 {
		q.rule = &rules[i]
	}
}
