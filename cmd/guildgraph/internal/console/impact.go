package console

import (
	"io"

	"guildgraph/game"
)

// Impact prints a sentence for each outcome, group by group.
func Impact(w io.Writer, result game.Impact, column string) {
	line(w, "Server %s, %s from %s on", result.Server, count(result.Days, "day"), result.Date)
	for i, effect := range result.Effects {
		if effect.Group != "" && effect.Group != result.Effects[i-1].Group {
			line(w, "Where %s is %s", column, effect.Group)
		}
		line(w, "  %s", effect.Summary)
	}
}
