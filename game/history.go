package game

import (
	"math/bits"
	"slices"
)

// Player is a position in a History's list of names. Positions are assigned in
// order of first appearance, so no later row can change one.
type Player int32

// Guild is a position in the list of guilds, assigned likewise.
type Guild int32

// Zone is a position in the list of zones, assigned likewise.
type Zone int32

// NoGuild is the guild of a player who is in none.
const NoGuild Guild = -1

// History is everything that a server's logs showed before a cutoff, by day.
// Each day is derived from the rows up to its own end alone, so h.Before(d) is
// exactly the history of the same logs with everything from day d on deleted.
// It is never changed once built, and is safe for concurrent use.
type History struct {
	Rules    Rules
	Calendar Calendar
	// Cutoff is the end of the last day, or an instant inside it.
	Cutoff Time
	// FromGraph says that it was read from the graph's relationships, and not from logs.
	// It then has no zones and no times of day, and portraits on its last day at most.
	FromGraph bool
	Names
	// Days run without a gap from the first observation to the cutoff.
	Days []DayRecord
}

// Names holds the texts behind a History's numbers.
type Names struct {
	Players    []string
	Guilds     []string
	Zones      []string
	Activities []string // Kinds of gameplay, from sessions.
	Relations  []string // Kinds of interaction.
	Columns    []string // Of portraits.
}

// Known counts the names that had appeared by the end of a day.
type Known struct {
	Players, Guilds, Zones, Activities, Relations, Columns int
	Kinds                                                  KindSet
	// GraphTies says that there have been ties, in a history that has no zones to show it.
	GraphTies bool
}

// TimeTogether reports whether the history so far can show how long players spend together.
func (k Known) TimeTogether() bool { return k.Zones > 0 || k.GraphTies }

// DayRecord is what one day showed. Undated rows count in the first day.
type DayRecord struct {
	Day Day
	// End is the next day's Start, or the cutoff if that comes first.
	Start, End Time
	// Coverage is the share of the whole day that the log observed, and
	// Covered the quarter hours in which it did.
	Coverage float32
	Covered  Slots
	Known    Known
	// Unconfirmed counts the members who, at the day's end, are missing from
	// rosters that were set aside. They still count as members.
	Unconfirmed int
	// Absent lists the members whom the latest rosters lack, while that is not yet believed.
	Absent []Player
	// Accepted says that the user has vouched for the day's rosters.
	Accepted bool
	// PlayDays is the number of days, ending with this one, whose play it shows: 1 for most logs, 7 for a weekly dump.
	// It is 0 if a player's absence says nothing, as in an outage, between two dumps, or with rosters alone.
	PlayDays int
	// IdleZones are those that the days so far show to be idle, besides any that the rules list.
	IdleZones []Zone

	Presences    []Presence    // By player.
	Rises        []Rise        // In no order.
	Visits       []Visit       // By player.
	Gameplay     []Gameplay    // By player.
	Ties         []Tie         // By A.
	Interactions []Interaction // By From.
	Moves        []Move        // In order of Known, which lies in this day.
	Friendings   []Friending   // In order of time.
	PlayerFacts  []Fact        // Changes only, in order of time.
	GuildFacts   []Fact        // The same.
	Purchases    []Purchase    // In order of time. The first day also holds all earlier ones.
	Transfers    []Transfer    // In order of time.
	Renames      []Rename      // In order of time.
	Ranks        []RankChange  // In order of time.
}

// Presence says that a player played on a day or, if Listed, only that a roster listed them.
// The presences that are Played are the one record of play that everything else reads.
type Presence struct {
	Last    Time // Their last sighting that day.
	Slots   Slots
	Player  Player
	Minutes float32 // 0 if no census or session showed them.
	// Sessions counts their unbroken stretches of play.
	Sessions uint8
	// Blanks counts the readings without a guild, at the day's end, that have
	// not yet confirmed a quit. It holds until their next Presence.
	Blanks uint8
	// Listed says that nothing but a roster showed them. That counts as a
	// sighting only while the server has neither census nor sessions.
	Listed bool
}

// Played reports whether the player played that day: they had a reading or a session, started
// an interaction or an event, or a portrait number of theirs rose through play.
func (p Presence) Played() bool { return !p.Listed }

// Rise names a portrait column behind a presence that nothing but rises made Played.
// It lets a run that ignores the column take that day of play back.
type Rise struct {
	Player Player
	Column int32
	// Listed says that a roster listed the player that day.
	Listed bool
}

// Slots has a bit for each quarter hour, counted from the start of the day.
type Slots [2]uint64

// SlotsPerDay is how many bits of Slots are used.
const SlotsPerDay = 96

// Has reports whether quarter hour i is set.
func (s Slots) Has(i int) bool { return s[i/64]>>(i%64)&1 != 0 }

// Count returns how many quarter hours are set.
func (s Slots) Count() int { return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) }

