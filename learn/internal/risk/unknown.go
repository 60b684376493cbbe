package risk

import (
	"guildgraph/internal/scores"
	"guildgraph/learn/internal/timeline"
)

// Why a score cannot be known.
const (
	noActivity   = "the logs show who is in a guild, but not who plays; sessions, interactions or portraits that change would"
	noTies       = "the logs show no ties, friendly interactions or friend lists"
	noCompanions = "no friend or companion of theirs is known, and too few quits show who follows whom"
	noMembers    = "the guild has no active member"
)

// knowsDamage reports whether anything is known of who would follow a member. Without
// observed ties that takes a companion, or a model of how the server's guildmates follow each other.
func (f *Forecast) knowsDamage(row int) bool {
	return !f.inferred || len(f.now.mates[row]) > 0 || f.DamagingQuits >= minDamagingQuits && f.Fallbacks[damageOutput] == ""
}

// unknownScores says, by name, which of a row's scores cannot be known and why.
func (f *Forecast) unknownScores(s *timeline.State, row int) map[string]string {
	unknown := map[string]string{}
	if !s.ShowsPlay() {
		unknown[scores.LapseRisk.Name], unknown[scores.LapseValueAtRisk.Name] = noActivity, noActivity
	}
	if !s.ShowsTies() {
		unknown[scores.Clustering.Name], unknown[scores.WeightedDegree.Name] = noTies, noTies
	}
	if f.now.stints[row] != noStint && !f.knowsDamage(row) {
		unknown[scores.DamageIfQuit.Name], unknown[scores.ExpectedDamage.Name] = noCompanions, noCompanions
	}
	return nilIfEmpty(unknown)
}

func unknownGuildScores(s *timeline.State, g *timeline.Guild) map[string]string {
	unknown := map[string]string{}
	if !s.ShowsTies() {
		unknown[scores.GuildClustering.Name] = noTies
	}
	if len(g.Active) == 0 {
		unknown[scores.CollapseRisk.Name] = noMembers
	}
	return nilIfEmpty(unknown)
}

// nilIfEmpty makes results equal to what is read back from their stored form.
func nilIfEmpty(m map[string]string) map[string]string {
	if len(m) == 0 {
		return nil
	}
	return m
}
