// Package webhook makes events of runs and their briefs, formats them for
// programs, Slack and Discord, and sends them. It stores nothing.
package webhook

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"guildgraph/game"
)

// runEvent returns the event of a run that has been stored.
func runEvent(run game.Run, now time.Time) game.WebhookEvent {
	event := game.WebhookEvent{Type: game.EventRunPublished, Timestamp: now, Data: game.EventData{
		Server: run.Server, Run: run.ID, Cutoff: run.Cutoff, Summary: fmt.Sprintf("Run %s is published.", run.ID),
	}}
	if run.State == game.Held {
		event.Type, event.Data.Summary, event.Data.Reason = game.EventRunHeld, fmt.Sprintf("Run %s is held unpublished.", run.ID), run.Reason
	}
	return event
}

// FailureEvent returns the event of a run that failed.
func FailureEvent(server, reason string, now time.Time) game.WebhookEvent {
	return game.WebhookEvent{Type: game.EventRunFailed, Timestamp: now, Data: game.EventData{Server: server, Summary: "A run failed.", Reason: reason}}
}

// TestEvent returns an event that only shows that a webhook works.
func TestEvent(server string, now time.Time) game.WebhookEvent {
	return game.WebhookEvent{Type: game.EventTest, Timestamp: now, Data: game.EventData{Server: server, Summary: "This is a test. The webhook works."}}
}

// briefEvents returns what is new in a run's brief: incidents and then players, each by
// expected loss, and last the incidents that are over. Whatever is snoozed or held out is left out.
func briefEvents(run game.Run, brief *game.Brief, outreach game.Outreach, now time.Time) (events []game.WebhookEvent) {
	add := func(t game.EventType, data game.EventData) {
		data.Server, data.Run, data.Cutoff = run.Server, run.ID, run.Cutoff
		events = append(events, game.WebhookEvent{Type: t, Timestamp: now, Data: data})
	}
	brief = withOutreach(brief, outreach, now)
	// The first brief has no changes, but its incidents have the status new.
	types := map[game.Trend]game.EventType{game.TrendNew: game.EventIncidentNew, game.TrendWorse: game.EventIncidentWorse}
	for _, in := range brief.Incidents {
		if t, ok := types[in.Status]; ok && !in.Mark.IsSnoozed() && !in.HeldOut {
			in.Players = slices.DeleteFunc(in.Players, func(p game.BriefPlayer) bool { return p.Mark.IsSnoozed() })
			add(t, game.EventData{Summary: in.Summary, IncidentID: in.ID, Incident: &in})
		}
	}
	crossed := map[string]string{}
	for _, c := range brief.Changes {
		if c.Player != "" && c.Change == game.TrendNew {
			crossed[c.Player] = c.Summary
		}
	}
	for _, p := range brief.AtRisk {
		if summary, ok := crossed[p.ID]; ok && !p.Mark.IsSnoozed() {
			add(game.EventPlayerAtRisk, game.EventData{Summary: summary, Player: &p, Threshold: brief.Servers[0].RiskThreshold})
		}
	}
	for _, c := range brief.Changes {
		if c.Incident != "" && c.Change == game.TrendOver && !outreach.IncidentMark(c.Incident, now).IsSnoozed() {
			add(game.EventIncidentOver, game.EventData{Summary: c.Summary, IncidentID: c.Incident})
		}
	}
	return events
}

// withOutreach returns a copy, since the brief that a run stores must hold no marks.
func withOutreach(brief *game.Brief, outreach game.Outreach, now time.Time) *game.Brief {
	marked := *brief
	marked.Incidents, marked.AtRisk, marked.Changes = slices.Clone(brief.Incidents), slices.Clone(brief.AtRisk), slices.Clone(brief.Changes)
	marked.Contact, marked.Watch = nil, nil
	for i := range marked.Incidents {
		marked.Incidents[i].Players = append([]game.BriefPlayer{}, marked.Incidents[i].Players...)
	}
	marked.AddOutreach(outreach, now)
	return &marked
}

func wants(s game.Subscription, e game.WebhookEvent) bool {
	switch {
	case !slices.Contains(s.Events, e.Type):
		return false
	case e.Data.Incident != nil:
		return e.Data.Incident.ExpectedLoss >= s.MinLoss
	case e.Data.Player != nil:
		return e.Data.Player.ExpectedLoss >= s.MinLoss
	}
	return true
}

// eventKey tells apart the events of one brief.
func eventKey(e game.WebhookEvent) string {
	var player string
	if e.Data.Player != nil {
		player = e.Data.Player.ID
	}
	return subjectKey(e.Type, cmp.Or(player, e.Data.IncidentID))
}

func subjectKey(t game.EventType, id string) string { return string(t) + "/" + id }
