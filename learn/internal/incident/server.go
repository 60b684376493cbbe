// Package incident turns a run's scores into a brief: incidents, what has
// changed since the previous run, and a scorecard. docs/brief.md states the rules.
package incident

import (
	"cmp"
	"slices"
	"time"

	"guildgraph/game"
)

// Server is what a brief is made from: one server at one cutoff.
type Server struct {
	Name   string
	Cutoff time.Time
	// RiskThreshold is the quit risk at which a member is at risk; 0 for the default.
	RiskThreshold float64
	// Players are the active ones, by id.
	Players []Player
	Quits   []game.Quit
	// GuildNames holds the names in the guilds' portraits, by id.
	GuildNames map[string]string

	// GuildReasons holds the chief reason of each guild whose members are likelier to quit than others.
	GuildReasons map[string]game.Reason
	// NoStages, unless empty, is the sentence which says that the logs cannot tell who is playing.
	NoStages string

	// Observe sets the rest.
	absentLeaders map[string]leader // By guild.

}

// Player is an active player. A risk is nil where it does not apply or cannot be known.
type Player struct {
	ID, Name, Guild     string
	Stage               game.Stage
	QuitRisk, LapseRisk *float64
	Value               float64
	// Reasons and LapseReasons are those of the two risks, the strongest first.
	Reasons, LapseReasons []game.Reason
	// Suits is the first guild recommended to them.
	Suits string
	// absent says that the latest roster lacks them, though they still count as a member.
	absent bool
	// standing is a sentence on their time in the guild, for when the model has no reason of their own.
	standing string

	activity
}

// group is a guild's active members, or the newcomers.
type group []*Player

func (g group) sum(of func(*Player) float64) (total float64) {
	for _, p := range g {
		total += of(p)
	}
	return total
}

func (g group) mean(of func(*Player) float64) float64 { return g.sum(of) / float64(max(len(g), 1)) }

func (g group) where(keep func(*Player) bool) group {
	return slices.DeleteFunc(slices.Clone(g), func(p *Player) bool { return !keep(p) })
}

func (s *Server) everyone() group {
	all := make(group, len(s.Players))
	for i := range s.Players {
		all[i] = &s.Players[i]
	}
	return all
}

func (s *Server) members() group {
	return s.everyone().where(func(p *Player) bool { return p.Guild != "" })
}

// canBeKept reports whether a brief may ask the team to contact a player.
func (s *Server) canBeKept(p *Player) bool {
	return !p.absent && (s.NoStages != "" || p.Stage == game.StagePlaying)
}

// canBeNamed reports whether an incident may name a player. That of the newcomers also names occasional players.
func (s *Server) canBeNamed(p *Player) bool {
	return s.canBeKept(p) || !p.absent && p.Stage == game.StageOccasional && p.newcomer && p.Guild == ""
}

func (s *Server) guilds() map[string]group {
	guilds := map[string]group{}
	for _, p := range s.members() {
		guilds[p.Guild] = append(guilds[p.Guild], p)
	}
	return guilds
}

// player returns an active player, or nil.
func (s *Server) player(id string) *Player {
	i, found := slices.BinarySearchFunc(s.Players, id, func(p Player, id string) int { return cmp.Compare(p.ID, id) })
	if !found {
		return nil
	}
	return &s.Players[i]
}

// quitsSince returns the voluntary quits that became known from an instant on.
func (s *Server) quitsSince(t time.Time) (quits []game.Quit) {
	for _, q := range s.Quits {
		if q.Reason == game.Left && !q.KnownAt.Before(t) {
			quits = append(quits, q)
		}
	}
	return quits
}
