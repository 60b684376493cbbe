package learn

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/progress"
	"guildgraph/learn/internal/recommend"
	"guildgraph/learn/internal/risk"
	"guildgraph/learn/internal/timeline"
)

// The parts of game.Predictions, as messages name them.
const (
	yourRisks  = "your quit risks"
	yourLapses = "your lapse risks"
	yourLists  = "your guild lists"
)

// given is the caller's predictions, matched to a backtest's cases. Each slice has an item for each cutoff, or none.
type given struct {
	risks []risk.Given
	// ranks holds, for each joiner who has a list, the rank of the guild that they joined, or 0.
	ranks []map[game.Player]int

	warnings []string

	missing, unknownMembers, nonMembers, inactive, unknownSeekers, unknownGuilds, unlisted tally
}

// tally counts rows with one fault, and remembers the first.
type tally struct {
	n     int
	first string
}

func (t *tally) add(id string, cutoff game.Day) {
	if t.n++; t.n == 1 {
		t.first = fmt.Sprintf("%.100q at %s", id, cutoff)
	}
}

func (t tally) String() string { return fmt.Sprintf("%d in all, such as %s", t.n, t.first) }

// matchGiven checks the caller's predictions in one sweep, which is quick beside training.
func matchGiven(ctx context.Context, h *game.History, o Options, cutoffs []game.Day, p *game.Predictions) (*given, error) {
	g := &given{}
	if p == nil {
		return g, nil
	}
	if err := checkCutoffs(g, yourRisks, p.Risks, cutoffs); err != nil {
		return nil, err
	}
	if err := checkCutoffs(g, yourLapses, p.Lapses, cutoffs); err != nil {
		return nil, err
	}
	if err := checkCutoffs(g, yourLists, p.Guilds, cutoffs); err != nil {
		return nil, err
	}
	_, err := timeline.Sweep(ctx, h.Before(cutoffs[len(cutoffs)-1]), o.graphSettings(), func(s *timeline.State) error {
		progress.Report(ctx, "checking your predictions", int64(s.Days), int64(len(h.Days)))
		cutoff := s.Today.Day + 1
		if !slices.Contains(cutoffs, cutoff) {
			return nil
		}
		names := h.Before(cutoff).Names
		var risks risk.Given
		if p.Risks != nil {
			risks = g.matchRisks(s, names, cutoff, p.Risks[cutoff])
		}
		risks.Lapse = g.matchLapses(s, names, cutoff, p.Lapses[cutoff])
		g.risks = append(g.risks, risks)
		if p.Guilds != nil {
			return g.matchLists(h, s, names, cutoff, p.Guilds[cutoff])
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return g, g.conclude()
}

func checkCutoffs[T any](g *given, what string, rows map[game.Day][]T, cutoffs []game.Day) error {
	if rows == nil {
		return nil
	}
	theirs := slices.Sorted(maps.Keys(rows))
	if lacking := daysNotIn(cutoffs, theirs); len(lacking) > 0 {
		return game.Errorf(game.ErrInvalid, "%s have no rows for %s. This backtest's cutoffs are every %d days from %s to %s, and yours are %s",
			what, someDays(lacking), week, cutoffs[0], cutoffs[len(cutoffs)-1], someDays(theirs))
	}
	if extra := daysNotIn(theirs, cutoffs); len(extra) > 0 {
		g.warnings = append(g.warnings, fmt.Sprintf("%s: left out the rows of days that are not this backtest's cutoffs: %s", what, someDays(extra)))
	}
	return nil
}

func daysNotIn(days, others []game.Day) []game.Day {
	return slices.DeleteFunc(slices.Clone(days), func(d game.Day) bool { return slices.Contains(others, d) })
}

func someDays(days []game.Day) string {
	const most = 6
	if len(days) == 0 {
		return "none"
	}
	text := strings.Join(lists.Map(days[:min(len(days), most)], game.Day.String), ", ")
	if len(days) > most {
		text += fmt.Sprintf(" and %d more up to %s", len(days)-most, days[len(days)-1])
	}
	return text
}

func positions[T ~int32](ids []string) map[string]T {
	at := make(map[string]T, len(ids))
	for i, id := range ids {
		at[id] = T(i)
	}
	return at
}

func (g *given) matchRisks(s *timeline.State, names game.Names, cutoff game.Day, rows []game.PredictedRisk) risk.Given {
	players, risks := positions[game.Player](names.Players), risk.Given{Quit: map[game.Player]float64{}, Damage: map[game.Player]float64{}}
	for _, row := range rows {
		switch p, known := players[row.Player]; {
		case !known:
			g.unknownMembers.add(row.Player, cutoff)
		case !s.Players[p].Active || s.GuildOf(p) == game.NoGuild:
			g.nonMembers.add(row.Player, cutoff)
		case !math.IsNaN(row.QuitRisk):
			if risks.Quit[p] = row.QuitRisk; !math.IsNaN(row.DamageIfQuit) {
				risks.Damage[p] = row.DamageIfQuit
			}
		}
	}
	for _, p := range s.Active {
		if _, ok := risks.Quit[p]; !ok && s.GuildOf(p) != game.NoGuild {
			g.missing.add(names.Players[p], cutoff)
		}
	}
	return risks
}

func (g *given) matchLapses(s *timeline.State, names game.Names, cutoff game.Day, rows []game.PredictedLapse) map[game.Player]float64 {
	players, risks := positions[game.Player](names.Players), map[game.Player]float64{}
	for _, row := range rows {
		if p, known := players[row.Player]; known && s.Players[p].Active {
			risks[p] = row.LapseRisk
		} else {
			g.inactive.add(row.Player, cutoff)
		}
	}
	return risks
}

func (g *given) matchLists(h *game.History, s *timeline.State, names game.Names, cutoff game.Day, rows []game.PredictedGuilds) error {
	// A newcomer has no id at the cutoff, so theirs is the one at the end of the week.
	ids := slices.Concat(names.Players, h.Before(cutoff + week).Players[len(names.Players):])
	players, guilds := positions[game.Player](ids), positions[game.Guild](names.Guilds)
	listOf, usable := map[string][]string{}, false
	for _, row := range rows {
		if _, known := players[row.Player]; !known {
			g.unknownSeekers.add(row.Player, cutoff)
			continue
		}
		listOf[row.Player] = row.Guilds
		for _, guild := range row.Guilds {
			if _, known := guilds[guild]; known {
				usable = true
			} else {
				g.unknownGuilds.add(guild, cutoff)
			}
		}
	}
	if !usable && len(rows) > 0 {
		return game.Errorf(game.ErrInvalid, "%s: no row at %s has both a player and a guild that the logs know; the first list is player %.100q's: %.100q. Give ids, not names",
			yourLists, cutoff, rows[0].Player, strings.Join(rows[0].Guilds, ", "))
	}
	joined, ranks := recommend.Joined(h, s), map[game.Player]int{}
	for _, p := range slices.Sorted(maps.Keys(joined)) {
		if list, ok := listOf[ids[p]]; ok {
			ranks[p] = slices.Index(list, names.Guilds[joined[p]]) + 1
		} else if int(p) < len(names.Players) {
			g.unlisted.add(ids[p], cutoff)
		}
	}
	g.ranks = append(g.ranks, ranks)
	return nil
}

// conclude refuses risks that leave members out, since figures on different cases cannot be compared.
func (g *given) conclude() error {
	if g.missing.n > 0 {
		hint := ""
		if g.unknownMembers.n > 0 {
			hint = fmt.Sprintf(". They also name players whom the logs did not know by then (%s): were the ids read as numbers?", g.unknownMembers)
		}
		return game.Errorf(game.ErrInvalid, "%s lack active guild members (%s). Each needs a risk, so that all models are scored on the same cases; `export features` has a row for each%s",
			yourRisks, g.missing, hint)
	}
	warn := func(t tally, what, fault string) {
		if t.n > 0 {
			g.warnings = append(g.warnings, fmt.Sprintf("%s: %s (%s)", what, fault, t))
		}
	}
	warn(g.unknownMembers, yourRisks, "left out players whom the logs did not know by the cutoff")
	warn(g.nonMembers, yourRisks, "left out players who were not active guild members at the cutoff")
	warn(g.inactive, yourLapses, "left out players who were not active at the cutoff")
	warn(g.unknownSeekers, yourLists, "left out players whom the logs did not know by the end of the week")
	warn(g.unknownGuilds, yourLists, "guilds that the logs did not know by the cutoff count as misses")
	warn(g.unlisted, yourLists, "joiners without a list count as misses")
	return nil
}
