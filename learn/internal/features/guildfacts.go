package features

import (
	"fmt"
	"strings"

	"guildgraph/game"
	"guildgraph/learn/internal/ml/scalar"
	"guildgraph/learn/internal/timeline"
)

// GuildFact is something countable about a guild that may be given as a reason for its members' risks.
type GuildFact struct {
	Code, Text string
	Value      float64
	// Topics names the features that it speaks for, each by its topic or its own name.
	Topics []string
}

// RecentLosses is the code of the fact that also speaks for the quit rate rule.
const RecentLosses = "recent_losses"

// trait is a warning sign that a member has or lacks.
type trait struct {
	code   string
	topics []string
	// with and without complete "3 of its 20 active members". Without the latter, lacking the sign is no reason.
	with, without string
	has           func(*View) bool
	// applies says whether the logs can show it of a guild with so many active members. Nil means always.
	applies func(sc *Scene, members float32) bool
}

var traits = [...]trait{{
	code: "unconfirmed_quits", topics: []string{"blank_readings", "blanks"},
	with: "showed no guild when last seen and may have left",
	has:  func(v *View) bool { return v.player.Blanks > 0 },
}, {
	code: "newcomers", topics: []string{"joining", "guild_newness", "guild_join_rate", "friends_newness"},
	with: "joined in the last 14 days",
	has:  func(v *View) bool { return v.isNewMember(v.id) },
}, {
	code: "past_quitters", topics: []string{"record", "guild_past_quits", "friends_past_quits"},
	with: "quit a guild before", without: "never quit a guild",
	has: func(v *View) bool { return v.summaries[v.id].quits > 0 },
}, {
	code: "friends_left", topics: []string{"leavers", "companions"},
	with: "saw one of their closest guildmates leave this week",
	has: func(v *View) bool {
		left, _ := v.friends.closestLeft()
		return left > 0
	},
}, {
	code: "pulled_away", topics: []string{"pull", "best_bond_in_guild"},
	with: "spent more time lately with another guild than with this one",
	has:  func(v *View) bool { return v.friends.pull >= 1 && v.friends.pull > v.friends.inGuild },
}, {
	code: "play_apart", topics: []string{"mates", "cohesion", "hours_match", "zones_match"},
	with: "went the last 7 days without playing with a guildmate", without: "played with a guildmate in the last 7 days",
	applies: func(sc *Scene, members float32) bool { return members > 1 && sc.ShowsTies() && !sc.InfersCompanions() },
	has:     func(v *View) bool { return v.friends.recentMates == 0 },
}, {
	code: "members_away", topics: []string{Absence, "play", "growth", "guild growth", "guild_present", "guild_trend", "friends_away"},
	with: "showed no sign of play in the last three days", without: "played in the last three days",
	applies: func(sc *Scene, _ float32) bool { return sc.ShowsPlay() },
	has:     func(v *View) bool { return v.summaries[v.id].awayDays > presentDays },
}, {
	code: "weak_members", topics: []string{"standing", "guild strength", "level"},
	with: "ranked in the weaker half of all guild members", without: "ranked in the stronger half of all guild members",
	applies: func(sc *Scene, _ float32) bool { return sc.progressColumn >= 0 },
	has:     func(v *View) bool { return v.progressRank(v.id) < 0.5 },
}, {
	code: "under_attack", topics: []string{"attacked", "guild_attacked"},
	with: "came under attack lately",
	has:  func(v *View) bool { return v.Rate(v.player.Attacked, timeline.Fast) >= attackedLately },
}}

// Traits says which warning signs a member has.
type Traits [len(traits)]bool

// Traits returns those of the member in view.
func (v *View) Traits() (has Traits) {
	for i := range traits {
		has[i] = traits[i].has(v)
	}
	return has
}

// TraitCounts counts some members, and those of them with each warning sign.
type TraitCounts struct {
	members float32
	with    [len(traits)]float32
}

// CountTraits sums the traits of some members.
func CountTraits(members []Traits) TraitCounts {
	counts := TraitCounts{members: float32(len(members))}
	for _, has := range members {
		for i := range has {
			counts.with[i] += scalar.OneIf(has[i])
		}
	}
	return counts
}

// minContrast is how many times more, or less, common than on the server a warning sign must be in a guild to be a reason.
const minContrast = 1.3

