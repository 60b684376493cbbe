package features_test

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"guildgraph/game"
	"guildgraph/learn/internal/features"
	"guildgraph/learn/internal/historytest"
	"guildgraph/learn/internal/timeline"
)

// look returns the view of a player at a story's end, and all its features.
func look(b *historytest.Builder, player string) (*features.View, map[string]*features.Feature) {
	h := b.History()
	s := timeline.New(h, timeline.DefaultSettings())
	for s.Advance() {
	}
	byName := map[string]*features.Feature{}
	for _, f := range features.All(h.Names) {
		byName[f.Name] = f
	}
	return features.NewScene(s).View().Look(b.Player(player)), byName
}

// otherLogsStory lasts one day, so every rate is that day's amount.
func otherLogsStory() *historytest.Builder {
	b := historytest.New(1)
	b.Found("g", "a", "b")
	b.Found("h", "c", "d")
	b.List(0, "a", "b", "c", "d")
	b.Interact(0, "a", "b", "trade", 3)
	b.Interact(0, "c", "a", "trade", 1)
	b.Interact(0, "b", "a", "attack", 1)
	b.Interact(0, "d", "a", "attack", 7)
	b.Befriend(0, "a", "b", 30)
	b.Befriend(0, "a", "c", 90)
	b.Befriend(0, "a", "e", game.NoIntimacy)
	b.Do(0, "a", "raid", 30)
	b.Do(0, "a", "fishing", 90)
	b.Describe(0, "a", "attr_gear_score", "512")
	b.Describe(0, "a", game.AttrClass, "mage")
	b.Describe(0, "d", game.AttrClass, "mage")
	b.Describe(0, "b", game.AttrClass, "rogue")
	b.DescribeGuild(0, "g", game.AttrLevel, "7")
	b.DescribeGuild(0, "g", game.AttrType, "casual")
	return b
}

// Interactions are damped: 1, 3 and 7 count as 1, 2 and 3.
var otherLogsValues = map[string]float64{
	"days_unlisted": 1, "attacked": 4, "guild_attacked": 2, "hostility_in_guild": 5,
	"listed_friends": 3, "listed_friends_in_guild": 1.0 / 3, "intimacy_in_guild": 0.25,
	"friends": 3, "bonds": 11 + 6 + 1, "weighted_degree": 20,
	"sent:trade": 2, "received:trade": 1, "in_guild:trade": 2 / 3.05,
	"sent:attack": 0, "received:attack": 4, "in_guild:attack": 1 / 4.05,
	"activity:raid": 0.25, "activity:fishing": 0.75,
	"player:attr_gear_score": 512, "player:class": 0.5, "guild:level": 7, "guild:type": 0.5, "guild:class": math.NaN(),
}

func TestEveryFeatureMatchesAWorkedCase(t *testing.T) {
	checked := map[string]bool{}
	check := func(b *historytest.Builder, values map[string]float64) {
		v, all := look(b, "a")
		for name, want := range values {
			got := float64(all[name].Value(v))
			if math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-4*math.Abs(want) {
				t.Errorf("%s = %v, want %v", name, got, want)
			}
			checked[name] = true
		}
	}
	for _, values := range []map[string]float64{patilValues(), ownValues(), guildValues(), socialValues()} {
		check(censusStory(), values)
	}
	check(otherLogsStory(), otherLogsValues)
	check(rosterStory(), rosterValues())

	// Of three days, a plays on the first and last, and b on all.
	habits := historytest.New(3)
	habits.Found("g", "a", "b")
	for day := range 3 {
		habits.Play(day, "b", "cave", 60, 20)
	}
	habits.Play(0, "a", "cave", 60, 20)
	habits.Play(2, "a", "cave", 25, 20)
	habits.Tie(2, "a", "b", 25, 1)
	const medium, slow, bond = (0.81 + 1) / 2.71, (0.9409 + 1) / 2.9109, 25 / 2.9109
	check(habits, map[string]float64{
		"days_played": medium, "usual_days_played": slow, "longest_gap": 1, "last_day_play_time": 25, "guild_days_played": 1.5 / 3,
		"friends_days_played": (bond + 0.05) / (bond + 0.1),
	})
	// a is alone in the zone, with 3% of 100 minutes, which makes them 3/4 of a player there.
	alone := historytest.New(1)
	alone.Play(0, "a", "cave", 100, 20)
	check(alone, map[string]float64{"zone_days_played": 0.75 / 1.75})

	late := historytest.New(10)
	late.Move(6.5, "a", "new")
	check(late, map[string]float64{"guild_age": 3.5, "days_since_quit": math.NaN()})

	for _, name := range features.All(game.Names{}).Names() {
		if !checked[name] {
			t.Errorf("%s has no worked case", name)
		}
	}
}

func TestThePapersTablesAreWhole(t *testing.T) {
	for want, set := range map[int]features.Set{18: features.PatilDamage(), 22: features.PatilQuit()} {
		if got := len(slices.Compact(slices.Sorted(slices.Values(set.Names())))); got != want {
			t.Errorf("%d different features, want %d", got, want)
		}
	}
}

func TestReasonsSayWhatHappened(t *testing.T) {
	v, all := look(censusStory(), "a")
	for name, want := range map[string]string{
		"closest_left": "1 of their 4 closest guildmates left this week",
		"tenure":       "They joined the guild only 4 days ago",
		"past_quits":   "They have quit 1 guild before",
		"guild_age":    "",
		// They were seen six hours ago, which is no warning.
		"days_away": "",
	} {
		if got := all[name].Reason(v, features.Claim{Raises: true, Rank: 0.9}); got != want {
			t.Errorf("%s: %q, want %q", name, got, want)
		}
	}
	for name, want := range map[string]string{"closest_left": "", "tenure": "", "past_quits": "", "days_away": "They last played 6 hours ago"} {
		if got := all[name].Reason(v, features.Claim{Rank: 0.9}); got != want {
			t.Errorf("%s, as a reason to stay: %q, want %q", name, got, want)
		}
	}
}

func TestEveryReasonIsWellFormed(t *testing.T) {
	malformed := regexp.MustCompile(`%[!sd]|NaN|Inf|under 0|-\d|^[a-z]`)
	var claims []features.Claim
	for _, rank := range []float32{0, 0.5, 1} {
		claims = append(claims, features.Claim{Rank: rank}, features.Claim{Rank: rank, Raises: true},
			features.Claim{Rank: rank, Lapse: true}, features.Claim{Rank: rank, Lapse: true, Raises: true})
	}
	for _, story := range []func() *historytest.Builder{censusStory, otherLogsStory, rosterStory} {
		for _, player := range story().History().Players {
			v, all := look(story(), player)
			for _, name := range slices.Sorted(maps.Keys(all)) {
				for _, claim := range claims {
					if x, text := float64(all[name].Value(v)), all[name].Reason(v, claim); math.IsInf(x, 0) || malformed.MatchString(text) {
						t.Errorf("%s of %s is %v: %q", name, player, x, text)
					}
				}
			}
		}
	}
}

func TestFeaturesAreOffWithoutTheirData(t *testing.T) {
	h := otherLogsStory().History()
	all := features.All(h.Names)
	on, off := all.On(h).Names(), strings.Join(all.Off(h), "\n")
	if slices.Contains(on, "hours_match") || !slices.Contains(on, "sent:trade") {
		t.Errorf("on: %v", on)
	}
	if !strings.Contains(off, "no play time in the logs: play_time, ") || strings.Contains(off, "sent:trade") {
		t.Errorf("off: %s", off)
	}
}
