package console

import (
	"fmt"
	"io"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/lists"
)

// Run prints a run's summary: its data, and how its models did.
func Run(w io.Writer, run game.Run) {
	q := run.Quality
	line(w, "Run %s of server %s, cutoff %s UTC: %s", run.ID, run.Server, minute(run.Cutoff), run.State)
	line(w, "  %s (%s active, %s of them in guilds), %s", count(q.Players, "player"), number(q.ActivePlayers), number(q.ActiveMembers), count(q.Guilds, "guild"))
	line(w, "  %s; damage %.0f in all, on %s", count(q.Quits, "quit"), q.TotalDamage, count(q.DamagingQuits, "quit"))
	if q.StagesUnknown != "" {
		line(w, "  stages are not known: %s", q.StagesUnknown)
	} else if len(q.Stages) > 0 {
		line(w, "  %s", strings.Join(lists.Map(game.Stages(), func(s game.Stage) string { return number(q.Stages[s]) + " " + string(s) }), ", "))
	}
	for _, model := range q.Models {
		line(w, "  %s: %s", model.Output, quality(model))
	}
	for _, b := range q.Borrowed {
		line(w, "  borrowed: %.0f%% of %s, from %s", 100*b.Weight, b.Output, lenders(b))
	}
	if f := q.Feedback; f != nil && f.Low != nil {
		line(w, "  feedback on %s: learning from it adds %.1f accepted applications in 100 lists (%.1f to %.1f)", count(f.Lists, "list"), 100**f.Gain, 100**f.Low, 100**f.High)
	} else if f != nil {
		line(w, "  feedback on %s, %s of them explored: too few to estimate the gain", count(f.Lists, "list"), number(f.Explored))
	}
	for _, off := range q.FeaturesOff {
		line(w, "  off: %s", off)
	}
	for _, warning := range q.Warnings {
		line(w, "  warning: %s", warning)
	}
}

func lenders(b game.Borrowed) string {
	all := lists.Map(b.Servers, func(server string) string { return "server " + server })
	if b.Prior {
		all = append(all, "the built-in prior")
	}
	return strings.Join(all, " and ")
}

func quality(m game.ModelQuality) string {
	if m.Fallback != "" {
		return fmt.Sprintf("%s, because %s", m.Model, m.Fallback)
	}
	if len(m.Metrics) == 0 {
		return m.Model
	}
	first := m.Metrics[0]
	return fmt.Sprintf("%s; on held-out weeks %s %.3f, against %.3f for %s (%s)", m.Model, first.Metric, first.Model, first.Rule, m.Rule, count(m.Positives, "positive"))
}
