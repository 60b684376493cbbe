package recommend

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"guildgraph/game"
)

// Spread orders a player's guilds by
//
//	log chance + the guild's boost from feedback − its penalty + spreadNoise × Gumbel noise
//
// The penalties are the prices of an ascending auction (Bertsekas, 1988) for first places among the
// players in no guild, of which each guild may have SpreadLimit times its share of the server's room. An
// oversubscribed guild keeps those who would lose most by their second choice.
const (
	// spreadNoise lets players who look alike, as newcomers do, get different guilds. It is fixed for a player and a guild.
	spreadNoise = 0.5
	// A penalty rises by at least minPenaltyStep, and for at most maxAuctionRounds: join rules can make the quotas impossible to meet.
	minPenaltyStep   = 0.01
	maxAuctionRounds = 300
	// maxPenalty keeps a guild first for a player whose chance of choosing it is about a thousand times that of any other.
	maxPenalty = 7
	// guildsAtCap is how many guilds must share the largest size for it to be taken as the game's cap.
	guildsAtCap = 3

	noSpreadReason = "the run is from before spread existed; start a new run"
)

// sortKeys returns what a query's candidates are ordered by. The caller must not change them.
func (a *Advisor) sortKeys(q *query, s candidates) []float64 {
	if !q.spread {
		return s.chances
	}
	keys := a.noisyLogChances(q.now, q.Player, s)
	for i, g := range s.guilds {
		if int(g) < len(a.Penalties) {
			keys[i] -= a.Penalties[g]
		}
		keys[i] = math.Exp(keys[i])
	}
	return keys
}

func (a *Advisor) noisyLogChances(now *serverState, player string, s candidates) []float64 {
	values, boosted := make([]float64, len(s.guilds)), !a.Explores(player)
	for i, g := range s.guilds {
		gumbel := -math.Log(-math.Log(playerHash(player + "\x00" + now.guilds.list[g])))
		values[i] = math.Log(s.chances[i]) + spreadNoise*gumbel
		if boosted && int(g) < len(a.Boosts) {
			values[i] += a.Boosts[g]
		}
	}
	return values
}

// setPenalties holds the auction among those of some players who are in no guild.
func (a *Advisor) setPenalties(players []game.Player, scored []candidates) {
	var bidders []bidder
	for n, p := range players {
		if a.Seekers[p].Guild == game.NoGuild && len(scored[n].guilds) > 0 {
			bidders = append(bidders, bidder{scored[n].guilds, a.noisyLogChances(a.cutoff, a.Players[p], scored[n])})
		}
	}
	a.Penalties = auction(bidders, quotas(a.cutoff.rooms(), cmp.Or(a.Options.SpreadLimit, defaultSpreadLimit)*float64(len(bidders))))
}

// rooms returns how many players each guild could take in: as many as it has active members, or its free places if those are fewer.
func (now *serverState) rooms() []float64 {
	board, atLargest := now.board, 0
	for _, g := range board.Popular {
		if board.Guilds[g].Size == board.Largest {
			atLargest++
		}
	}
	rooms := make([]float64, len(board.Guilds))
	for _, g := range board.Popular {
		guild, rules := &board.Guilds[g], &now.joinRules[g]
		switch {
		case rules.closed:
		case rules.capacity > 0:
			rooms[g] = min(float64(guild.Active), rules.capacity-float64(guild.Size))
		case atLargest >= guildsAtCap:
			rooms[g] = float64(min(guild.Active, board.Largest-guild.Size))
		default:
			rooms[g] = float64(guild.Active)
		}
	}
	return rooms
}

// quotas shares out first places in proportion to room, rounding up.
func quotas(rooms []float64, firstPlaces float64) []int {
	total, places := floats.Sum(rooms), make([]int, len(rooms))
	for g, room := range rooms {
		if room > 0 {
			places[g] = int(math.Ceil(firstPlaces * room / total))
		}
	}
	return places
}

// bidder is a player's candidates, with what each is worth to them.
type bidder struct {
	guilds []game.Guild
	values []float64
}

// best returns the bidder's first choice at some penalties, and its lead over the second.
func (b bidder) best(penalties []float64) (first game.Guild, lead float64) {
	top, second := math.Inf(-1), math.Inf(-1)
	first = b.guilds[0]
	for i, g := range b.guilds {
		if value := b.values[i] - penalties[g]; value > top {
			first, top, second = g, value, top
		} else if value > second {
			second = value
		}
	}
	return first, top - second
}

// auction raises the penalty of each guild that is over its quota, until none is.
func auction(bidders []bidder, quotas []int) (penalties []float64) {
	penalties = make([]float64, len(quotas))
	leads := make([][]float64, len(quotas))
	for round, raised := 0, true; raised && round < maxAuctionRounds; round++ {
		for _, b := range bidders {
			g, lead := b.best(penalties)
			leads[g] = append(leads[g], lead)
		}
		raised = false
		for g, list := range leads {
			if excess := len(list) - quotas[g]; excess > 0 && penalties[g] < maxPenalty {
				slices.Sort(list)
				penalties[g], raised = min(penalties[g]+list[excess-1]+minPenaltyStep, maxPenalty), true
			}
			leads[g] = list[:0]
		}
	}
	return penalties
}
