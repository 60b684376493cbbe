package risk

import (
	"fmt"
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/estimate"
	"guildgraph/internal/lists"
	"guildgraph/learn/internal/eval"
	"guildgraph/learn/internal/eval/metrics"
	"guildgraph/learn/internal/timeline"
)

// output says how one output is judged.
type output struct {
	name, rule string
	// days is how long after a cutoff its outcomes are known.
	days     int
	metrics  []eval.Metric
	blend    func(model, rule []float64, ruleShare float64) []float64
	outcomes func(*Forecast) outcomes
	// ofPlayers marks a score by which active players are chosen for contact. It is also judged among those who are playing.
	ofPlayers bool
}

// amongPlaying returns the output for the players who were playing at each cutoff.
func (out output) amongPlaying() output {
	all := out.outcomes
	out.name += game.AmongPlaying
	out.outcomes = func(f *Forecast) outcomes {
		return all(f).only(func(p int32) bool { return f.now.stages[f.row(p)] == game.StagePlaying })
	}
	return out
}

// score names what an output predicts, whoever it is judged among.
func (out output) score() string { return strings.TrimSuffix(out.name, game.AmongPlaying) }

// only keeps the cases of some groups.
func (o outcomes) only(keep func(group int32) bool) outcomes {
	var kept []int
	for i, group := range o.groups {
		if keep(group) {
			kept = append(kept, i)
		}
	}
	return outcomes{metrics.Pick(o.groups, kept), metrics.Pick(o.truth, kept), func(p *predictions) []float64 { return metrics.Pick(o.predicted(p), kept) }}
}

// outcomes is what became of one forecast's cases.
type outcomes struct {
	groups []int32
	truth  []float64
	// predicted returns a method's predictions of the same cases.
	predicted func(*predictions) []float64
}

// evaluator compares forecasts with the outcomes that a later state shows.
type evaluator struct {
	*Learner
	state  *timeline.State
	ledger timeline.Ledger
}

func (l *Learner) newEvaluator(s *timeline.State) *evaluator { return &evaluator{l, s, s.Ledger()} }

func (ev *evaluator) outputs() []output {
	horizon, blameKnown := ev.settings.HorizonDays, ev.settings.HorizonDays+ev.state.Settings.BlameDays
	damage, followers := damageRule, followerRule
	if ev.state.InfersCompanions() {
		damage, followers = inferredDamageRule, inferredFollowerRule
	}
	return []output{
		{quitOutput, quitRule, horizon, eval.RareEvent, blendOdds, ev.quits, true},
		{damageOutput, damage, blameKnown, eval.Amount, blendAmounts, ev.damage, false},
		{followersOutput, followers, blameKnown, eval.Amount, blendAmounts, ev.followers, false},
		{valueOutput, valueRule, blameKnown, eval.Worth, blendAmounts, ev.value, true},
		{lapseOutput, lapseRule, lapseSpan.To, eval.Event, blendOdds, ev.lapses, true},
		{returnOutput, returnRule, returnSpan.To, eval.Event, blendOdds, ev.returns, false},
		{quitsOutput, quitRule, horizon, eval.Amount, blendAmounts, ev.guildQuits, false},
		{collapseOutput, quitRule, collapseDays, eval.Event, blendOdds, ev.collapses, false},
	}
}

// reported returns the outputs among playing players, if the logs tell who they are, and then all the outputs.
func (ev *evaluator) reported() (first []output) {
	for _, out := range ev.outputs() {
		if out.ofPlayers && ev.state.StagesUnknown() == "" {
			first = append(first, out.amongPlaying())
		}
	}
	return append(first, ev.outputs()...)
}

// canJudge reports whether so many days have passed since a forecast.
func (ev *evaluator) canJudge(f *Forecast, days int) bool { return f.now.after(days) <= ev.state.Now }

// evaluate scores the named models, and then the rule. It leaves out the forecasts that are too recent to judge.
func (ev *evaluator) evaluate(out output, forecasts []*Forecast, names []string, predict func(*Forecast, outcomes) [][]float64) *eval.Evaluation {
	result := eval.New(out.name, out.metrics, append(names, out.rule)...)
	for _, f := range forecasts {
		if !ev.canJudge(f, out.days) {
			continue
		}
		o := out.outcomes(f)
		byModel := append(predict(f, o), o.predicted(&f.rules))
		for i, truth := range o.truth {
			result.Add(o.groups[i], truth, lists.Map(byModel, func(predicted []float64) float64 { return predicted[i] })...)
		}
		result.EndCutoff()
	}
	return result
}