// Visit is a player's time in one zone on one day, idle zones included.
type Visit struct {
	Player  Player
	Zone    Zone
	Minutes float32
}

// Gameplay is a player's time at one activity on one day.
type Gameplay struct {
	Player   Player
	Activity int32
	Minutes  float32
}

// Tie is the time that two players spent in the same zones on one day. A < B.
type Tie struct {
	A, B    Player
	Minutes float32
	// Close is Minutes, each divided by how many others were in the zone then:
	// an hour in a party of five is 15, an hour in a crowd of 61 is 1.
	Close float32
}

// Interaction sums what From did to To, of one kind, on one day.
type Interaction struct {
	From, To Player
	Relation int32
	Count    int32
	Weight   float64 // The sum of the rows' own weights.
}

// QuitReason says why a stint ended.
type QuitReason string

// Only Left is what quit risk predicts.
const (
	Left      QuitReason = "left"
	Kicked    QuitReason = "kicked"
	Disbanded QuitReason = "disbanded"
	// Merged ends a stint whose guild became part of another.
	Merged QuitReason = "merged"
	// Transferred ends the stint of a player who moved to another server.
	Transferred QuitReason = "transferred"
)

// IsQuit reports whether the reason counts among quits. Merges and transfers do
// not, and nor does the empty reason of a stint that has not ended.
func (r QuitReason) IsQuit() bool { return r == Left || r == Kicked || r == Disbanded }

// Move is a change of a player's guild. It ends a stint unless From is NoGuild,
// and starts one, at Known, unless To is NoGuild.
type Move struct {
	Player   Player
	From, To Guild
	// First marks a stint in To that does not start with a join: a first
	// sighting, or the result of a merge.
	First bool
	// EndsHole marks a return to a guild which shows that the player's last move, out of it, was a hole in a roster.
	EndsHole bool
	// At is the time of the quit, and Known of the row that confirmed it.
	At, Known Time
	Reason    QuitReason // Empty if From is NoGuild.
}

// Friending starts, changes or ends an entry in the game's friend list. A < B.
type Friending struct {
	Time     Time
	A, B     Player
	Intimacy float64 // As the game gives it, or NoIntimacy.
	Ended    bool
}

// UndatedPrefix starts the name of a History's column of undated values. They may be from after any cutoff, so no model reads them.
const UndatedPrefix = "undated:"

// Fact sets one column of a portrait.
type Fact struct {
	Subject int32 // A Player or a Guild.
	Column  int32
	Value   string
}

// Purchase is one payment, or a refund if Amount is negative. It is not a sighting.
type Purchase struct {
	Time   Time
	Player Player
	Amount float64
}

// Transfer is a player's move to or from another server. A player who has
// transferred out has neither quit nor lapsed, and is gone until seen again.
type Transfer struct {
	Time   Time
	Player Player
	Out    bool
}

// Rename is a change of id. The player or guild keeps its number, and
// History.Names holds the id that it had at the cutoff.
type Rename struct {
	Subject  int32 // A Guild if OfGuild, else a Player.
	OfGuild  bool
	Old, New string
	At       Time
}

// RankChange says that a roster gave a member a rank that their stint did not have before.
type RankChange struct {
	Player Player
	Guild  Guild
	Rank   string
}

// Kinds returns the kinds of log that the history was built from.
func (h *History) Kinds() KindSet {
	if len(h.Days) == 0 {
		return 0
	}
	return h.Days[len(h.Days)-1].Known.Kinds
}

// Before returns the history as it stood at the start of day d. It shares h's memory.
func (h *History) Before(d Day) *History {
	n, _ := slices.BinarySearchFunc(h.Days, d, func(r DayRecord, d Day) int { return int(r.Day - d) })
	var known Known
	if n > 0 {
		known = h.Days[n-1].Known
	}
	past := *h
	past.Cutoff = min(h.Cutoff, h.Calendar.Start(d))
	past.Days = h.Days[:n:n]
	past.Names = Names{
		Players:    slices.Clip(h.Players[:known.Players]),
		Guilds:     slices.Clip(h.Guilds[:known.Guilds]),
		Zones:      slices.Clip(h.Zones[:known.Zones]),
		Activities: slices.Clip(h.Activities[:known.Activities]),
		Relations:  slices.Clip(h.Relations[:known.Relations]),
		Columns:    slices.Clip(h.Columns[:known.Columns]),
	}
	past.undoRenames(h.Days[n:])
	return &past
}

// undoRenames restores the ids from before the days, without changing the lists that n shares.
func (n *Names) undoRenames(days []DayRecord) {
	copied := false
	for _, day := range slices.Backward(days) {
		for _, r := range slices.Backward(day.Renames) {
			if !copied {
				n.Players, n.Guilds, copied = slices.Clone(n.Players), slices.Clone(n.Guilds), true
			}
			ids := n.Players
			if r.OfGuild {
				ids = n.Guilds
			}
			if int(r.Subject) < len(ids) {
				ids[r.Subject] = r.Old
			}
		}
	}
}
