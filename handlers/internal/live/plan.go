package live

import (
	"cmp"
	"time"

	"guildgraph/game"
	"guildgraph/internal/plan"
)

// Plan chooses whom to contact. Without a run it finds nobody.
func (snap *Snapshot) Plan(by game.PlanGoal, size int) (game.Plan, error) {
	switch {
	case snap.Run == nil:
		return plan.Join(size), nil
	case snap.Run.cascades == nil:
		return game.Plan{}, ErrNoModels
	}
	return plan.Server{
		Name: snap.Server.Name, Run: snap.Run.Run, Cascades: snap.Run.cascades, Outreach: snap.Outreach,
		GuildName: func(id string) string { return cmp.Or(snap.Guild(id), &Guild{}).Portrait[game.AttrName] },
		Players: func(yield func(plan.Player) bool) {
			for _, p := range snap.Players() {
				if !yield(plan.Player{ID: p.ID, PlayerStanding: &p.PlayerStanding, Score: p.Score, Play: cmp.Or(p.Play, &Play{}).Play}) {
					return
				}
			}
		},
	}.Make(by, size, time.Now()), nil
}
