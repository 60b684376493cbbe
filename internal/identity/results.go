package identity

import (
	"cmp"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/lists"
)

// Apply gives everyone in a run's results their present id. Sentences keep the ids that they were written with.
func (m Moves) Apply(r *game.Results) {
	if len(m.Players)+len(m.Guilds) == 0 {
		return
	}
	r.PresentPlayers, r.PresentGuilds = m.Players, m.Guilds
	for _, list := range []*[]game.PlayerScore{&r.Players, &r.Inactive} {
		*list = renamed(*list, m.Players, func(p *game.PlayerScore) *string { return &p.ID })
		for i := range *list {
			p := &(*list)[i]
			p.Guild = m.Guilds.Of(p.Guild)
			for k := range p.Recommended {
				p.Recommended[k].Guild = m.Guilds.Of(p.Recommended[k].Guild)
			}
		}
	}
	r.Guilds = renamed(r.Guilds, m.Guilds, func(g *game.GuildScore) *string { return &g.ID })
	r.Activity = renamed(r.Activity, m.Players, func(a *game.Activity) *string { return &a.ID })
	for i := range r.Activity {
		r.Activity[i].BestContact = m.Players.Of(r.Activity[i].BestContact)
	}
	for i := range r.Quits {
		q := &r.Quits[i]
		q.Player, q.Guild, q.To = m.Players.Of(q.Player), m.Guilds.Of(q.Guild), m.Guilds.Of(q.To)
		for k := range q.Followed {
			q.Followed[k].Player = m.Players.Of(q.Followed[k].Player)
		}
	}
	m.ApplyToBrief(r.Brief)
}

// ApplyToBrief does the same for a brief, which may be nil.
func (m Moves) ApplyToBrief(b *game.Brief) {
	if b == nil {
		return
	}
	for _, p := range b.Players() {
		p.ID, p.Guild = m.Players.Of(p.ID), m.Guilds.Of(p.Guild)
	}
	for i := range b.Incidents {
		for _, guild := range []**string{&b.Incidents[i].Guild, &b.Incidents[i].OtherGuild} {
			if *guild != nil {
				*guild = new(m.Guilds.Of(**guild))
			}
		}
	}
	for i := range b.Changes {
		c := &b.Changes[i]
		c.Player, c.Guild = m.Players.Of(c.Player), m.Guilds.Of(c.Guild)
	}
	for i := range b.Watch {
		b.Watch[i].Guild = m.Guilds.Of(b.Watch[i].Guild)
	}
	for i := range b.Idle {
		b.Idle[i].Guild = m.Guilds.Of(b.Idle[i].Guild)
	}
}

// renamed returns the items in order of their present ids.
func renamed[T any](items []T, renames Renames, id func(*T) *string) []T {
	ids := lists.Map(items, func(item T) string { return *id(&item) })
	renames.Apply(ids)
	for i := range items {
		*id(&items[i]) = ids[i]
	}
	items = slices.DeleteFunc(items, func(item T) bool { return *id(&item) == "" })
	slices.SortFunc(items, func(a, b T) int { return cmp.Compare(*id(&a), *id(&b)) })
	return items
}
