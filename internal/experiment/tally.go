package experiment

import (
	"cmp"
	"maps"
	"slices"

	"guildgraph/internal/estimate"
	"guildgraph/internal/game"
)

// The measures. Each kind of interaction and of activity adds one more.
const (
	applicationRate = "application_rate"
	acceptanceRate  = "acceptance_rate"
	retention       = "retention"
	stillMember     = "still_member"
	minutes         = "minutes"
	interaction     = "interaction:"
	activity        = "activity:"
)

var (
	shares   = []string{applicationRate, acceptanceRate, retention, stillMember}
	standard = append(slices.Clone(shares), minutes)
)

// subject is a player: the unit that is assigned, so that all of their cases make one group.
type subject struct{ server, player string }

// series holds one measure's cases by day and subject. The day is a date for
// the two rates, and for the rest the number of days since joining.
type series map[int]map[subject]estimate.Group

// tally is what came of one arm.
type tally struct {
	players                      map[subject]bool
	models                       map[string]int
	answers, applications, joins int
	measures                     map[string]series
}

func newTally() *tally {
	return &tally{players: map[subject]bool{}, models: map[string]int{}, measures: map[string]series{}}
}

func (t *tally) add(measure string, day int, who subject, outcome float64) {
	if t.measures[measure] == nil {
		t.measures[measure] = series{}
	}
	s := t.measures[measure]
	if s[day] == nil {
		s[day] = map[subject]estimate.Group{}
	}
	g := s[day][who]
	s[day][who] = estimate.Group{Sum: g.Sum + outcome, Cases: g.Cases + 1}
}

// sample pools some days of a measure, or with none all of them.
func (t *tally) sample(measure string, days ...int) estimate.Sample {
	s, pooled := t.measures[measure], map[subject]estimate.Group{}
	if len(days) == 0 {
		days = slices.Sorted(maps.Keys(s))
	}
	for _, day := range days {
		for who, g := range s[day] {
			pooled[who] = estimate.Group{Sum: pooled[who].Sum + g.Sum, Cases: pooled[who].Cases + g.Cases}
		}
	}
	// In a fixed order, so that the same feedback gives the same digits.
	groups := slices.SortedFunc(maps.Values(pooled), func(a, b estimate.Group) int {
		return cmp.Or(cmp.Compare(a.Sum, b.Sum), cmp.Compare(a.Cases, b.Cases))
	})
	return estimate.Sample{Groups: groups, Share: slices.Contains(shares, measure)}
}

// answer gathers the feedback on one recommendation_id.
type answer struct {
	first game.Feedback
	// accepted has each guild that was applied to.
	accepted map[string]bool
}

// countAnswers takes a server's feedback in order of time.
func countAnswers(arms map[string]*tally, server string, feedback []game.Feedback) {
	answers := map[string]*answer{}
	for _, f := range feedback {
		a := answers[f.Recommendation]
		if a == nil {
			a = &answer{first: f, accepted: map[string]bool{}}
			answers[f.Recommendation] = a
		}
		if f.Event != game.Shown {
			a.accepted[f.Guild] = a.accepted[f.Guild] || f.Event == game.Accepted
		}
	}
	for _, a := range answers {
		t, who, date := arms[a.first.Arm], subject{server, a.first.Player}, int(game.DayOf(a.first.At.UTC()))
		t.players[who], t.answers, t.applications = true, t.answers+1, t.applications+len(a.accepted)
		t.models[a.first.Model]++
		t.add(applicationRate, date, who, estimate.One(len(a.accepted) > 0))
		for _, accepted := range a.accepted {
			t.add(acceptanceRate, date, who, estimate.One(accepted))
		}
	}
}
