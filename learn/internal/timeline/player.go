package timeline

import (
	"math/bits"
	"slices"

	"guildgraph/game"
	"guildgraph/learn/internal/ml/scalar"
)

// RecordWindow is how many day records the paper's personal history holds.
const RecordWindow = 14

// Player is what is known of one player.
type Player struct {
	Guild  game.Guild
	Active bool
	// Blanks counts the readings without a guild that have not yet confirmed a quit.
	Blanks uint8
	// FirstSeen is the start of the first day that showed them, or game.Never.
	// LastPlayed is their latest play. LastListed also counts rosters and, without a census
	// or sessions, a new or changed portrait. Both start as game.Undated.
	FirstSeen, LastPlayed, LastListed game.Time
	// Described is the start of the day of their first portrait, or game.Never.
	// LastChanged is that of its latest change, or game.Undated.
	Described, LastChanged game.Time
	// TransferredOut is when they last moved to another server, or game.Undated.
	TransferredOut game.Time
	// Stints index State.Stints, oldest first. A member's last is the open one.
	Stints []int32
	// Links holds everyone they have had a tie, interaction or friend-list entry with, oldest first.
	Links []Link
	// Companions holds those whom their moves between guilds link them to, oldest first.
	Companions []Companion

	// Seen is 1 for each day on which they played. Social is their minutes
	// of ties and friendly interactions, and so the weighted degree.
	Seen, Minutes, Sessions, Social Trend
	// GuildMinutes and GuildSocial count only the open stint, and guildmates.
	GuildMinutes, GuildSocial Trend
	// Together is their minutes of play in company: each day's ties, up to that
	// day's play. GuildTogether counts only guildmates, in the open stint.
	Together, GuildTogether Trend
	// Attacked counts hostile interactions received, damped as in Contact.
	Attacked     Trend
	TotalMinutes float32
	// Records holds the last RecordWindow days on which they were seen, oldest first.
	Records []Record

	// Hours, Zones and Gameplay are Slow summaries as of the last day on which
	// the player was seen: compare their shapes, not their sizes. Hours is by
	// quarter hour; the others are minutes by zone and by activity.
	Hours           [game.SlotsPerDay]float32
	Zones, Gameplay Profile

	Portrait Portrait
	Numbers  Numbers
	Level    float32 // NaN if unknown.
	// Changed is 1 for each day on which their portrait changed.
	Changed Trend

	// Spend is their purchases net of refunds, and TotalSpend the sum of them all.
	Spend        Trend
	TotalSpend   float64
	LastPurchase game.Time // Or game.Undated.

	played     game.DaysPlayed
	knownSince game.Day // The first day on which any log named them.
	contacts   []int32
	hasFriend  bool
	profileDay int32 // The State.Days at which the profiles were last decayed.
}

// Record is one day on which a player was seen.
type Record struct {
	Day      game.Day
	Guild    game.Guild
	Minutes  float32
	Level    float32
	Sessions uint8
}

// Profile is a sparse vector, in no particular order.
type Profile []Share

// Share is one entry of a Profile.
type Share struct {
	Key    int32
	Amount float32
}

func (p Profile) add(key int32, amount float32) Profile {
	for i := range p {
		if p[i].Key == key {
			p[i].Amount += amount
			return p
		}
	}
	return append(p, Share{key, amount})
}

// decay scales the profile and drops entries that have become negligible, which keeps
// it short in games that name every dungeon instance.
func (p Profile) decay(keep float32) Profile {
	for i := range p {
		p[i].Amount *= keep
	}
	return slices.DeleteFunc(p, func(s Share) bool { return s.Amount < 0.01 })
}

func newPlayer(today game.Day) Player {
	return Player{
		Guild: game.NoGuild, Level: scalar.Missing, knownSince: today,
		FirstSeen: game.Never, LastPlayed: game.Undated, LastListed: game.Undated,
		Described: game.Never, LastChanged: game.Undated, TransferredOut: game.Undated, LastPurchase: game.Undated,
	}
}

// Stint returns a member's open stint, or nil.
func (s *State) Stint(p game.Player) *Stint {
	if player := &s.Players[p]; player.Guild != game.NoGuild {
		return &s.Stints[player.Stints[len(player.Stints)-1]]
	}
	return nil
}

