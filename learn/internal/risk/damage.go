package risk

import (
	"context"
	"math"
	"slices"

	"guildgraph/game"
	"guildgraph/learn/internal/ml/linear"
	"guildgraph/learn/internal/timeline"
)

// damageModel predicts damage from a player's reach, and divides it among
// their friends. A server shows a few hundred quits, whose damage is mostly
// chance: trees over many features fit that chance, and do worse than this.
// The JSON names are those of the built-in prior.
type damageModel struct {
	// Size maps sizeTerms to log damage.
	Size linear.Weights `json:"size"`
	// Floor is added to reach, for the friends that a player has yet to make.
	Floor float64 `json:"floor"`
	// Shares maps a friend's followerTerms to the log of their share.
	Shares linear.Weights `json:"shares"`
}

const (
	// followDays is the typical delay between a quit and those that follow it.
	followDays = 3
	// minDamagingQuits is how many quits with damage the model needs. It has few parameters.
	minDamagingQuits = 5
	// enoughDamagingQuits is the number from which a server borrows nothing.
	enoughDamagingQuits = 30
)

// followerPrior is the prior of Shares. It serves until a server's own quits outweigh it.
var followerPrior = linear.Weights{0.5, -0.5, 0.2, 0}

// reach counts a player's friends in the guild. Each counts more the likelier
// they are to quit, and less the more other friends they have to share the blame.
func reach(e *snapshot, risks []float64, row int) (sum float64) {
	for _, m := range e.mates[row] {
		sum += math.Cbrt(risks[m.row]) / math.Sqrt(float64(2+len(e.mates[m.row])))
	}
	return sum
}

func followerTerms(e *snapshot, risks []float64, m mate) [3]float64 {
	return [3]float64{math.Log(risks[m.row] + 1e-4), math.Log(float64(2 + len(e.mates[m.row]))), math.Log(float64(m.bond) + 0.05)}
}

// guildmates describes the rest of a member's guild.
type guildmates struct{ count, expectedQuits float64 }

func guildmatesByRow(s *timeline.State, e *snapshot, risks []float64) []guildmates {
	others := make([]guildmates, len(risks))
	for _, o := range outlooks(s, e, risks) {
		for _, row := range o.rows {
			others[row] = guildmates{float64(len(o.rows) - 1), max(0, o.ExpectedQuits-risks[row])}
		}
	}
	return others
}

// departure is a snapshot row whose player quits, or might.
type departure struct {
	from  *snapshot
	row   int
	risks []float64
	guild guildmates
	// These two are for a quit that happened. maturity is about the share of its damage that has had time to appear.
	ledger   *timeline.Ledger
	maturity float64
}

func (d departure) stint() int32    { return d.from.stints[d.row] }
func (d departure) damage() float64 { return d.ledger.Damage[d.stint()] }

// sizeTerms has only reach where ties are observed. Inferred companions are a few of a player's
// friends, so there the rule and the whole guild count too, and whether the player still plays and leads.
func (d departure) sizeTerms(floor float64, inferred bool) []float64 {
	terms := []float64{math.Log(reach(d.from, d.risks, d.row) + floor)}
	if inferred {
		companionShare := float64(len(d.from.mates[d.row])) / max(d.guild.count, 1)
		terms = append(terms, companionShare, math.Log(d.guild.expectedQuits+0.05), math.Log1p(float64(d.from.away[d.row])), float64(d.from.standing[d.row]))
	}
	return terms
}

// departures returns the rows whose players went on to quit within the horizon, and counts the quits with damage.
func (src source) departures(risks [][]float64) (all []departure, damaging int) {
	s, ledger, counted := src.state, src.state.Ledger(), map[int32]bool{}
	for i, e := range src.examples {
		others := guildmatesByRow(s, e, risks[i])
		for row, stint := range e.stints {
			if !e.quitBefore(s, row, e.after(src.settings.HorizonDays)) {
				continue
			}
			maturity := -math.Expm1(-float64(s.ObservedSince(s.Stints[stint].Until)+0.01) / followDays)
			all = append(all, departure{e, row, risks[i], others[row], &ledger, maturity})
			if ledger.Damage[stint] > 0 {
				counted[stint] = true
			}
		}
	}
	return all, len(counted)
}

