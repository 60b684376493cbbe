package derive

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"guildgraph/game"
	"guildgraph/internal/lists"
)

const (
	// namesShown limits the names in one warning, and warningsShown the warnings of one sort.
	namesShown, warningsShown = 5, 10
	// Guilds with fewer members than this vanish every day, and get no warning unless they return.
	minMembersToWarn = 3
)

func quoteSome(names []string) string {
	text := strings.Join(lists.Map(names[:min(len(names), namesShown)], strconv.Quote), ", ")
	if len(names) > namesShown {
		text += fmt.Sprintf(" and %d more", len(names)-namesShown)
	}
	return text
}

// latest keeps the last warnings, and says how many it left out.
func latest(warnings []string, rest string) []string {
	extra := len(warnings) - warningsShown
	if extra <= 0 {
		return warnings
	}
	return append(warnings[extra:], fmt.Sprintf("and %d more %s", extra, rest))
}

func doubtWarnings(doubts []game.RosterDoubt) []string {
	var warnings []string
	for _, d := range doubts {
		if d.Cause != game.DoubtMissingGuild || d.Outcome != game.DoubtOpen || d.Members >= minMembersToWarn {
			warnings = append(warnings, DescribeDoubt(d))
		}
	}
	return latest(warnings, "doubtful rosters, which `guildgraph rosters list` shows")
}

// DescribeDoubt says in a sentence what looked wrong with a roster, and what became of it.
func DescribeDoubt(d game.RosterDoubt) string {
	members, guilds := fmt.Sprintf("%d members", d.Members), "guilds "+quoteSome(d.Guilds)
	if d.Members == 1 {
		members = "1 member"
	}
	if len(d.Guilds) == 1 {
		guilds = "guild " + quoteSome(d.Guilds)
	}
	var cause string
	switch d.Cause {
	case game.DoubtMissingGuild:
		cause = fmt.Sprintf("lacks %s, with %s", guilds, members)
	case game.DoubtEmptyGuild:
		cause = fmt.Sprintf("lists %s as empty, after %s", guilds, members)
	case game.DoubtMissingShard:
		cause = fmt.Sprintf("lacks %s of %s, and seems to be missing a shard", members, guilds)
	case game.DoubtMissingMembers:
		cause = fmt.Sprintf("lacks %s of %s, among far more absences than usual", members, guilds)
	case game.DoubtUnrecognised:
		cause = fmt.Sprintf("does not list %s in their guilds, and may be another table", members)
	case game.DoubtByUser:
		return fmt.Sprintf("the roster of %s was rejected, and is not used", d.Time.Format(time.DateTime))
	}
	outcome := "it is set aside until later rosters settle it, or `guildgraph rosters accept` or `reject` does"
	switch {
	case d.Outcome == game.DoubtRefuted:
		outcome = "later data lists them again, so it is set aside and they have not quit"
	case d.Outcome == game.DoubtConfirmed:
		outcome = "later data confirms that; if it is wrong all the same, use `guildgraph rosters reject`"
	case d.Outcome == game.DoubtAccepted:
		outcome = "it was accepted"
	case d.Cause == game.DoubtMissingGuild:
		outcome = "that counts as a disbanding unless the guild is back within 36 hours"
	case d.Cause == game.DoubtMissingShard || d.Cause == game.DoubtUnrecognised:
		outcome += ". If each roster lists only some guilds, use --partial-rosters with --rebuild"
	}
	return fmt.Sprintf("the roster of %s %s; %s", d.Time.Format(time.DateTime), cause, outcome)
}

func renameWarnings(days []Day) []string {
	var warnings []string
	for _, day := range days {
		for _, r := range day.Noticed {
			warnings = append(warnings, fmt.Sprintf("guild %q has the members of %q on %s, which is taken as a rename", r.New, r.Old, day.Day))
		}
	}
	return latest(warnings, "renamed guilds")
}

func strayWarnings(strays []Strays) []string {
	return lists.Map(strays, func(s Strays) string {
		effect := "long after the rest of the log, and do not move the cutoff"
		if s.Early {
			effect = "long before the rest of the log, and do not start its history"
		}
		return fmt.Sprintf("stray rows (%d, from %s to %s) are dated %s; if the dates are wrong, remove them with `sync --replace --kind KIND --from %[2]s --to %[3]s`",
			s.Rows, s.From, s.To, effect)
	})
}

// DoubleListingWarnings names the players whom a roster within a span lists in two guilds.
func DoubleListingWarnings(r *Replayed, span game.Span) []string {
	var warnings []string
	seen := map[DoubleListing]bool{}
	for _, day := range r.daysIn(span) {
		for _, l := range day.DoubleListings {
			if !seen[l] {
				seen[l] = true
				warnings = append(warnings, fmt.Sprintf("player %q is in %q, and the roster of %s also lists them in %q",
					l.Player, l.Kept, day.Day, l.Other))
			}
		}
	}
	return latest(slices.Clip(warnings), "players in two guilds; if the game has several types of group, pick one with --group-type")
}
