package learn

import "guildgraph/learn/internal/recommend"

// RecommendOptions are the settings of recommendations and tags.
type RecommendOptions = recommend.Options

// RecommendModels lists the models and rules that can rank guilds, the default first.
func RecommendModels() []string { return recommend.Models() }
