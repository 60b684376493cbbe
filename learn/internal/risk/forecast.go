package risk

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"guildgraph/game"
	"guildgraph/learn/internal/features"
	"guildgraph/learn/internal/ml/linear"
	"guildgraph/learn/internal/ml/trees"
	"guildgraph/learn/internal/timeline"
)

// The outputs, as summaries and backtests name them.
const (
	quitOutput      = "quit_risk"
	damageOutput    = "damage_if_quit"
	lapseOutput     = "lapse_risk"
	returnOutput    = "return_chance"
	followersOutput = "followers"
	valueOutput     = "value_at_risk"
	quitsOutput     = "expected_quits"
	collapseOutput  = "collapse_risk"
)

// predictions holds one method's outputs. Only lapse means anything for a player in no guild.
type predictions struct {
	// By row of the snapshot.
	quit, damage, lapse, value []float64
	// By row of Forecast.away.
	returns []float64
	// In the order of Forecast.Outlooks.
	guildQuits, collapse []float64
	followers            followerModel
}

// Forecast is what is expected of every active player and their guilds, at one cutoff.
type Forecast struct {
	// predictions is what is published: the model's, blended with the rules' by ruleShares.
	predictions
	Outlooks []Outlook

	model, rules predictions
	// others holds the quits and damage of methods that were asked for only to compare.
	others map[Method]*predictions
	// ruleShares and fallbacks say, by output, how much of it is the rule's, and why all of it is.
	ruleShares map[string]float64
	fallbacks  map[string]string
	borrowed   []game.Borrowed
	// youngShare is the rule's part in the model's own quit risk. See youngRuleShare.
	youngShare float64

	// now holds the active players, and away those who are away, active or not.
	now, away *snapshot
	values    []float64
	valued    int // How many players have a value of their own.
	// explainer is nil if the rule gave the quit risk, and lapseExplainer if it gave the lapse risk.
	explainer, lapseExplainer *explainer
	// inferred says that companions stand in for friends. damagingQuits counts the quits that showed who follows whom.
	inferred      bool
	damagingQuits int
	// knowsStages says that the logs told who was playing.
	knowsStages bool
}

// forecaster holds what the steps of one forecast share.
type forecaster struct {
	*Learner
	*Forecast
	state *timeline.State
	past  *game.History
	// set has the features that had data by the cutoff.
	set         features.Set
	calibration linear.Weights // Of collapse risk.
}

// Forecast trains on what has been observed, and predicts for the day last observed. The
// earlier forecasts, if any, decide how far each output's model can be trusted against its
// rule. It also predicts with any other methods given, for Evaluate to compare.
func (l *Learner) Forecast(ctx context.Context, s *timeline.State, earlier []*Forecast, others ...Method) (*Forecast, error) {
	now, err := l.takeSnapshot(ctx, s, slices.Clone(s.Active))
	if err != nil {
		return nil, err
	}
	away, err := l.takeSnapshot(ctx, s, s.Away())
	if err != nil {
		return nil, err
	}
	f := &Forecast{now: now, away: away, others: map[Method]*predictions{}, inferred: s.InfersCompanions(), knowsStages: s.StagesUnknown() == ""}
	f.values, f.valued = values(cmp.Or(l.settings.ValueHistory, l.history), s, now, l.settings.ValueColumns)
	f.rules = l.predictByRules(s, now, away, f.values)
	past := l.history.Before(s.Today.Day + 1)
	main := forecaster{Learner: l, Forecast: f, state: s, past: past, set: features.All(past.Names).On(past)}
	for _, method := range others {
		other := main
		other.Forecast = &Forecast{now: now, rules: f.rules}
		if err := other.predictQuitsAndDamage(ctx, method); err != nil {
			return nil, err
		}
		f.others[method] = &other.model
	}
	if err := main.predictQuitsAndDamage(ctx, l.settings.Method); err != nil {
		return nil, err
	}
	// The paper has no method for lapses, so it takes the default's.
	if l.settings.Method != Rules {
		if err := main.predictAbsences(ctx); err != nil {
			return nil, err
		}
	}
	main.derive(&f.model)
	f.rules.followers = f.model.followers.byRule()
	main.publish(earlier)
	return f, nil
}

