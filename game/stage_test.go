package game_test

import (
	"strings"
	"testing"

	"guildgraph/game"
)

func TestStages(t *testing.T) {
	// Each character is a day, the last being the day before the cutoff. In logs it is the day's PlayDays.
	// Played is aligned with the end of logs, and has an x for each day of play.
	daily, weekly, everyOther := strings.Repeat("1", 40), strings.Repeat("0000007", 6), strings.Repeat("02", 20)
	dots := func(n int) string { return strings.Repeat(".", n) }
	for _, c := range []struct {
		logs, played string
		want         game.Stage
	}{
		{daily, "x.........xx..", game.StagePlaying},
		{daily, "x..........xx..", game.StageOccasional},
		{daily, "xxxxxxxxxxx...", game.StageOccasional},
		{daily, "x" + dots(6), game.StageOccasional},
		{daily, "xxx" + dots(7), game.StageAway},
		{daily, "x" + dots(27), game.StageAway},
		{daily, "x" + dots(28), game.StageGone},
		{daily, "", game.StageGone},
		{daily[:20], "", game.StageUnknown},
		{daily[:6], "xxxxxx", game.StageUnknown},
		{daily[:7], "xxx", game.StagePlaying},
		{strings.Repeat("0", 40), "xxxxx", game.StageUnknown},
		{daily + "00000", "xxx.....", game.StagePlaying},
		{daily + "00000000", "xxx........", game.StageUnknown},
		{daily + strings.Repeat("0", 14) + "11", "xx", game.StageUnknown},
		{everyOther, "x.x..", game.StagePlaying},
		{everyOther, "x", game.StageOccasional},
		{weekly + "00000", "x.....", game.StagePlaying},
		{weekly, "x.......", game.StageAway},
	} {
		const first = 20_000
		var days []game.DayRecord
		var played game.DaysPlayed
		for i, mark := range c.logs {
			day := game.Day(first + i)
			days = append(days, game.DayRecord{Day: day, End: game.FullDay, PlayDays: int(mark - '0')})
			if at := i - len(c.logs) + len(c.played); at >= 0 && c.played[at] == 'x' {
				played.Add(day)
			}
		}
		if got, why := game.NewStageRule(days).Stage(played, first); got != c.want || (got == game.StageUnknown) != (why != "") {
			t.Errorf("play %q in logs %q gave %q (%s), want %q", c.played, c.logs, got, why, c.want)
		}
	}
}
