package learn

import (
	"slices"

	"guildgraph/game"
	"guildgraph/learn/internal/recommend"
	"guildgraph/learn/internal/risk"
)

// Forget takes a player out of a run's results and stored models: their id,
// their scores, their habits, and every link to them. Counts, others' scores and
// trained weights stay as they are.
func Forget(results *game.Results, player string) (err error) {
	results.Brief.Forget(player)
	isErased := func(p game.PlayerScore) bool { return p.ID == player }
	results.Players, results.Inactive = slices.DeleteFunc(results.Players, isErased), slices.DeleteFunc(results.Inactive, isErased)
	results.Activity = slices.DeleteFunc(results.Activity, func(a game.Activity) bool { return a.ID == player })
	for i := range results.Activity {
		if a := &results.Activity[i]; a.BestContact == player {
			a.BestContact = ""
		}
	}
	results.Quits = slices.DeleteFunc(results.Quits, func(q game.Quit) bool { return q.Player == player })
	for i := range results.Quits {
		quit := &results.Quits[i]
		quit.Followed = slices.DeleteFunc(quit.Followed, func(b game.Blame) bool { return b.Player == player })
	}
	if data, ok := results.Models[cascadesModel]; ok {
		if results.Models[cascadesModel], err = risk.Forget(data, player); err != nil {
			return err
		}
	}
	return recommend.Forget(results, player)
}
