package recommend

import (
	"math"
	"slices"

	"guildgraph/game"
	"guildgraph/learn/internal/ml/parallel"
	"guildgraph/learn/internal/ml/pathnet"
	"guildgraph/learn/internal/ml/scalar"
	"guildgraph/learn/internal/ml/trees"
	"guildgraph/learn/internal/recommend/match"
	"guildgraph/learn/internal/timeline"
)

// example is a join, with the candidates as they stood on a day in the week before it.
type example struct {
	join
	// choice.chosen is −1 if the guild was no candidate.
	choice
	paths pathnet.Paths
	// daysLeft counts the days from the example to the cutoff.
	daysLeft int
	// ruleRanks holds the guild's rank by each of the baselines, and ruleStay the rule's stay chance.
	ruleRanks []int
	ruleStay  float64
}

// newcomerWeight is that of a join by a player whom the logs had not named. Nothing is known of them, so they all teach much the same.
const newcomerWeight = 0.4

// weekly reports whether the example was taken a whole number of weeks before the cutoff. Each join has at most one such.
func (e example) weekly() bool { return e.daysLeft%horizon == 0 }

// addExamples describes the candidates of those who join in the week after a state.
func (c *trainingSet) addExamples(s *timeline.State, net *embeddedNet, next joins) error {
	profiles := match.NewProfileBuilder(s, c.schema.Encoder)
	now := newServerState(c.schema, c.Options, match.NewBoard(s, c.schema), func(p game.Player) facts {
		if int(p) >= len(s.Players) {
			return noFacts
		}
		return factsOf(c.schema.Columns, s.Players[p].Portrait)
	})
	matcher := now.board.NewMatcher()
	parties := map[[2]game.Guild]float64{}
	for _, j := range next {
		parties[[2]game.Guild{j.from, j.guild}]++
	}
	for _, j := range next {
		player := match.UnknownPlayer(c.schema.Encoder)
		if int(j.player) < len(s.Players) {
			player = profiles.Build(j.player)
		}
		matcher.SetPlayer(&player)
		allowed := now.allowed(&player, now.facts(j.player), false)
		guilds := matcher.Candidates(nil, allowed)
		scores, err := net.scores(j.player, &player, guilds)
		if err != nil {
			return err
		}
		e := example{join: j, daysLeft: len(c.history.Days) - s.Days, ruleStay: float64(matcher.Guilds[j.guild].Stays)}
		e.choice = choice{c.features.Rows(matcher, guilds, scores), slices.Index(guilds, j.guild), 1 / float64(parallel.Chunks(horizon, c.stride))}
		e.paths = matcher.Paths(guilds).Clone()
		if int(j.player) >= len(s.Players) {
			e.weight *= newcomerWeight
		}
		if j.from != game.NoGuild {
			// Those who move from one guild to another together are partly one decision.
			e.weight /= math.Sqrt(parties[[2]game.Guild{j.from, j.guild}])
		}
		if e.weekly() {
			for _, r := range baselines {
				e.ruleRanks = append(e.ruleRanks, r.rank(matcher, allowed, j.guild))
			}
		}
		c.examples = append(c.examples, e)
	}
	return nil
}

// trainable returns the examples of joins before a time that have the joined guild among two or more candidates.
func (c *trainingSet) trainable(before game.Time) []example {
	return slices.DeleteFunc(slices.Clone(c.examples), func(e example) bool { return e.chosen < 0 || e.rows.Rows() < 2 || e.at >= before })
}

// distinct counts the different joins among examples.
func distinct(examples []example) int {
	seen := map[join]bool{}
	for _, e := range examples {
		seen[e.join] = true
	}
	return len(seen)
}

// reorder returns a matrix with the given columns of another. A column of −1 is missing throughout.
func reorder(x trees.Matrix, columns []int) trees.Matrix {
	to := trees.Matrix{Values: make([]float32, 0, x.Rows()*len(columns)), Columns: len(columns)}
	for i := range x.Rows() {
		row := x.Row(i)
		for _, column := range columns {
			if column < 0 {
				to.Values = append(to.Values, scalar.Missing)
			} else {
				to.Values = append(to.Values, row[column])
			}
		}
	}
	return to
}
