package incident

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"

	"guildgraph/game"
)

const (
	// namedPlayers is how many players an incident names.
	namedPlayers = 5
	// incumbency is the factor by which a player must pass one who was named last time, to take their place.
	incumbency = 1.25
	// An incident is worse once its expected loss is worseFactor times what was last reported, and an average member's value more.
	worseFactor = 1.5
)

// Brief returns the server's brief, without its scorecard. The previous one may be nil.
func (s *Server) Brief(previous *game.Brief) *game.Brief {
	part := game.BriefServer{Server: s.Name, Cutoff: s.Cutoff, Unit: s.unit(), RiskThreshold: cmp.Or(s.RiskThreshold, s.defaultRiskThreshold()), Notes: []string{}}
	if s.NoStages != "" {
		part.Notes = append(part.Notes, s.NoStages)
	}
	before := &game.Brief{}
	if previous != nil {
		before, part.PreviousCutoff = previous, previous.Servers[0].Cutoff
	}
	b := &game.Brief{Servers: []game.BriefServer{part}, Incidents: s.incidents(before.Incidents), Changes: []game.Change{}}
	b.Contact, b.Watch = s.contact(), s.watch()
	b.AtRisk, b.Idle = s.atRisk(part.RiskThreshold, before.AtRisk), s.idleMembers(part.RiskThreshold)
	if previous != nil {
		b.Changes = append(b.Changes, s.incidentChanges(before.Incidents, b.Incidents)...)
		b.Changes = append(b.Changes, s.playerChanges(before.AtRisk, b.AtRisk, part.PreviousCutoff)...)
	}
	return b
}

func (s *Server) unit() string {
	if slices.ContainsFunc(s.Players, func(p Player) bool { return p.Value != 1 }) {
		return game.UnitValue
	}
	return game.UnitPlayers
}

// guildOf returns an incident's guild, or "" for the newcomers.
func guildOf(in *game.Incident) string {
	if in.Guild == nil {
		return ""
	}
	return *in.Guild
}

func (s *Server) incidents(previous []game.Incident) []game.Incident {
	open := map[string]*game.Incident{}
	for i := range previous {
		open[guildOf(&previous[i])] = &previous[i]
	}
	found := []game.Incident{}
	strict, lenient := newDetector(s, toOpen), newDetector(s, toKeep)
	for _, guild := range slices.Sorted(maps.Keys(strict.guilds)) {
		if kind, d := classify(guild, open[guild], strict, lenient); d != nil {
			found = append(found, d.complete(d.describeGuild(guild, kind), d.guilds[guild], open[guild]))
		}
	}
	d := strict
	if open[""] != nil {
		d = lenient
	}
	if unplaced, newcomers := d.unplacedNewcomers(); unplaced != nil {
		found = append(found, d.complete(s.describeNewcomers(unplaced, newcomers), unplaced, open[""]))
	}
	slices.SortStableFunc(found, func(a, b game.Incident) int { return cmp.Compare(b.ExpectedLoss, a.ExpectedLoss) })
	return found
}

// complete gives an incident its loss, its players and its identity. Open is the same incident in the previous brief, or nil.
func (d *detector) complete(in game.Incident, concerned group, open *game.Incident) game.Incident {
	s := d.server
	in.Server, in.ExpectedLoss = s.Name, d.loss.value(concerned)
	in.ID, in.Status, in.Since, in.ReportedLoss = s.incidentID(guildOf(&in)), game.TrendNew, s.Cutoff, in.ExpectedLoss
	var named []game.BriefPlayer
	if open != nil {
		in.ID, in.Status, in.Since, named = open.ID, game.TrendWorse, open.Since, open.Players
		meanValue := concerned.mean(func(p *Player) float64 { return p.Value })
		if graver := slices.Index(guildKinds, open.Kind) - slices.Index(guildKinds, in.Kind); graver < 0 {
			in.Status = game.TrendNew
		} else if graver == 0 && in.ExpectedLoss <= max(worseFactor*open.ReportedLoss, open.ReportedLoss+meanValue) {
			in.Status, in.ReportedLoss = game.TrendOngoing, open.ReportedLoss
		}
	}
	namedFor := eitherRisk
	if in.Kind == game.Drain || in.Kind == game.QuitCascade {
		namedFor = quitRisk
	}
	in.Players = s.nextToGo(concerned.where(s.canBeNamed), namedFor, named)
	if in.Kind == game.QuietLeader {
		in.Players = s.withLeaderFirst(in.Players, *in.Guild)
	}
	return in
}

func (s *Server) incidentID(guild string) string {
	hash := fnv.New64a()
	fmt.Fprintf(hash, "%q%q", s.Name, guild)
	return fmt.Sprintf("%s-%010x", s.Cutoff.Format("20060102"), hash.Sum64()&(1<<40-1))
}

func (s *Server) nextToGo(concerned group, r risk, namedBefore []game.BriefPlayer) (named []game.BriefPlayer) {
	claim := func(p *Player) float64 {
		if slices.ContainsFunc(namedBefore, func(old game.BriefPlayer) bool { return old.ID == p.ID }) {
			return incumbency * r.loss(p)
		}
		return r.loss(p)
	}
	chosen := slices.SortedFunc(slices.Values(concerned), func(a, b *Player) int { return cmp.Or(cmp.Compare(claim(b), claim(a)), r.order(a, b)) })
	for _, p := range slices.SortedFunc(slices.Values(chosen[:min(namedPlayers, len(chosen))]), r.order) {
		named = append(named, s.name(p, r))
	}
	return named
}

// withLeaderFirst also names a leader who has been away too long to be scored.
func (s *Server) withLeaderFirst(named []game.BriefPlayer, guild string) []game.BriefPlayer {
	l := s.absentLeaders[guild]
	first := game.BriefPlayer{Server: s.Name, ID: l.id, Name: l.name, Guild: guild}
	if p := s.player(l.id); p != nil {
		first = s.name(p, eitherRisk)
	}
	first.Quiet, first.Leader, first.Reason = true, true, quietReason(l.away)
	named = slices.Insert(slices.DeleteFunc(named, func(p game.BriefPlayer) bool { return p.ID == l.id }), 0, first)
	return named[:min(namedPlayers, len(named))]
}