// blended scores what the forecasts would have published with the given share of the rule.
func (ev *evaluator) blended(out output, forecasts []*Forecast, ruleShare float64) *eval.Evaluation {
	return ev.evaluate(out, forecasts, []string{ev.modelName(out)}, func(f *Forecast, o outcomes) [][]float64 {
		return [][]float64{out.blend(o.predicted(&f.model), o.predicted(&f.rules), ruleShare)}
	})
}

func (ev *evaluator) modelName(out output) string {
	if (out.score() == lapseOutput || out.name == returnOutput) && ev.settings.Method == Patil {
		return string(Default)
	}
	return string(ev.settings.Method)
}

// Evaluate scores what the forecasts published, beside the other methods and the rules.
func (l *Learner) Evaluate(s *timeline.State, forecasts []*Forecast) []*eval.Evaluation {
	ev := l.newEvaluator(s)
	return lists.Map(ev.reported(), func(out output) *eval.Evaluation {
		names := []string{ev.modelName(out)}
		for _, method := range []Method{Default, Patil} {
			if len(forecasts) > 0 && forecasts[0].others[method] != nil && (out.score() == quitOutput || out.name == damageOutput) {
				names = append(names, string(method))
			}
		}
		return ev.evaluate(out, forecasts, names, func(f *Forecast, o outcomes) [][]float64 {
			byModel := [][]float64{o.predicted(&f.predictions)}
			for _, method := range names[1:] {
				byModel = append(byModel, o.predicted(f.others[Method(method)]))
			}
			return byModel
		})
	})
}

// NoModel is the model of an output that cannot be known.
const NoModel = "none"

// Quality says how each of the latest forecast's blends of model and rule would have
// done in the earlier forecasts. It warns of blends, and of models that did no better than their rules.
func (l *Learner) Quality(s *timeline.State, earlier []*Forecast, latest *Forecast) (all []game.ModelQuality, warnings []string) {
	ev := l.newEvaluator(s)
	for _, out := range ev.reported() {
		share := latest.RuleShares[out.score()]
		result := ev.blended(out, earlier, share)
		result.Fallback = latest.Fallbacks[out.score()]
		q := result.Quality()
		switch {
		case q.Fallback == noActivity:
			q.Model = NoModel
			warnings = append(warnings, out.name+" is not known: "+noActivity)
		case q.Fallback != "":
		case share > 0:
			if q.RuleShare = share; out.name == out.score() {
				warnings = append(warnings, fmt.Sprintf("%s: on held-out weeks the model alone did worse than the rule %q, so %.0f%% of the score is the rule's", out.name, out.rule, 100*share))
			}
		case result.Warning() != "":
			warnings = append(warnings, result.Warning())
		}
		all = append(all, q)
	}
	if latest.inferred && len(latest.Outlooks) > 0 {
		warnings = append(warnings, "the logs show few friendships or none, so blame, damage and followers rest on companions inferred from moves between guilds")
	}
	return all, warnings
}

// byRow collects the cases among a forecast's rows.
func byRow(e *snapshot, field func(*predictions) []float64, truth func(row int) (value float64, known bool)) (o outcomes) {
	var rows []int
	for row, p := range e.players {
		if value, known := truth(row); known {
			rows, o.groups, o.truth = append(rows, row), append(o.groups, int32(p)), append(o.truth, value)
		}
	}
	o.predicted = func(p *predictions) []float64 { return metrics.Pick(field(p), rows) }
	return o
}

func byGuild(f *Forecast, field func(*predictions) []float64, truth func(*Outlook) float64) outcomes {
	o := outcomes{predicted: field}
	for i := range f.Outlooks {
		o.groups, o.truth = append(o.groups, int32(f.Outlooks[i].Guild)), append(o.truth, truth(&f.Outlooks[i]))
	}
	return o
}

func (ev *evaluator) quit(f *Forecast, row int) bool {
	return f.now.quitBefore(ev.state, row, f.now.after(ev.settings.HorizonDays))
}

