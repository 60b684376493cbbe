package game

// Predictions are another model's, by cutoff, for a backtest to score beside its own. Players
// and guilds have the ids that they had at the cutoff. Any map may be nil.
type Predictions struct {
	Risks  map[Day][]PredictedRisk
	Lapses map[Day][]PredictedLapse
	Guilds map[Day][]PredictedGuilds
}

// GivenModel is the model's name in the rows of a backtest that score Predictions.
const GivenModel = "yours"
