// Package timeline replays a history one day at a time, and holds what the
// server looked like at the end of the latest. A State holds nothing from
// later days, so no model that reads one can see the future.
package timeline

import (
	"context"
	"sort"

	"guildgraph/game"
)

// State is a server at the end of a day. Advance changes it in place, so copy
// anything that must outlive the call. Between calls of Advance, any number of goroutines may read
// it. Its fields are for reading only.
type State struct {
	Settings Settings
	// Names covers the whole history. Only the first Known of each list have appeared so far.
	Names game.Names
	Known game.Known
	// Days counts the days applied. Today is the last of them, and Now its end.
	Days  int
	Today *game.DayRecord
	Now   game.Time
	// Exposure is the trend of coverage: how much of the recent past was observed.
	Exposure Trend
	// Observed is the sum of coverage, in days.
	Observed float64

	Players []Player
	Guilds  []Guild
	// Active lists the active players in order.
	Active []game.Player
	// PlayedToday lists those who played today, in order.
	PlayedToday []game.Player
	// Stints are in order of their start. Quits lists those that ended other than
	// by a merge or transfer, in the order in which they became known.
	Stints []Stint
	Quits  []int32
	// RelationWeights holds Settings.Weight for each known relation.
	RelationWeights []float64

	history  *game.History
	kernel   kernel
	observed []float64 // Observed at the end of each day.
	guildOf  []game.Guild
	pairs    []Pair
	pairAt   map[[2]game.Player]int32
	contacts []contact
	contact  map[contactKey]int32
	level    int32 // The portrait column, or -1.
	// dumpDay is the latest State.Days on which portraits could have changed. Series are
	// read as of then, so that the days between two dumps do not look like a stall.
	dumpDay                              int
	playerMoves, playerRises, guildMoves columnCounts
	ranks                                []bool // By column.
	stages                               game.StageRule
	accounts                             map[string][]game.Player
	stalls                               stallTable
	infersCompanions, anyFriends         bool
}

// New returns the state before the history's first day.
func New(h *game.History, settings Settings) *State {
	return &State{
		Settings: settings,
		Names:    h.Names,
		Players:  make([]Player, 0, len(h.Players)),
		history:  h,
		kernel:   newKernel(settings.Theta, len(h.Days)),
		pairAt:   map[[2]game.Player]int32{},
		contact:  map[contactKey]int32{},
		accounts: map[string][]game.Player{},
		level:    -1,
	}
}

// Sweep calls visit, if it is not nil, at the end of every day, and returns the last state.
func Sweep(ctx context.Context, h *game.History, settings Settings, visit func(*State) error) (*State, error) {
	s := New(h, settings)
	if err := s.AdvanceTo(ctx, len(h.Days), visit); err != nil {
		return nil, err
	}
	return s, nil
}

// AdvanceTo applies days until there have been so many, and calls visit after each, unless it is nil.
func (s *State) AdvanceTo(ctx context.Context, days int, visit func(*State) error) error {
	for s.Days < days && s.Advance() {
		if err := ctx.Err(); err != nil {
			return err
		}
		if visit == nil {
			continue
		}
		if err := visit(s); err != nil {
			return err
		}
	}
	return nil
}

// Advance applies the next day, or reports that there is none.
func (s *State) Advance() bool {
	if s.Done() {
		return false
	}
	day := &s.history.Days[s.Days]
	s.Days++
	s.Today, s.Now = day, day.End
	s.grow(day.Known)
	s.decay()
	s.kernel.add(&s.Exposure, day.Coverage)
	s.Observed += float64(day.Coverage)
	s.observed = append(s.observed, s.Observed)

	s.PlayedToday, s.stages = s.PlayedToday[:0], game.NewStageRule(s.Past())
	s.applyFacts(day)
	s.applyMoves(day)
	s.applyPresences(day)
	s.applyPurchases(day)
	s.applyTransfers(day)
	s.applyTies(day)
	s.applyInteractions(day)
	s.applyFriendings(day)
	s.findActive()
	s.measureEvidence()
	s.countStalls()
	return true
}

