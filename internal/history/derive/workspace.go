package derive

import (
	"slices"

	"guildgraph/game"
	"guildgraph/internal/history/pages"
)

// workspace is what all parts of a deriver share: the rules, the rows, the state
// that carries over between days, and the record of the day that is being built.
type workspace struct {
	rules    game.Rules
	calendar game.Calendar
	interval game.Time
	// lookAhead lets the next day's readings shorten a day's last readings. It is set for
	// the graph, and never for a history, which must not see past its cutoffs.
	lookAhead bool
	rows      *pages.Reader
	state     *state
	day       game.DayRecord

	players, guilds, zones, activities, relations, columns numbering
	idle                                                   []bool // By zone.
}

// resume continues from a state, rebuilding what a checkpoint leaves out.
func (ws *workspace) resume(s *state) {
	ws.state = s
	words := &ws.rows.Words
	ws.players, ws.guilds = newNumbering(&s.Names.Players, words), newNumbering(&s.Names.Guilds, words)
	ws.zones, ws.activities = newNumbering(&s.Names.Zones, words), newNumbering(&s.Names.Activities, words)
	ws.relations, ws.columns = newNumbering(&s.Names.Relations, words), newNumbering(&s.Names.Columns, words)
	if s.Friendships == nil {
		s.Friendships = map[[2]game.Player][]Friendship{}
	}
	if s.BeforeZero == nil {
		s.BeforeZero = map[cell]float64{}
	}
	if s.Sources == nil {
		s.Sources = map[string]rosterSource{}
	}
	if s.Origins == nil {
		s.Origins = map[string]string{}
	}
	for g := range s.Guilds {
		s.Guilds[g].members = map[game.Player]struct{}{}
	}
	for p, player := range s.Players {
		if player.Guild != game.NoGuild {
			s.Guilds[player.Guild].members[game.Player(p)] = struct{}{}
		}
	}
}

// player returns the number of the player whom a row at t names, and numbers a new one.
func (ws *workspace) player(w game.Word, t game.Time) game.Player {
	p := ws.players.of(w)
	if int(p) == len(ws.state.Players) {
		ws.state.Players = append(ws.state.Players, playerState{Named: game.Never, Guild: game.NoGuild})
	}
	if named := &ws.state.Players[p].Named; t < *named && t != game.Undated {
		*named = t
	}
	return game.Player(p)
}

func (ws *workspace) guild(w game.Word) game.Guild {
	if w <= game.Blank {
		return game.NoGuild
	}
	g := ws.guilds.of(w)
	if int(g) == len(ws.state.Guilds) {
		ws.state.Guilds = append(ws.state.Guilds, guildState{Origin: ws.state.Origins[ws.rows.Text(w)], members: map[game.Player]struct{}{}})
	}
	return game.Guild(g)
}

// noZone is where a player is when the log does not say.
const noZone game.Zone = -1

func (ws *workspace) zone(w game.Word) game.Zone {
	if w == game.Blank {
		return noZone
	}
	z := ws.zones.of(w)
	for len(ws.idle) <= int(z) {
		ws.idle = append(ws.idle, isIdle(ws.rules.IdleZones, ws.state.Names.Zones[len(ws.idle)]))
	}
	return game.Zone(z)
}

func (ws *workspace) playerWord(p game.Player) game.Word {
	return ws.rows.Word(ws.state.Names.Players[p])
}

func (ws *workspace) guildWord(g game.Guild) game.Word { return ws.rows.Word(ws.state.Names.Guilds[g]) }

// isMember reports whether a row lists a player in the guild that they are already in.
func (ws *workspace) isMember(row game.Row) bool {
	p, g := ws.players.known(row.Player), game.Guild(ws.guilds.known(row.Guild))
	return p >= 0 && g != game.NoGuild && ws.state.Players[p].Guild == g
}

// members lists a guild's members in a fixed order.
func (ws *workspace) members(g game.Guild) []game.Player {
	members := make([]game.Player, 0, len(ws.state.Guilds[g].members))
	for p := range ws.state.Guilds[g].members {
		members = append(members, p)
	}
	slices.Sort(members)
	return members
}