// GuildFacts returns the ways in which a guild is worse off than the rest of the server, or else those in which it is better off.
func (sc *Scene) GuildFacts(g game.Guild, own, server TraitCounts, worse bool) (facts []GuildFact) {
	for i, t := range traits {
		count, usual, phrase := own.with[i], server.with[i]/server.members, t.with
		standsOut := count/own.members > minContrast*usual
		if !worse {
			standsOut = count/own.members < usual/minContrast
			count, usual, phrase = own.members-count, 1-usual, t.without
		}
		if phrase == "" || !standsOut || t.applies != nil && !t.applies(sc, own.members) {
			continue
		}
		text := someOf(count, own.members, "its") + " " + phrase
		if own.members > 1 {
			text += fmt.Sprintf(", against %s across the server", percent(usual))
		}
		facts = append(facts, GuildFact{t.code, text, float64(count), t.topics})
	}
	guild := &sc.Guilds[g]
	if fact, ok := sc.lossFact(guild, worse, "it"); ok {
		facts = append(facts, fact)
	}
	if rank := sc.guildSizes().Rank(own.members); worse && rank < 0.25 && own.members <= smallGuild {
		facts = append(facts, GuildFact{"size", "It has only " + counted("active member")(own.members), float64(own.members), []string{"size"}})
	} else if !worse && rank > 0.5 && own.members > smallGuild {
		facts = append(facts, GuildFact{"size", "It is larger than most, with " + counted("active member")(own.members), float64(own.members), []string{"size"}})
	}
	if age := sc.age(guild.Founded); worse && age <= newDays {
		facts = append(facts, GuildFact{"new_guild", "It was first seen only " + days(age) + " ago", float64(age), []string{"guild_age"}})
	}
	return facts
}

// someOf starts a sentence about some of a guild's active members. whose is "its" or "their guild's".
func someOf(count, members float32, whose string) string {
	switch {
	case members == 1:
		return strings.ToUpper(whose[:1]) + whose[1:] + " only active member"
	case count == members && members == 2:
		return fmt.Sprintf("Both of %s active members", whose)
	case count == members:
		return fmt.Sprintf("All %.0f of %s active members", members, whose)
	}
	return fmt.Sprintf("%.0f of %s %.0f active members", count, whose, members)
}

// lossFact counts a worse-off guild's leavers over the shortest span in which it lost members faster
// than the server does, and a better-off one's over four weeks. name is "it" or "their guild".
func (sc *Scene) lossFact(g *timeline.Guild, worse bool, name string) (GuildFact, bool) {
	fact, active := GuildFact{Code: RecentLosses, Topics: []string{"losses"}}, float32(len(g.Active))
	if !worse {
		span := sc.loggedSpan(28)
		left, _, _ := sc.leavers(g, span)
		fact.Value, fact.Text = float64(left), fmt.Sprintf("Only %s left %s in the last %s", counted("member")(left), name, days(span))
		if left == 0 {
			fact.Text = fmt.Sprintf("No one left %s in the last %s", name, days(span))
		}
		return fact, left/active <= sc.serverLossShare()/minContrast
	}
	for _, span := range []float32{sc.loggedSpan(7), sc.loggedSpan(14), sc.loggedSpan(28)} {
		left, to, went := sc.leavers(g, span)
		if left/active <= sc.serverLossShare()*span/sc.loggedSpan(28) {
			continue
		}
		fact.Value, fact.Text = float64(left), fmt.Sprintf("%s left %s in the last %s", counted("member")(left), name, days(span))
		if went > 1 {
			fact.Text += fmt.Sprintf(", %.0f of them for guild %s", went, sc.guildName(to))
		}
		return fact, true
	}
	return fact, false
}

// loggedSpan shortens a span of days to the length of the logs.
func (sc *Scene) loggedSpan(span float32) float32 { return min(span, sc.DaysSince(sc.Past()[0].Start)) }

// leavers counts those who left a guild in the last days, and those of them who went to the guild that took the most.
func (sc *Scene) leavers(g *timeline.Guild, span float32) (left float32, to game.Guild, went float32) {
	taken := map[game.Guild]float32{}
	for _, i := range g.Ended {
		stint := &sc.Stints[i]
		if !stint.Reason.IsQuit() || sc.DaysSince(stint.Until) > span {
			continue
		}
		left++
		if stint.To != game.NoGuild && stint.To != stint.Guild {
			if taken[stint.To]++; taken[stint.To] > went {
				to, went = stint.To, taken[stint.To]
			}
		}
	}
	return left, to, went
}

// findServerLossShare returns the leavers of the last four weeks for each active member.
func (sc *Scene) findServerLossShare() float32 {
	var left, members float32
	for i := range sc.Guilds {
		n, _, _ := sc.leavers(&sc.Guilds[i], 28)
		left, members = left+n, members+float32(len(sc.Guilds[i].Active))
	}
	return ratio(left, members)
}
