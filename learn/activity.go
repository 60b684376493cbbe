package learn

import (
	"cmp"
	"maps"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/intern"
	"guildgraph/learn/internal/risk"
	"guildgraph/learn/internal/timeline"
)

const (
	// habitDays is how far back usual hours and zones look, unless players stay active for longer.
	habitDays = 28
	// A usual hour has at least this share of the play of the player's busiest hour.
	usualHourShare = 0.5
	// A usual zone has at least this share of their time outside idle zones.
	usualZoneShare = 0.1
	maxUsualZones  = 3
	// lapseObserved is the share of the active window that the logs must have observed for an absence to be a lapse.
	lapseObserved = 1.0 / 3
)

// lapseFinder follows a sweep, and records each player's lapses and returns. A lapse is
// ActiveDays whole days without play. Moving to another server is not one.
type lapseFinder struct {
	calendar game.Calendar
	players  []absences
}

type absences struct {
	lapses, returns []game.Day
	// lastDay is when the player was last seen, and observed the state's Observed then.
	lastDay  game.Day
	observed float64
}

func newLapseFinder(h *game.History) *lapseFinder {
	return &lapseFinder{h.Calendar, make([]absences, len(h.Players))}
}

func (f *lapseFinder) observe(s *timeline.State) {
	for _, p := range s.PlayedToday {
		a := &f.players[p]
		a.lastDay, a.observed = s.Today.Day, s.Observed
		if len(a.returns) < len(a.lapses) {
			a.returns = append(a.returns, s.Today.Day)
		}
	}
	ended, window := f.calendar.Day(s.Now)-1, s.Settings.ActiveDays
	for p := range s.Players {
		player, a := &s.Players[p], &f.players[p]
		if player.LastPlayed > player.TransferredOut && len(a.returns) == len(a.lapses) &&
			int(ended-a.lastDay) >= window && s.Observed-a.observed >= lapseObserved*float64(window) {
			a.lapses = append(a.lapses, a.lastDay)
		}
	}
}

// activities returns, by id, the activity of each active player and, if the logs show play, of all others. It takes the sweep's last state.
func (f *lapseFinder) activities(h *game.History, s *timeline.State) []game.Activity {
	habits := sumHabits(h, max(habitDays, s.Settings.ActiveDays))
	var listed []game.Activity
	unknowns := intern.Maps{}
	for p, player := range s.Players {
		a := game.Activity{ID: h.Players[p], Lapses: f.players[p].lapses, Returns: f.players[p].returns, Unknown: map[string]string{}}
		var why string
		if a.Stage, why = s.StageOrReason(game.Player(p)); why != "" {
			a.Unknown[game.UnknownStage] = why
		}
		if player.LastPlayed != game.Undated {
			a.LastPlayed = player.LastPlayed.UTC()
		}
		if !s.ShowsPlay() {
			a.Lapses, a.Returns, a.Unknown[game.UnknownLapses] = nil, nil, s.StagesUnknown()
		}
		if player.Active {
			habits[p].describe(h, &a)
		}
		a.Unknown = unknowns.Of(a.Unknown)
		if player.Active || s.ShowsPlay() {
			listed = append(listed, a)
		}
	}
	slices.SortFunc(listed, func(a, b game.Activity) int { return cmp.Compare(a.ID, b.ID) })
	return listed
}

// addStages counts the stages, and gives those who are away their chance of returning and their best contact.
func addStages(results *game.Results, s *timeline.State, f *risk.Forecast) {
	summary := &results.Summary
	if summary.StagesUnknown, summary.LapseFromDay = s.StagesUnknown(), risk.LapseFromDay; summary.StagesUnknown != "" {
		return
	}
	summary.Stages = map[game.Stage]int{}
	for _, a := range results.Activity {
		if a.Stage != game.StageUnknown {
			summary.Stages[a.Stage]++
		}
	}
	for p, chance := range f.ReturnChances() {
		a := results.ActivityOf(s.Names.Players[p])
		a.ReturnChance = &chance
		if contact, ok := s.BestContact(p); ok {
			a.BestContact = s.Names.Players[contact]
		}
	}
}

// habit sums one player's recent play.
type habit struct {
	// quarters counts the quarter hours played, by hour of the clock.
	quarters [24]int32
	// zones holds the minutes in each, and is nil if no zone was logged.
	zones map[game.Zone]float64
}

func sumHabits(h *game.History, days int) []habit {
	habits := make([]habit, len(h.Players))
	idle := make([]bool, len(h.Zones))
	for z, name := range h.Zones {
		idle[z] = h.Days[len(h.Days)-1].IsIdle(game.Zone(z), name, h.Rules)
	}
	for _, day := range h.Days[max(0, len(h.Days)-days):] {
		for _, seen := range day.Presences {
			for slot := range game.SlotsPerDay {
				if seen.Minutes > 0 && seen.Slots.Has(slot) {
					habits[seen.Player].quarters[(h.Rules.DayStartHour+slot/4)%24]++
				}
			}
		}
		for _, v := range day.Visits {
			b := &habits[v.Player]
			if b.zones == nil {
				b.zones = map[game.Zone]float64{}
			}
			if !idle[v.Zone] {
				b.zones[v.Zone] += float64(v.Minutes)
			}
		}
	}
	return habits
}

func (b *habit) describe(h *game.History, a *game.Activity) {
	const noPlayTime = "the logs have neither a census nor sessions"
	switch busiest := slices.Max(b.quarters[:]); {
	case !h.Kinds().HasPlayTime():
		a.Unknown[game.UnknownHours], a.Unknown[game.UnknownZones] = noPlayTime, noPlayTime
		return
	case busiest == 0:
		a.Unknown[game.UnknownHours] = "no census or session has shown them lately"
	case !h.Kinds().Has(game.Sessions) && h.Rules.Interval() > game.Hour:
		a.Unknown[game.UnknownHours] = "the census is taken less often than hourly"
	default:
		for hour, quarters := range b.quarters {
			if float64(quarters) >= usualHourShare*float64(busiest) {
				a.UsualHours = append(a.UsualHours, hour)
			}
		}
	}
	switch {
	case b.zones == nil:
		a.Unknown[game.UnknownZones] = "the logs have named no zone for them lately"
	case len(b.zones) == 0:
		a.Unknown[game.UnknownZones] = "they have been seen only in idle zones lately"
	default:
		a.UsualZones = b.usualZones(h.Zones)
	}
}

// usualZones always includes the most played.
func (b *habit) usualZones(names []string) (usual []string) {
	zones := slices.SortedFunc(maps.Keys(b.zones), func(x, y game.Zone) int {
		return cmp.Or(cmp.Compare(b.zones[y], b.zones[x]), cmp.Compare(names[x], names[y]))
	})
	total := 0.0
	for _, z := range zones {
		total += b.zones[z]
	}
	for i, z := range zones[:min(len(zones), maxUsualZones)] {
		if i == 0 || b.zones[z] >= usualZoneShare*total {
			usual = append(usual, names[z])
		}
	}
	return usual
}
