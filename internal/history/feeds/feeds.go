// Package feeds judges each kind of log on a server against its own rhythm: its
// freshness, volume, columns and distributions. It also says what a run must
// leave out, so that a broken export is never read as what players did.
package feeds

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/lists"
)

const (
	// recentDays is how many of a feed's days with rows decide its state.
	recentDays = 2 * usualDays
	// A feed has ended after endedDays of silence, or endedPeriods of its own if that is longer.
	endedDays, endedPeriods = 28, 4
)

// feed is one kind of log, judged.
type feed struct {
	kind game.Kind
	// days are those with rows, oldest first. There are none if all rows are undated.
	days []judged
	// silence is how many days its last row is behind the last of any feed, and period the longest usual distance between its days.
	silence, period int
	state           game.FeedState
	faults          []fault
}

// Verdict is the state of a server's feeds at one instant.
type Verdict struct {
	until game.Time
	feeds []*feed
}

// Judge reads only the rows before an instant. The states need only the pages that Recent names.
func Judge(ctx context.Context, archive pages.Archive, until game.Time) (*Verdict, error) {
	v, keys, latest := &Verdict{until: until}, archive.Keys(), game.UndatedDay
	for _, kind := range game.Kinds() {
		profiles, err := readProfiles(ctx, archive, keys, kind, until)
		if err != nil {
			return nil, err
		}
		if len(profiles) > 0 {
			latest = max(latest, profiles[len(profiles)-1].day)
		} else if archive[game.PageKey{Kind: kind, Day: game.UndatedDay}] == nil {
			continue
		}
		v.feeds = append(v.feeds, &feed{kind: kind, days: judge(kind, profiles)})
	}
	for _, f := range v.feeds {
		f.settle(latest)
	}
	return v, nil
}

// readProfiles returns a kind's recent days. For portraits it returns all, since a run sets aside any day's wrong values.
func readProfiles(ctx context.Context, archive pages.Archive, keys []game.PageKey, kind game.Kind, until game.Time) (profiles []*profile, _ error) {
	for _, key := range slices.Backward(keys) {
		if key.Kind != kind || key.Day == game.UndatedDay || key.Day > game.PageDay(until-1) {
			continue
		}
		if len(profiles) == recentDays && !kind.IsPortrait() {
			break
		}
		p, err := readProfile(archive, key, until)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if p != nil {
			profiles = append(profiles, p)
		}
	}
	slices.Reverse(profiles)
	return profiles, nil
}

// Recent returns the instant as of which to judge a server now, and the pages that this needs. The instant is where
// its logs are complete, unless other feeds have gone on since. One day's rows, which may be misdated, do not move it.
func Recent(keys []game.PageKey, completeUntil game.Time) (until game.Time, needed map[game.PageKey]bool) {
	keys = slices.SortedFunc(slices.Values(keys), game.PageKey.Compare)
	days := slices.Compact(lists.Map(keys, func(k game.PageKey) game.Day { return k.Day }))
	until = completeUntil
	if len(days) > 1 && days[len(days)-2] > game.PageDay(completeUntil-1) {
		until = game.TimeOf((days[len(days)-2] + 1).Date())
	}
	needed = map[game.PageKey]bool{}
	taken := map[game.Kind]int{}
	for _, key := range slices.Backward(keys) {
		// One more is taken, since the last page may have no row before the instant.
		if key.Day == game.UndatedDay || key.Day <= game.PageDay(until-1) && taken[key.Kind] <= recentDays {
			needed[key] = true
			taken[key.Kind]++
		}
	}
	return until, needed
}

// settle finds the feed's state, given the last day on which any feed has rows.
func (f *feed) settle(latest game.Day) {
	f.state = game.FeedOnce
	if len(f.days) == 0 {
		return
	}
	f.silence = int(latest - f.last().day)
	if len(f.days) == 1 {
		return
	}
	recent := f.days[max(0, len(f.days)-usualDays):]
	var gaps, rows []int
	for i, day := range recent[1:] {
		gaps, rows = append(gaps, int(day.day-recent[i].day)), append(rows, day.rows)
	}
	slices.Sort(gaps)
	slices.Sort(rows)
	// The longest gaps are left out, so that one outage does not excuse the next.
	f.period = gaps[(len(gaps)-1)-len(gaps)/8]
	f.state, f.faults = game.FeedOK, f.last().faults
	switch {
	case f.silence > max(endedDays, endedPeriods*f.period):
		f.state, f.faults = game.FeedEnded, nil
	case f.silence > f.period && median(rows)*(f.silence/f.period) >= minRows:
		f.faults = []fault{{text: fmt.Sprintf("its last rows are of %s, %d days before the other logs' last, and it usually has rows %s",
			f.last().day, f.silence, every(f.period))}}
	}
	if len(f.faults) > 0 {
		f.state = game.FeedFailing
	}
}

func every(days int) string {
	if days == 1 {
		return "every day"
	}
	return fmt.Sprintf("every %d days or sooner", days)
}

func (f *feed) last() judged { return f.days[len(f.days)-1] }

// has reports whether a column is in any recent day, and is not failing.
func (f *feed) has(column string) bool {
	return !f.fails(column) && slices.ContainsFunc(f.days[max(0, len(f.days)-usualDays):], func(d judged) bool { return d.columns[column].cells > 0 })
}

// fails reports whether a column has a fault now. The empty name stands for the whole feed.
func (f *feed) fails(column string) bool {
	return slices.ContainsFunc(f.faults, func(x fault) bool { return x.column == column })
}

// Feeds describes each feed.
func (v *Verdict) Feeds() []game.Feed {
	return lists.Map(v.feeds, func(f *feed) game.Feed {
		out := game.Feed{
			Kind: f.kind, State: f.state, Effect: v.effect(f), Columns: []game.FeedColumn{},
			Problems: lists.Map(f.faults, func(x fault) string { return x.text }),
		}
		if len(f.days) == 0 {
			return out
		}
		last := f.last()
		out.LastRow, out.Rows = last.lastRow.UTC(), last.rows
		out.UsualRows = usualOf(last.usual, func(p *profile) *int { return &p.rows })
		if f.period > 0 {
			out.EveryDays = &f.period
		}
		names := maps.Clone(last.columns)
		for _, p := range last.usual {
			maps.Copy(names, p.columns)
		}
		for _, name := range slices.Sorted(maps.Keys(names)) {
			filled := func(p *profile) *float64 { return new(p.filled(name)) }
			middle := func(p *profile) *float64 {
				if numbers := p.columns[name].numbers; numbers != nil {
					return new(median(numbers))
				}
				return nil
			}
			out.Columns = append(out.Columns, game.FeedColumn{
				Name: name, Failing: f.fails(name),
				Filled: last.filled(name), UsualFilled: usualOf(last.usual, filled),
				Median: middle(last.profile), UsualMedian: usualOf(last.usual, middle),
			})
		}
		return out
	})
}

// usualOf returns the median of a figure over the days that have it, or nil.
func usualOf[T cmp.Ordered](days []*profile, figure func(*profile) *T) *T {
	var values []T
	for _, p := range days {
		if x := figure(p); x != nil {
			values = append(values, *x)
		}
	}
	if values == nil {
		return nil
	}
	slices.Sort(values)
	return new(median(values))
}
