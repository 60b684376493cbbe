package console

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"guildgraph/game"
)

// Checks prints the state of a server's feeds, and what they support.
func Checks(w io.Writer, c game.Checks) error {
	line(w, "Server %s", c.Server)
	err := List(w, []string{"feed", "state", "last row", "rows that day", "usual"}, c.Feeds, func(f game.Feed) []any {
		var usual any
		if f.UsualRows != nil {
			usual = *f.UsualRows
		}
		return []any{f.Kind.String(), string(f.State), f.LastRow, f.Rows, usual}
	})
	for _, f := range c.Feeds {
		if len(f.Problems) > 0 || f.Effect != "" {
			line(w, "%s: %s", f.Kind, strings.TrimSuffix(strings.Join(append(slices.Clip(f.Problems), f.Effect), "; "), "; "))
		}
	}
	for _, e := range c.Exports {
		line(w, "%s", exportLine(e))
	}
	for _, finding := range c.Findings {
		line(w, "%s", finding)
	}
	line(w, "")
	for _, s := range c.Scores {
		line(w, "%s %s: %s", map[bool]string{true: "yes", false: "no "}[s.Supported], strings.Join(s.Scores, ", "), s.Basis)
	}
	for _, a := range c.Additions {
		line(w, "Logging %s would add %s.", a.Kind, a.Adds)
	}
	return err
}

func exportLine(e game.ExportStatus) string {
	text := fmt.Sprintf("Export %s is %s", e.Name, e.State)
	if e.Run != "" {
		text += ", with run " + e.Run
	}
	if e.Error != "" {
		return text + ": " + e.Error
	}
	return text + "."
}
