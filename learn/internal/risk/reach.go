package risk

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"guildgraph/game"
	"guildgraph/learn/internal/timeline"
)

// leaving is a quit or a lapse, with the score that says whom to contact about it.
type leaving struct {
	score, rule, what string
	// days is how long after a cutoff the outcome is known.
	days     int
	outcomes func(*Forecast) outcomes
	// priority is the score of a row.
	priority func(f *Forecast, p *predictions, row int) float64
}

// Reach says, for quits and then for lapses, whom contacting so many players at each cutoff would have reached.
// It leaves out either if no forecast is old enough to judge, or if nobody left.
func (l *Learner) Reach(s *timeline.State, forecasts []*Forecast, contacts int) []game.Reach {
	ev, all := l.newEvaluator(s), []game.Reach{}
	valued := slices.ContainsFunc(forecasts, func(f *Forecast) bool { return f.valued > 0 })
	for _, d := range []leaving{
		{valueOutput, quitRule, "left their guild", l.settings.HorizonDays, ev.quits,
			func(_ *Forecast, p *predictions, row int) float64 { return p.value[row] }},
		{"lapse_value_at_risk", lapseRule, "left the game", lapseSpan.To, ev.lapses,
			func(f *Forecast, p *predictions, row int) float64 { return p.lapse[row] * f.values[row] }},
	} {
		if valued {
			d.rule = "own value × " + d.rule
		}
		if r := ev.reach(d, forecasts, contacts); r.All.Players > 0 {
			r.Summary = describeReach(r, d.what, valued)
			all = append(all, r)
		}
	}
	return all
}

func (ev *evaluator) reach(d leaving, forecasts []*Forecast, contacts int) game.Reach {
	r := game.Reach{Score: d.score, Contacts: contacts, RuleName: d.rule}
	// A lapse spans two weekly cutoffs, so a player counts once, at the value that they first had.
	values, byModel, byRule := map[int32]float64{}, map[int32]bool{}, map[int32]bool{}
	for _, f := range forecasts {
		if !ev.canJudge(f, d.days) {
			continue
		}
		o := d.outcomes(f).only(func(p int32) bool { return f.contactable(f.row(p)) })
		if len(o.truth) > 0 {
			r.Weeks++
		}
		for i, p := range o.groups {
			if _, counted := values[p]; !counted && o.truth[i] > 0 {
				values[p] = f.values[f.row(p)]
				r.All.Players, r.All.Value = r.All.Players+1, r.All.Value+values[p]
			}
		}
		count := func(by *predictions, reached map[int32]bool, sum *game.Leavers) {
			for _, i := range ev.firstCases(d, f, o, by, contacts) {
				if p := o.groups[i]; o.truth[i] > 0 && !reached[p] {
					reached[p], sum.Players, sum.Value = true, sum.Players+1, sum.Value+values[p]
				}
			}
		}
		count(&f.predictions, byModel, &r.Model)
		count(&f.rules, byRule, &r.Rule)
	}
	return r
}

// contactable reports whether the default lists would name a row's player.
func (f *Forecast) contactable(row int) bool {
	return !f.knowsStages || f.now.stages[row] == game.StagePlaying
}

func (f *Forecast) row(player int32) int {
	row, _ := slices.BinarySearch(f.now.players, game.Player(player))
	return row
}

// firstCases returns the n cases of highest priority. The risk breaks ties, since most players have
// bought nothing, and then chance does, since a rule gives a whole guild one risk.
func (ev *evaluator) firstCases(d leaving, f *Forecast, o outcomes, by *predictions, n int) []int {
	risks, priorities := o.predicted(by), make([]float64, len(o.groups))
	for i, p := range o.groups {
		priorities[i] = d.priority(f, by, f.row(p))
	}
	order := rand.New(rand.NewPCG(ev.settings.Seed, uint64(f.now.day))).Perm(len(risks))
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(priorities[b], priorities[a]), cmp.Compare(risks[b], risks[a]))
	})
	return order[:min(n, len(order))]
}

func describeReach(r game.Reach, what string, valued bool) string {
	weeks, worth, ruleWorth := fmt.Sprintf("%d weeks", r.Weeks), "", ""
	if r.Weeks == 1 {
		weeks = "1 week"
	}
	if valued {
		worth, ruleWorth = fmt.Sprintf(", worth %.0f of %.0f", r.Model.Value, r.All.Value), fmt.Sprintf(", worth %.0f", r.Rule.Value)
	}
	return fmt.Sprintf("Contacting the first %d players a week by %s, for %s, would have reached %d of the %d who %s%s. The simple rule (%s) would have reached %d%s.",
		r.Contacts, r.Score, weeks, r.Model.Players, r.All.Players, what, worth, r.RuleName, r.Rule.Players, ruleWorth)
}
