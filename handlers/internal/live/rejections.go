package live

import (
	"context"
	"time"

	"guildgraph/game"
)

// Rejections holds a server's recent rejections, under present ids. The zero value has none.
type Rejections struct {
	byPlayer, byGuild map[string][]game.Rejection
}

func (l *loader) loadRejections(ctx context.Context) (Rejections, error) {
	all, err := l.hub.store.Outreach.Rejections(ctx, l.name, time.Now().AddDate(0, 0, -game.MaxRejectionDays))
	r := Rejections{map[string][]game.Rejection{}, map[string][]game.Rejection{}}
	for _, rejection := range all {
		r.byPlayer[rejection.Player] = append(r.byPlayer[rejection.Player], rejection)
		r.byGuild[rejection.Guild] = append(r.byGuild[rejection.Guild], rejection)
	}
	return r, err
}

// Guilds lists those that rejected a player in the last days.
func (r Rejections) Guilds(player string, days int) (guilds []string) {
	for _, rejection := range r.byPlayer[player] {
		if within(rejection.At, days) {
			guilds = append(guilds, rejection.Guild)
		}
	}
	return guilds
}

// Players lists those whom a guild rejected in the last days.
func (r Rejections) Players(guild string, days int) (players []string) {
	for _, rejection := range r.byGuild[guild] {
		if within(rejection.At, days) {
			players = append(players, rejection.Player)
		}
	}
	return players
}

// within is false for 0 days, even of a time that a fast clock put in the future.
func within(at time.Time, days int) bool {
	return days > 0 && time.Since(at) < time.Duration(days)*24*time.Hour
}
