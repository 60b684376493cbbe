package pipeline

import (
	"context"
	"time"

	"guildgraph/game"
	"guildgraph/internal/abtest/experiment"
	"guildgraph/internal/identity"
	"guildgraph/internal/store"
)

// feedbackDays is how far back a run learns from feedback.
const feedbackDays = 56

// feedbackBefore returns what was done with a server's recommendations before a cutoff, and who is to stay out of whose lists.
// moves lead from present ids to those at the cutoff.
func (p *Pipeline) feedbackBefore(ctx context.Context, server string, cutoff time.Time, moves identity.Moves) (all []game.Feedback, excluded map[string][]string, _ error) {
	all, err := store.Of(p.Store).Outreach.FeedbackIn(ctx, server, cutoff.AddDate(0, 0, -feedbackDays), cutoff)
	excluded = map[string][]string{}
	for i := range all {
		f := &all[i]
		ticket, _ := experiment.ReadTicket(server, f.Recommendation) // One from a server that was merged into this one has no list.
		f.List, f.Explored, f.Player, f.Guild = ticket.List, ticket.Explored, moves.Players.Of(f.Player), moves.Guilds.Of(f.Guild)
		if f.Event.Excludes() && f.Player != "" && f.At.After(cutoff.AddDate(0, 0, -p.Config.Serve.RejectionDays)) {
			excluded[f.Player] = append(excluded[f.Player], f.Guild)
		}
	}
	return all, excluded, err
}
