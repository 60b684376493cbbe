package response_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"

	"guildgraph/game"
	"guildgraph/internal/estimate"
	"guildgraph/learn/internal/recommend/response"
)

// simulate shows 1,500 lists a week for four weeks, of 5 guilds among 40, and returns the last week's accepted applications for each list.
// Players apply by their own taste, and less often further down. Every other guild is choosy. With noise, the feedback says nothing of either.
func simulate(seed uint64, learn, noise bool) float64 {
	const guilds, lists = 40, 1500
	r, static := rand.New(rand.NewPCG(seed, 1)), rand.New(rand.NewPCG(seed, 2))
	var feedback []game.Feedback
	var accepted float64
	for week := range 4 {
		boosts := response.Boosts(feedback)
		accepted = 0
		for n := range lists {
			taste, keys, order := make([]float64, guilds), make([]float64, guilds), make([]int, guilds)
			explored := r.Float64() < response.ExploredShare
			for g := range taste {
				taste[g] = r.NormFloat64()
				if keys[g] = -taste[g]; learn && !explored {
					keys[g] -= boosts[game.HashGuild(strconv.Itoa(g))]
				}
			}
			floats.Argsort(keys, order)
			f := game.Feedback{Recommendation: fmt.Sprint(week, " ", n), Event: game.Shown, Explored: explored}
			for _, g := range order[:5] {
				f.List = append(f.List, game.HashGuild(strconv.Itoa(g)))
			}
			for place, g := range order[:5] {
				applies, accepts := r.Float64() < 0.05*math.Exp(taste[g]/2)/float64(place+1), r.Float64() < []float64{0.9, 0.15}[g%2]
				accepted += estimate.One(applies && accepts)
				if noise {
					applies, accepts = static.Float64() < 0.1, static.Float64() < 0.5
				}
				if feedback = append(feedback, f); applies {
					last := &feedback[len(feedback)-1]
					last.Guild, last.Event = strconv.Itoa(g), map[bool]game.Response{true: game.Accepted, false: game.Rejected}[accepts]
				}
			}
		}
	}
	return accepted / lists
}

func TestFeedbackRaisesAcceptedApplicationsAndNoiseDoesNoHarm(t *testing.T) {
	var without, with, noisy float64
	for seed := range uint64(8) {
		without, with, noisy = without+simulate(seed, false, false), with+simulate(seed, true, false), noisy+simulate(seed, true, true)
	}
	t.Logf("against no learning: %.2f with feedback, %.2f with noise", with/without, noisy/without)
	if with < 1.2*without || noisy < 0.97*without {
		t.Fail()
	}
}
