package console

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"guildgraph/game"
	"guildgraph/internal/ingest/gamelog"
)

// These keep a folder of thousands of shards from flooding the terminal. A later
// file is shown only if it has bad rows or a note that no earlier file had.
const filesShown, notesShown = 10, 30

// Files prints how each file of a sync was read.
func Files(w io.Writer, reports []gamelog.Report, skipped int) {
	var unshown, rows int64
	noted := map[string]bool{}
	for i, report := range reports {
		hasNewNote := len(noted) < notesShown && slices.ContainsFunc(report.Notes, func(note string) bool { return !noted[note] })
		for _, note := range report.Notes {
			noted[note] = true
		}
		if i < filesShown || report.Bad > 0 || hasNewNote {
			file(w, report)
		} else {
			unshown, rows = unshown+1, rows+report.Rows
		}
	}
	if unshown > 0 {
		line(w, "And %s with %s; --json lists them all.", count(unshown, "more file"), count(rows, "row"))
	}
	if skipped > 0 {
		line(w, "Skipped %s already synced; --reread reads them again.", count(skipped, "file"))
	}
}

func file(w io.Writer, r gamelog.Report) {
	if r.Kind == "" && r.Preset != "" {
		line(w, "%s: not used by the preset %s", r.File, r.Preset)
		notes(w, r.Notes)
		return
	} else if r.Kind == "" {
		line(w, "%s: empty", r.File)
		return
	}
	format := slices.DeleteFunc([]string{r.Format, r.Compression, r.Encoding}, func(s string) bool { return s == "" })
	if r.Preset != "" {
		format = append(format, "preset "+r.Preset)
	}
	kinds := strings.Join(append([]string{r.Kind}, r.OtherKinds...), ", ")
	line(w, "%s: %s (%s), %s, %s", r.File, kinds, strings.Join(format, ", "), count(r.Rows, "row"), span(r.From, r.To))
	var columns []string
	for _, field := range slices.Sorted(maps.Keys(r.Columns)) {
		if column := r.Columns[field]; column != field {
			field += "=" + column
		}
		columns = append(columns, field)
	}
	line(w, "  columns: %s", some(columns, 20))
	if len(r.Ignored) > 0 {
		line(w, "  ignored columns: %s", some(r.Ignored, 20))
	}
	if r.Skipped > 0 {
		line(w, "  left out %s: %s", count(r.Skipped, "row"), r.DescribeSkipped())
	}
	notes(w, r.Notes)
	if r.Bad > 0 {
		line(w, "  set aside %s:", count(r.Bad, "bad row"))
	}
	for _, bad := range r.BadRows {
		line(w, "    %s", bad)
	}
}

func notes(w io.Writer, notes []string) {
	for _, note := range notes {
		line(w, "  note: %s", note)
	}
}

// Synced prints what a sync changed on one server.
func Synced(w io.Writer, r game.SyncReport) {
	if r.DryRun {
		line(w, "Server %s (dry run, nothing written)", r.Server)
	} else {
		line(w, "Server %s", r.Server)
	}
	if r.Replaced != nil {
		line(w, "  replaced: %s, %s", r.Replaced.Kind, span(r.Replaced.From, r.Replaced.To))
	}
	for _, k := range r.Kinds {
		removed := ""
		if k.Removed > 0 {
			removed = ", " + number(k.Removed) + " removed"
		}
		line(w, "  %s: %s new, %s repeated%s", k.Kind, number(k.New), number(k.Repeated), removed)
	}
	if r.Refused > 0 {
		line(w, "  refused %s from days that have been pruned", count(r.Refused, "row"))
	}
	if r.Forgotten > 0 {
		line(w, "  left out %s about forgotten players", count(r.Forgotten, "row"))
	}
	if r.PrunedBefore != 0 {
		line(w, "  pruned the days before %s", r.PrunedBefore)
	}
	if r.IntervalMinutes > 0 {
		line(w, "  sampling interval: %s", count(r.IntervalMinutes, "minute"))
		line(w, "  blank readings ignored: %s", number(r.BlanksIgnored))
	}
	gaps(w, r.Gaps)
	if len(r.IdleLooking) > 0 {
		line(w, "  idle zones, whose crowds make no ties: %s (--idle-zone with --rebuild sets others)", some(r.IdleLooking, 10))
	}
	for _, warning := range r.Warnings {
		line(w, "  warning: %s", warning)
	}
	g := r.Graph
	line(w, "  graph: %s, %s, %s, %s, %s",
		count(g.Players, "player"), count(g.Guilds, "guild"), count(g.Stints, "stint"), count(g.Quits, "quit"), count(g.Ties, "tie"))
}

func gaps(w io.Writer, gaps []game.Gap) {
	if len(gaps) == 0 {
		return
	}
	length := func(g game.Gap) time.Duration { return g.To.Sub(g.From) }
	var total time.Duration
	for _, gap := range gaps {
		total += length(gap)
	}
	longest := slices.MaxFunc(gaps, func(a, b game.Gap) int { return cmp.Compare(length(a), length(b)) })
	line(w, "  gaps: %s, %s in all; the longest is %s", number(len(gaps)), count(int(total.Round(time.Hour).Hours()), "hour"), span(longest.From, longest.To))
}

// History lists earlier sync calls.
func History(w io.Writer, reports []game.SyncReport) {
	for _, r := range reports {
		line(w, "%s UTC  %s", r.At.Format(time.DateTime), cmp.Or(some(r.Files, 3), "no files"))
		for _, k := range r.Kinds {
			line(w, "  %s, %s: %s new, %s repeated, %s removed", k.Kind, span(k.First, k.Last), number(k.New), number(k.Repeated), number(k.Removed))
		}
		if r.Replaced != nil {
			line(w, "  replaced %s, %s", r.Replaced.Kind, span(r.Replaced.From, r.Replaced.To))
		}
	}
}
