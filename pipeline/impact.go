package pipeline

import (
	"cmp"
	"context"

	"guildgraph/game"
	"guildgraph/internal/impact"
)

// ImpactRequest asks what happened after a day.
type ImpactRequest struct {
	// Server is the configured one if empty.
	Server string
	Date   game.Day
	// Days is how many days from the date on to compare; 0 is a week.
	Days int
	// By, unless empty, is a portrait column by which to group the players.
	By string
}

// Impact compares the quits, lapses and joins from a day on with what the weeks before predicted. It needs no run.
func (p *Pipeline) Impact(ctx context.Context, request ImpactRequest) (game.Impact, error) {
	server := cmp.Or(request.Server, p.Config.Server)
	loaded, err := p.loadForReading(ctx, server, nil, &request.Date, false)
	if err != nil {
		return game.Impact{}, err
	}
	result, err := impact.Of(loaded.History, request.Date, cmp.Or(request.Days, impact.DefaultDays), request.By)
	result.Server = server
	return result, err
}
