package risk

import (
	"context"
	"math"

	"guildgraph/learn/internal/features"
	"guildgraph/learn/internal/ml/linear"
	"guildgraph/learn/internal/ml/trees"
	"guildgraph/learn/internal/timeline"
)

// labelQuits labels each member and day by whether a quit became known in
// the days that followed. Incomplete windows count too, with an offset for their length.
func (l *Learner) labelQuits(s *timeline.State, window func(*snapshot) int) []example {
	examples := make([]example, 0, l.rows())
	for _, e := range l.examples {
		days := window(e)
		length := l.exposure.between(e.days, min(e.days+days, s.Days))
		if length < 0.1 {
			continue
		}
		offset := float32(math.Log(length / float64(l.settings.HorizonDays)))
		for row, stint := range e.stints {
			if stint != noStint && !e.censoredBefore(s, row, e.after(days)) {
				examples = append(examples, example{e, int32(row), e.quitBefore(s, row, e.after(days)), offset})
			}
		}
	}
	return examples
}

func distinctQuits(examples []example) int {
	quits := map[int32]bool{}
	for _, e := range examples {
		if e.label {
			quits[e.from.stints[e.row]] = true
		}
	}
	return len(quits)
}

func (l *Learner) wholeHorizon(*snapshot) int { return l.settings.HorizonDays }

// nearWindow is a little over half the horizon, since in play time the signs of a
// quit are clearest just before it. It grows where the log observed too little of that.
func (l *Learner) nearWindow(s *timeline.State, e *snapshot) int {
	days, following := (l.settings.HorizonDays*4+6)/7, s.Past()[e.days:]
	for days < l.settings.HorizonDays && days < len(following) && observed(following[:days]) < 1 {
		days++
	}
	return days
}

// trainingQuits returns the examples that the server's own model learns from, and
// what converts their log-odds to the horizon's, over which risk is not spread evenly.
func (l *Learner) trainingQuits(s *timeline.State) (examples []example, correction float64) {
	whole := l.labelQuits(s, l.wholeHorizon)
	if !s.Known.Kinds.HasPlayTime() || distinctQuits(whole) < minCases {
		return whole, 0
	}
	near := l.labelQuits(s, func(e *snapshot) int { return l.nearWindow(s, e) })
	return near, logOdds(whole) - logOdds(near)
}

// quitTable keeps about ten stays for each quit, within a budget.
func (l *Learner) quitTable(examples []example, c columns) table {
	const maxPositives, minNegatives, maxNegatives = 40_000, 20_000, 100_000
	share := float64(l.budget) / playersPerDay
	positives, negatives := countLabels(examples)
	t := subsample(examples, c, l.settings.Seed, share*maxPositives/positives, share*min(max(10*positives, minNegatives), maxNegatives)/negatives)
	t.cases = distinctQuits(examples)
	return t
}

func (src source) wholeQuitTable(c columns) table {
	return src.quitTable(src.labelQuits(src.state, src.wholeHorizon), c)
}

// quitHyperparameters multiplies its penalties by the number of rows that one quit labels, which overstate the evidence.
func quitHyperparameters(t table, set features.Set, s *timeline.State, seed uint64) hyperparameters {
	// Play time and ties give many weak signs, which need strong shrinkage.
	r := hyperparameters{ridgeL2: 300, ridgeShare: 0.5, trees: trees.Params{
		Loss: trees.Logistic, Trees: 400, Rate: 0.025, Leaves: 16, MinLeaf: 50, L2: 30,
		RowShare: 0.6, ColumnShare: 0.3, RandomThresholds: true, Monotone: set.Constraints(), Seed: seed,
	}}
	if !s.Known.Kinds.HasPlayTime() {
		// Rosters and portraits give a few strong signs with sharp thresholds, which it would blur.
		r.ridgeL2, r.ridgeShare = 60, 0.15
		r.trees.Leaves, r.trees.MinLeaf, r.trees.L2, r.trees.ColumnShare = 8, 20, 3, 0.5
	}
	r.ridgeL2 *= t.repeats()
	r.trees.L2 *= t.repeats()
	return r
}

// youngRuleShare is the rule's weight in quit risk while a log is too short for held-out weeks to choose one.
// Quits cluster by guild, so a few days of them are less evidence than their number suggests.
func youngRuleShare(s *timeline.State) float64 {
	const atStart, days = 0.3, 21
	return atStart * max(0, 1-s.Observed/days)
}

func (f *forecaster) fitQuits(ctx context.Context) (*ensemble, error) {
	var examples []example
	examples, f.QuitCorrection = f.trainingQuits(f.state)
	return f.fit(ctx, quitOutput, task{
		positives: "quits", negatives: "members who stayed", table: source.wholeQuitTable, prior: f.prior().Quit,
		hyperparameters: func(t table) hyperparameters { return quitHyperparameters(t, f.set, f.state, f.settings.Seed) },
	}, f.quitTable(examples, f.columns(f.set)))
}

// quitRisks returns each active player's chance of a quit within the horizon.
func (f *forecaster) quitRisks(c columns) []float64 {
	horizon := f.settings.HorizonDays
	risks, offset := f.Quit.raw(c.of(f.now.x)), math.Log(f.exposure.ahead(horizon)/float64(horizon))+f.QuitCorrection
	for i, raw := range risks {
		risks[i] = linear.Logit.Mean(raw + offset)
	}
	return risks
}

// pastRisks returns the members' risks in each of a source's snapshots. It asks the
// ridge models alone, which unlike the trees cannot memorise who quit.
func (src source) pastRisks(model *ensemble, c columns) [][]float64 {
	all := make([][]float64, len(src.examples))
	src.pool.Run(len(all), func(_, n int) {
		e := src.examples[n]
		all[n] = make([]float64, len(e.players))
		var row []float32
		for i, stint := range e.stints {
			if stint != noStint {
				row = c.append(row[:0], e.x.Row(i))
				all[n][i] = linear.Logit.Mean(model.ridgeRaw(row))
			}
		}
	})
	return all
}
