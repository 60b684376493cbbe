package incident

import (
	"fmt"
	"regexp"
	"strings"

	"guildgraph/game"
)

// aboutGuild matches the reasons that every member of a guild has alike.
var aboutGuild = regexp.MustCompile(`^(Their guild|Going by|Both of|All \d+ of)|^[^T].*(their guild|showed no guild)`)

// ownReason returns the strongest warning that is about the player and not their guild, or else what is known of their membership.
func ownReason(p *Player, reasons []game.Reason) string {
	for _, r := range reasons {
		if r.Effect > 0 && !aboutGuild.MatchString(r.Text) {
			return r.Text
		}
	}
	return p.standing
}

// withGuildReason adds, for a player who is named outside any incident, the strongest warning if that is about their guild.
func withGuildReason(named game.BriefPlayer, reasons []game.Reason) game.BriefPlayer {
	if len(reasons) > 0 && reasons[0].Effect > 0 && aboutGuild.MatchString(reasons[0].Text) {
		named.Reason = strings.TrimPrefix(strings.TrimSuffix(named.Reason, ".")+". "+reasons[0].Text, ". ")
	}
	return named
}

// LossReasons says, by guild, where most of its expected loss comes from.
func (s *Server) LossReasons() map[string]string {
	model, reasons := newLossModel(s), map[string]string{}
	for id, members := range s.guilds() {
		quits, staying := members.sum(risk(avoidableQuitRisk).loss), members.where(func(p *Player) bool { return !p.Stage.IsIdle() })
		quiet, regulars := countQuiet(members)
		reason, standsOut := s.GuildReasons[id]
		switch {
		case model.value(members) > 2*quits && quiet > 0:
			reasons[id] = fmt.Sprintf("%d of its %d regular players %s shown no sign of play for %d days or more", quiet, regulars, plural(quiet, "has", "have"), quietDays)
		case model.value(members) > 2*quits:
			reasons[id] = "Its newcomers are likelier to stop playing than most"
		case standsOut:
			reasons[id] = reason.Text
		case len(staying) > 0:
			reasons[id] = fmt.Sprintf("The usual risks add up: %.1f quits are expected of %d %s", staying.sum(quitRisk), len(staying), plural(len(staying), "member", "members"))
		}
	}
	return reasons
}