func (f *forecaster) own() source { return source{Learner: f.Learner, state: f.state} }

func (f *forecaster) predictQuitsAndDamage(ctx context.Context, method Method) error {
	f.model, f.fallbacks = f.rules, map[string]string{}
	f.model.followers.shares, f.calibration = followerPrior, linear.Weights{1, 0, 0}
	switch method {
	case Default:
		return f.fallBackOnThinData(f.predictByDefault(ctx), quitOutput, damageOutput, followersOutput, valueOutput, quitsOutput, collapseOutput)
	case Patil:
		return errors.Join(
			f.fallBackOnThinData(f.quitsByPatil(ctx), quitOutput, valueOutput, quitsOutput, collapseOutput),
			f.fallBackOnThinData(f.damageByPatil(ctx), damageOutput, followersOutput))
	default:
		return nil
	}
}

// fallBackOnThinData records that too little data left the rule's predictions in place. It returns any other error.
func (f *forecaster) fallBackOnThinData(err error, outputs ...string) error {
	why, thin := errors.AsType[thinDataError](err)
	if !thin {
		return err
	}
	for _, output := range outputs {
		f.fallbacks[output] = string(why)
	}
	return nil
}

func (f *forecaster) predictByDefault(ctx context.Context) error {
	quits, err := f.fitQuits(ctx)
	if err != nil {
		return err
	}
	f.youngShare = youngRuleShare(f.state)
	f.model.quit, f.explainer = blendOdds(quits.risks(f.now), f.rules.quit, f.youngShare), &explainer{f.set, quits.explain}
	f.scaleBorrowed(quitOutput, 1-f.youngShare)

	risks := f.own().pastRisks(quits.ensemble, quits.columns)
	if f.calibration, err = f.fitCollapse(ctx, f.state, risks); err != nil {
		return err
	}
	damage, err := f.fitDamage(ctx, quits, risks)
	if err == nil {
		f.model.damage, f.model.followers.shares = damage.predict(f.state, f.now, f.model.quit), damage.Shares
	}
	return f.fallBackOnThinData(err, damageOutput, followersOutput)
}

func (f *forecaster) quitsByPatil(ctx context.Context) error {
	quits, err := f.fitPatilQuits(ctx, f.state, f.past)
	if err == nil {
		f.model.quit, f.explainer = quits.predict(f.now), &explainer{quits.set, quits.contributions}
		for row, risk := range f.model.quit {
			f.model.quit[row] = min(max(risk, 0), 1) // A sum of leaves may round past either end.
		}
	}
	return err
}

func (f *forecaster) damageByPatil(ctx context.Context) error {
	damage, err := f.fitPatilDamage(ctx, f.state, f.past, f.state.Ledger())
	if err == nil {
		f.model.damage = damage.predict(f.now)
		for row, x := range f.model.damage {
			f.model.damage[row] = max(x, 0)
		}
	}
	return err
}

// derive fills in the outputs that follow from quit risk and damage.
func (f *forecaster) derive(p *predictions) {
	p.followers.risks, p.followers.damage, p.followers.partial = p.quit, p.damage, f.inferred
	p.value = make([]float64, len(p.quit))
	for row, risk := range p.quit {
		loss := f.values[row]
		for _, next := range p.followers.of(f.now, row) {
			loss += float64(next.chance) * f.values[next.row]
		}
		p.value[row] = risk * loss
	}
	f.Outlooks, p.guildQuits, p.collapse = outlooks(f.state, f.now, p.quit), nil, nil
	for _, o := range f.Outlooks {
		terms := o.collapseTerms(collapseDays / float64(f.settings.HorizonDays))
		p.guildQuits, p.collapse = append(p.guildQuits, o.ExpectedQuits), append(p.collapse, linear.Logit.Mean(f.calibration.Raw(terms...)))
	}
}

// Borrowed says what the models took from the prior and from other servers.
func (f *Forecast) Borrowed() []game.Borrowed { return f.borrowed }

// Shrink drops what only Explain needs, so that many forecasts can wait for Evaluate.
func (f *Forecast) Shrink() {
	f.now.x, f.away.x, f.away.mates, f.explainer, f.lapseExplainer = trees.Matrix{}, trees.Matrix{}, nil, nil, nil
}
