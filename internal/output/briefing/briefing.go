// Package briefing writes a brief for people to read, as plain text or Markdown.
package briefing

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"guildgraph/game"
	"guildgraph/internal/lists"
)

// DefaultLimit is how many incidents a reader is shown unless they ask for more.
const DefaultLimit = 5

const heldOut = "Held out: do not contact."

// Text returns a brief as plain text. It shows at most limit incidents in full, or all with 0.
func Text(b *game.Brief, limit int) string { return write(&textPage{}, b, limit) }

// Markdown is Text for a wiki, an issue or an email.
func Markdown(b *game.Brief, limit int) string { return write(&markdownPage{}, b, limit) }

// page is a format. Its methods take plain text, which may come from players, and keep it plain.
type page interface {
	heading(level int, text string)
	paragraph(text string)
	list(items []string)
	table(header []string, rows [][]string)
	String() string
}

type writer struct {
	page
	brief   *game.Brief
	servers map[string]game.BriefServer
}

func write(p page, b *game.Brief, limit int) string {
	w := writer{p, b, map[string]game.BriefServer{}}
	scored := false
	for _, s := range b.Servers {
		w.servers[s.Server], scored = s, scored || s.Run != ""
	}
	w.opening()
	if scored {
		w.incidents(limit)
		w.contact(limit)
		w.watch(limit)
		w.idle(limit)
		w.changes(limit)
		w.heading(2, "Scorecard")
		w.paragraph(b.Scorecard.Summary)
	}
	return p.String()
}

// on names the server in a brief of several.
func (w writer) on(server, text string) string {
	if len(w.servers) == 1 {
		return text
	}
	return "On " + server + ": " + text
}

func (w writer) opening() {
	title := "Brief for the whole game"
	var notes []string
	for _, s := range w.brief.Servers {
		switch {
		case len(w.servers) == 1 && s.Run == "":
			title = "Brief for " + s.Server
		case len(w.servers) == 1:
			title = fmt.Sprintf("Brief for %s, as of %s (run %s)", s.Server, instant(s.Cutoff), s.Run)
		case s.Run != "":
			notes = append(notes, w.on(s.Server, fmt.Sprintf("run %s, as of %s.", s.Run, instant(s.Cutoff))))
		}
		for _, note := range s.Notes {
			notes = append(notes, w.on(s.Server, note))
		}
	}
	if len(w.servers) == 0 {
		notes = []string{"No server has logs."}
	}
	w.heading(1, title)
	w.list(notes)
}

func (w writer) incidents(limit int) {
	if len(w.brief.Incidents) == 0 {
		w.paragraph("No incidents.")
	}
	var awake, snoozed []game.Incident
	for _, in := range w.brief.Incidents {
		if in.Mark.IsSnoozed() {
			snoozed = append(snoozed, in)
		} else {
			awake = append(awake, in)
		}
	}
	shown, rest := first(awake, limit)
	for i, in := range shown {
		status := map[game.Trend]string{game.TrendNew: "New.", game.TrendWorse: "Worse than before."}[in.Status]
		if in.Status != game.TrendNew {
			status = strings.TrimSpace(fmt.Sprintf("%s Open since %s.", status, in.Since.Format(time.DateOnly)))
		}
		w.heading(2, fmt.Sprintf("%d. %s", i+1, w.on(in.Server, in.Summary)))
		w.paragraph(fmt.Sprintf("Expected loss: %s. %s Incident %s.", w.loss(in.Server, in.ExpectedLoss), status, in.ID))
		if in.Mark != nil {
			w.paragraph(markText(in.Mark))
		}
		w.list(in.Evidence)
		w.players(in.Players)
		if in.HeldOut {
			w.paragraph(heldOut + " This guild is a control in a running campaign.")
		} else {
			w.paragraph("What to do: " + in.Action)
		}
	}
	if rest+len(snoozed) > 0 {
		w.heading(2, "Not shown")
	}
	if rest > 0 {
		w.paragraph("Smaller incidents: " + strconv.Itoa(rest) + ".")
	}
	w.list(lists.Map(snoozed, func(in game.Incident) string {
		return fmt.Sprintf("Incident %s. %s %s", in.ID, w.on(in.Server, in.Summary), markText(in.Mark))
	}))
}

func (w writer) contact(limit int) {
	if shown, _ := first(w.brief.Contact, limit); len(shown) > 0 {
		w.heading(2, "Most worth contacting")
		w.players(lists.Map(shown, func(p game.BriefPlayer) game.BriefPlayer {
			p.Reason = w.on(p.Server, p.Reason)
			return p
		}))
	}
}

