// Package risk predicts who will quit or lapse, who would follow them, and
// what that means for their guilds. A Learner collects examples during a pass over
// the days, and can forecast at the end of any day from the examples so far.
package risk

import (
	"context"
	"math"
	"slices"

	"guildgraph/game"
	"guildgraph/learn/internal/absence"
	"guildgraph/learn/internal/borrow"
	"guildgraph/learn/internal/features"
	"guildgraph/learn/internal/ml/parallel"
	"guildgraph/learn/internal/timeline"
)

// Method is a way to predict quits and damage.
type Method string

// The methods.
const (
	Default Method = "default"
	Patil   Method = "patil"
	Rules   Method = "rules"
)

// Settings are the options of these models. The rest are in timeline.Settings.
type Settings struct {
	Method Method
	// HorizonDays is how soon a quit must become known to count.
	HorizonDays int
	// ValueColumns are the spellings of the portrait column of a player's value. See values.
	ValueColumns []string
	// ValueHistory is where that column is read, since the models' own history may lack it. Nil is their own.
	ValueHistory *game.History
	Seed         uint64
	// Peers and Prior, which may be nil, are what the default method borrows from while its evidence is thin.
	Peers []borrow.Peer
	Prior *Prior
}

// These bound the cost of training on a large or old server.
const (
	// MemoryDays is how far back training looks.
	MemoryDays = 120
	// playersPerDay is about how many players a day's examples hold.
	playersPerDay = 4000
	// borrowedPlayersPerDay is the same for another server.
	borrowedPlayersPerDay = 1500
	// pairsPerDay thins the training days: one more day is skipped for each multiple of it.
	pairsPerDay = 1_000_000
)

// Learner collects examples. It is not safe for concurrent use.
type Learner struct {
	settings Settings
	history  *game.History
	// set has every feature that the whole history has data for. A forecast uses
	// only those that had data by its cutoff.
	set features.Set
	// Examples are taken from the day from, and for cutoffs up to until.
	from, until game.Day
	pool        *parallel.Pool
	exposure    exposure

	budget  int      // Players a day.
	sources []source // The peers, once they have been needed.

	examples []*snapshot
	// absentees holds snapshots of the players who were away.
	absentees []*snapshot
	// gaps is fitted to play, as of the last forecast.
	play  *absence.Record
	gaps  *absence.Model
	scene *features.Scene
}

// NewLearner prepares for forecasts whose cutoff is the start of first, or later.
func NewLearner(h *game.History, settings Settings, first game.Day) *Learner {
	l := &Learner{
		settings: settings, history: h, set: features.All(h.Names).EverOn(h),
		from: first - MemoryDays, budget: playersPerDay, pool: parallel.New(0), exposure: newExposure(), play: absence.NewRecord(),
	}
	if len(h.Days) > 0 {
		l.until = h.Days[len(h.Days)-1].Day + 1
	}
	return l
}

// TrainUntil says that nothing will be trained at a later cutoff, which saves taking examples.
func (l *Learner) TrainUntil(cutoff game.Day) { l.until = cutoff }

// Observe must be called at the end of every day, before any forecast from it.
func (l *Learner) Observe(ctx context.Context, s *timeline.State) error {
	l.scene = nil
	l.exposure.addDay(s.Today)
	l.play.Observe(s)
	tooOld := func(e *snapshot) bool { return e.day < s.Today.Day-MemoryDays+1 }
	l.examples, l.absentees = slices.DeleteFunc(l.examples, tooOld), slices.DeleteFunc(l.absentees, tooOld)

	stride := 1 + len(s.Pairs())/pairsPerDay
	if s.Today.Day < l.from || s.Today.Coverage == 0 || s.Today.Day+1 >= l.until || s.Days%stride != 0 {
		return nil
	}
	e, err := l.takeSnapshot(ctx, s, l.sample(s, l.budget*min(stride, 2)))
	if err != nil {
		return err
	}
	l.examples = append(l.examples, e)
	if e, err = l.takeSnapshot(ctx, s, l.sampleAway(s)); err == nil && len(e.players) > 0 {
		l.absentees = append(l.absentees, e)
	}
	return err
}

// sampleAway picks a few of the players who are away. One's row hardly changes from day to day.
func (l *Learner) sampleAway(s *timeline.State) []game.Player {
	away := s.Away()
	share := min(1.0/3, float64(l.budget)/10/float64(len(away)))
	return slices.DeleteFunc(away, func(p game.Player) bool { return uniform(l.settings.Seed+1, s.Days, int(p)) >= share })
}

// rows counts the rows of all the snapshots.
func (l *Learner) rows() (n int) {
	for _, e := range l.examples {
		n += len(e.players)
	}
	return n
}

// sample picks about budget active players. Guilds are taken whole, since
// damage and collapse are learnt from all of a guild's members at once.
func (l *Learner) sample(s *timeline.State, budget int) []game.Player {
	share := float64(budget) / float64(len(s.Active))
	return slices.DeleteFunc(slices.Clone(s.Active), func(p game.Player) bool {
		key := -1 - int(p)
		if g := s.GuildOf(p); g != game.NoGuild {
			key = int(g)
		}
		// A golden-ratio sequence selects each guild at even intervals.
		_, turn := math.Modf(uniform(l.settings.Seed, 0, key) + float64(s.Days)*math.Phi)
		return turn >= share
	})
}

// uniform hashes its arguments to [0, 1), by SplitMix64's finaliser.
func uniform(seed uint64, a, b int) float64 {
	x := seed*0x9e3779b97f4a7c15 + uint64(a)<<32 + uint64(b)
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return float64((x^x>>31)>>11) / (1 << 53)
}

// Scene returns the shared inputs of features for the day last observed.
func (l *Learner) Scene(s *timeline.State) *features.Scene {
	if l.scene == nil {
		l.scene = features.NewScene(s)
	}
	return l.scene
}
