package graphwrite

import (
	"time"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/lists"
	"guildgraph/internal/store/rowstore"
)

func (j *syncJob) report() game.SyncReport {
	report := game.SyncReport{
		Server: j.server, At: time.Now().UTC(), DryRun: j.options.DryRun,
		Files: lists.Map(j.options.Files, func(f rowstore.File) string { return f.Name }),
		Kinds: []game.KindReport{}, Graph: j.fingerprints.Totals(j.replayed),
		Refused: j.refused, Forgotten: j.erased, Warnings: j.options.Warnings,
	}
	if j.rules.PrunedBefore != j.state.Rules.PrunedBefore {
		report.PrunedBefore = j.rules.PrunedBefore
	}
	for _, kind := range game.Kinds() {
		counts, span := j.countKind(kind), j.log.Extent(kind)
		if span != (game.Span{}) {
			counts.First, counts.Last = span.From.UTC(), (span.To - 1).UTC()
		}
		if counts.Rows+counts.Removed > 0 {
			report.Kinds = append(report.Kinds, counts)
		}
		if kind == game.Census && counts.Rows > 0 {
			report.IntervalMinutes = int(j.rules.Interval() / game.Minute)
		}
	}
	if r := j.options.Replace; r != nil {
		report.Replaced = &game.Replaced{Kind: r.Kind}
		if r.Span != (game.Span{}) {
			report.Replaced.From, report.Replaced.To = r.Span.From.UTC(), r.Span.To.UTC()
		}
	}
	derive.Diagnose(&report, j.replayed, j.activitySpan())
	return report
}

// activitySpan returns the time that the call's rows of activity span, which is what its diagnostics cover.
func (j *syncJob) activitySpan() game.Span {
	all := game.Span{From: game.Never, To: game.Undated}
	for _, kind := range game.Kinds() {
		if span := j.log.Extent(kind); kind.IsActivity() && span != (game.Span{}) {
			all = game.Span{From: min(all.From, span.From), To: max(all.To, span.To)}
		}
	}
	return all
}

func (j *syncJob) countKind(kind game.Kind) game.KindReport {
	counts := game.KindReport{Kind: kind}
	for _, change := range j.changes {
		if change.Key.Kind == kind {
			counts.Rows += change.Sent
			counts.New += change.New
			counts.Removed += change.Removed
		}
	}
	counts.Repeated = counts.Rows - counts.New
	return counts
}
