package graphread

import (
	"fmt"
	"math"
	"strings"
	"time"

	"guildgraph/game"
	"guildgraph/internal/history/fromgraph"
	"guildgraph/internal/store/neo"
)

// relationshipType says how to read one type of relationship. For each, graph/relationships
// returns a list of the other ends' element ids, and then a list for each property.
type relationshipType struct {
	name       string
	properties []string
	// label and key are those of the node that it ends at.
	label, key string
	add        func(*relationshipRow)
}

// relationshipTypes is in that statement's order.
var relationshipTypes = []*relationshipType{
	{"PLAYED_WITH", []string{"day", "minutes"}, "Player", "id", (*relationshipRow).addTie},
	{"ACTIVE_ON", []string{"minutes", "blanks"}, "Day", "date", (*relationshipRow).addActiveDay},
	{"MEMBER_OF", []string{"since", "until", "known_at", "reason", "joined"}, "Guild", "id", (*relationshipRow).addStint},
	{"INTERACTED", []string{"day", "kind", "count", "weight"}, "Player", "id", (*relationshipRow).addInteraction},
	{"FRIEND_OF", []string{"since", "until"}, "Player", "id", (*relationshipRow).addFriendship},
}

const (
	mustBeDate = "must be a date, such as date('2025-01-31')"
	mustBeTime = "must be a datetime with a zone, such as datetime('2025-01-31T20:00:00Z'), or a date"
	// maxMinutes is the length of the day on which clocks go back.
	maxMinutes = 25 * 60
)

// relationshipRow is one player's relationships of one type, positioned at the ith.
// Its methods take the index of a list, and report false after recording a problem.
type relationshipRow struct {
	*graphReader
	*relationshipType
	from  int32
	ends  map[string]end
	lists [][]any
	i     int
}

func (r *relationshipRow) value(list int) any {
	value := r.lists[list][r.i]
	if set, isBool := value.(bool); isBool && !set {
		return nil
	}
	return value
}

func (r *relationshipRow) reject(list int, rule string) bool {
	property := r.properties[list-1]
	r.problems.Add(fmt.Sprintf("%s.%s %s", r.name, property, rule), fmt.Sprintf("%s-[:%s {%s: %s}]->(:%s {%s: %s})",
		r.graph.PlayerPattern(r.from), r.name, property, literal(r.value(list)), r.label, r.key, literal(r.ends[neo.As[string](r.value(0))].key)))
	return false
}

func (r *relationshipRow) end() (end, bool) {
	to, found := r.ends[neo.As[string](r.value(0))]
	if !found {
		r.problems.Add(fmt.Sprintf("%s must lead from a Player to a %s that has the same server and a valid %s", r.name, r.label, r.key),
			fmt.Sprintf("%s-[:%s]->()", r.graph.PlayerPattern(r.from), r.name))
	}
	return to, found
}

// other returns the index of the player or guild at the end.
func (r *relationshipRow) other() (int32, bool) {
	to, found := r.end()
	return to.index, found && to.index != skipped
}

func (r *relationshipRow) day(list int) (game.Day, bool) {
	if d, ok := r.value(list).(neo.DateValue); ok {
		return game.DayOf(d.Time()), true
	}
	return 0, r.reject(list, mustBeDate)
}

// required marks a property that has no default.
const required = math.MinInt64 + 1

// time reads an instant. A date stands for the start of that day.
func (r *relationshipRow) time(list int, otherwise game.Time) (game.Time, bool) {
	switch v := r.value(list).(type) {
	case nil:
		if otherwise != required {
			return otherwise, true
		}
	case time.Time:
		if v.Year() >= 1 && v.Year() <= 9999 {
			return game.TimeOf(v), true
		}
	case neo.DateValue:
		if year := v.Time().Year(); year >= 1 && year <= 9999 {
			return r.calendar.Start(game.DayOf(v.Time())), true
		}
	}
	return 0, r.reject(list, mustBeTime)
}

