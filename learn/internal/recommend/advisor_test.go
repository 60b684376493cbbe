package recommend

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"guildgraph/game"
	"guildgraph/learn/internal/ml/scalar"
)

func TestAPlainSearchGivesTheStoredList(t *testing.T) {
	w := simulated().later()
	var askers sync.WaitGroup
	for players := range slices.Chunk(w.results.Players, 200) {
		askers.Go(func() {
			for _, p := range players {
				advice, err := w.Recommend(game.GuildSearch{Player: p.ID}, w.standing)
				if diff := cmp.Diff(p.Recommended, advice.Guilds); err != nil || diff != "" || advice.Model != Default || len(advice.Guilds) == 0 {
					t.Errorf("%s, by %s: %v %s", p.ID, advice.Model, err, diff)
					return
				}
			}
		})
	}
	askers.Wait()
}

// welcomes applies the recruiting rules to the standing's own text.
func welcomes(g game.GuildStanding, p game.Portrait) bool {
	number := func(text string) int { return must(strconv.Atoi("0" + text)) }
	classes := g.Portrait[game.AttrClasses]
	return g.Size > 0 && g.Portrait[game.AttrOpen] != "false" &&
		(g.Portrait[game.AttrCapacity] == "" || g.Size < number(g.Portrait[game.AttrCapacity])) &&
		number(p[game.AttrLevel]) >= number(g.Portrait[game.AttrMinLevel]) &&
		(classes == "" || slices.Contains(strings.Split(classes, "|"), p[game.AttrClass]))
}

func TestNoModelBreaksARuleWhateverHasChanged(t *testing.T) {
	base := simulated()
	guild := rapid.SampledFrom(append(slices.Sorted(maps.Keys(base.standing.Guilds)), "new", "newer"))
	player := rapid.Map(rapid.SampledFrom(base.results.Players), func(p game.PlayerScore) string { return p.ID })
	rapid.Check(t, func(r *rapid.T) {
		w := base.later()
		for range rapid.IntRange(0, 8).Draw(r, "changes") {
			w.move(player.Draw(r, "mover"), rapid.OneOf(guild, rapid.Just("")).Draw(r, "to"))
			rule := rapid.SampledFrom([][2]string{{"open", "false"}, {"open", "true"}, {"min_level", "40"}, {"capacity", "15"}, {"classes", "none"}}).Draw(r, "rule")
			w.describeGuild(guild.Draw(r, "ruled"), rule[0], rule[1])
		}
		search := game.GuildSearch{
			Player: player.Draw(r, "player"), Model: rapid.SampledFrom(Models()).Draw(r, "model"), Limit: rapid.IntRange(1, 200).Draw(r, "limit"),
			Exclude: rapid.SliceOfN(guild, 0, 5).Draw(r, "exclude"), Friends: rapid.SliceOfN(player, 0, 3).Draw(r, "friends"),
			Lasting: rapid.Bool().Draw(r, "lasting"), IncludePast: rapid.Bool().Draw(r, "past"),
		}
		list, who := w.ask(t, search).Guilds, w.standing.Players[search.Player]
		if _, err := json.Marshal(list); err != nil || len(list) > search.Limit {
			r.Fatalf("%d guilds: %v", len(list), err)
		}
		for i, g := range guildsOf(list) {
			if g == who.Guild || slices.Contains(search.Exclude, g) || slices.Index(guildsOf(list), g) != i || !welcomes(w.standing.Guilds[g], who.Portrait) {
				r.Fatalf("%+v is shown %s, %+v", who, g, w.standing.Guilds[g])
			}
		}
		wanted := guild.Draw(r, "recruiter")
		for _, recruit := range w.Recruits(game.RecruitSearch{Guild: wanted, Limit: 5}, w.standing) {
			if p := w.standing.Players[recruit.Player]; p.Guild != "" || !welcomes(w.standing.Guilds[wanted], p.Portrait) || !(recruit.Score <= 1) {
				r.Fatalf("%s may not take %+v", wanted, recruit)
			}
		}
	})
}

func (w world) membersOf(guild string) (members []string) {
	for _, p := range w.results.Players {
		if w.standing.Players[p.ID].Guild == guild {
			members = append(members, p.ID)
		}
	}
	return members
}

func TestAStrangersFriendsLiftTheirGuild(t *testing.T) {
	w := simulated()
	alone := w.ask(t, game.GuildSearch{Player: "stranger", Limit: 100}).Guilds
	modest := alone[len(alone)/2]
	friends := w.membersOf(modest.Guild)[:3]
	got := find(w.ask(t, game.GuildSearch{Player: "stranger", Friends: friends, Limit: 3}).Guilds, modest.Guild)
	if got.Score < 5*modest.Score || !slices.Contains(got.Tags, "have_friends") || len(got.Reasons) == 0 {
		t.Errorf("alone %+v, with three friends in it %+v", modest, got)
	}

	w = w.later()
	for _, friend := range friends {
		w.move(friend, "brand new")
	}
	if got := w.guilds(t, game.GuildSearch{Player: "stranger", Friends: friends, Limit: 5}); !slices.Contains(got, "brand new") {
		t.Errorf("after the friends found a guild, got %v", got)
	}
}

