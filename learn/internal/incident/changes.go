package incident

import (
	"fmt"
	"math"
	"slices"
	"time"

	"guildgraph/game"
)

// minRiskThreshold is the quit risk at which a member is at risk, on a server where few quit.
const minRiskThreshold = 0.1

// defaultRiskThreshold is twice the members' mean risk where that is more, so that "at risk" never describes the average member.
func (s *Server) defaultRiskThreshold() float64 {
	mean := s.scoredMembers().mean(quitRisk)
	return min(max(minRiskThreshold, math.Round(200*mean)/100), 0.5)
}

func (s *Server) scoredMembers() group {
	return s.members().where(func(p *Player) bool { return p.QuitRisk != nil && s.canBeKept(p) })
}

func guildsByPlayer(players []game.BriefPlayer) map[string]string {
	guilds := make(map[string]string, len(players))
	for _, p := range players {
		guilds[p.ID] = p.Guild
	}
	return guilds
}

// atRisk keeps a member on the list until their risk has been below half of the
// threshold in two runs in a row, so that one near the line does not flicker.
func (s *Server) atRisk(threshold float64, before []game.BriefPlayer) []game.BriefPlayer {
	entries := map[string]game.BriefPlayer{}
	for _, p := range before {
		entries[p.ID] = p
	}
	members := s.scoredMembers().where(func(p *Player) bool {
		old := entries[p.ID]
		return *p.QuitRisk >= threshold || old.Guild == p.Guild && max(*p.QuitRisk, *old.QuitRisk) >= threshold/2
	})
	slices.SortFunc(members, risk(quitRisk).order)
	listed := []game.BriefPlayer{}
	for _, p := range members {
		listed = append(listed, withGuildReason(s.name(p, quitRisk), p.Reasons))
	}
	return listed
}

func (s *Server) incidentChanges(before, now []game.Incident) (changes []game.Change) {
	add := func(in game.Incident, trend game.Trend, summary string) {
		changes = append(changes, game.Change{Server: s.Name, Change: trend, Incident: in.ID, Guild: guildOf(&in), Summary: summary})
	}
	for _, in := range now {
		if in.Status != game.TrendOngoing {
			add(in, in.Status, in.Summary)
		}
	}
	guilds := s.guilds()
	for _, in := range before {
		switch guild := guildOf(&in); {
		case slices.ContainsFunc(now, func(still game.Incident) bool { return still.ID == in.ID }):
		case guild == "":
			add(in, game.TrendOver, "Few newcomers are now at risk for want of a guild.")
		case len(guilds[guild]) == 0:
			add(in, game.TrendOver, s.guildSubject(guild)+" has no active members left.")
		default:
			n := len(guilds[guild])
			add(in, game.TrendOver, fmt.Sprintf("%s no longer stands out, and has %d active %s.", s.guildSubject(guild), n, plural(n, "member", "members")))
		}
	}
	return changes
}

func (s *Server) playerChanges(before, now []game.BriefPlayer, since time.Time) (changes []game.Change) {
	add := func(p game.BriefPlayer, trend game.Trend, format string, args ...any) {
		summary := playerSubject(p.ID, p.Name) + " " + fmt.Sprintf(format, args...)
		changes = append(changes, game.Change{Server: s.Name, Change: trend, Player: p.ID, Guild: p.Guild, Summary: summary})
	}
	listedBefore, listedNow := guildsByPlayer(before), guildsByPlayer(now)
	for _, p := range now {
		if listedBefore[p.ID] != p.Guild {
			add(p, game.TrendNew, "is at risk of quitting %s (%s).", s.guildLabel(p.Guild), percent(*p.QuitRisk))
		}
	}
	left := s.leftSince(since)
	for _, p := range before {
		switch current := s.player(p.ID); {
		case listedNow[p.ID] == p.Guild:
		case current != nil && current.Guild == p.Guild && current.absent:
			add(p, game.TrendOver, "is missing from the latest roster of %s.", s.guildLabel(p.Guild))
		case current != nil && current.Guild == p.Guild && !s.canBeKept(current):
			add(p, game.TrendOver, "is still in %s, but no longer plays regularly.", s.guildLabel(p.Guild))
		case current != nil && current.Guild == p.Guild:
			add(p, game.TrendOver, "is no longer at risk of quitting %s.", s.guildLabel(p.Guild))
		case current != nil || left[[2]string{p.ID, p.Guild}]:
			add(p, game.TrendOver, "is no longer in %s.", s.guildLabel(p.Guild))
		default:
			add(p, game.TrendOver, "is no longer active in %s.", s.guildLabel(p.Guild))
		}
	}
	return changes
}

// leftSince returns the pairs of player and guild whose quit became known from an instant on.
func (s *Server) leftSince(t time.Time) map[[2]string]bool {
	left := map[[2]string]bool{}
	for _, q := range s.quitsSince(t) {
		left[[2]string{q.Player, q.Guild}] = true
	}
	return left
}
