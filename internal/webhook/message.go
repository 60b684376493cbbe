package webhook

import (
	"cmp"
	"fmt"
	"strings"

	"guildgraph/game"
)

// A chat message is a summary. The brief has the rest.
const (
	maxChatIncidents = 5
	maxChatPlayers   = 5
	maxNameLength    = 40
)

// message is a chat message before it is escaped and cut to size. Each line
// starts with our own words, so that cutting its end never removes a warning.
type message struct {
	title      string
	paragraphs []paragraph
	// incidents and players count the run's events, whether or not they have a paragraph.
	incidents, players int
}

type paragraph struct {
	about subject
	lines []string
}

type subject int

const (
	aboutRun subject = iota
	aboutIncident
	aboutPlayer
)

var incidentLabels = map[game.EventType]string{game.EventIncidentNew: "New", game.EventIncidentWorse: "Worse", game.EventIncidentOver: "Over"}

func newMessage(events []game.WebhookEvent) message {
	first := events[0].Data
	m := message{title: "guildgraph: " + cmp.Or(first.Server, "all servers")}
	if !first.Cutoff.IsZero() {
		m.title += ", as of " + first.Cutoff.UTC().Format("2 Jan 2006 15:04") + " UTC"
	}
	totals, shown := map[game.EventType]int{}, map[subject]int{}
	room := map[subject]int{aboutRun: 1, aboutIncident: maxChatIncidents, aboutPlayer: maxChatPlayers}
	for _, e := range events {
		totals[e.Type] = e.Data.Total
		if p := describe(e); shown[p.about] < room[p.about] {
			m.paragraphs = append(m.paragraphs, p)
			shown[p.about]++
		}
	}
	m.incidents = totals[game.EventIncidentNew] + totals[game.EventIncidentWorse] + totals[game.EventIncidentOver]
	m.players = totals[game.EventPlayerAtRisk]
	return m
}

func describe(e game.WebhookEvent) paragraph {
	switch data := e.Data; {
	case data.IncidentID != "":
		return paragraph{aboutIncident, append([]string{incidentLabels[e.Type] + ": " + data.Summary}, incidentDetails(data.Incident)...)}
	case data.Player != nil:
		return paragraph{aboutPlayer, []string{cmp.Or(warningAbout(*data.Player), "At risk") + ": " + data.Summary}}
	case data.Reason != "":
		return paragraph{aboutRun, []string{data.Summary, "Cause: " + data.Reason}}
	default:
		return paragraph{aboutRun, []string{data.Summary}}
	}
}

const contactedWarning = "Already contacted"

func warningAbout(p game.BriefPlayer) string {
	if p.Mark != nil {
		return contactedWarning
	}
	return ""
}

func incidentDetails(in *game.Incident) (lines []string) {
	if in == nil {
		return nil
	}
	if len(in.Evidence) > 0 {
		lines = append(lines, "Evidence: "+in.Evidence[0])
	}

	names := map[string][]string{}
	for _, p := range in.Players {
		name := p.ID
		if p.Name != "" && p.Name != p.ID {
			name = fmt.Sprintf("%s (%s)", shorten(p.Name, maxNameLength), p.ID)
		}
		if p.Leader {
			name += ", who has gone quiet"
		}
		names[warningAbout(p)] = append(names[warningAbout(p)], name)
	}
	for _, warning := range []string{"", contactedWarning} {
		if len(names[warning]) > 0 {
			lines = append(lines, cmp.Or(warning, "Players")+": "+strings.Join(names[warning], ", "))
		}
	}
	return append(lines, "Action: "+in.Action)
}

// footer counts what a message with these paragraphs leaves out. It is empty if that is nothing.
func (m message) footer(shown []paragraph) string {
	left := map[subject]int{aboutIncident: m.incidents, aboutPlayer: m.players}
	for _, p := range shown {
		left[p.about]--
	}
	var parts []string
	if n := left[aboutIncident]; n > 0 {
		parts = append(parts, countOf(n, "incident"))
	}
	if n := left[aboutPlayer]; n > 0 {
		parts = append(parts, countOf(n, "player")+" newly at risk")
	}
	if len(parts) == 0 {
		return ""
	}
	return "Also in the brief: " + strings.Join(parts, " and ") + "."
}

func countOf(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