func TestAStrangersHoursAndPortraitCount(t *testing.T) {
	w := simulated()
	for _, model := range []string{Default, GuildNet} {
		seen := map[string]bool{}
		for _, search := range []game.GuildSearch{{}, {Hours: []int{20, 21}}, {Hours: []int{4, 5}}, {Portrait: game.Portrait{"gear_score": "900"}}} {
			search.Model = model
			seen[string(must(json.Marshal(w.ask(t, search))))] = true
		}
		if len(seen) != 4 {
			t.Errorf("%s gave %d different answers to four strangers", model, len(seen))
		}
	}
}

func TestANewGuildReachesItsShareOfLists(t *testing.T) {
	w := simulated().later()
	w.move("founder", "brand new")
	for _, g := range w.cutoff.newGuilds {
		w.describeGuild(w.Guilds[g], game.AttrOpen, "false")
	}
	shown := 0
	for _, p := range w.results.Players[:400] {
		r := find(w.ask(t, game.GuildSearch{Player: p.ID}).Guilds, "brand new")
		shown += int(scalar.OneIf(slices.ContainsFunc(r.Reasons, func(r game.Reason) bool { return r.Code == "new_guild" })))
	}
	// A fifth of 400, give or take three standard deviations.
	if shown < 56 || shown > 104 {
		t.Errorf("%d of 400 lists give it a chance", shown)
	}
}

func TestLastingOrdersByJoiningAndStaying(t *testing.T) {
	w, reordered := simulated(), 0
	lasting := func(r game.Recommendation) float64 {
		if w.Keeps == nil {
			return r.Score * r.StayChance
		}
		return r.Score * w.Keeps[slices.Index(w.history.Guilds, r.Guild)]
	}
	for _, p := range w.results.Players[:50] {
		search := game.GuildSearch{Player: p.ID, Lasting: true, Limit: 9, Model: "default"}
		list := w.ask(t, search).Guilds
		for i := 1; i < len(list); i++ {
			if lasting(list[i]) > lasting(list[i-1])+1e-5 {
				t.Fatalf("%+v comes after %+v", list[i], list[i-1])
			}
		}
		reordered += int(scalar.OneIf(!slices.Equal(guildsOf(list), guildsOf(p.Recommended[:len(list)]))))
	}
	if reordered == 0 {
		t.Error("no list changed its order")
	}
}

func TestARecruitsScoreIsTheirOwnForThatGuild(t *testing.T) {
	w, checked := simulated(), 0
	for _, g := range w.results.Guilds[:10] {
		var want []float64
		for _, p := range w.membersOf("") {
			if r := find(w.ask(t, game.GuildSearch{Player: p, Limit: 100}).Guilds, g.ID); r.Guild != "" {
				want = append(want, -r.Score)
			}
		}
		slices.Sort(want)
		for i, r := range w.Recruits(game.RecruitSearch{Guild: g.ID, Limit: 3}, w.standing) {
			if checked++; math.Abs(r.Score+want[i]) > 1e-5 {
				t.Errorf("%s: recruit %d has %v, and the players' own lists say %v", g.ID, i+1, r.Score, -want[i])
			}
		}
		if checked >= 6 {
			return
		}
	}
	t.Error("too few guilds have recruits")
}

func TestUnreadableModelsAreRefused(t *testing.T) {
	good := simulated().results
	data := good.Models[storedName]
	for want, r := range map[string]game.Results{
		"no recommendation model": {},
		"format 9":                {Models: map[string][]byte{storedName: append([]byte{9}, data[1:]...)}},
		"damaged":                 {Models: map[string][]byte{storedName: data[:len(data)/2]}},
		"embedding of 0":          {Models: good.Models, Players: []game.PlayerScore{{ID: good.Players[0].ID}}},
	} {
		if _, err := Open(&r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func BenchmarkRecommend(b *testing.B) {
	w := simulated()
	for i := 0; b.Loop(); i++ {
		w.ask(b, game.GuildSearch{Player: w.results.Players[i%len(w.results.Players)].ID})
	}
}

func TestAStoredModelFindsItsColumnsByName(t *testing.T) {
	w := simulated()
	swapped := w.stored
	swapped.FeatureNames = slices.Clone(w.FeatureNames)
	slices.Reverse(swapped.FeatureNames)
	open := func() (*Advisor, error) {
		return Open(&game.Results{Players: w.results.Players, Models: map[string][]byte{storedName: must(swapped.marshal())}})
	}
	if got := must(open()).features.Names(); !slices.Equal(got, swapped.FeatureNames) {
		t.Errorf("the columns are %v, and the stored names %v", got, swapped.FeatureNames)
	}
	swapped.FeatureNames[0] = "from_a_later_release"
	if _, err := open(); err == nil || !strings.Contains(err.Error(), `"from_a_later_release" is unknown`) {
		t.Errorf("got %v", err)
	}
}
