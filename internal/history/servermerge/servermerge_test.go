package servermerge_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/history/erasure"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/history/servermerge"
	"guildgraph/internal/testkit/logtest"
)

func TestAMergeKeepsEveryStintAndTieOfBothServers(t *testing.T) {
	rules := game.DefaultRules()
	rules.TieMinutes = 10
	rapid.Check(t, func(rt *rapid.T) {
		check := func(err error) {
			if err != nil {
				rt.Fatal(err)
			}
		}
		// facts lists a server's stints and ties, with the ids that a merge gives them.
		facts := func(archive pages.Archive, ids servermerge.Result) (lines []string) {
			r, err := derive.Replay(t.Context(), archive, rules, derive.Checkpoint{}, math.MaxInt)
			check(err)
			player := func(p game.Player) string { return cmp.Or(ids.Players[r.Players[p].ID], r.Players[p].ID) }
			for p := range game.Player(len(r.Players)) {
				for _, s := range r.Players[p].Stints {
					guild, until, _ := strings.Cut(s.Guild, " (until")
					lines = append(lines, fmt.Sprintln(player(p), cmp.Or(ids.Guilds[guild], guild), until, s.Since, s.Joined, s.Until, s.Reason))
				}
			}
			for _, day := range r.Days {
				for _, tie := range day.Ties {
					lines = append(lines, fmt.Sprintln(day.Day, min(player(tie.A), player(tie.B)), max(player(tie.A), player(tie.B)), tie.Minutes))
				}
			}
			return lines
		}

		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "seed"), 0))
		var sides [2]servermerge.Server
		for i := range sides {
			// The logs end on different days, so neither server's rosters may cover the other's guilds.
			log := logtest.DamagedRosters(r, 3+r.IntN(6))
			if r.IntN(3) == 0 {
				log = logtest.Random(r, 5, 80, game.Census, game.Sessions, game.Events)
				log = logtest.Filter(log, func(_ game.Kind, row game.Row) bool { return log.Text(row.Label) != game.EventRename })
			}
			sides[i] = servermerge.Server{Name: fmt.Sprint("eu", i), Pages: pages.Archive{}}
			_, err := sides[i].Pages.Merge(t.Context(), log, nil)
			check(err)
			sides[i].Forgotten, err = erasure.Decode(sides[i].Name, nil)
			check(err)
		}
		result, err := servermerge.Rewrite(t.Context(), sides[0], sides[1], rules.IdleZones)
		check(err)
		want := append(facts(sides[0].Pages, *result), facts(sides[1].Pages, servermerge.Result{})...)
		_, err = sides[1].Pages.Merge(t.Context(), result.Log, nil)
		check(err)
		got := facts(sides[1].Pages, servermerge.Result{})
		slices.Sort(want)
		slices.Sort(got)
		if !slices.Equal(want, got) {
			rt.Fatal(gocmp.Diff(want, got))
		}
	})
}
