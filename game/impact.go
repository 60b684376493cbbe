package game

// Impact says what happened after a day, against what the weeks before predicted.
type Impact struct {
	Server  string   `json:"server"`
	Date    Day      `json:"date"`
	Days    int      `json:"days"`
	Effects []Effect `json:"effects"`
}

// Effect is one outcome among some players. The figures are nil if it cannot be known.
type Effect struct {
	Outcome string `json:"outcome" enum:"quits,lapses,joins"`
	// Group is the players' value in the portrait column, and is empty for all players.
	Group    string   `json:"group"`
	Observed *float64 `json:"observed"`
	Expected *float64 `json:"expected"`
	// Low and High bound what is observed 19 times in 20 when nothing has changed.
	Low     *float64 `json:"low"`
	High    *float64 `json:"high"`
	Verdict string   `json:"verdict" enum:"higher,lower,usual,unknown"`
	Summary string   `json:"summary"`
	// Series holds the days that count, before the date and from it on.
	Series []EffectDay `json:"series"`
}

// EffectDay is one day of an outcome.
type EffectDay struct {
	Date     Day     `json:"date"`
	Observed float64 `json:"observed"`
	Expected float64 `json:"expected"`
}
