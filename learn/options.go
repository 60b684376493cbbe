// Package learn turns a server's history into predictions: who will quit, who
// would follow them, and which guilds would suit whom. It has no database,
// clock, files or global random state, and the same history and options give
// the same bits on any number of threads.
package learn

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/learn/internal/recommend"
	"guildgraph/learn/internal/risk"
	"guildgraph/learn/internal/timeline"
)

// Options are the models' settings. Start from DefaultOptions. They are stored
// with each run, so the JSON names are a stored format.
type Options struct {
	// Name is one of Models. It replaces the default for the outputs that it can give.
	Name string `json:"name"`
	Seed uint64 `json:"seed"`
	// Theta is the share of a summarised weight that one day replaces.
	Theta float64 `json:"theta"`
	// ActiveDays is how lately a player was seen to be active, and how long unseen is a lapse.
	ActiveDays int `json:"active_days"`
	// HorizonDays is how soon a quit must become known to count in quit risk.
	HorizonDays int          `json:"horizon_days"`
	Blame       BlameOptions `json:"blame"`
	// Feedback is what was done with the recommendations before the cutoff. Excluded holds, by player, the guilds to keep out of their stored list.
	Feedback []game.Feedback     `json:"-"`
	Excluded map[string][]string `json:"-"`
	// ValueColumn is the portrait column that says what a player is worth. Without one, each is
	// worth the sum of their purchases, or 1 if the logs have none.
	ValueColumn string `json:"value_column"`
	// IgnoreColumns names portrait columns that no model may read. An ignored ValueColumn still says what a player is worth.
	IgnoreColumns []string `json:"ignore_columns,omitempty"`
	// InteractionWeights says how many minutes of play together one interaction
	// of a kind is worth. Below 0 it is hostile, and 0 ignores it. A kind left
	// out is worth 5, or −5 if it is named like "attack" or "kill".
	InteractionWeights map[string]float64 `json:"interaction_weights"`
	Recommend          RecommendOptions   `json:"recommend"`
	// Peers are other servers of the same game, to borrow from while this one's evidence is thin.
	Peers []Peer `json:"-"`
	// Fitted is an earlier run's Results.Models[FittedModels], or nil. It saves training where that would give the same, and never changes a result.
	Fitted []byte `json:"-"`
}

// BlameOptions say how a quit's blame is shared among the friends who left before.
type BlameOptions struct {
	WindowDays int `json:"window_days"`
	// Alpha is how quickly, per day, an earlier quit's share falls.
	Alpha float64 `json:"alpha"`
	// SameGuild limits it to friends who went on to the same guild.
	SameGuild bool `json:"same_guild"`
}

// DefaultOptions returns the settings that the published figures were measured with.
func DefaultOptions() Options {
	d := timeline.DefaultSettings()
	return Options{
		Name: string(risk.Default), Seed: 1, Theta: d.Theta, ActiveDays: d.ActiveDays, HorizonDays: 7,
		Blame:     BlameOptions{WindowDays: d.BlameDays, Alpha: d.BlameAlpha},
		Recommend: recommend.DefaultOptions(),
	}
}

// Models lists the names that Options.Name takes. "patil" and "rules" predict
// quits and damage, and those after them rank guilds.
func Models() []string {
	return append([]string{string(risk.Default), string(risk.Patil), string(risk.Rules)}, RecommendModels()[1:]...)
}

// Validate says what is wrong with the options, by their JSON names, if anything is.
func (o Options) Validate() error {
	switch {
	case !slices.Contains(Models(), o.Name):
		return fmt.Errorf("%q is not a model; the models are %s", o.Name, strings.Join(Models(), ", "))
	case !(o.Theta > 0 && o.Theta <= 1):
		return fmt.Errorf("theta must be above 0 and at most 1, not %g", o.Theta)
	case o.ActiveDays < 1 || o.ActiveDays > 90:
		return fmt.Errorf("active_days must be from 1 to 90, not %d", o.ActiveDays)
	case o.HorizonDays < 1 || o.HorizonDays > 90:
		return fmt.Errorf("horizon_days must be from 1 to 90, not %d", o.HorizonDays)
	case o.Blame.WindowDays < 1 || o.Blame.WindowDays > 365:
		return fmt.Errorf("blame.window_days must be from 1 to 365, not %d", o.Blame.WindowDays)
	case !(o.Blame.Alpha >= 0 && o.Blame.Alpha <= 1e6):
		return fmt.Errorf("blame.alpha must be from 0 to 1000000, not %g", o.Blame.Alpha)
	}
	for _, kind := range slices.Sorted(maps.Keys(o.InteractionWeights)) {
		if w := o.InteractionWeights[kind]; !(math.Abs(w) <= 1e6) {
			return fmt.Errorf("interaction_weights.%s must be from -1000000 to 1000000, not %g", kind, w)
		}
	}
	if err := o.Recommend.Validate(); err != nil {
		return fmt.Errorf("recommend: %w", err)
	}
	return o.validateIgnored()
}

func (o Options) graphSettings() timeline.Settings {
	return timeline.Settings{
		Theta: o.Theta, ActiveDays: o.ActiveDays, Weights: o.InteractionWeights,
		BlameDays: o.Blame.WindowDays, BlameAlpha: o.Blame.Alpha, BlameSameGuild: o.Blame.SameGuild,
	}
}

func (o Options) riskSettings() risk.Settings {
	s := risk.Settings{Method: risk.Method(o.Name), HorizonDays: o.HorizonDays, Seed: o.Seed, Prior: risk.BuiltInPrior(), Peers: o.Peers}
	if s.Method != risk.Patil && s.Method != risk.Rules {
		s.Method = risk.Default
	}
	if o.ValueColumn != "" {
		s.ValueColumns = []string{o.ValueColumn, game.AttrPrefix + o.ValueColumn}
	}
	return s
}

// ranker names the model that ranks guilds.
func (o Options) ranker() string {
	if slices.Contains(RecommendModels(), o.Name) {
		return o.Name
	}
	return recommend.Default
}
