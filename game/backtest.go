package game

// Backtest is a replay of past weeks, each predicted from its own past alone.
type Backtest struct {
	// Model names the model behind the cutoffs' predictions.
	Model string `json:"model"`
	// Reach says whom the scores would have led a team to: first for quits, then for lapses.
	Reach []Reach `json:"reach"`
	// Premise says whether guild events go with leaving the game, over the whole log. It is empty if the logs do not show who plays.
	Premise []Association    `json:"premise"`
	Cutoffs []BacktestCutoff `json:"cutoffs"`
	// Table has, for each output that could be scored, the model and then its baselines.
	Table    []BacktestRow `json:"table"`
	Warnings []string      `json:"warnings,omitempty"`
}

// BacktestCutoff is one replayed week. The cutoff is the start of Day.
type BacktestCutoff struct {
	Day Day `json:"cutoff"`
	// Coverage is the share of the week that follows which the log observed.
	Coverage float64 `json:"coverage"`
	// Members counts the active members at the cutoff, and Quits those of them who then quit.
	Members int `json:"members"`
	Quits   int `json:"quits"`
	// Fallbacks says where a rule stood in for a model, and why.
	Fallbacks []string `json:"fallbacks,omitempty"`

	Risks  []PredictedRisk   `json:"-"` // The rows of quit.csv, by player.
	Lapses []PredictedLapse  `json:"-"` // The rows of lapse.csv, by player.
	Guilds []PredictedGuilds `json:"-"` // The rows of guilds.csv, by player.
}

// PredictedRisk is what was predicted for an active member.
type PredictedRisk struct {
	Player       string
	QuitRisk     float64
	DamageIfQuit float64 // NaN if it cannot be known.
}

// PredictedLapse is what was predicted for an active player.
type PredictedLapse struct {
	Player    string
	LapseRisk float64
}

// AmongPlaying ends the name of an output that is judged only among the players who were playing at each cutoff.
const AmongPlaying = "_playing"

// PredictedGuilds is what was recommended to a player who is active or in no guild, best first.
type PredictedGuilds struct {
	Player string
	Guilds []string
}

// BacktestRow says how one model did at one output, over all cutoffs.
type BacktestRow struct {
	Output string `json:"output"` // As in ModelQuality.
	Model  string `json:"model"`
	// Baseline marks a row that is there for comparison.
	Baseline  bool       `json:"baseline"`
	Cases     int        `json:"cases"`
	Positives int        `json:"positives"`
	Metrics   []Estimate `json:"metrics"`
}

// Estimate is a metric with its 95% bootstrap interval.
type Estimate struct {
	Metric string  `json:"metric"`
	Value  float64 `json:"value"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
}
