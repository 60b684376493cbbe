package game

import (
	"cmp"
	"slices"
	"strings"
)

// Summary describes a run: what it had, what it used, and how well that did.
type Summary struct {
	Players       int `json:"players"`
	ActivePlayers int `json:"active_players"`
	ActiveMembers int `json:"active_members"`
	Guilds        int `json:"guilds"`
	Quits         int `json:"quits"`
	// TotalDamage is spread over DamagingQuits quits.
	TotalDamage   float64 `json:"total_damage"`
	DamagingQuits int     `json:"damaging_quits"`
	// Stages counts the players in each stage. If it is empty, StagesUnknown says why, except in a run of release 2.
	Stages        map[Stage]int `json:"stages,omitempty"`
	StagesUnknown string        `json:"stages_unknown,omitempty"`

	// LapseFromDay is the first of the 14 days that lapse risk is about. It is 0 in a run of release 1 or 2, where that was day 1.
	LapseFromDay int `json:"lapse_from_day,omitempty"`

	Models []ModelQuality `json:"models"`
	// FeaturesOff says which features the server's logs could not feed, and why.
	FeaturesOff []string `json:"features_off,omitempty"`
	Warnings    []string `json:"warnings,omitempty"`
	// Borrowed lists what the models took from elsewhere, while the server's own evidence was thin.
	Borrowed []Borrowed `json:"borrowed,omitempty"`
	// Feedback is nil if the run had none to learn from.
	Feedback *FeedbackSummary `json:"feedback,omitempty"`
}

// FeedbackSummary counts the lists of recommendations that a run had feedback on.
type FeedbackSummary struct {
	Lists int `json:"lists"`
	// Explored counts those whose order ignored feedback.
	Explored int `json:"explored"`
	// Gain is the share of the other lists that led to an accepted application, less that of the explored ones.
	// Low and High are its 95% interval. Each is nil if there are too few lists.
	Gain *float64 `json:"gain"`
	Low  *float64 `json:"low"`
	High *float64 `json:"high"`
}

// ToContact returns the stages of those whom a list of players to contact names by default.
// If the run cannot tell who is playing, that is any stage, and a sentence says so.
func (s *Summary) ToContact() (stages StageFilter, note string) {
	if len(s.Stages) > 0 {
		return StageFilter{StagePlaying}, ""
	}
	return nil, "Active members are named, whether or not they still play: " + cmp.Or(s.StagesUnknown, "an earlier release made this run") + "."
}

// CannotBorrow starts each warning that names another server.
const CannotBorrow = "the models could not borrow from server "

// WithoutOtherServers returns the summary for a reader who may not know the names of the game's other servers.
func (s Summary) WithoutOtherServers() Summary {
	s.Warnings = slices.DeleteFunc(slices.Clone(s.Warnings), func(w string) bool { return strings.HasPrefix(w, CannotBorrow) })
	s.Borrowed = slices.Clone(s.Borrowed)
	for i := range s.Borrowed {
		s.Borrowed[i].Servers = nil
	}
	return s
}

// Borrowed says what one output's model learnt from other logs than the server's own.
type Borrowed struct {
	Output string `json:"output"` // As in ModelQuality.
	// Servers are the game's other servers that it learnt from, up to the run's cutoff.
	Servers []string `json:"servers,omitempty"`
	// Prior says that it started from the built-in prior.
	Prior bool `json:"prior,omitempty"`
	// Weight is the borrowed part's share in the scores, from 0 to 1.
	Weight float64 `json:"weight"`
}

// ModelQuality says which model gave one output, and how it did on recent
// weeks that it was not trained on, beside a simple rule.
type ModelQuality struct {
	Output string `json:"output"` // Such as "quit_risk" or "recommended".
	Model  string `json:"model"`
	Rule   string `json:"rule"`
	// Fallback says why the rule stood in for the model; empty if it did not.
	Fallback string `json:"fallback,omitempty"`
	// RuleShare is the rule's weight in a blend with a model that did worse alone. The metrics are then the blend's.
	RuleShare float64 `json:"rule_share,omitempty"`
	// Cases and Positives count what was held out.
	Cases       int          `json:"cases"`
	Positives   int          `json:"positives"`
	Metrics     []Comparison `json:"metrics,omitempty"`
	Calibration []CurvePoint `json:"calibration,omitempty"` // Mean prediction, observed rate.
	Gain        []CurvePoint `json:"gain,omitempty"`        // Share looked at, share of positives found.
	Importance  []Importance `json:"importance,omitempty"`  // Largest first.
}

// Comparison is one metric, for the model and for its rule. Higher is better.
type Comparison struct {
	Metric string  `json:"metric"`
	Model  float64 `json:"model"`
	Rule   float64 `json:"rule"`
}

// CurvePoint is a point of a chart.
type CurvePoint struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Importance is a feature's share in a model.
type Importance struct {
	Feature string  `json:"feature"`
	Share   float64 `json:"share"`
}
