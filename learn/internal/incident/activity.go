package incident

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"guildgraph/game"
	"guildgraph/learn/internal/timeline"
)

// All of these count observed days, so that an outage makes nobody quiet.
const (
	// A regular played on half of the habitDays up to their last sighting, and on minRegularDays at least.
	habitDays      = 14
	minRegularDays = 4
	// quietDays is how long a regular must be away to have gone quiet. A weekend away is shorter.
	quietDays = 4
	// A leader is reported from leaderQuietDays away until leaderGoneDays.
	leaderQuietDays = 5
	leaderGoneDays  = 28
	// A newcomer arrived in the last newcomerDays, and has played on minNewcomerDays.
	newcomerDays    = 14
	minNewcomerDays = 3
)

// leaderRanks are the names that games give to a guild's highest rank, without case or separators.
var leaderRanks = []string{"leader", "guildleader", "clanleader", "guildmaster", "master", "gm", "owner", "founder", "chief"}

// activity is how a player has been playing. It is zero if the logs do not show that.
type activity struct {
	away    float64 // Observed days since they were last seen.
	regular bool
	// newcomer is set while they keep playing, and placed if they or another character of theirs has had a guild.
	newcomer, placed bool
}

func (a activity) quiet() bool { return a.regular && a.away >= quietDays }

// leader is a guild's leader who has stopped playing.
type leader struct {
	id, name string
	away     float64
	// ranked is false if no rank names a leader, and this is the best-connected member.
	ranked bool
}

// Observe adds what the scores do not say: names, who plays, and who leads. The state must be at the cutoff.
func (s *Server) Observe(state *timeline.State) {
	name := state.Column(game.AttrName)
	s.GuildNames = map[string]string{}
	for g := range state.Guilds {
		s.GuildNames[state.Names.Guilds[g]] = state.Guilds[g].Portrait.Text(name)
	}
	for _, id := range state.Active {
		if p := s.player(state.Names.Players[id]); p != nil {
			p.Name, p.standing = state.Players[id].Portrait.Text(name), describeStanding(state, id)
			_, p.absent = slices.BinarySearch(state.Today.Absent, id)
			if state.ShowsPlay() {
				p.activity = activityOf(state, id)
			}
		}
	}

	if state.ShowsPlay() {
		s.findAbsentLeaders(state)
	}
}

func describeStanding(state *timeline.State, id game.Player) string {
	stint := state.Stint(id)
	if stint == nil {
		return ""
	}
	day := state.Past()[0].Day + game.Day(sort.Search(len(state.Past()), func(i int) bool { return state.Past()[i].End > stint.Since }))
	if stint.Joined {
		return "They joined the guild on " + day.String()
	}
	return "They have been in the guild since " + day.String() + " at least"
}

func activityOf(state *timeline.State, id game.Player) activity {
	p := &state.Players[id]
	a := activity{away: float64(state.DaysAway(id))}
	a.regular = a.away < float64(state.Settings.ActiveDays) && wasRegular(state, p)
	// In the logs' first days everyone is seen for the first time.
	arrivedAfter := max(state.Now-newcomerDays*game.FullDay, state.Past()[0].Start+newcomerDays*game.FullDay)
	a.newcomer = p.FirstSeen >= arrivedAfter && len(p.Records) >= minNewcomerDays && a.away < quietDays
	a.placed = slices.ContainsFunc(state.Characters(id), func(c game.Player) bool { return len(state.Players[c].Stints) > 0 })
	return a
}

func wasRegular(state *timeline.State, p *timeline.Player) bool {
	if len(p.Records) == 0 {
		return false
	}
	last, played := p.Records[len(p.Records)-1].Day, 0
	for _, r := range p.Records {
		if r.Day > last-habitDays {
			played++
		}
	}
	observed := state.ObservedSince(p.LastPlayed-habitDays*game.FullDay) - state.ObservedSince(p.LastPlayed)
	return played >= minRegularDays && float32(2*played) >= observed
}

func (s *Server) findAbsentLeaders(state *timeline.State) {
	s.absentLeaders = map[string]leader{}
	ranked := rankedLeaders(state)
	for g := range state.Guilds {
		members := state.Guilds[g].Members
		leaders := slices.DeleteFunc(slices.Clone(members), func(p game.Player) bool { return !ranked[p] })
		hasRank := len(leaders) > 0
		if !hasRank {
			leaders = bestConnected(state, members)
		}
		if len(leaders) == 0 {
			continue
		}
		// One leader who still plays is enough.
		id := slices.MinFunc(leaders, func(a, b game.Player) int { return cmp.Compare(state.DaysAway(a), state.DaysAway(b)) })
		p, away := &state.Players[id], float64(state.DaysAway(id))
		if away >= leaderQuietDays && away < leaderGoneDays && wasRegular(state, p) {
			s.absentLeaders[state.Names.Guilds[g]] = leader{state.Names.Players[id], p.Portrait.Text(state.Column(game.AttrName)), away, hasRank}
		}
	}
}

// rankedLeaders returns the players who hold a leader's rank in their present guild.
func rankedLeaders(state *timeline.State) map[game.Player]bool {
	separators := strings.NewReplacer(" ", "", "_", "", "-", "")
	leads := map[game.Player]bool{}
	for _, day := range state.Past() {
		for _, r := range day.Ranks {
			if stint := state.Stint(r.Player); stint != nil && stint.Guild == r.Guild && stint.SinceDay <= day.Day {
				leads[r.Player] = slices.Contains(leaderRanks, separators.Replace(strings.ToLower(r.Rank)))
			}
		}
	}
	return leads
}

// bestConnected returns the member who has spent most time with guildmates of late, or nobody.
func bestConnected(state *timeline.State, members []game.Player) (best []game.Player) {
	var most float32
	for _, p := range members {
		if minutes := state.Players[p].GuildSocial[timeline.Slow]; minutes > most {
			best, most = []game.Player{p}, minutes
		}
	}
	return best
}