// Done reports whether the last day has been applied.
func (s *State) Done() bool { return s.Days == len(s.history.Days) }

// Past returns the days applied so far.
func (s *State) Past() []game.DayRecord { return s.history.Days[:s.Days:s.Days] }

// Rules returns the rules that the history was derived by.
func (s *State) Rules() game.Rules { return s.history.Rules }

// Rate returns a trend as an amount per observed day, so that an outage, a
// partial day or a short log is not mistaken for low activity.
func (s *State) Rate(t Trend, v Speed) float32 { return t[v] * s.PerDay(v) }

// PerDay returns the factor that Rate applies. It also applies to Weights.
func (s *State) PerDay(v Speed) float32 {
	if s.Exposure[v] < 1e-12 {
		return 0
	}
	return 1 / s.Exposure[v]
}

// ObservedSince returns the number of days since t, each weighted by its coverage.
func (s *State) ObservedSince(t game.Time) float32 {
	past := s.Past()
	i := sort.Search(len(past), func(i int) bool { return past[i].End > t })
	if i == len(past) {
		return 0
	}
	day := &past[i]
	rest := float64(day.End-max(t, day.Start)) / float64(day.End-day.Start)
	return float32(s.Observed - s.observed[i] + rest*float64(day.Coverage))
}

// ObservedBetween sums the coverage of the days in [from, to), counted from the log's first. from must be 1 or more.
func (s *State) ObservedBetween(from, to int) float32 {
	return float32(s.observed[to-1] - s.observed[from-1])
}

// DaysSince returns the days from an instant to now.
func (s *State) DaysSince(t game.Time) float32 { return float32((s.Now - t).Days()) }

func (s *State) grow(known game.Known) {
	for len(s.Players) < known.Players {
		s.Players, s.guildOf = append(s.Players, newPlayer(s.Today.Day)), append(s.guildOf, game.NoGuild)
	}
	for len(s.Guilds) < known.Guilds {
		s.Guilds = append(s.Guilds, Guild{Founded: game.Never})
	}
	for _, kind := range s.Names.Relations[s.Known.Relations:known.Relations] {
		s.RelationWeights = append(s.RelationWeights, s.Settings.Weight(kind))
	}
	s.Known = known
	s.level = s.Column(game.AttrLevel)
}

func (s *State) decay() {
	s.kernel.decay(&s.Exposure)
	for i := range s.Players {
		p := &s.Players[i]
		s.kernel.decay(&p.Seen, &p.Minutes, &p.Sessions, &p.Social, &p.GuildMinutes, &p.GuildSocial, &p.Together, &p.GuildTogether, &p.Attacked, &p.Changed, &p.Spend)
	}
	for i := range s.Guilds {
		g := &s.Guilds[i]
		s.kernel.decay(&g.Quits, &g.Kicks, &g.Joins, &g.Minutes, &g.Seen, &g.Heads)
	}
}

func (s *State) findActive() {
	for i := range s.Guilds {
		s.Guilds[i].Active = s.Guilds[i].Active[:0]
	}
	s.Active = s.Active[:0]
	since := s.Settings.activeSince(s.Now)
	rostersCount := !s.Known.Kinds.HasPlayTime()
	for i := range s.Players {
		p := &s.Players[i]
		last := p.LastPlayed
		if rostersCount {
			last = p.LastListed
		}
		p.Active = last >= since && last > p.TransferredOut
		if !p.Active {
			continue
		}
		s.Active = append(s.Active, game.Player(i))
		if p.Guild != game.NoGuild {
			s.Guilds[p.Guild].Active = append(s.Guilds[p.Guild].Active, game.Player(i))
		}
	}
	for i := range s.Guilds {
		g := &s.Guilds[i]
		s.kernel.add(&g.Heads, float32(len(g.Active))*s.Today.Coverage)
	}
}
