package learn

import (
	"context"
	"fmt"

	"guildgraph/game"
	"guildgraph/learn/internal/recommend"
	"guildgraph/learn/internal/recommend/guildnet"
	"guildgraph/learn/internal/recommend/tags"
)

// RecommendOptions are the settings of recommendations and tags.
type RecommendOptions = recommend.Options

// GuildNetOptions are GuildNet's training settings, in RecommendOptions.
type GuildNetOptions = guildnet.Options

// TagRule gives a tag to players or guilds, in RecommendOptions.
type TagRule = tags.Rule

// RecommendModels lists the models and rules that can rank guilds, the default first.
func RecommendModels() []string { return recommend.Models() }

func (o Options) recommendConfig() recommend.Config {
	return recommend.Config{Options: o.Recommend, Timeline: o.graphSettings(), Seed: o.Seed, Peers: o.Peers, Feedback: o.Feedback, Excluded: o.Excluded}
}

func addRecommendations(ctx context.Context, trained recommend.Trained, o Options, results *game.Results) error {
	if err := trained.AddTo(ctx, results); err != nil {
		return err
	}
	if o.ranker() != recommend.Default {
		results.Summary.Warnings = append(results.Summary.Warnings,
			fmt.Sprintf("a run stores the default model's recommendations; %s answers backtests, and requests that name it", o.Name))
	}
	return nil
}
