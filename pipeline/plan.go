package pipeline

import (
	"context"
	"time"

	"guildgraph/game"
	"guildgraph/internal/plan"
	"guildgraph/internal/store"
	"guildgraph/learn"
)

// Plan chooses, among the players of some servers, those whose staying or coming back is worth most together.
// It passes over a server that has no run, unless that is the only one.
func (p *Pipeline) Plan(ctx context.Context, by game.PlanGoal, size int, servers []game.Server) (game.Plan, error) {
	if err := plan.Check(by, size); err != nil {
		return game.Plan{}, err
	}
	var plans []game.Plan
	for _, server := range servers {
		if server.CurrentRun == "" && len(servers) > 1 {
			continue
		}
		from, err := p.planServer(ctx, server)
		if err != nil {
			return game.Plan{}, err
		}
		plans = append(plans, from.Make(by, size, time.Now()))
	}
	return plan.Join(size, plans...), nil
}

func (p *Pipeline) planServer(ctx context.Context, server game.Server) (from plan.Server, err error) {
	stored := store.Of(p.Store)
	if from.Run, err = stored.Runs.Get(ctx, server.Name, server.CurrentRun); err != nil {
		return from, err
	}
	results, err := stored.Runs.Results(ctx, server.Name, from.Run.ID)
	if err != nil {
		return from, err
	}
	now, err := stored.Graph.Standing(ctx, server.Name)
	if err != nil {
		return from, err
	}
	if from.Outreach, err = stored.Outreach.Get(ctx, server); err != nil {
		return from, err
	}
	scored := make(map[string]*game.PlayerScore, len(results.Players))
	for i := range results.Players {
		scored[results.Players[i].ID] = &results.Players[i]
	}
	from.Name, from.GuildName = server.Name, func(id string) string { return now.Guilds[id].Portrait[game.AttrName] }
	from.Players = func(yield func(plan.Player) bool) {
		for id, standing := range now.Players {
			player := plan.Player{ID: id, PlayerStanding: &standing, Score: scored[id]}
			if a := results.ActivityOf(id); a != nil {
				player.Play = a.Play
			}
			if !yield(player) {
				return
			}
		}
	}
	from.Cascades, err = learn.OpenCascades(results)
	return from, err
}
