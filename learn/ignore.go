package learn

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"guildgraph/game"
	"guildgraph/internal/lists"
)

// namesColumn reports whether a setting names a portrait column, as the graph or as the log's header spells it.
func namesColumn(name, column string) bool {
	name, column = lettersAndDigits(name), strings.TrimPrefix(column, game.UndatedPrefix)
	return name == lettersAndDigits(column) || name == lettersAndDigits(strings.TrimPrefix(column, game.AttrPrefix))
}

func lettersAndDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.L, unicode.N, unicode.M) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func (o Options) ignores(column string) bool {
	return slices.ContainsFunc(o.IgnoreColumns, func(name string) bool { return namesColumn(name, column) })
}

func (o Options) validateIgnored() error {
	if slices.ContainsFunc(o.IgnoreColumns, func(name string) bool { return lettersAndDigits(name) == "" }) {
		return errors.New("ignore_columns has a blank name")
	}
	for _, column := range o.Recommend.MustMatch {
		if o.ignores(column) || o.ignores(game.AttrPrefix+column) {
			return fmt.Errorf("ignore_columns hides %q, which recommend.must_match needs; take it out of one of them", column)
		}
	}
	return nil
}

// ignoreWarnings names the ignored columns that a history does not have, which may be misspelt.
func (o Options) ignoreWarnings(h *game.History) (warnings []string) {
	for _, name := range o.IgnoreColumns {
		if !slices.ContainsFunc(h.Columns, func(column string) bool { return namesColumn(name, column) }) {
			warnings = append(warnings, fmt.Sprintf("ignore_columns names %q, which no portrait has; the columns are: %s",
				name, cmp.Or(strings.Join(slices.Sorted(slices.Values(h.Columns)), ", "), "none")))
		}
	}
	return warnings
}

// withoutIgnored returns the history, and options with the peers, as if their logs had never had
// the ignored columns. Every entry point calls it first, so no model has to know of the setting.
func (o Options) withoutIgnored(h *game.History) (*game.History, Options) {
	o.Peers = lists.Map(o.Peers, func(p Peer) Peer { return Peer{Server: p.Server, History: dropColumns(p.History, o.ignores)} })
	return dropColumns(h, o.ignores), o
}

// dropColumns renumbers the columns that remain. The result shares all but the facts and the record of play with h.
func dropColumns(h *game.History, drop func(column string) bool) *game.History {
	if !slices.ContainsFunc(h.Columns, drop) {
		return h
	}
	rest := *h
	rest.Columns, rest.Days = nil, slices.Clone(h.Days)
	// keptBefore[c] is the new number of column c. It is dropped if the next has the same.
	keptBefore := make([]int32, len(h.Columns)+1)
	for c, column := range h.Columns {
		if !drop(column) {
			rest.Columns = append(rest.Columns, column)
		}
		keptBefore[c+1] = int32(len(rest.Columns))
	}
	renumber := func(facts []game.Fact) (kept []game.Fact) {
		for _, f := range facts {
			if keptBefore[f.Column+1] > keptBefore[f.Column] {
				f.Column = keptBefore[f.Column]
				kept = append(kept, f)
			}
		}
		return kept
	}
	for i := range rest.Days {
		day := &rest.Days[i]
		day.PlayerFacts, day.GuildFacts = renumber(day.PlayerFacts), renumber(day.GuildFacts)
		dropRises(day, keptBefore)
		day.Known.Columns = int(keptBefore[day.Known.Columns])
	}
	return &rest
}

// dropRises takes back the play that only dropped columns showed. keptBefore is as in dropColumns.
func dropRises(day *game.DayRecord, keptBefore []int32) {
	var kept []game.Rise
	listed, stillRose := map[game.Player]bool{}, map[game.Player]bool{}
	for _, r := range day.Rises {
		if listed[r.Player] = r.Listed; keptBefore[r.Column+1] > keptBefore[r.Column] {
			r.Column, stillRose[r.Player] = keptBefore[r.Column], true
			kept = append(kept, r)
		}
	}
	if day.Rises = kept; len(stillRose) == len(listed) {
		return
	}
	var presences []game.Presence
	var evidence game.PlayEvidence
	for _, p := range day.Presences {
		wasListed, rose := listed[p.Player]
		if rose && !stillRose[p.Player] {
			if p.Listed = true; !wasListed {
				continue
			}
		}
		presences = append(presences, p)
		evidence.Members++
		if p.Played() {
			evidence.Active++
		}
	}
	day.Presences, evidence.Progressed = presences, len(stillRose)
	if !day.Known.Kinds.HasPlayTime() && !evidence.ShowsPlay() {
		day.PlayDays = 0
	}
}

// standingWithoutIgnored returns a standing whose portraits lack the ignored columns.
func (o Options) standingWithoutIgnored(now *game.Standing) *game.Standing {
	if len(o.IgnoreColumns) == 0 {
		return now
	}
	strip := func(p game.Portrait) game.Portrait {
		p = maps.Clone(p)
		maps.DeleteFunc(p, func(column, _ string) bool { return o.ignores(column) })
		return p
	}
	rest := *now
	rest.Players, rest.Guilds = maps.Clone(now.Players), maps.Clone(now.Guilds)
	for id, p := range now.Players {
		p.Portrait = strip(p.Portrait)
		rest.Players[id] = p
	}
	for id, g := range now.Guilds {
		g.Portrait = strip(g.Portrait)
		rest.Guilds[id] = g
	}
	return &rest
}
