package campaign_test

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/abtest/campaign"
	"guildgraph/internal/estimate"
	"guildgraph/internal/simulate"
	"guildgraph/internal/testkit/outcometest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// world is a simulated server a week in, whose active members are all equally worth keeping.
type world struct {
	*simulate.Server
	record  game.Server
	log     *game.Log
	results game.Results
	now     game.Standing
}

func newWorld(seed uint64, players int) *world {
	options := simulate.Options{Seed: seed, Players: players, Kinds: game.KindSet(0).With(game.Sessions).With(game.Events)}
	w := &world{Server: must(simulate.New(options)), log: &game.Log{}, now: game.Standing{Players: map[string]game.PlayerStanding{}}}
	w.play(7)
	w.record = game.Server{Name: "s" + strconv.FormatUint(seed, 10), CompleteUntil: w.Day().Date()}
	for _, p := range w.Players() {
		if p.Active && !p.Lapsed && p.Guild != "" {
			w.results.Players = append(w.results.Players, game.PlayerScore{ID: p.ID, Guild: p.Guild, QuitRisk: new(0.1), ValueAtRisk: new(0.1)})
			w.now.Players[p.ID] = game.PlayerStanding{Guild: p.Guild}
		}
	}
	return w
}

func (w *world) play(days int) {
	for range days {
		w.Step(w.log)
	}
}

func (w *world) pick(seed int64, size int) game.Campaign {
	return campaign.Plan{Name: "gifts", Size: size, Holdout: 0.4, Days: 28, Seed: seed}.Pick(w.record, &w.results, &w.now, game.Outreach{})
}

func TestThoseMostWorthKeepingArePickedAndWholeGuildsHeldOut(t *testing.T) {
	results, now := &game.Results{}, &game.Standing{Players: map[string]game.PlayerStanding{}}
	for i := range 100 {
		id, guild := strconv.Itoa(i), strconv.Itoa(i%10)
		results.Players = append(results.Players, game.PlayerScore{ID: id, Guild: guild, QuitRisk: new(0.1), ValueAtRisk: new(float64(i))})
		now.Players[id] = game.PlayerStanding{Guild: guild}
	}
	now.Players["99"] = game.PlayerStanding{} // Gone already.
	pick := func(seed int64) []game.Enrolment {
		return campaign.Plan{Name: "gifts", Size: 30, Holdout: 0.3, Seed: seed}.Pick(game.Server{}, results, now, game.Outreach{}).Players
	}
	picked, held := pick(1), map[string]int{}
	for _, e := range picked {
		if e.HeldOut {
			held[e.Guild]++
		}
	}
	if len(picked) != 30 || picked[0].Player != "98" || picked[29].Player != "69" {
		t.Errorf("picked %v", picked)
	}
	if counts := slices.Collect(maps.Values(held)); !slices.Equal(counts, []int{3, 3, 3}) {
		t.Errorf("held out %v, want three guilds of three", held)
	}
	if !reflect.DeepEqual(picked, pick(1)) || reflect.DeepEqual(picked, pick(2)) {
		t.Error("the draw does not follow the seed")
	}
}

func TestAPlantedEffectIsFoundOverTwoSimulatedServers(t *testing.T) {
	var parts []game.Campaign
	logs := map[string]*game.Log{}
	for seed := range uint64(2) {
		w := newWorld(seed, 3000)
		part := w.pick(1, 3000)
		for _, e := range part.Players {
			if !e.HeldOut {
				must(0, w.ScaleHazards(w.Day(), 0.4, 0.4, e.Player))
			}
		}
		w.play(29)
		parts, logs[w.record.Name] = append(parts, part), w.log
	}
	found := must(campaign.Analyse(t.Context(), parts, outcometest.Reader(t, logs)))
	var text strings.Builder
	must(0, found.Print(&text))
	t.Log(text.String())
	if found.Quits.Difference.Verdict != estimate.Lower || found.Lapses.Difference.Verdict != estimate.Lower || !found.Complete ||
		!strings.Contains(text.String(), "Fewer of the treated quit") {
		t.Errorf("found:\n%s", &text)
	}
}

func TestWithoutAnEffectOnTheSimulator(t *testing.T) {
	w := newWorld(5, 3000)
	w.play(5)
	early := outcometest.Reader(t, map[string]*game.Log{w.record.Name: w.log})
	w.play(24)
	read := outcometest.Reader(t, map[string]*game.Log{w.record.Name: w.log})

	t.Run("a difference is rarely claimed", func(t *testing.T) {
		const draws = 200
		claims := 0
		for seed := range int64(draws) {
			found := must(campaign.Analyse(t.Context(), []game.Campaign{w.pick(seed, 1000)}, read))
			if found.Quits.Difference.Verdict != estimate.Unclear || found.Lapses.Difference.Verdict != estimate.Unclear {
				claims++
			}
		}
		t.Logf("%d of %d draws were not called unclear", claims, draws)
		if claims > draws*estimate.Alpha {
			t.Errorf("%d of %d draws were not called unclear", claims, draws)
		}
	})
	t.Run("a small campaign has too few to tell", func(t *testing.T) {
		found := must(campaign.Analyse(t.Context(), []game.Campaign{w.pick(1, 20)}, read))
		if found.Quits.Difference.Verdict != estimate.TooFew || !strings.Contains(found.Quits.Conclusion, "too few") {
			t.Errorf("got %+v", found.Quits)
		}
	})
	t.Run("lapses wait for two weeks of logs", func(t *testing.T) {
		found := must(campaign.Analyse(t.Context(), []game.Campaign{w.pick(1, 1000)}, early))
		if found.Complete || found.Quits.Treated.Players == 0 || !strings.Contains(found.Lapses.Conclusion, "too early") {
			t.Errorf("got %+v", found)
		}
	})
}
