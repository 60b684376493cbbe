package learn

import (
	"fmt"
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/scores"
	"guildgraph/learn/internal/features"
	"guildgraph/learn/internal/risk"
)

func summarise(h *game.History, results *game.Results) game.Summary {
	s := game.Summary{
		Players: len(h.Players), ActivePlayers: len(results.Players), Guilds: len(h.Guilds), Quits: len(results.Quits),
		FeaturesOff: features.All(h.Names).Off(h),
	}
	for i := range results.Guilds {
		s.ActiveMembers += results.Guilds[i].ActiveMembers
	}
	for i := range results.Quits {
		if damage := results.Quits[i].Damage; damage > 0 {
			s.TotalDamage, s.DamagingQuits = s.TotalDamage+damage, s.DamagingQuits+1
		}
	}
	if s.ActiveMembers == 0 {
		s.Warnings = append(s.Warnings, "no guild member is active at the cutoff, so no one has a quit risk")
	}
	if coverage := recentCoverage(h); coverage < 0.5 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("the logs cover only %.0f%% of the last two weeks, so some who still play may not count as active", 100*coverage))
	}
	return s
}

func recentCoverage(h *game.History) float64 {
	var covered, days float64
	for _, day := range h.Days[max(0, len(h.Days)-2*week):] {
		covered, days = covered+float64(day.Coverage), days+(day.End-day.Start).Days()
	}
	return covered / days
}

// addQuality adds how the models did on the replayed weeks, and warns of fallbacks and of models that did not beat their rules.
func (m *riskModels) addQuality(importance []game.Importance, s *game.Summary) {
	models, warnings := slices.Clone(m.Quality), m.Warnings
	for i := range models {
		if strings.TrimSuffix(models[i].Output, game.AmongPlaying) == scores.QuitRisk.Name {
			models[i].Importance = importance
		}
	}
	s.Models, s.Warnings, s.Borrowed = models, append(s.Warnings, warnings...), slices.Clone(m.Borrowed)
	var causes []string
	outputs := map[string][]string{}
	for _, m := range models {
		if m.Fallback == "" || m.Model == risk.NoModel || strings.HasSuffix(m.Output, game.AmongPlaying) {
			continue
		}
		if outputs[m.Fallback] == nil {
			causes = append(causes, m.Fallback)
		}
		outputs[m.Fallback] = append(outputs[m.Fallback], m.Output)
	}
	for _, cause := range causes {
		s.Warnings = append(s.Warnings, fmt.Sprintf("a simple rule stands in for %s: %s", strings.Join(outputs[cause], ", "), cause))
	}
}
