package experiment

import (
	"maps"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/estimate"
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

// series holds one measure's cases by day. The day is a date for the two rates,
// and for the rest the number of days since joining.
type series map[int][]observation

type observation struct {
	subject int
	outcome float64
}

// armData holds the outcomes of one arm.
type armData struct {
	players                      map[subject]int
	models                       map[string]int
	answers, applications, joins int
	measures                     map[string]series
}

func newArmData() *armData {
	return &armData{players: map[subject]int{}, models: map[string]int{}, measures: map[string]series{}}
}

// number returns a subject's index among the arm's, adding them if they are new.
func (t *armData) number(server, player string) int {
	n, ok := t.players[subject{server, player}]
	if !ok {
		n = len(t.players)
		t.players[subject{server, player}] = n
	}
	return n
}

func (t *armData) add(measure string, day, who int, outcome float64) {
	s := t.measures[measure]
	if s == nil {
		s = series{}
		t.measures[measure] = s
	}
	s[day] = append(s[day], observation{who, outcome})
}

// sample pools the given days of a measure, or all of them if none is given.
func (t *armData) sample(measure string, days ...int) estimate.Sample {
	s, sample := t.measures[measure], estimate.Sample{Share: slices.Contains(shares, measure)}
	if len(days) == 0 {
		days = slices.Sorted(maps.Keys(s))
	}
	groupOf := make([]int32, len(t.players)) // In sample.Groups, plus 1.
	for _, day := range days {
		for _, o := range s[day] {
			if groupOf[o.subject] == 0 {
				sample.Groups = append(sample.Groups, estimate.Group{})
				groupOf[o.subject] = int32(len(sample.Groups))
			}
			g := &sample.Groups[groupOf[o.subject]-1]
			g.Sum, g.Cases = g.Sum+o.outcome, g.Cases+1
		}
	}
	return sample
}

// answer gathers the feedback on one recommendation_id.
type answer struct {
	first game.Feedback
	// accepted has each guild that was applied to.
	accepted map[string]bool
}

// countAnswers takes a server's feedback in order of time.
func countAnswers(arms map[string]*armData, server string, feedback []game.Feedback) {
	answers := map[string]*answer{}
	var inOrder []*answer
	for _, f := range feedback {
		a := answers[f.Recommendation]
		if a == nil {
			a = &answer{first: f, accepted: map[string]bool{}}
			answers[f.Recommendation], inOrder = a, append(inOrder, a)
		}
		if f.Event.IsApplication() {
			a.accepted[f.Guild] = a.accepted[f.Guild] || f.Event == game.Accepted
		}
	}
	for _, a := range inOrder {
		t := arms[a.first.Arm]
		who, date := t.number(server, a.first.Player), int(game.DayOf(a.first.At.UTC()))
		t.answers, t.applications = t.answers+1, t.applications+len(a.accepted)
		t.models[a.first.Model]++
		t.add(applicationRate, date, who, estimate.One(len(a.accepted) > 0))
		for _, accepted := range a.accepted {
			t.add(acceptanceRate, date, who, estimate.One(accepted))
		}
	}
}
