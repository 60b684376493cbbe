// Package derive applies the rules that turn a server's observations into
// days, ties, stints and portraits. Sync and training share this one derivation.
package derive

import (
	"context"
	"math"

	"guildgraph/game"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/progress"
)

// History derives what the archive showed before a cutoff. A cutoff of
// game.Never stands for where the logs are complete.
func History(ctx context.Context, pages pages.Archive, rules game.Rules, cutoff game.Time) (*game.History, error) {
	return HistoryWithout(ctx, pages, rules, cutoff, 0)
}

// HistoryWithout is History that reads some kinds of log only for who is in which guild.
func HistoryWithout(ctx context.Context, pages pages.Archive, rules game.Rules, cutoff game.Time, omitted game.KindSet) (*game.History, error) {
	d, err := newDeriver(pages, rules, math.MaxInt)
	if err != nil {
		return nil, err
	}
	d.input.omitted = omitted
	if cutoff == game.Never {
		cutoff = d.extent.completeUntil()
	}
	h := &game.History{Rules: rules, Calendar: d.calendar, Cutoff: cutoff}
	first, ok := d.extent.firstDay()
	for day := first; ok && d.calendar.Start(day) < cutoff; day++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		d.begin(day, cutoff)
		if day == first {
			d.facts.readUndated(game.UndatedPrefix)
		}
		record, err := d.finish(day == first)
		if err != nil {
			return nil, err
		}
		d.dropWithinAccounts(&record)
		h.Days = append(h.Days, record)
		progress.Report(ctx, "loading days", int64(len(h.Days)), int64(d.calendar.Day(cutoff-1)-first+1))
	}
	h.Names = d.state.Names
	return h, d.rows.Err()
}

// FromLog derives the whole history of a log that is in memory, finding the
// sampling interval if the rules leave it open.
func FromLog(ctx context.Context, log *game.Log, rules game.Rules) (*game.History, error) {
	pages := pages.Archive{}
	if _, err := pages.Merge(ctx, log, nil); err != nil {
		return nil, err
	}
	if rules.IntervalMinutes == 0 {
		found, err := FindInterval(pages)
		if err != nil {
			return nil, err
		}
		rules.IntervalMinutes = found.Minutes
	}
	return History(ctx, pages, rules, game.Never)
}
