package live

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"guildgraph/game"
)

const (
	// HabitDays is how far back Habits look.
	HabitDays = 28
	// playCacheTTL is how long the days behind Habits stay in memory.
	playCacheTTL = 5 * time.Minute
	maxGameplay  = 12
)

// Habits is when, and at what, some players played lately. Weeks start on Monday.
type Habits struct {
	From       game.Day `json:"from"`
	To         game.Day `json:"to"`
	PlayLogged bool     `json:"play_logged" doc:"Whether the logs of these days show when anybody played. If not, hours and gameplay are unknown, and not zero."`
	// Hours is by weekday, then by the hour of the clock.
	Hours    [7][24]float64 `json:"hours" doc:"Minutes played, by weekday from Monday and then by hour in the server's time zone."`
	TimeZone string         `json:"time_zone"`
	// GameplayBy is "zone" for a server whose logs name no activities.
	GameplayBy string    `json:"gameplay_by" enum:"activity,zone"`
	Gameplay   []Pastime `json:"gameplay" doc:"The twelve most played."`
}

// Pastime is the time spent at one activity, or in one zone.
type Pastime struct {
	Name      string     `json:"name"`
	Minutes   float64    `json:"minutes"`
	ByWeekday [7]float64 `json:"by_weekday"`
}

// playCache holds a server's recent days, which the graph has only as stored rows.
type playCache struct {
	mu      sync.Mutex
	until   time.Time
	history *game.History
}

// Habits sums the play of the chosen players.
func (h *Hub) Habits(ctx context.Context, server game.Server, chosen func(player string) bool) (Habits, error) {
	last := server.LastDay()
	habits := Habits{From: last - HabitDays + 1, To: last, TimeZone: server.Rules.TimeZone, GameplayBy: "zone", Gameplay: []Pastime{}}
	s := h.cached(server.Name)
	if s == nil || server.CompleteUntil.IsZero() {
		return habits, nil
	}
	history, err := s.play.get(server.CompleteUntil, func() (*game.History, error) {
		return h.store.Histories.Play(ctx, server, habits.From, last+1)
	})
	if err == nil {
		habits.sum(history, chosen)
	}
	return habits, err
}

func (c *playCache) get(until time.Time, load func() (*game.History, error)) (*game.History, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// A live feed moves the end of the logs all the time, and an hour more changes no habit.
	if c.history != nil && until.Sub(c.until).Abs() < time.Hour {
		return c.history, nil
	}
	history, err := load()
	if err != nil {
		return nil, err
	}
	if c.history == nil {
		time.AfterFunc(playCacheTTL, func() {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.history = nil
		})
	}
	c.history, c.until = history, until
	return history, nil
}

func (b *Habits) sum(h *game.History, chosen func(string) bool) {
	wanted := make([]bool, len(h.Players))
	for i, id := range h.Players {
		wanted[i] = chosen(id)
	}
	names := h.Zones
	if len(h.Activities) > 0 {
		names, b.GameplayBy = h.Activities, "activity"
	}
	pastimes := make([]Pastime, len(names))
	for i := range h.Days {
		day := &h.Days[i]
		weekday := int(day.Day.Date().Weekday()+6) % 7
		for _, p := range day.Presences {
			b.PlayLogged = b.PlayLogged || p.Minutes > 0
			if wanted[p.Player] {
				b.addHours(p, weekday*24+h.Rules.DayStartHour)
			}
		}
		eachPastime(day, len(h.Activities) > 0, func(p game.Player, name int, minutes float32) {
			if wanted[p] && name >= 0 {
				pastimes[name].Name = names[name]
				pastimes[name].Minutes += float64(minutes)
				pastimes[name].ByWeekday[weekday] += float64(minutes)
			}
		})
	}
	pastimes = slices.DeleteFunc(pastimes, func(p Pastime) bool { return p.Minutes == 0 })
	slices.SortFunc(pastimes, func(a, b Pastime) int { return cmp.Or(cmp.Compare(b.Minutes, a.Minutes), cmp.Compare(a.Name, b.Name)) })
	b.Gameplay = pastimes[:min(len(pastimes), maxGameplay)]
}

// addHours spreads a day's minutes over the quarter hours in which they were played.
func (b *Habits) addHours(p game.Presence, firstHourOfWeek int) {
	for slot := range game.SlotsPerDay {
		if p.Slots.Has(slot) {
			hour := firstHourOfWeek + slot/4
			b.Hours[hour/24%7][hour%24] += float64(p.Minutes) / float64(p.Slots.Count())
		}
	}
}

func eachPastime(day *game.DayRecord, activities bool, visit func(p game.Player, name int, minutes float32)) {
	if activities {
		for _, g := range day.Gameplay {
			visit(g.Player, int(g.Activity), g.Minutes)
		}
		return
	}
	for _, v := range day.Visits {
		visit(v.Player, int(v.Zone), v.Minutes)
	}
}
