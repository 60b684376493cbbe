package risk

import (
	"fmt"
	"math"
	"slices"

	"guildgraph/learn/internal/ml/linear"
)

// HeldOutDays is how far back the forecasts reach by which a model is judged.
// It takes four weeks to see whether a guild collapsed.
const HeldOutDays = 28

// minHeldOutPositives is the fewest for which a comparison with the rule is more than chance.
const minHeldOutPositives = 10

// minDecisivePositives is the fewest among playing players for which the other players' are set aside.
const minDecisivePositives = 30

// chooseRuleShares decides how far the held-out weeks call for each output to be blended with its rule.
// The papers' methods and the rules are published as they are.
func (f *forecaster) chooseRuleShares(earlier []*Forecast) {
	f.RuleShares = map[string]float64{}
	if f.settings.Method != Default {
		return
	}
	oldest := f.history.Calendar.Day(f.state.Now) - HeldOutDays
	heldOut := slices.DeleteFunc(slices.Clone(earlier), func(e *Forecast) bool { return e.now.day+1 < oldest })
	ev := f.newEvaluator(f.state)
	for _, out := range ev.outputs() {
		if f.Fallbacks[out.name] != "" {
			continue
		}
		share, verdict := ev.chooseRuleShare(ev.decisive(out, heldOut), heldOut)
		if share > 0 {
			f.RuleShares[out.name] = share
			f.scaleBorrowed(out.name, 1-share)
		}
		if share == 1 {
			f.Fallbacks[out.name] = verdict
		}
	}
}

// decisive returns the cases that decide between an output's model and its rule: the playing players', if they are enough.
func (ev *evaluator) decisive(out output, heldOut []*Forecast) output {
	if out.ofPlayers && ev.blended(out.amongPlaying(), heldOut, 0).Quality().Positives >= minDecisivePositives {
		return out.amongPlaying()
	}
	return out
}

// chooseRuleShare returns 0 if the model did as well as its rule on the output's chief
// metric. Otherwise it returns the smallest share of the rule with which it would have done better: the
// held-out models had less to learn from than today's, so the best share then is too much now.
func (ev *evaluator) chooseRuleShare(out output, heldOut []*Forecast) (share float64, verdict string) {
	model := ev.blended(out, heldOut, 0).Quality()
	if len(model.Metrics) == 0 || model.Positives < minHeldOutPositives || model.Metrics[0].Model >= model.Metrics[0].Rule {
		return 0, ""
	}
	chief := model.Metrics[0]
	for _, share := range []float64{0.1, 0.25, 0.5, 0.75} {
		if ev.blended(out, heldOut, share).Quality().Metrics[0].Model > chief.Rule {
			return share, ""
		}
	}
	return 1, fmt.Sprintf("on held-out weeks the model's %s was %.3f, and the rule's %.3f", chief.Metric, chief.Model, chief.Rule)
}

// blendWithRules blends quit risk and damage first, since the other outputs follow from them.
func (f *forecaster) blendWithRules() {
	if f.predictions = f.model; len(f.RuleShares) == 0 {
		return
	}
	p, shares := &f.predictions, f.RuleShares
	p.quit = blendOdds(p.quit, f.rules.quit, shares[quitOutput])
	p.damage = blendAmounts(p.damage, f.rules.damage, shares[damageOutput])
	p.lapse = blendOdds(p.lapse, f.rules.lapse, shares[lapseOutput])
	p.returns = blendOdds(p.returns, f.rules.returns, shares[returnOutput])
	p.followers.ruleShare = shares[followersOutput]
	f.derive(p)
	p.value = blendAmounts(p.value, f.rules.value, shares[valueOutput])
	p.guildQuits = blendAmounts(p.guildQuits, f.rules.guildQuits, shares[quitsOutput])
	p.collapse = blendOdds(p.collapse, f.rules.collapse, shares[collapseOutput])
	if shares[quitOutput] == 1 {
		f.explainer = nil
	}
	if shares[lapseOutput] == 1 {
		f.lapseExplainer = nil
	}
}

func blendAmounts(model, rule []float64, ruleShare float64) []float64 {
	return blend(model, rule, ruleShare, func(m, r float64) float64 { return (1-ruleShare)*m + ruleShare*r })
}

// blendOdds averages probabilities in log-odds, so that Shapley contributions stay exact.
func blendOdds(model, rule []float64, ruleShare float64) []float64 {
	return blend(model, rule, ruleShare, func(m, r float64) float64 {
		return linear.Logit.Mean((1-ruleShare)*logit(m) + ruleShare*logit(r))
	})
}

func blend(model, rule []float64, ruleShare float64, mean func(model, rule float64) float64) []float64 {
	switch ruleShare {
	case 0:
		return model
	case 1:
		return rule
	}
	blended := make([]float64, len(model))
	for i := range blended {
		blended[i] = mean(model[i], rule[i])
	}
	return blended
}

func logit(p float64) float64 {
	const tiny = 1e-12
	return math.Log(max(p, tiny) / max(1-p, tiny))
}
