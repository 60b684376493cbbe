package match

import (
	"cmp"
	"slices"

	"guildgraph/game"
	"guildgraph/learn/internal/ml/scalar"
	"guildgraph/learn/internal/timeline"
)

// MaxCandidates is how many guilds the costly models see for one player.
const MaxCandidates = 100

// affinity sums a player's links to one guild's members.
type affinity struct {
	close, slow, recent, minutes, hostile float32
	best, friends, closeFriends           float32
	fresh, exMates                        float32
	listed, intimacy                      float32
	recentFlow, flowBack, sharedFlow      float32
	alumni, companions                    float32
	alts, flow                            float32
	sent, received                        [8]float32
	linked                                bool
}

// Matcher computes the features of one player and one guild of a board. Each goroutine needs its own.
type Matcher struct {
	*Board
	player     *PlayerProfile
	affinities []affinity // By guild.
	linked     []game.Guild
	// outside sums the affinities to all guilds but their own.
	outside  affinity
	strength float32

	guild    *Guild
	affinity *affinity
	net      float32

	paths pathBuilder
}

// NewMatcher returns a matcher with no player set.
func (b *Board) NewMatcher() *Matcher {
	return &Matcher{Board: b, affinities: make([]affinity, len(b.Guilds))}
}

// SetPlayer selects the player. Their friends count towards the guilds that the board has them in.
func (v *Matcher) SetPlayer(k *PlayerProfile) {
	for _, g := range v.linked {
		v.affinities[g] = affinity{}
	}
	v.player, v.linked, v.outside = k, v.linked[:0], affinity{}
	v.strength = v.Strength.of(k.Traits)
	home := k.Home()
	for i := range k.Friends {
		f := &k.Friends[i]
		if member := &v.Seats[f.Player]; member.Guild != game.NoGuild && member.Guild != k.Guild {
			v.link(member.Guild).addFriend(f, member, home, v.BestFriend)
			v.outside.addFriend(f, member, home, v.BestFriend)
		}
	}
	for i := range k.Acquaintances {
		if a := &k.Acquaintances[i]; a.Guild != k.Guild {
			v.link(a.Guild).addAcquaintances(a)
			v.outside.addAcquaintances(a)
		}
	}
	for _, c := range k.Contacts {
		if g := v.Seats[c.Other].Guild; g != game.NoGuild {
			b := v.link(g)
			b.sent[c.Relation] += c.Sent
			b.received[c.Relation] += c.Received
		}
	}
	for _, alt := range k.Alts {
		if g := v.Seats[alt.Key].Guild; g != game.NoGuild {
			v.link(g).alts += alt.Amount
		}
	}
	for _, c := range k.Companions {
		if g := v.Seats[c.Key].Guild; g != game.NoGuild {
			v.link(g).companions += c.Amount
		}
	}
	v.linkFlows(k)
}

func (v *Matcher) link(g game.Guild) *affinity {
	b := &v.affinities[g]
	if !b.linked {
		b.linked, v.linked = true, append(v.linked, g)
	}
	return b
}

func (b *affinity) addAcquaintances(a *Acquaintances) {
	b.friends += a.Count
	b.close += a.Close
	b.slow += a.Slow
	b.recent += a.Recent
	b.minutes += a.Minutes
	b.hostile += a.Hostile
}

func (b *affinity) addFriend(f *Friend, member *Membership, home game.Guild, bestFriend float32) {
	b.addAcquaintances(&Acquaintances{member.Guild, scalar.OneIf(f.Slow > 0), f.Close, f.Slow, f.Recent, f.Minutes, f.Hostile})
	b.best = max(b.best, f.Slow)
	b.closeFriends += scalar.OneIf(f.Intimacy > 0 || f.Close >= bestFriend)
	b.fresh += f.Close * member.Fresh
	b.exMates += f.Slow * scalar.OneIf(home != game.NoGuild && member.Left == home)
	b.listed += scalar.OneIf(f.Intimacy > 0)
	b.intimacy += f.Intimacy
}

// CloseFriends counts the player's friends in a guild who are on their list, or
// as close as most players' closest.
func (v *Matcher) CloseFriends(g game.Guild) int { return int(v.affinities[g].closeFriends) }

// NewGuildDays is how long a guild is new.
const NewGuildDays = 7

// Candidates appends at most MostCandidates allowed guilds to list: first those
// that the player has the strongest links to, then the most popular.
func (v *Matcher) Candidates(list []game.Guild, allowed func(game.Guild) bool) []game.Guild {
	const maxLinked = 60
	for _, g := range v.linked {
		if v.Guilds[g].Active > 0 && allowed(g) {
			list = append(list, g)
		}
	}
	if len(list) > maxLinked {
		slices.SortFunc(list, func(x, y game.Guild) int {
			return cmp.Or(cmp.Compare(v.candidatePriority(y), v.candidatePriority(x)), int(x-y))
		})
		list = list[:maxLinked]
	}
	linked := list
	for _, g := range v.Popular {
		if len(list) == MaxCandidates {
			break
		}
		if (!v.affinities[g].linked || !slices.Contains(linked, g)) && allowed(g) {
			list = append(list, g)
		}
	}
	return list
}

func (v *Matcher) candidatePriority(g game.Guild) float32 {
	b := &v.affinities[g]
	return b.close + b.slow + (b.alts+b.flow+b.flowBack+b.companions)*v.BestFriend + v.Guilds[g].Joins[timeline.Medium]*v.BestFriend
}

// SetGuild selects the guild, with GuildNet's score for it.
func (v *Matcher) SetGuild(g game.Guild, net float32) *Matcher {
	v.guild, v.affinity, v.net = &v.Guilds[g], &v.affinities[g], net
	return v
}
