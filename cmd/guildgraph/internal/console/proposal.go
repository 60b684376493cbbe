package console

import (
	"io"
	"path/filepath"
	"strings"

	"guildgraph/internal/ingest/gamelog"
	"guildgraph/internal/ingest/proposal"
)

// daysShown is how many of a preview's last days are printed.
const daysShown = 14

// Proposal prints how the files were read, the history that this gives, and what to do next.
func Proposal(w io.Writer, p *proposal.Proposal, previews []proposal.Preview, file string, locations []string) error {
	Files(w, p.Reports, 0)
	for _, preview := range previews {
		line(w, "")
		line(w, "Server %s: %s, %s", preview.Server, count(preview.Players, "player"), count(preview.Guilds, "guild"))
		err := List(w, []string{"day", "members", "joins", "quits"}, preview.Days[max(0, len(preview.Days)-daysShown):], func(d proposal.PreviewDay) []any {
			return []any{d.Day.String(), d.Members, d.Joins, d.Quits}
		})
		if err != nil {
			return err
		}
		for _, story := range preview.Stories {
			line(w, "%s", story)
		}
	}
	line(w, "")
	for _, doubt := range p.Doubts {
		line(w, "Check this. %s", doubt)
	}
	flag := gamelog.Flag{Name: "preset", Value: file}
	if filepath.Ext(file) == "" {
		flag.Value = "./" + file
	}
	line(w, "Wrote %s. If this history is right, go on with:", file)
	line(w, "  guildgraph sync %s %s && guildgraph run && guildgraph brief", flag, strings.Join(locations, " "))
	return nil
}
