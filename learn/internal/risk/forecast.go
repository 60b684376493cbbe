package risk

import (
	"cmp"
	"context"
	"errors"
	"maps"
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
	Models
	// youngShare is the rule's part in the model's own quit risk. See youngRuleShare.
	youngShare float64

	// now holds the active players, and away those who are away, active or not.
	now, away *snapshot
	values    []float64
	valued    int // How many players have a value of their own.
	// explainer is nil if the rule gave the quit risk, and lapseExplainer if it gave the lapse risk.
	explainer, lapseExplainer *explainer
	// inferred says that companions stand in for friends.
	inferred bool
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
	set features.Set
}

// Forecast trains on what has been observed, and predicts for the day last observed. The
// earlier forecasts, if any, decide how far each output's model can be trusted against its
// rule. It also predicts with any other methods given, for Evaluate to compare.
func (l *Learner) Forecast(ctx context.Context, s *timeline.State, earlier []*Forecast, others ...Method) (*Forecast, error) {
	f, err := l.newForecaster(ctx, s, others)
	if err != nil {
		return nil, err
	}
	if err := f.fitQuitsAndDamage(ctx, l.settings.Method); err != nil {
		return nil, err
	}
	// The paper has no method for lapses, so it takes the default's.
	if l.settings.Method != Rules {
		if err := f.fitAbsences(ctx); err != nil {
			return nil, err
		}
	}
	f.predict()
	f.chooseRuleShares(earlier)
	f.blendWithRules()
	return f.Forecast, nil
}

// ForecastWith is Forecast without training, by the models of an earlier forecast of the default method.
func (l *Learner) ForecastWith(ctx context.Context, s *timeline.State, m Models, others ...Method) (*Forecast, error) {
	f, err := l.newForecaster(ctx, s, others)
	if err != nil {
		return nil, err
	}
	f.Models, f.set = m, nil
	for _, at := range l.columnsNamed(m.Features) {
		if at == absent {
			return nil, errors.New("the models have a feature that these logs do not")
		}
		f.set = append(f.set, l.set[at])
	}
	if !s.ShowsPlay() {
		f.Lapse, f.Returns, f.Fallbacks = nil, nil, map[string]string{}
		maps.Copy(f.Fallbacks, m.Fallbacks)
		f.Fallbacks[lapseOutput], f.Fallbacks[returnOutput] = noActivity, noActivity
	}
	f.predict()
	f.blendWithRules()
	return f.Forecast, nil
}

// newForecaster predicts by the rules, and by the methods to compare.
func (l *Learner) newForecaster(ctx context.Context, s *timeline.State, others []Method) (*forecaster, error) {
	now, err := l.takeSnapshot(ctx, s, slices.Clone(s.Active))
	if err != nil {
		return nil, err
	}
	away, err := l.takeSnapshot(ctx, s, s.Away())
	if err != nil {
		return nil, err
	}
	if l.gaps, err = l.play.Fit(ctx); err != nil {
		return nil, err
	}
	past := l.history.Before(s.Today.Day + 1)
	f := &forecaster{Learner: l, state: s, past: past, set: features.All(past.Names).On(past), Forecast: &Forecast{
		now: now, away: away, others: map[Method]*predictions{}, inferred: s.InfersCompanions(), knowsStages: s.StagesUnknown() == "",
	}}
	f.values, f.valued = values(cmp.Or(l.settings.ValueHistory, l.history), s, now, l.settings.ValueColumns)
	f.rules = l.predictByRules(s, now, away, f.values)
	f.model = f.rules
	f.model.followers.shares = followerPrior
	for _, method := range others {
		other := *f
		other.Forecast = new(*f.Forecast)
		if err := other.fitQuitsAndDamage(ctx, method); err != nil {
			return nil, err
		}
		other.predict()
		f.others[method] = &other.model
	}
	return f, nil
}

// fitQuitsAndDamage also predicts, if the method is the paper's.
func (f *forecaster) fitQuitsAndDamage(ctx context.Context, method Method) error {
	f.Models = Models{Features: f.set.Names(), Inferred: f.inferred, Collapse: linear.Weights{1, 0, 0}, Fallbacks: map[string]string{}}
	switch method {
	case Default:
		return f.fallBackOnThinData(f.fitByDefault(ctx), quitOutput, damageOutput, followersOutput, valueOutput, quitsOutput, collapseOutput)
	case Patil:
		return errors.Join(
			f.fallBackOnThinData(f.quitsByPatil(ctx), quitOutput, valueOutput, quitsOutput, collapseOutput),
			f.fallBackOnThinData(f.damageByPatil(ctx), damageOutput, followersOutput))
	default:
		return nil
	}
}

func (f *forecaster) own() source { return source{Learner: f.Learner, state: f.state} }

// fallBackOnThinData records that too little data left the rule's predictions in place. It returns any other error.
func (f *forecaster) fallBackOnThinData(err error, outputs ...string) error {
	why, thin := errors.AsType[thinDataError](err)
	if !thin {
		return err
	}
	for _, output := range outputs {
		f.Fallbacks[output] = string(why)
	}
	return nil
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
		p.guildQuits, p.collapse = append(p.guildQuits, o.ExpectedQuits), append(p.collapse, linear.Logit.Mean(f.Collapse.Raw(terms...)))
	}
}

// Shrink drops what only Explain needs, so that many forecasts can wait for Evaluate.
func (f *Forecast) Shrink() {
	f.now.x, f.away.x, f.away.mates, f.explainer, f.lapseExplainer = trees.Matrix{}, trees.Matrix{}, nil, nil, nil
}
