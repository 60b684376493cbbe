package risk

import (
	"context"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/learn/internal/ml/linear"
	"guildgraph/learn/internal/ml/trees"
)

// Models is what one day's training gives, with which later days can be forecast. It holds nothing
// about any one player. Its fields, and theirs, are exported for gob. A model is nil where a rule stands in.
type Models struct {
	// Features names the models' columns, in order.
	Features             []string
	Quit, Lapse, Returns *ensemble
	// QuitCorrection converts log-odds for the training window into log-odds for the horizon.
	QuitCorrection float64
	Damage         *damageModel
	// Inferred says that Damage was fitted to companions, in place of friends. DamagingQuits counts the quits that showed who follows whom.
	Inferred      bool
	DamagingQuits int
	Collapse      linear.Weights
	// RuleShares and Fallbacks say, by output, how much of it is the rule's, and why all of it is.
	RuleShares map[string]float64
	Fallbacks  map[string]string
	Borrowed   []game.Borrowed
}

// fitByDefault trains the default method's models of quits, collapse and damage.
func (f *forecaster) fitByDefault(ctx context.Context) error {
	quits, err := f.fitQuits(ctx)
	if err != nil {
		return err
	}
	f.Quit = quits
	f.scaleBorrowed(quitOutput, 1-youngRuleShare(f.state))
	risks := f.own().pastRisks(quits, f.columns(f.set))
	if f.Collapse, err = f.fitCollapse(ctx, f.state, risks); err != nil {
		return err
	}
	f.Damage, err = f.fitDamage(ctx, risks)
	return f.fallBackOnThinData(err, damageOutput, followersOutput)
}

// fitAbsences trains the models of lapses and returns.
func (f *forecaster) fitAbsences(ctx context.Context) (err error) {
	f.Lapse, err = lapses.fit(ctx, f, f.prior().Lapse)
	if err := f.fallBackOnThinData(err, lapseOutput); err != nil {
		return err
	}
	f.Returns, err = returns.fit(ctx, f, nil)
	return f.fallBackOnThinData(err, returnOutput)
}

// predict replaces the rules' predictions with the models', where there are any.
func (f *forecaster) predict() {
	c := f.columns(f.set)
	explainerOf := func(model *ensemble) *explainer {
		return &explainer{f.set, func(ctx context.Context, x trees.Matrix) ([]float64, error) { return model.contributions(ctx, c.of(x)) }}
	}
	if f.Quit != nil {
		f.youngShare = youngRuleShare(f.state)
		f.model.quit, f.explainer = blendOdds(f.quitRisks(c), f.rules.quit, f.youngShare), explainerOf(f.Quit)
	}
	if f.Damage != nil {
		f.model.damage, f.model.followers.shares = f.Damage.predict(f.state, f.now, f.model.quit, f.Inferred), f.Damage.Shares
	}
	if f.Lapse != nil {
		f.model.lapse, f.lapseExplainer = lapses.predict(f, f.Lapse, f.now), explainerOf(f.Lapse)
	}
	if f.Returns != nil {
		f.model.returns = lists.Map(returns.predict(f, f.Returns, f.away), func(chance float64) float64 { return 1 - chance })
	}
	f.derive(&f.model)
	f.rules.followers = f.model.followers.byRule()
}
