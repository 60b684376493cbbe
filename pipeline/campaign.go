package pipeline

import (
	"context"
	"crypto/rand"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/abtest/campaign"
	"guildgraph/internal/store"
)

// CampaignPlan says whom a campaign picks, and for how long it follows them.
type CampaignPlan struct {
	Name string
	// Size is how many players to pick on each server, those held out included.
	Size int
	// Holdout is each guild's chance of being held out.
	Holdout float64
	// Days is how long outcomes count for.
	Days int
	Seed int64
	// ByLapse picks by lapse value at risk, among members and players in no guild alike.
	ByLapse bool
	// Stages says among whom to pick. If it is nil, that is those who are playing.
	Stages *game.StageFilter
	// FromPlan takes the players whom Plan chooses on each server, and not those with the highest scores one by one.
	FromPlan bool
}

// CreateCampaign picks players on each of the servers that has a run, and stores the campaign.
func (p *Pipeline) CreateCampaign(ctx context.Context, plan CampaignPlan, servers []game.Server) (parts []game.Campaign, err error) {
	if err := campaign.Plan(plan).Check(); err != nil {
		return nil, err
	}
	id := rand.Text()
	for _, server := range servers {
		if server.CurrentRun == "" && len(servers) > 1 {
			continue
		}
		results, err := p.Store.Results(ctx, server.Name, server.CurrentRun)
		if err != nil {
			return nil, err
		}
		now, err := store.Of(p.Store).Graph.Standing(ctx, server.Name)
		if err != nil {
			return nil, err
		}
		controls, err := store.Of(p.Store).Outreach.HeldOut(ctx, server)
		if err != nil {
			return nil, err
		}
		if plan.FromPlan {
			if err := p.keepPlanned(ctx, plan, server, results); err != nil {
				return nil, err
			}
		}
		if part := campaign.Plan(plan).Pick(server, results, now, controls); len(part.Players) > 0 {
			part.ID = id
			parts = append(parts, part)
		}
	}
	if len(parts) == 0 && plan.ByLapse {
		return nil, game.Errorf(game.ErrInvalid, "no published run has a lapse_value_at_risk for a player in these stages, so there is nobody to pick; that takes a run by this release, on logs that show who plays")
	}
	if len(parts) == 0 {
		return nil, game.Errorf(game.ErrInvalid, "no published run has scored a guild member in these stages, so there is nobody to pick")
	}
	if err := store.Of(p.Store).Outreach.AddCampaign(ctx, parts); err != nil {
		return nil, err
	}
	for _, part := range parts {
		p.updateExports(ctx, part.Server) // They say who is held out.
	}
	return parts, nil
}

// keepPlanned leaves in the results only the players of the server's plan.
func (p *Pipeline) keepPlanned(ctx context.Context, c CampaignPlan, server game.Server, results *game.Results) error {
	by := game.PlanByQuit
	if c.ByLapse {
		by = game.PlanByLapse
	}
	chosen, err := p.Plan(ctx, by, c.Size, []game.Server{server})
	picked := map[string]bool{}
	for _, pick := range chosen.Picks {
		picked[pick.Player] = true
	}
	results.Players = slices.DeleteFunc(results.Players, func(s game.PlayerScore) bool { return !picked[s.ID] })
	return err
}
