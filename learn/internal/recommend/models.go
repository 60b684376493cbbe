package recommend

import (
	"context"

	"guildgraph/game"
	"guildgraph/learn/internal/borrow"
	"guildgraph/learn/internal/ml/gcn"
	"guildgraph/learn/internal/recommend/guildnet"
	"guildgraph/learn/internal/recommend/match"
)

// Fit is what one day's training gives, with which guilds can be ranked on later days. It holds
// nothing about any one player. Its fields are exported for gob, and mean what they do in stored.
type Fit struct {
	Schema                match.Schema
	FeatureNames          []string
	Ranker                *ranker
	Stayer                *stayModel
	NoRanker, NoNet, Rule string
	// Weights and GuildRows are GuildNet's, whether it learned from joins or from memberships.
	Weights   *gcn.Model
	GuildRows []float32
	// Summary has the models' quality, their warnings, and what they borrowed.
	Summary game.Summary
}

// train learns from the days of a history that come before the fit day, and leaves the state there.
func (f *fitted) train(ctx context.Context, h *game.History, config Config, withNet bool) (err error) {
	if config.FitDay != 0 {
		h = h.Before(config.FitDay)
	}
	c := newTrainingSet(h, config, targetExamples)
	f.trainingSet, f.Schema, f.FeatureNames, f.features = c, c.schema, c.features.Names(), c.features
	if withNet {
		if c.net, err = guildnet.NewTrainer(h, c.schema.Encoder, c.Options.GuildNet, c.Seed); err != nil {
			return err
		}
	}
	if err := c.collectInto(ctx, f.state); err != nil {
		return err
	}
	for _, step := range []func(context.Context) error{c.borrow, f.chooseRanker, f.chooseStayModel, f.finishNet} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	f.models = &Fit{Schema: f.Schema, FeatureNames: f.FeatureNames, Ranker: f.Ranker, Stayer: f.Stayer, NoRanker: f.NoRanker, NoNet: f.NoNet, Rule: f.Rule}
	if f.net = c.net; withNet {
		f.models.Weights, f.models.GuildRows = c.net.Model(), c.net.GuildEmbeddings()
	}
	f.summarise(&f.models.Summary)
	f.trainingSet = nil // Its examples are the largest thing in memory.
	return nil
}

// finishNet trains on memberships if there were no joins, which still gives useful embeddings.
func (f *fitted) finishNet(ctx context.Context) error {
	c := f.trainingSet
	if c.net == nil {
		f.NoNet = "GuildNet has not been trained"
	}
	if c.net == nil || c.netJoins > 0 {
		return nil
	}
	snapshot, err := netSnapshot(c.schema, f.state, c.netStride)
	if err != nil {
		return err
	}
	f.NoNet = tooFew(guildnet.Joins(c.weeks))
	_, err = c.net.Train(ctx, []guildnet.Week{memberships(f.state, snapshot)}, nil, f.Options.GuildNet.Steps/10)
	return err
}

// carryOver brings models of the fit day, and the state, to the history's cutoff.
func (f *fitted) carryOver(ctx context.Context, h *game.History, config Config) (err error) {
	m := f.models
	f.Schema, f.FeatureNames, f.Ranker, f.Stayer, f.NoRanker, f.NoNet, f.Rule = m.Schema, m.FeatureNames, m.Ranker, m.Stayer, m.NoRanker, m.NoNet, m.Rule
	if err := f.state.AdvanceTo(ctx, len(h.Days), nil); err != nil || m.Weights == nil {
		return err
	}
	if f.net, err = guildnet.NewTrainer(h, m.Schema.Encoder, config.Options.GuildNet, config.Seed); err != nil {
		return err
	}
	return f.net.Load(m.Weights, m.GuildRows)
}

// HasEnoughJoins reports whether a history has so many joins that a few days' more would teach the models little.
func HasEnoughJoins(h *game.History) bool {
	return len(findJoins(h).between(max(0, len(h.Days)-maxWeeks*horizon), len(h.Days))) >= borrow.Enough
}
