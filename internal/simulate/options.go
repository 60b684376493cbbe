package simulate

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"guildgraph/game"
)

// Options describe a server. Zero fields, other than Seed, take Demo's values
// or follow from Players.
type Options struct {
	Seed uint64
	// Genre is RolePlaying by default.
	Genre Genre
	// Players and Guilds are how many there are on the first day. Newcomers and
	// new guilds add to them. By default there is a guild for every 29 players.
	// A Strategy server opens empty: Players is the size of its opening wave of
	// sign-ups, and Guilds must be zero.
	Players, Guilds int
	// Days is how long Log and Write run, from Start.
	Days  int
	Start game.Day
	// PlayRate is about the share of days on which a player plays. By default it
	// falls with size, from 0.45 at 2,000 players to 0.11 at 85,000.
	PlayRate float64
	// Kinds are the logs to keep, by default all. What happens does not depend on them.
	Kinds game.KindSet
	// Age is how many days a Strategy server has been open when its logs begin.
	Age int
	// DumpEvery is the number of days between a Strategy server's dumps, by default 1.
	DumpEvery int
	// Story scripts trouble for a RolePlaying server's seventh and eighth weeks, as in the demo.
	Story bool
}

// Genre is a sort of game. Each has its own process and its own logs.
type Genre string

const (
	// RolePlaying logs who plays where and with whom, as well as membership.
	RolePlaying Genre = "rpg"
	// Strategy logs only rosters of the whole server, and portraits with points.
	Strategy Genre = "strategy"
)

// kinds returns the kinds of log that the genre can write.
func (g Genre) kinds() (set game.KindSet) {
	set = set.With(game.Rosters).With(game.PlayerPortraits).With(game.GuildPortraits)
	if g == Strategy {
		return set
	}
	return set.With(game.Census).With(game.Sessions).With(game.Events).With(game.Interactions).With(game.Friends)
}

// The largest simulation.
const (
	MaxPlayers = 5_000_000
	MaxDays    = 3660
)

const (
	minPlayers      = 10
	playersPerGuild = 29
	// firstMonday is 2025-01-06.
	firstMonday game.Day = 20094
)

// Demo is a server that is small enough to sync and run in seconds.
func Demo() Options { return Options{Seed: 1, Players: 2000, Days: 56} }

// Large is a server of the largest size in the papers.
func Large() Options { return Options{Seed: 1, Players: 85_000, Guilds: 2900, Days: 180} }

// Check says what is wrong with the options, if anything.
func (o Options) Check() error {
	if err := o.checkGenre(); err != nil {
		return err
	}
	o = o.withDefaults()
	switch {
	case o.Players < minPlayers || o.Players > MaxPlayers:
		return fmt.Errorf("a simulated server has from %d to %d players, not %d", minPlayers, MaxPlayers, o.Players)
	case o.Guilds < 1 || o.Guilds > o.Players/5:
		return fmt.Errorf("%d players can fill from 1 to %d guilds, not %d", o.Players, o.Players/5, o.Guilds)
	case o.Days < 1 || o.Days > MaxDays:
		return fmt.Errorf("a simulation lasts from 1 to %d days, not %d", MaxDays, o.Days)
	case !(o.PlayRate > 0 && o.PlayRate <= 1):
		return fmt.Errorf("the play rate is a share of days, above 0 and at most 1, not %v", o.PlayRate)
	}
	return nil
}

func (o Options) checkGenre() error {
	switch genre := cmp.Or(o.Genre, RolePlaying); {
	case genre != RolePlaying && genre != Strategy:
		return fmt.Errorf("the genre is %s or %s, not %q", RolePlaying, Strategy, genre)
	case genre == RolePlaying && (o.Age != 0 || o.DumpEvery != 0):
		return errors.New("the server's age and the days between dumps apply only to the strategy genre")
	case genre == Strategy && (o.Guilds != 0 || o.PlayRate != 0):
		return errors.New("the number of guilds and the play rate apply only to the rpg genre")
	case genre == Strategy && o.Story:
		return errors.New("the story applies only to the rpg genre")
	case o.Age < 0 || o.Age > MaxDays:
		return fmt.Errorf("the server's age is from 0 to %d days, not %d", MaxDays, o.Age)
	case o.DumpEvery < 0:
		return fmt.Errorf("dumps are 1 or more days apart, not %d", o.DumpEvery)
	default:
		for _, kind := range game.Kinds() {
			if o.Kinds.Has(kind) && !genre.kinds().Has(kind) {
				return fmt.Errorf("the %s genre writes no %s log", genre, kind)
			}
		}
		return nil
	}
}

func (o Options) withDefaults() Options {
	o.DumpEvery = max(o.DumpEvery, 1)
	if o.Players == 0 {
		o.Players = Demo().Players
	}
	if o.Guilds == 0 {
		o.Guilds = max(2, o.Players/playersPerGuild)
	}
	if o.Days == 0 {
		o.Days = Demo().Days
	}
	if o.Start == 0 {
		o.Start = firstMonday
	}
	if o.PlayRate == 0 {
		o.PlayRate = 0.45 * math.Pow(min(1, 2000/float64(o.Players)), 0.385)
	}
	if o.Kinds == 0 {
		o.Kinds = o.Genre.kinds()
	}
	return o
}
