package export

import (
	"encoding/csv"
	"io"
	"math"
	"strconv"

	"guildgraph/game"
)

// A backtest's files are for scoring programs, which join them to the logs by
// id. So unlike an export they hold ids exactly, with no guard for spreadsheets.

// PredictedRisks writes quit.csv.
func PredictedRisks(w io.Writer, b *game.Backtest) error {
	rows := [][]string{{"cutoff", "player", "quit_risk", "damage_if_quit"}}
	for _, cutoff := range b.Cutoffs {
		day := cutoff.Day.String()
		for _, r := range cutoff.Risks {
			rows = append(rows, []string{day, r.Player, exact(r.QuitRisk), exact(r.DamageIfQuit)})
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// PredictedLapses writes lapse.csv.
func PredictedLapses(w io.Writer, b *game.Backtest) error {
	rows := [][]string{{"cutoff", "player", "lapse_risk"}}
	for _, cutoff := range b.Cutoffs {
		day := cutoff.Day.String()
		for _, r := range cutoff.Lapses {
			rows = append(rows, []string{day, r.Player, exact(r.LapseRisk)})
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// PredictedGuilds writes guilds.csv.
func PredictedGuilds(w io.Writer, b *game.Backtest) error {
	out := csv.NewWriter(w)
	rows := [][]string{{"cutoff", "player", "rank", "guild"}}
	for _, cutoff := range b.Cutoffs {
		day := cutoff.Day.String()
		for _, p := range cutoff.Guilds {
			for i, guild := range p.Guilds {
				rows = append(rows, []string{day, p.Player, strconv.Itoa(i + 1), guild})
			}
		}
		if err := out.WriteAll(rows); err != nil {
			return err
		}
		rows = rows[:0]
	}
	return nil
}

// exact writes a score with every digit, and one that is not known as an empty cell.
func exact(x float64) string {
	if math.IsNaN(x) {
		return ""
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}
