package game

import (
	"slices"
	"strings"
)

// Player returns a player's scores, or nil if the run did not score them.
func (r *Results) Player(id string) *PlayerScore {
	i, found := slices.BinarySearchFunc(r.Players, id, func(p PlayerScore, id string) int { return strings.Compare(p.ID, id) })
	if !found {
		return nil
	}
	return &r.Players[i]
}

// ActivityOf returns a player's activity, or nil if the run has none for them.
func (r *Results) ActivityOf(id string) *Activity {
	i, found := slices.BinarySearchFunc(r.Activity, id, func(a Activity, id string) int { return strings.Compare(a.ID, id) })
	if !found {
		return nil
	}
	return &r.Activity[i]
}

// StageOf returns a player's stage at the run's cutoff.
func (r *Results) StageOf(id string) Stage {
	if a := r.ActivityOf(id); a != nil {
		return a.Stage
	}
	return StageUnknown
}
