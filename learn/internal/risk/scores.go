package risk

import (
	"cmp"
	"math"
	"slices"

	"guildgraph/game"
	"guildgraph/learn/internal/timeline"
)

// Scores returns the scores of the state's active players, in their order. The forecast must be the latest.
func (l *Learner) Scores(s *timeline.State, f *Forecast) []game.PlayerScore {
	scores := make([]game.PlayerScore, len(f.now.players))
	for row, p := range f.now.players {
		scores[row] = game.PlayerScore{
			ID: s.Names.Players[p], LapseRisk: f.lapse[row], LapseValueAtRisk: new(f.lapse[row] * f.values[row]),
			Clustering: l.Scene(s).Triangles().Clustering(p), WeightedDegree: s.WeightedDegree(p),
		}
		if g := s.GuildOf(p); g != game.NoGuild {
			score, risk := &scores[row], f.quit[row]
			score.Guild, score.QuitRisk, score.ValueAtRisk = s.Names.Guilds[g], &risk, new(f.value[row])
			if f.knowsDamage(row) {
				score.DamageIfQuit, score.ExpectedDamage, score.Inferred = new(f.damage[row]), new(risk*f.damage[row]), f.inferred
			}
		}
		scores[row].Unknown = f.unknownScores(s, row)
	}
	return scores
}

// GuildScores returns the scores of the guilds that have a member, in order of number.
func (l *Learner) GuildScores(s *timeline.State, f *Forecast) (all []game.GuildScore) {
	outlookOf := map[game.Guild]int{}
	for i, o := range f.Outlooks {
		outlookOf[o.Guild] = i
	}
	for n := range s.Guilds {
		g := &s.Guilds[n]
		if len(g.Members) == 0 {
			continue
		}
		score := game.GuildScore{
			ID: s.Names.Guilds[n], Size: len(g.Members), ActiveMembers: len(g.Active),
			Clustering: l.Scene(s).GuildTriangles().Among(g.Members), Unknown: unknownGuildScores(s, g),
		}
		if i, ok := outlookOf[game.Guild(n)]; ok {
			score.ExpectedQuits, score.CollapseRisk = f.guildQuits[i], f.collapse[i]
		}
		all = append(all, score)
	}
	return all
}

// Risks returns the active members' predictions, by name.
func (f *Forecast) Risks(names game.Names) (risks []game.PredictedRisk) {
	for row, p := range f.now.players {
		if f.now.stints[row] == noStint {
			continue
		}
		risk := game.PredictedRisk{Player: names.Players[p], QuitRisk: f.quit[row], DamageIfQuit: math.NaN()}
		if f.knowsDamage(row) {
			risk.DamageIfQuit = f.damage[row]
		}
		risks = append(risks, risk)
	}
	slices.SortFunc(risks, func(a, b game.PredictedRisk) int { return cmp.Compare(a.Player, b.Player) })
	return risks
}

// lapses returns the active players' lapse risks, by name.
func (f *Forecast) lapses(names game.Names) (risks []game.PredictedLapse) {
	for row, p := range f.now.players {
		risks = append(risks, game.PredictedLapse{Player: names.Players[p], LapseRisk: f.lapse[row]})
	}
	slices.SortFunc(risks, func(a, b game.PredictedLapse) int { return cmp.Compare(a.Player, b.Player) })
	return risks
}

// ReturnChances returns those of the players who are away.
func (f *Forecast) ReturnChances() map[game.Player]float64 {
	chances := make(map[game.Player]float64, len(f.returns))
	for row, p := range f.away.players {
		chances[p] = f.returns[row]
	}
	return chances
}

// Valued counts the active players who have a number in the value column.
func (f *Forecast) Valued() int { return f.valued }