func (ev *evaluator) quits(f *Forecast) outcomes {
	return byRow(f.now, func(p *predictions) []float64 { return p.quit }, func(row int) (float64, bool) {
		return estimate.One(ev.quit(f, row)), f.now.stints[row] != noStint
	})
}

func (ev *evaluator) damage(f *Forecast) outcomes {
	return byRow(f.now, func(p *predictions) []float64 { return p.damage }, func(row int) (float64, bool) {
		if !ev.quit(f, row) {
			return 0, false
		}
		return ev.ledger.Damage[f.now.stints[row]], true
	})
}

// followers asks, of each friend of one who did quit, whether they followed.
func (ev *evaluator) followers(f *Forecast) (o outcomes) {
	var leaders []int
	for row, p := range f.now.players {
		if !ev.quit(f, row) {
			continue
		}
		leaders = append(leaders, row)
		for _, m := range f.now.mates[row] {
			o.groups, o.truth = append(o.groups, int32(p)), append(o.truth, blameOn(ev.ledger, f.now.stints[row], f.now.stints[m.row]))
		}
	}
	o.predicted = func(p *predictions) (chances []float64) {
		for _, row := range leaders {
			chances = append(chances, p.followers.chances(f.now, row)...)
		}
		return chances
	}
	return o
}

// value counts as lost a quitter's own value, and each follower's by their blame.
func (ev *evaluator) value(f *Forecast) outcomes {
	lost, usual := map[int32]float64{}, metrics.Mean(f.values)
	for _, i := range ev.state.Quits {
		value := usual
		if row, ok := slices.BinarySearch(f.now.players, ev.state.Stints[i].Player); ok {
			value = f.values[row]
		}
		for _, b := range ev.ledger.Followed[i] {
			lost[b.Stint] += b.Share * value
		}
	}
	return byRow(f.now, func(p *predictions) []float64 { return p.value }, func(row int) (float64, bool) {
		stint := f.now.stints[row]
		return estimate.One(ev.quit(f, row)) * (f.values[row] + lost[stint]), stint != noStint
	})
}

func (ev *evaluator) lapses(f *Forecast) outcomes {
	return byRow(f.now, func(p *predictions) []float64 { return p.lapse }, func(row int) (float64, bool) {
		lapsed, known := ev.silent(ev.state, f.now, row, lapseSpan)
		return estimate.One(lapsed), known
	})
}

func (ev *evaluator) returns(f *Forecast) outcomes {
	return byRow(f.away, func(p *predictions) []float64 { return p.returns }, func(row int) (float64, bool) {
		stayedAway, known := ev.silent(ev.state, f.away, row, returnSpan)
		return estimate.One(!stayedAway), known
	})
}

func (ev *evaluator) guildQuits(f *Forecast) outcomes {
	return byGuild(f, func(p *predictions) []float64 { return p.guildQuits }, func(o *Outlook) (quits float64) {
		for _, row := range o.rows {
			quits += estimate.One(ev.quit(f, int(row)))
		}
		return quits
	})
}

func (ev *evaluator) collapses(f *Forecast) outcomes {
	return byGuild(f, func(p *predictions) []float64 { return p.collapse }, func(o *Outlook) float64 {
		return estimate.One(o.collapsed(ev.state, f.now, f.now.after(collapseDays)))
	})
}

// Week describes a forecast's cutoff, and what the state shows came after it.
func (l *Learner) Week(s *timeline.State, f *Forecast) game.BacktestCutoff {
	days := s.Past()[f.now.days:min(s.Days, f.now.days+l.settings.HorizonDays)]
	cutoff := f.now.day + 1
	week := game.BacktestCutoff{Day: cutoff, Coverage: observed(days) / float64(l.settings.HorizonDays), Risks: f.Risks(l.history.Before(cutoff).Names)}
	week.Members = len(week.Risks)
	if f.Fallbacks[lapseOutput] != noActivity {
		week.Lapses = f.lapses(l.history.Before(cutoff).Names)
	}
	for row := range f.now.players {
		week.Quits += int(estimate.One(f.now.quitBefore(s, row, f.now.after(l.settings.HorizonDays))))
	}
	for _, output := range []string{quitOutput, damageOutput, lapseOutput} {
		if why, ok := f.Fallbacks[output]; ok {
			week.Fallbacks = append(week.Fallbacks, output+": "+why)
		}
	}
	return week
}