// fitDamage learns from the server's own quits, with its peers' while those are few. With too few of both, it returns the prior's model.
func (f *forecaster) fitDamage(ctx context.Context, risks [][]float64) (*damageModel, error) {
	inferred := f.state.InfersCompanions()
	departures, own := f.own().departures(risks)
	f.DamagingQuits = own
	borrowed, damaging := game.Borrowed{Output: damageOutput}, own
	if own < enoughDamagingQuits {
		peers, err := f.peers(ctx)
		if err != nil {
			return nil, err
		}
		for _, src := range peers {
			if src.state.InfersCompanions() != inferred {
				continue
			}
			if theirs, n := src.departures(src.pastRisks(f.Quit, src.columnsFor(f.set))); n > 0 {
				departures, damaging, borrowed.Servers = append(departures, theirs...), damaging+n, append(borrowed.Servers, src.name)
			}
		}
	}
	if prior := f.prior().damage(inferred); prior != nil && damaging < enoughDamagingQuits/2 {
		f.Borrowed = append(f.Borrowed, game.Borrowed{Output: damageOutput, Prior: true, Weight: 1})
		return prior, nil
	}
	if damaging < minDamagingQuits {
		return nil, errFewFollowed
	}
	model, err := fitDamage(ctx, departures, inferred)
	if err == nil && damaging > own {
		borrowed.Weight = linear.Round(1 - float64(own)/float64(damaging))
		f.Borrowed = append(f.Borrowed, borrowed)
	}
	return model, err
}

const errFewFollowed = thinDataError("fewer than 5 quits in the logs were followed by a friend's")

func fitDamage(ctx context.Context, departures []departure, inferred bool) (m *damageModel, err error) {
	m = &damageModel{}
	for _, d := range departures {
		m.Floor += reach(d.from, d.risks, d.row) / float64(len(departures)) / 10
	}
	size := linear.Problem{Link: linear.Log, Prior: []float64{1}, L2: 30}
	if inferred {
		// Most have no companion, so the mean reach is no guide. This is the reach of one companion at a 5% risk.
		m.Floor, size.Prior = 0.2, []float64{0.3, 1, 0.5, -0.5, 0}
	}
	if m.Floor == 0 {
		return nil, errFewFollowed
	}
	for _, d := range departures {
		size.Add(d.damage(), math.Log(d.maturity), d.sizeTerms(m.Floor, inferred)...)
	}
	if m.Size, err = size.Fit(ctx); err != nil {
		return nil, err
	}
	m.Shares, err = fitShares(ctx, departures)
	return m, err
}

func fitShares(ctx context.Context, departures []departure) (linear.Weights, error) {
	const maxPairs = 200_000
	pairs := 0
	for _, d := range departures {
		pairs += len(d.from.mates[d.row])
	}
	p := linear.Problem{Link: linear.Log, Prior: slices.Clip(followerPrior[:3]), L2: 100}
	for i := 0; i < len(departures); i += 1 + pairs/maxPairs {
		d := departures[i]
		for _, m := range d.from.mates[d.row] {
			terms := followerTerms(d.from, d.risks, m)
			p.Add(blameOn(*d.ledger, d.stint(), d.from.stints[m.row]), math.Log(d.maturity), terms[:]...)
		}
	}
	return p.Fit(ctx)
}

// blameOn returns the share of the follower's quit that falls on the leader's.
func blameOn(ledger timeline.Ledger, leader, follower int32) float64 {
	for _, b := range ledger.Followed[follower] {
		if b.Stint == leader {
			return b.Share
		}
	}
	return 0
}

func (m *damageModel) predict(s *timeline.State, e *snapshot, risks []float64, inferred bool) []float64 {
	damage, guilds := make([]float64, len(e.players)), guildmatesByRow(s, e, risks)
	for row, stint := range e.stints {
		if stint != noStint {
			d := departure{from: e, row: row, risks: risks, guild: guilds[row]}
			others := len(s.Guilds[s.Stints[stint].Guild].Members) - 1
			damage[row] = min(float64(others), linear.Log.Mean(m.Size.Raw(d.sizeTerms(m.Floor, inferred)...)))
		}
	}
	return damage
}