func (w writer) watch(limit int) {
	if shown, _ := first(w.brief.Watch, limit); len(shown) > 0 {
		w.heading(2, "Guilds to watch")
		w.list(lists.Map(shown, func(g game.WatchedGuild) string { return w.on(g.Server, g.Summary) }))
	}
}

func (w writer) idle(limit int) {
	shown, rest := first(w.brief.Idle, limit)
	if len(shown) == 0 {
		return
	}
	lines := lists.Map(shown, func(idle game.IdleMembers) string { return w.on(idle.Server, idle.Summary) })
	if rest > 0 {
		lines = append(lines, fmt.Sprintf("And %d more.", rest))
	}
	w.heading(2, "Idle members")
	w.list(lines)
}

func markText(m *game.Mark) string {
	text := "Contacted on " + m.At.UTC().Format(time.DateOnly)
	if m.IsSnoozed() {
		text = "Snoozed until " + m.Until.UTC().Format(time.DateOnly)
	}
	if m.By != "" {
		text += " by " + m.By
	}
	if m.Note != "" {
		return text + ": " + m.Note
	}
	return text + "."
}

func (w writer) loss(server string, amount float64) string {
	if w.servers[server].Unit == game.UnitPlayers {
		return fmt.Sprintf("%.1f players", amount)
	}
	return humanize.FormatFloat("#,###.##", amount) + " in value"
}

func (w writer) players(players []game.BriefPlayer) {
	var rows [][]string
	for _, p := range players {
		name, why := p.ID, p.Reason
		if p.Name != "" && p.Name != p.ID {
			name = fmt.Sprintf("%s (%s)", p.Name, p.ID)
		}
		switch {

		case p.Mark.IsSnoozed():
			why = markText(p.Mark)
		case p.Moved && p.Guild == "":
			why = "They have joined a guild since this run."
		case p.Moved:
			why = "They have left since this run."
		}
		if p.Mark != nil && !p.Mark.IsSnoozed() {
			why = strings.TrimSpace(why + " " + markText(p.Mark))
		}
		rows = append(rows, []string{name, percent(p.QuitRisk), percent(p.LapseRisk), why})
	}
	if len(rows) > 0 {
		w.table([]string{"talk to", "quit risk", "lapse risk", "why"}, rows)
	}
}

func (w writer) changes(limit int) {
	w.heading(2, "Since the last run")
	labels := map[game.Trend]string{game.TrendNew: "New: ", game.TrendWorse: "Worse: ", game.TrendOver: "Over: "}
	var lines, entered []string
	var added, dropped int
	atRisk := map[[2]string]game.BriefPlayer{}
	for _, p := range w.brief.AtRisk {
		atRisk[[2]string{p.Server, p.ID}] = p
	}
	for _, c := range w.brief.Changes {
		switch {
		case c.Player == "":
			lines = append(lines, w.on(c.Server, labels[c.Change]+c.Summary))
		case c.Change == game.TrendNew:
			added++
			if p := atRisk[[2]string{c.Server, c.Player}]; p.Mark == nil && !p.Moved {
				entered = append(entered, w.on(c.Server, labels[c.Change]+c.Summary))
			}
		default:
			dropped++
		}
	}
	compared := false
	for _, s := range w.brief.Servers {
		compared = compared || !s.PreviousCutoff.IsZero()
	}
	if !compared {
		w.paragraph(fmt.Sprintf("There is no earlier run to compare with. Members at risk: %d.", len(w.brief.AtRisk)))
		return
	}
	if len(lines) == 0 {
		w.paragraph("No incident is new, worse or over.")
	}
	lines, rest := first(lines, 2*limit)
	if rest > 0 {
		lines = append(lines, fmt.Sprintf("And %d more.", rest))
	}
	w.list(lines)
	w.paragraph(fmt.Sprintf("Members at risk: %d, with %d added and %d taken off.", len(w.brief.AtRisk), added, dropped))
	entered, _ = first(entered, limit)
	w.list(entered)
}

// first returns at most limit items, or all with 0, and counts the rest.
func first[T any](items []T, limit int) (shown []T, rest int) {
	if limit <= 0 || len(items) <= limit {
		return items, 0
	}
	return items[:limit], len(items) - limit
}

func instant(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }

func percent(share *float64) string {
	switch {
	case share == nil:
		return "n/a"
	case *share < 0.005:
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100**share)
}
