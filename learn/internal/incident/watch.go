package incident

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"guildgraph/game"
)

const (
	// contacts is how many players a brief keeps for its list of those most worth contacting.
	contacts = 20
	// worstGuilds is how many guilds a team is taken to look into each week. Their members set how many the watched guilds may have.
	worstGuilds = 5
)

// anyLoss is the probability that a player quits, or else stops playing.
func anyLoss(p *Player) float64 {
	if p.LapseRisk == nil {
		return quitRisk(p)
	}
	return quitRisk(p) + (1-quitRisk(p))**p.LapseRisk
}

func (s *Server) contact() []game.BriefPlayer {
	best := s.everyone().where(func(p *Player) bool { return s.canBeKept(p) && anyLoss(p) > 0 })
	slices.SortFunc(best, risk(anyLoss).order)
	named := []game.BriefPlayer{}
	for _, p := range best[:min(len(best), contacts)] {
		named = append(named, withGuildReason(s.name(p, anyLoss), p.reasonsFor(anyLoss)))
	}
	return named
}

// reasonsFor returns the reasons for the larger part of a risk.
func (p *Player) reasonsFor(r risk) []game.Reason {
	if r(p) > 2*quitRisk(p) {
		return p.LapseReasons
	}
	return p.Reasons
}

// ranking orders guilds, each with its members who can be kept.
type ranking struct {
	members map[string]group
	// byRisk goes by the members' mean quit risk, and byLastWeek by the number of last week's quits.
	byRisk, byLastWeek []string
	// budget counts the members of last week's worst guilds.
	budget int
}

func (s *Server) rank() ranking {
	r, lastWeek := ranking{members: map[string]group{}}, map[string]int{}
	for _, p := range s.scoredMembers() {
		r.members[p.Guild] = append(r.members[p.Guild], p)
	}
	for _, q := range s.quitsSince(s.Cutoff.AddDate(0, 0, -7)) {
		lastWeek[q.Guild]++
	}
	scores := map[string]float64{}
	for id, members := range r.members {
		scores[id] = game.WatchedGuild{Members: len(members), QuitRisk: members.mean(quitRisk)}.Score()
	}
	r.byRisk = slices.SortedFunc(maps.Keys(scores), func(a, b string) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
	r.byLastWeek = slices.SortedFunc(maps.Keys(scores), func(a, b string) int {
		return cmp.Or(lastWeek[b]-lastWeek[a], len(r.members[a])-len(r.members[b]), cmp.Compare(a, b))
	})
	for _, id := range r.byLastWeek[:min(worstGuilds, (len(scores)+1)/2)] {
		r.budget += len(r.members[id])
	}
	return r
}

// shares gives the first guilds of an order the budget. The last may count only in part.
func (r ranking) shares(order []string) map[string]float64 {
	shares, left := map[string]float64{}, r.budget
	for _, id := range order {
		if size := len(r.members[id]); left > 0 {
			shares[id], left = min(1, ratio(left, size)), left-size
		}
	}
	return shares
}

func (s *Server) watch() []game.WatchedGuild {
	r, watched := s.rank(), []game.WatchedGuild{}
	usual, who := s.scoredMembers().mean(quitRisk), "playing"
	if s.NoStages != "" {
		who = "active"
	}
	for _, id := range r.byRisk[:len(r.shares(r.byRisk))] {
		members := r.members[id]
		mean := members.mean(quitRisk)
		if percent(mean) == percent(usual) || mean < usual {
			continue
		}
		summary := fmt.Sprintf("%s has %d %s %s, with a quit risk of %s against %s on the whole server.",
			s.guildSubject(id), len(members), who, plural(len(members), "member", "members"), percent(mean), percent(usual))
		if reason, ok := s.GuildReasons[id]; ok {
			summary += " " + reason.Text + "."
		}
		watched = append(watched, game.WatchedGuild{Server: s.Name, Guild: id, Members: len(members), QuitRisk: mean, Summary: summary})
	}
	return watched
}
