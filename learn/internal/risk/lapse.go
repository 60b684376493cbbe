package risk

import (
	"context"
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/learn/internal/absence"
	"guildgraph/learn/internal/ml/linear"
	"guildgraph/learn/internal/ml/trees"
	"guildgraph/learn/internal/timeline"
)

// LapseFromDay starts a lapse a week after the cutoff: someone who stops within that week can still be reached.
const LapseFromDay = 8

var (
	lapseSpan = absence.Span{From: LapseFromDay - 1, To: 21}
	// returnSpan is how soon a player who is away must play to have returned.
	returnSpan = absence.Span{To: 14}
)

// minSpanObserved is how much of a span the log must observe for absence from it to mean anything.
const minSpanObserved = 1.0 / 3

// silent reports whether a row's player did not play in a span after the snapshot. That is not
// known until the span has passed, nor if the log missed most of it or they moved to another server.
func (l *Learner) silent(s *timeline.State, e *snapshot, row int, span absence.Span) (silent, known bool) {
	from, to := e.days+span.From, e.days+span.To
	if !s.ShowsPlay() || s.Now < e.after(span.To)-game.Hour || l.play.Observed(from, to) < minSpanObserved*float64(to-from) {
		return false, false
	}
	silent = !l.play.Played(s, e.players[row], from, to)
	return silent, !silent || !transferredSince(s, e.players[row], e)
}

func transferredSince(s *timeline.State, p game.Player, e *snapshot) bool {
	return slices.ContainsFunc(s.Characters(p), func(character game.Player) bool { return s.Players[character].TransferredOut >= e.now })
}

// silence is the task of predicting no play in a span. The model corrects the life table's chance: a
// young log has no examples of long absences, so without that it would know nothing of them.
type silence struct {
	output string
	span   absence.Span
	// taught are the spans whose outcomes it learns from, averaged. An earlier one is known sooner, and has less of chance in it.
	taught []absence.Span
	// snapshots returns those that it learns from.
	snapshots func(*Learner) []*snapshot
	// rows is the most that it learns from.
	rows int
}

var (
	lapses  = silence{lapseOutput, lapseSpan, []absence.Span{returnSpan, lapseSpan}, func(l *Learner) []*snapshot { return l.examples }, 30_000}
	returns = silence{returnOutput, returnSpan, []absence.Span{returnSpan}, func(l *Learner) []*snapshot { return l.absentees }, 10_000}
)

// labeller returns a function that gives a player's label for a span after a snapshot. It is 0 once they have played in
// it. Otherwise it is the life table's chance that they stay away for the rest, so that spans count before they are complete.
func (src source) labeller(e *snapshot, span absence.Span) func(game.Player) float64 {
	s, from, to := src.state, e.days+span.From, e.days+span.To
	// Where an outage hid most of the span, some of those days count as still to come.
	hidden := max(0, float64(min(to, s.Days)-from)/2-src.play.Observed(from, to))
	rest := src.gaps.Silent(absence.Span{From: max(0, from-s.Days), To: max(0, to-s.Days) + int(hidden)})
	return func(p game.Player) float64 {
		if src.play.Played(s, p, from, to) {
			return 0
		}
		return rest.Of(src.play.Standing(s, p))
	}
}

func (t silence) table(src source, c columns) table {
	// A row that has been followed for only a few days would teach little but the life table's own chance.
	const followedDays = 10
	s, all := src.state, table{x: trees.Matrix{Columns: len(c.at)}}
	if !s.ShowsPlay() {
		return all
	}
	snapshots := slices.DeleteFunc(slices.Clone(t.snapshots(src.Learner)), func(e *snapshot) bool {
		return src.play.Observed(e.days, s.Days) < min(followedDays, max(3, src.play.Observed(0, s.Days)/2))
	})
	share, atStart, likeliest := t.shares(src, snapshots), lists.Map(t.taught, src.gaps.Silent), map[game.Player]float64{}
	for _, e := range snapshots {
		// A label is evidence only as far as its span has been observed.
		followed := src.play.Observed(e.days, e.days+t.span.To) / float64(t.span.To)
		labellers := lists.Map(t.taught, func(span absence.Span) func(game.Player) float64 { return src.labeller(e, span) })
		for row, p := range e.players {
			playing := e.stages[row] == game.StagePlaying
			if uniform(src.settings.Seed, e.days, int(p)) >= share[playing] || transferredSince(s, p, e) {
				continue
			}
			var label, expected float64
			for i, labelOf := range labellers {
				label += labelOf(p) / float64(len(labellers))
				expected += atStart[i].Of(e.standings[row]) / float64(len(labellers))
			}
			all.x.Values = c.append(all.x.Values, e.x.Row(row))
			all.labels, all.offsets = append(all.labels, float32(label)), append(all.offsets, float32(logit(expected)))
			likeliest[p] = max(likeliest[p], followed*label)
		}
	}
	all.cases = int(floats.Sum(slices.Sorted(maps.Values(likeliest))))
	all.base = levelShift(make([]float64, len(all.labels)), all)
	return all
}

// shares says how many of the playing players' rows to keep, and of the others'. The first have most of the budget.
func (t silence) shares(src source, snapshots []*snapshot) map[bool]float64 {
	rows := map[bool]float64{}
	for _, e := range snapshots {
		for _, stage := range e.stages {
			rows[stage == game.StagePlaying]++
		}
	}
	budget := float64(t.rows*src.budget) / playersPerDay
	playing := min(rows[true], 0.8*budget)
	others := budget - playing
	if playing > 0 {
		others = min(others, playing*0.5)
	}
	return map[bool]float64{true: playing / max(rows[true], 1), false: others / max(rows[false], 1)}
}

func (t silence) fit(ctx context.Context, f *forecaster, prior *linear.Stored) (*ensemble, error) {
	if !f.state.ShowsPlay() {
		return nil, thinDataError(noActivity)
	}
	return f.fit(ctx, t.output, task{
		positives: "players who stayed away", negatives: "players who played", table: t.table, prior: prior,
		hyperparameters: func(t table) hyperparameters {
			return hyperparameters{ridgeL2: 30 * t.repeats(), ridgeShare: 0.5, trees: trees.Params{
				Loss: trees.Logistic, Trees: 150, Rate: 0.05, Leaves: 8, MinLeaf: 50, L2: 3 * t.repeats(),
				RowShare: 0.6, ColumnShare: 0.4, RandomThresholds: true, Seed: f.settings.Seed,
			}}
		},
	}, t.table(f.own(), f.columns(f.set)))
}

// predict returns each row's chance of no play in the span.
func (t silence) predict(f *forecaster, model *ensemble, e *snapshot) []float64 {
	chances, byTable := model.raw(f.columns(f.set).of(e.x)), f.gaps.Silent(t.span)
	for row, raw := range chances {
		chances[row] = linear.Logit.Mean(raw + logit(byTable.Of(e.standings[row])))
	}
	return chances
}
