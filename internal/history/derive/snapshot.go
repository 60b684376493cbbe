package derive

import (
	"cmp"
	"math"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/identity"
	"guildgraph/internal/lists"
)

// Player is a player as the graph shows them.
type Player struct {
	ID, Guild           string
	FirstSeen, LastSeen game.Time // 0 if never seen.
	LastPlayed          game.Time // 0 if they have not played.
	Portrait            game.Portrait
	Former              Former
	// Away says that they have transferred out, to the server AwayOn if that is known.
	Away      bool
	AwayOn    string
	Purchases int
	Spend     float64
	Stints    []Stint
	// Friends are those with a larger id, in order of id and then time.
	Friends []Friend
}

// Stint is a player's time in one guild.
type Stint struct {
	Guild, Rank           string
	Joined                bool
	Since, Until, KnownAt game.Time
	Reason                game.QuitReason // Empty while it lasts.
	// NextGuild is the guild of the player's next stint, if any.
	NextGuild string
}

// Friend is one period of friendship with another player.
type Friend struct {
	ID           string
	Since, Until game.Time
	Intimacy     float64
}

// Guild is a guild as the graph shows it.
type Guild struct {
	ID         string
	Size       int
	Portrait   game.Portrait
	Former     Former
	MergedInto string
}

// Former is what a player or a guild used to be called, oldest first.
type Former struct {
	IDs []string
	// Until holds when each id was given up.
	Until []game.Time
	Names []string
}

func (f Former) chain(id string) identity.Chain {
	return identity.Chain{IDs: append(slices.Clip(f.IDs), id), Until: f.Until}
}

// Identities returns the table by which stored ids lead to present ones.
func (r *Replayed) Identities() identity.Table {
	t := identity.Table{Since: game.Never}
	for i := range r.Players {
		if seen := r.Players[i].FirstSeen; seen != 0 {
			t.Since = min(t.Since, seen-1)
		}
	}
	if t.Since == game.Never {
		t.Since = game.Undated
	}
	t.Players = identity.NewChains(slices.Values(lists.Map(r.Players, func(p Player) identity.Chain { return p.Former.chain(p.ID) })))
	t.Guilds = identity.NewChains(slices.Values(lists.Map(r.Guilds, func(g Guild) identity.Chain { return g.Former.chain(g.ID) })))
	return t
}

// snapshot returns the final players and guilds. Undated rows are applied only now, and
// dated values override them. So no checkpoint holds them, and changing them needs no replay.
func (d *deriver) snapshot() ([]Player, []Guild) {
	d.rosters.endLikelyAbsences()
	d.addUndated()
	players := make([]Player, len(d.state.Players))
	for p := range players {
		players[p] = d.snapshotPlayer(game.Player(p))
	}
	d.listFriends(players)
	var guilds []Guild
	for g := range d.state.Guilds {
		if !d.state.Guilds[g].Hidden {
			guilds = append(guilds, d.snapshotGuild(game.Guild(g)))
		}
	}
	return players, guilds
}

func (ws *workspace) snapshotGuild(g game.Guild) Guild {
	s, names := &ws.state.Guilds[g], &ws.state.Names
	guild := Guild{ID: names.Guilds[g], Size: len(s.members), Portrait: s.Portrait.named(names), Former: s.Former}
	if s.MergedUntil != 0 && guild.Size == 0 {
		guild.MergedInto = names.Guilds[s.MergedInto]
	}
	return guild
}

func (ws *workspace) snapshotPlayer(p game.Player) Player {
	s, names := &ws.state.Players[p], &ws.state.Names
	player := Player{
		ID: names.Players[p], FirstSeen: s.FirstSeen, LastSeen: s.LastSeen, LastPlayed: s.LastPlayed,
		Portrait: s.Portrait.named(names), Former: s.Former,
		// Rounding drops the noise of adding binary fractions.
		Purchases: s.Purchases, Spend: math.Round(s.Spend*1e6) / 1e6,
	}
	if s.Guild != game.NoGuild {
		player.Guild = names.Guilds[s.Guild]
	} else if s.AwayUntil > s.LastSeen && s.AwayUntil != 0 {
		player.Away, player.AwayOn = true, s.AwayOn
	}
	for i, t := range s.Stints {
		stint := Stint{Guild: names.Guilds[t.Guild], Rank: t.Rank, Joined: t.Joined, Since: t.Since, Until: t.Until, KnownAt: t.KnownAt, Reason: t.Reason}
		if i+1 < len(s.Stints) {
			stint.NextGuild = names.Guilds[s.Stints[i+1].Guild]
		}
		player.Stints = append(player.Stints, stint)
	}
	return player
}

func (d *deriver) addUndated() {
	d.renamer.aliasFormerIDs()
	dated := *d.state
	dated.Players, dated.Guilds = slices.Clone(dated.Players), slices.Clone(dated.Guilds)
	for p := range d.state.Players {
		d.state.Players[p].Portrait = nil
	}
	for g := range d.state.Guilds {
		d.state.Guilds[g].Portrait = nil
	}
	d.state.Friendships = map[[2]game.Player][]Friendship{}
	d.facts.readUndated("")

	for p := range dated.Players {
		d.state.Players[p].Portrait.overlay(dated.Players[p].Portrait)
	}
	for g := range dated.Guilds {
		d.state.Guilds[g].Portrait.overlay(dated.Guilds[g].Portrait)
	}
	for pair, periods := range dated.Friendships {
		if undated := d.state.Friendships[pair]; len(undated) > 0 && undated[0].Until == game.Never {
			periods[0].Since = game.Undated
			if periods[0].Intimacy == game.NoIntimacy {
				periods[0].Intimacy = undated[0].Intimacy
			}
		}
		d.state.Friendships[pair] = periods
	}
}

func (ws *workspace) listFriends(players []Player) {
	for pair, periods := range ws.state.Friendships {
		if ws.sameAccount(pair[0], pair[1]) {
			continue
		}
		from, to := &players[pair[0]], &players[pair[1]]
		if to.ID < from.ID {
			from, to = to, from
		}
		for _, s := range periods {
			if s.Until != game.Undated {
				from.Friends = append(from.Friends, Friend{ID: to.ID, Since: s.Since, Until: s.Until, Intimacy: s.Intimacy})
			}
		}
	}
	for p := range players {
		slices.SortStableFunc(players[p].Friends, func(a, b Friend) int { return cmp.Compare(a.ID, b.ID) })
	}
}

func (p *portrait) overlay(top portrait) {
	for column, value := range top {
		if value != "" {
			p.set(int32(column), value)
		}
	}
}

func (p portrait) named(names *game.Names) game.Portrait {
	var named game.Portrait
	for column, value := range p {
		if value == "" {
			continue
		}
		if named == nil {
			named = game.Portrait{}
		}
		named[names.Columns[column]] = value
	}
	return named
}
