package pipeline

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"guildgraph/game"
	"guildgraph/internal/store"
)

// The findings are those of the last syncsSearched syncs, within a day of the latest.
const syncsSearched, maxFindings = 200, 5

// Checks judges each of a server's feeds against its own rhythm, and says how its exports stand. An empty server is the configured one.
func (p *Pipeline) Checks(ctx context.Context, name string) (game.Checks, error) {
	server, err := p.Store.Server(ctx, cmp.Or(name, p.Config.Server))
	if err != nil {
		return game.Checks{}, err
	}
	verdict, until, err := store.Of(p.Store).Histories.Feeds(ctx, server)
	if err != nil {
		return game.Checks{}, err
	}
	checks := game.Checks{Server: server.Name, Feeds: verdict.Feeds(), Scores: []game.ScoreSupport{}, Additions: []game.Addition{}}
	if until != 0 {
		checks.Until = until.UTC()
	}
	if !server.External {
		checks.Scores, checks.Additions = verdict.Support()
	}
	if checks.Exports, err = store.Of(p.Store).Exports.Statuses(ctx, p.Config.Exports, server); err != nil {
		return game.Checks{}, err
	}
	checks.Failing = slices.ContainsFunc(checks.Feeds, func(f game.Feed) bool { return f.State == game.FeedFailing }) ||
		slices.ContainsFunc(checks.Exports, func(e game.ExportStatus) bool { return e.State == game.ExportFailing })
	checks.Findings, err = p.findings(ctx, server.Name)
	return checks, err
}

// findings returns the warnings of the latest syncs, newest first, since nobody reads a scheduled sync's output.
func (p *Pipeline) findings(ctx context.Context, server string) ([]string, error) {
	reports, err := store.Of(p.Store).Rows.SyncHistory(ctx, server, syncsSearched)
	findings := []string{}
	for _, report := range slices.Backward(reports) {
		for _, warning := range slices.Backward(report.Warnings) {
			text := "A sync found: " + warning + "."
			// A later sync may have settled what an earlier one said of the same roster.
			subject, _, _ := strings.Cut(text, ";")
			said := slices.ContainsFunc(findings, func(later string) bool { return strings.HasPrefix(later, subject) })
			if !said && len(findings) < maxFindings && reports[len(reports)-1].At.Sub(report.At) < day-time.Hour {
				findings = append(findings, text)
			}
		}
	}
	return findings, err
}