// HasBeenIn reports whether a player is or was in a guild.
func (s *State) HasBeenIn(p game.Player, g game.Guild) bool {
	return slices.ContainsFunc(s.Players[p].Stints, func(i int32) bool { return s.Stints[i].Guild == g })
}

func (s *State) applyPresences(day *game.DayRecord) {
	for i := range day.Presences {
		seen := &day.Presences[i]
		p := &s.Players[seen.Player]
		p.FirstSeen = min(p.FirstSeen, day.Start)
		p.LastListed, p.Blanks = seen.Last, seen.Blanks
		if seen.Played() {
			s.applySighting(p, seen)
		}
	}
	if !s.Known.Kinds.HasPlayTime() {
		s.countPortraitsAsListings(day)
	}
	theta := s.kernel.theta[Slow]
	for _, v := range day.Visits {
		p := &s.Players[v.Player]
		p.Zones = p.Zones.add(int32(v.Zone), theta*v.Minutes)
	}
	for _, g := range day.Gameplay {
		p := &s.Players[g.Player]
		p.Gameplay = p.Gameplay.add(g.Activity, theta*g.Minutes)
	}
}

func (s *State) applySighting(p *Player, seen *game.Presence) {
	p.LastPlayed = seen.Last
	p.played.Add(s.Today.Day)
	s.PlayedToday = append(s.PlayedToday, seen.Player)
	s.applyPlay(p, seen)
	s.applyHours(p, seen.Slots)
}

// countPortraitsAsListings keeps active the players in no guild, whom rosters do not list.
func (s *State) countPortraitsAsListings(day *game.DayRecord) {
	for _, f := range day.PlayerFacts {
		p := &s.Players[f.Subject]
		p.FirstSeen, p.LastListed = min(p.FirstSeen, day.Start), max(p.LastListed, p.LastChanged)
	}
}

func (s *State) applyPurchases(day *game.DayRecord) {
	for _, purchase := range day.Purchases {
		p, amount := &s.Players[purchase.Player], min(max(purchase.Amount, -maxAmount), maxAmount)
		p.TotalSpend += amount
		if amount > 0 {
			p.LastPurchase = purchase.Time
		}
		// The first day also holds all earlier purchases, which are not that day's spend.
		if purchase.Time >= day.Start {
			s.kernel.add(&p.Spend, float32(amount))
		}
	}
}

func (s *State) applyTransfers(day *game.DayRecord) {
	for _, t := range day.Transfers {
		if t.Out {
			s.Players[t.Player].TransferredOut = t.Time
		}
	}
}

func (s *State) applyPlay(p *Player, seen *game.Presence) {
	s.kernel.add(&p.Seen, 1)
	s.kernel.add(&p.Minutes, seen.Minutes)
	s.kernel.add(&p.Sessions, float32(seen.Sessions))
	p.TotalMinutes += seen.Minutes
	if len(p.Records) == RecordWindow {
		p.Records = slices.Delete(p.Records, 0, 1)
	}
	p.Records = append(p.Records, Record{s.Today.Day, p.Guild, seen.Minutes, p.Level, seen.Sessions})
	if p.Guild == game.NoGuild {
		return
	}
	s.Stint(seen.Player).Minutes += seen.Minutes
	s.kernel.add(&p.GuildMinutes, seen.Minutes)
	s.kernel.add(&s.Guilds[p.Guild].Minutes, seen.Minutes)
	s.kernel.add(&s.Guilds[p.Guild].Seen, 1)
}

func (s *State) applyHours(p *Player, slots game.Slots) {
	keep := s.kernel.keep[s.Days-int(p.profileDay)][Slow]
	p.profileDay = int32(s.Days)
	p.Zones, p.Gameplay = p.Zones.decay(keep), p.Gameplay.decay(keep)
	for i := range p.Hours {
		p.Hours[i] = flushToZero(p.Hours[i] * keep)
	}
	for word, set := range slots {
		for ; set != 0; set &= set - 1 {
			p.Hours[word*64+bits.TrailingZeros64(set)] += s.kernel.theta[Slow]
		}
	}
}
