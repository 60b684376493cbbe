package feeds

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/lists"
)

// staleDays is how far a census or sessions may be behind the other logs and still say who plays.
const staleDays = 3

// statesGuilds reports whether the feed has lately said who is in which guild, whatever its state.
func (f *feed) statesGuilds() bool {
	stated := func(column string) bool { return f.has(column) || f.fails(column) }
	switch f.kind {
	case game.Census, game.Sessions, game.Rosters:
		return stated(guildColumn)
	case game.Events:
		return stated(game.EventJoin) && stated(game.EventLeave)
	}
	return false
}

// doubtsGuilds reports whether the feed states guilds, and has a fault that touches them.
func (f *feed) doubtsGuilds() bool {
	return f.statesGuilds() && slices.ContainsFunc(f.faults, func(x fault) bool {
		return !x.mayLast && slices.Contains([]string{"", guildColumn, game.EventJoin, game.EventLeave}, x.column)
	})
}

// holds reports whether the feed's faults leave nothing that says who is in which guild.
func (v *Verdict) holds(f *feed) bool {
	return f.doubtsGuilds() && !slices.ContainsFunc(v.feeds, func(other *feed) bool {
		return other.statesGuilds() && !other.doubtsGuilds() && other.state != game.FeedEnded && other.silence <= other.period
	})
}

// HoldReason says why membership is in doubt, or returns "".
func (v *Verdict) HoldReason() string {
	if i := slices.IndexFunc(v.feeds, v.holds); i >= 0 {
		return v.feeds[i].failure() + "; no other log says who is in which guild (see `guildgraph check`)"
	}
	return ""
}

func (f *feed) failure() string {
	return fmt.Sprintf("the %s feed is failing: %s", f.kind, strings.Join(lists.Map(f.faults, func(x fault) string { return x.text }), "; "))
}

// dropsAll reports whether a run must not read the feed as a record of what players did.
func (v *Verdict) dropsAll(f *feed) bool {
	switch {
	case v.holds(f) || len(f.days) == 0:
		return false
	case f.kind.IsPortrait() || f.kind == game.Interactions:
		return f.fails("") || f.state == game.FeedEnded
	case f.kind == game.Purchases:
		return f.state == game.FeedFailing
	case f.kind == game.Census || f.kind == game.Sessions:
		// These claim to show all play, so a few old rows would say that everyone has gone.
		lone := f.state == game.FeedOnce && slices.ContainsFunc(v.feeds, func(other *feed) bool { return other.kind.IsActivity() && len(other.days) > usualDays/2 })
		return f.fails("") || f.fails(secondsColumn) || lone || f.silence > max(staleDays, f.period)
	}
	return false
}

// droppedColumns lists the columns that a run must not read, in a feed that it otherwise does.
// Of portraits they are numbers, since a name or a class that is out of date misleads no model.
func (v *Verdict) droppedColumns(f *feed) []string {
	dropped := map[string]bool{}
	switch {
	case f.kind.IsPortrait():
		all := v.dropsAll(f)
		for _, day := range f.days {
			for name, c := range day.columns {
				if c.numbers != nil && (all || f.fails(name)) {
					dropped[name] = true
				}
			}
		}
	case !v.dropsAll(f) && !v.holds(f) && f.kind != game.Events && f.kind != game.Rosters:
		for _, x := range f.faults {
			dropped[x.column] = true
		}
	}
	return slices.Sorted(maps.Keys(dropped))
}

// effect says what a run does about a feed, or returns "".
func (v *Verdict) effect(f *feed) string {
	switch columns := v.droppedColumns(f); {
	case v.holds(f):
		return "runs are held"
	case len(columns) > 0:
		return "runs do without " + strings.Join(lists.Map(columns, func(name string) string { return fmt.Sprintf("%q", name) }), ", ") + ", and scores that need them are null"
	case v.dropsAll(f) && !f.kind.IsPortrait():
		return "runs do without it, and scores that need it are null"
	}
	return ""
}

// Notes has a sentence for each feed that is failing or that a run does without.
func (v *Verdict) Notes() (notes []string) {
	for _, f := range v.feeds {
		effect := v.effect(f)
		var note string
		switch {
		case f.state == game.FeedFailing:
			note = f.failure()
		case effect != "":
			note = fmt.Sprintf("the %s feed has no rows after %s", f.kind, f.last().day)
		default:
			continue
		}
		if effect != "" {
			note += "; " + effect
		}
		notes = append(notes, "T"+note[1:]+".")
	}
	return notes
}