func (r *relationshipRow) number(list int, otherwise, least, most float64, rule string) (float64, bool) {
	value := r.value(list)
	if value == nil && otherwise != required {
		return otherwise, true
	}
	x, ok := neo.AsNumber(value)
	return x, ok && least <= x && x <= most || r.reject(list, rule)
}

func (r *relationshipRow) addTie() {
	other, okOther := r.other()
	day, okDay := r.day(1)
	// A sync sums the zones that two players share, so overlapping sessions can make it more than a day.
	length, okLength := r.number(2, required, 1e-6, 1e6, "must be a number above 0")
	if okOther && okDay && okLength {
		r.graph.Ties = append(r.graph.Ties, fromgraph.Tie{A: r.from, B: other, Day: day, Minutes: float32(length)})
	}
}

func (r *relationshipRow) addActiveDay() {
	to, okDay := r.end()
	length, okLength := r.number(1, fromgraph.UnknownMinutes, 0, maxMinutes, "must be a number from 0 to 1500")
	blanks, okBlanks := r.number(2, 0, 0, math.MaxUint8, "must be a number from 0 to 255")
	if okDay && okLength && okBlanks {
		active := fromgraph.ActiveDay{Player: r.from, Day: neo.AsDay(to.key), Minutes: float32(length), Blanks: uint8(blanks)}
		r.graph.ActiveDays = append(r.graph.ActiveDays, active)
	}
}

func (r *relationshipRow) addStint() {
	guild, okGuild := r.other()
	since, okSince := r.time(1, required)
	until, okUntil := r.time(2, game.Never)
	known, okKnown := r.time(3, until)
	reason, okReason := game.QuitReason(neo.As[string](r.value(4))), true
	switch {
	case okUntil && until == game.Never && r.value(3) != nil:
		okKnown = r.reject(3, "is set on a stint that has no until")
	case okUntil && until == game.Never && r.value(4) != nil:
		okReason = r.reject(4, "is set on a stint that has no until")
	case r.value(4) == nil:
		reason = game.Left
	case !reason.IsQuit() && reason != game.Merged && reason != game.Transferred:
		okReason = r.reject(4, "must be left, kicked, disbanded, merged or transferred")
	}
	joined, stated := r.lists[5][r.i].(bool)
	okJoined := stated || r.value(5) == "" || r.reject(5, "must be true or false")
	if !okGuild || !okSince || !okUntil || !okKnown || !okReason || !okJoined {
		return
	}
	if !stated {
		r.unstated = append(r.unstated, len(r.graph.Stints))
	}
	r.graph.Stints = append(r.graph.Stints, fromgraph.Stint{
		Player: r.from, Guild: guild, Since: since, Until: until, KnownAt: known, Reason: reason, Joined: joined,
	})
}

func (r *relationshipRow) addInteraction() {
	other, okOther := r.other()
	day, okDay := r.day(1)
	kind, okKind := r.value(2).(string)
	if r.value(2) == nil {
		kind, okKind = "interaction", true
	} else if !okKind {
		r.reject(2, "must be text")
	}
	count, okCount := r.number(3, 1, 1, math.MaxInt32, "must be a number, 1 or more")
	weight, okWeight := r.number(4, count, -math.MaxFloat64, math.MaxFloat64, "must be a number")
	if okOther && okDay && okKind && okCount && okWeight {
		r.graph.Interactions = append(r.graph.Interactions, fromgraph.Interaction{
			From: r.from, To: other, Day: day, Kind: strings.ToLower(kind), Count: int32(count), Weight: weight,
		})
	}
}

func (r *relationshipRow) addFriendship() {
	other, okOther := r.other()
	since, okSince := r.time(1, game.Undated)
	until, okUntil := r.time(2, game.Never)
	if okOther && okSince && okUntil {
		r.graph.Friendships = append(r.graph.Friendships, fromgraph.Friendship{A: r.from, B: other, Since: since, Until: until})
	}
}
