package incident

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/lists"
)

// guildLabel names a guild inside a sentence.
func (s *Server) guildLabel(id string) string { return cmp.Or(s.GuildNames[id], "guild "+id) }

// guildSubject names a guild at the start of a sentence.
func (s *Server) guildSubject(id string) string { return cmp.Or(s.GuildNames[id], "Guild "+id) }

// describeGuild returns a guild's incident with its sentences.
func (d *detector) describeGuild(guild string, kind game.IncidentKind) game.Incident {
	s, in := d.server, game.Incident{Kind: kind, Guild: &guild}
	if n := d.missing(guild); n > 0 {
		in.Summary = fmt.Sprintf("%s has gone from the rosters.", s.guildSubject(guild))
		in.Evidence = []string{fmt.Sprintf("%d of its %d active members are missing from the latest roster.", n, len(d.guilds[guild]))}
		in.Action = "Find out whether it has disbanded, or the export missed it. If it has disbanded, suggest guilds to its members."
		return in
	}
	switch kind {
	case game.Drain:
		to, _ := d.chiefDestination(guild)
		in.OtherGuild = &to
		in.Summary = fmt.Sprintf("%s is draining %s.", s.guildSubject(to), s.guildLabel(guild))
		in.Action = fmt.Sprintf("Ask the players named here what %s offers that their guild lacks, and take the answer to its officers. "+
			"If most mean to go, help the two guilds merge, so that nobody is left behind.", s.guildLabel(to))
	case game.QuitCascade:
		in.Summary = fmt.Sprintf("A wave of quits is under way in %s.", s.guildLabel(guild))
		if !d.leftWithin(guild, ongoingDays, anywhere) {
			in.Summary = fmt.Sprintf("%s has had a wave of quits.", s.guildSubject(guild))
		}
		in.Action = "Ask its officers what happened, and talk to the players named here. Suggest guilds to the leavers who have none."
	case game.Fading:
		in.Summary = fmt.Sprintf("%s is fading: its regular players are staying away.", s.guildSubject(guild))
		in.Action = "The players named here still play. Ask them to invite the others back, and help them to recruit, or to move to a livelier guild together."
	default:
		in.Summary = fmt.Sprintf("The %s of %s has gone quiet.", s.absentLeaders[guild].title(), s.guildLabel(guild))
		in.Action = game.WriteToLeader + s.absentLeaders[guild].title() + ". If they are not coming back, help the guild to choose someone to take over."
	}
	// The evidence for its kind comes first, and then whatever else is wrong with the guild.
	evidence := [][]string{d.quitEvidence(guild), d.quietEvidence(guild), s.leaderEvidence(guild)}
	own := max(0, slices.Index(guildKinds, kind)-1)
	in.Evidence = slices.Concat(evidence[own], slices.Concat(evidence[:own]...), slices.Concat(evidence[own+1:]...))
	// What its members have in common is said here, once, unless a line above has said it.
	if reason, ok := s.GuildReasons[guild]; ok && reason.Code != "recent_losses" && reason.Code != "members_away" {
		in.Evidence = append(in.Evidence, reason.Text+".")
	}
	return in
}

func (l leader) title() string {
	if l.ranked {
		return "leader"
	}
	return "best-connected member"
}

func (d *detector) quitEvidence(guild string) (lines []string) {
	leavers := d.leavers[guild]
	if len(leavers) < d.players {
		return nil
	}
	left := len(d.guilds[guild])
	lines = append(lines, fmt.Sprintf("%d members left in the last %d days, and %d active %s. The leavers are %s of the two together, against %s on the whole server.",
		len(leavers), d.days, left, plural(left, "member remains", "members remain"), percent(ratio(len(leavers), left+len(leavers))), percent(d.quitRate)))
	if to, moved := d.chiefDestination(guild); moved > 1 {
		back := "none"
		if n := d.moved(to, guild); n > 0 {
			back = strconv.Itoa(n)
		}
		lines = append(lines, fmt.Sprintf("%d of them went to %s, and %s came the other way.", moved, d.server.guildLabel(to), back))
	}
	if guildless := d.moved(guild, ""); guildless > 0 {
		lines = append(lines, fmt.Sprintf("%d of the leavers %s joined no guild since.", guildless, plural(guildless, "has", "have")))
	}
	followers := 0
	for _, q := range leavers {
		if slices.ContainsFunc(q.Followed, func(b game.Blame) bool { return !b.Inferred }) {
			followers++
		}
	}
	if followers > 0 {
		lines = append(lines, fmt.Sprintf("%d left after a friend did.", followers))
	}
	return lines
}

func (d *detector) quietEvidence(guild string) []string {
	quiet, regulars := countQuiet(d.guilds[guild])
	if quiet < d.players || ratio(quiet, regulars) <= d.quietRate {
		return nil
	}
	return []string{fmt.Sprintf("%d of its %d regular players have shown no sign of play for %d days or more (%s, against %s on the whole server).",
		quiet, regulars, quietDays, percent(ratio(quiet, regulars)), percent(d.quietRate))}
}

func (s *Server) leaderEvidence(guild string) []string {
	l, absent := s.absentLeaders[guild]
	if !absent {
		return nil
	}
	return []string{fmt.Sprintf("Its %s used to play on most days, and has shown no sign of play for %d days.", l.title(), int(l.away))}
}

func (s *Server) describeNewcomers(unplaced group, newcomers int) game.Incident {
	in := game.Incident{
		Kind: game.Newcomers, Summary: fmt.Sprintf("%d newcomers keep playing and have found no guild.", len(unplaced)),
		Evidence: []string{fmt.Sprintf("Of %d players who arrived in the last %d days, have played on %d days or more and have not gone quiet, %s have never had a guild.",
			newcomers, newcomerDays, minNewcomerDays, percent(ratio(len(unplaced), newcomers)))},
		Action: "Show them their recommended guilds.",
	}
	suited := map[string]int{}
	for _, p := range unplaced.where(func(p *Player) bool { return p.Suits != "" }) {
		suited[p.Suits]++
	}
	if guilds := commonest(suited); len(guilds) > 0 {
		in.Action = fmt.Sprintf("Show them their recommended guilds, and ask %s to invite them.",
			strings.Join(lists.Map(guilds[:min(2, len(guilds))], s.guildLabel), " and "))
	}
	return in
}

// name returns a player as a brief shows them, given the risk that they are named for.
func (s *Server) name(p *Player, r risk) game.BriefPlayer {
	named := game.BriefPlayer{
		Server: s.Name, ID: p.ID, Name: p.Name, Guild: p.Guild, Stage: p.Stage,
		QuitRisk: p.QuitRisk, LapseRisk: p.LapseRisk, ExpectedLoss: r.loss(p), Reason: ownReason(p, p.reasonsFor(r)),
		Quiet: p.quiet(),
	}
	switch {
	case p.quiet() && r(p) > quitRisk(p):
		named.Reason = quietReason(p.away)
	case p.Guild == "" && p.Suits != "":
		named.Reason = strings.TrimPrefix(fmt.Sprintf("%s. They would suit %s.", named.Reason, s.guildLabel(p.Suits)), ". ")
	}
	return named
}

func quietReason(away float64) string {
	return fmt.Sprintf("They used to play on most days, and have shown no sign of play for %d days.", int(away))
}

func playerSubject(id, name string) string { return cmp.Or(name, "Player "+id) }

// percent keeps a decimal for small shares, which would otherwise round to nothing.
func percent(share float64) string {
	if share > 0 && share < 0.0995 {
		return fmt.Sprintf("%.1f%%", 100*share)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

func plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}
