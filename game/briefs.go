package game

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Sort orders incidents and members at risk by expected loss, the largest first. Whatever is snoozed goes last.
func (b *Brief) Sort() {
	slices.SortStableFunc(b.Incidents, func(x, y Incident) int {
		return cmp.Or(snoozedLast(x.Mark, y.Mark), cmp.Compare(y.ExpectedLoss, x.ExpectedLoss))
	})
	for _, players := range [][]BriefPlayer{b.AtRisk, b.Contact} {
		slices.SortStableFunc(players, func(x, y BriefPlayer) int {
			return cmp.Or(snoozedLast(x.Mark, y.Mark), cmp.Compare(y.ExpectedLoss, x.ExpectedLoss))
		})
	}
	slices.SortStableFunc(b.Watch, func(x, y WatchedGuild) int { return cmp.Compare(y.Score(), x.Score()) })
	slices.SortStableFunc(b.Idle, func(x, y IdleMembers) int { return cmp.Compare(y.ExpectedQuits, x.ExpectedQuits) })
	for _, in := range b.Incidents {
		slices.SortStableFunc(in.Players, func(x, y BriefPlayer) int { return snoozedLast(x.Mark, y.Mark) })
	}
}

func snoozedLast(a, b *Mark) int {
	switch {
	case a.IsSnoozed() == b.IsSnoozed():
		return 0
	case a.IsSnoozed():
		return 1
	}
	return -1
}

// AddOutreach adds to one server's brief the marks that are in force at now, and takes out the players who are held out.
func (b *Brief) AddOutreach(o Outreach, now time.Time) {
	heldOut := func(p BriefPlayer) bool { return o.LeavesAlone(p.ID, p.Guild) }
	b.AtRisk, b.Contact = slices.DeleteFunc(b.AtRisk, heldOut), slices.DeleteFunc(b.Contact, heldOut)
	b.Watch = slices.DeleteFunc(b.Watch, func(g WatchedGuild) bool { return o.HeldOutGuilds[g.Guild] })
	b.Changes = slices.DeleteFunc(b.Changes, func(c Change) bool { return c.Player != "" && o.LeavesAlone(c.Player, c.Guild) })
	for i := range b.Incidents {
		in := &b.Incidents[i]
		in.Mark, in.HeldOut = o.IncidentMark(in.ID, now), in.Guild != nil && o.HeldOutGuilds[*in.Guild]
		in.Players = slices.DeleteFunc(in.Players, heldOut)
	}
	for _, p := range b.Players() {
		p.Mark = o.PlayerMark(p.ID, now)
	}
	b.Sort()
}

// WriteToLeader starts the action of an incident about a quiet leader, whose name no stored sentence may hold.
const WriteToLeader = "Write to its "

// NameLeaders puts each quiet leader's name into their incident's action.
func (b *Brief) NameLeaders() {
	for i := range b.Incidents {
		in := &b.Incidents[i]
		if at := slices.IndexFunc(in.Players, func(p BriefPlayer) bool { return p.Leader }); at >= 0 {
			in.Action = strings.Replace(in.Action, WriteToLeader, "Write to "+cmp.Or(in.Players[at].Name, "player "+in.Players[at].ID)+", its ", 1)
		}
	}
}

// JoinBriefs makes one brief of several servers' own.
func JoinBriefs(briefs ...*Brief) *Brief {
	joined := &Brief{Servers: []BriefServer{}, Incidents: []Incident{}, Changes: []Change{}, Contact: []BriefPlayer{}, Watch: []WatchedGuild{}, Idle: []IdleMembers{}, AtRisk: []BriefPlayer{}}
	var players []Change
	var cards []Scorecard
	for _, b := range briefs {
		joined.Servers = append(joined.Servers, b.Servers...)
		joined.Incidents = append(joined.Incidents, b.Incidents...)
		joined.Contact, joined.Watch = append(joined.Contact, b.Contact...), append(joined.Watch, b.Watch...)
		joined.Idle = append(joined.Idle, b.Idle...)
		joined.AtRisk = append(joined.AtRisk, b.AtRisk...)
		cards = append(cards, b.Scorecard)
		for _, c := range b.Changes {
			if c.Player == "" {
				joined.Changes = append(joined.Changes, c)
			} else {
				players = append(players, c)
			}
		}
	}
	joined.Sort()
	joined.Changes, joined.Scorecard = append(joined.Changes, players...), SumScorecards(cards...)
	return joined
}

// SumScorecards adds up the counts of scorecards, and gives the rates and the summary of the total.
func SumScorecards(cards ...Scorecard) (sum Scorecard) {
	var latest time.Time
	for _, c := range cards {
		if c.Since.IsZero() {
			continue
		}
		if sum.Since.IsZero() || c.Since.Before(sum.Since) {
			sum.Since = c.Since
		}
		if c.Since.After(latest) {
			latest = c.Since
		}
		sum.Named, sum.Left = sum.Named+c.Named, sum.Left+c.Left
		sum.Members, sum.MembersLeft = sum.Members+c.Members, sum.MembersLeft+c.MembersLeft
	}
	if sum.Members > 0 {
		sum.BaseRate = new(float64(sum.MembersLeft) / float64(sum.Members))
	}
	when := "on " + sum.Since.Format(time.DateOnly)
	if DayOf(latest) != DayOf(sum.Since) {
		when = fmt.Sprintf("from %s to %s", sum.Since.Format(time.DateOnly), latest.Format(time.DateOnly))
	}
	switch {
	case sum.Since.IsZero():
		sum.Summary = "There is nothing to score yet: no run from the two weeks before is stored."
	case sum.Named == 0 || sum.Members == 0:
		sum.Summary = fmt.Sprintf("No guild member was named %s.", when)
	default:
		sum.Rate = new(float64(sum.Left) / float64(sum.Named))
		sum.Summary = fmt.Sprintf("Of the members named %s, %d in %d (%.1f%%) have left their guild, against %.1f%% of all members.",
			when, sum.Left, sum.Named, 100**sum.Rate, 100**sum.BaseRate)
	}
	return sum
}

// Forget takes a player out of a brief, which may be nil. Counts and sums stay as they are.
func (b *Brief) Forget(player string) {
	if b == nil {
		return
	}
	is := func(p BriefPlayer) bool { return p.ID == player }
	b.AtRisk, b.Contact = slices.DeleteFunc(b.AtRisk, is), slices.DeleteFunc(b.Contact, is)
	b.Changes = slices.DeleteFunc(b.Changes, func(c Change) bool { return c.Player == player })
	for i := range b.Incidents {
		b.Incidents[i].Players = slices.DeleteFunc(b.Incidents[i].Players, is)
	}
}

// Players returns every entry of the brief that names a player, for changing in place.
func (b *Brief) Players() (all []*BriefPlayer) {
	for i := range b.Incidents {
		for k := range b.Incidents[i].Players {
			all = append(all, &b.Incidents[i].Players[k])
		}
	}
	for i := range b.AtRisk {
		all = append(all, &b.AtRisk[i])
	}
	for i := range b.Contact {
		all = append(all, &b.Contact[i])
	}
	return all
}
