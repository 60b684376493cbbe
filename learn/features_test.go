package learn_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/simulate"
	"guildgraph/internal/testkit/logtest"
	"guildgraph/learn"
	"guildgraph/learn/internal/historytest"
)

type tableRow struct {
	// features leaves out those that are missing.
	features     map[string]float32
	quit, lapsed string
}

// tableRows returns a table's rows by "cutoff player".
func tableRows(t *testing.T, h *game.History, every int, o learn.Options) map[string]tableRow {
	t.Helper()
	table, rows := must(learn.NewFeatureTable(h, nil, every, o)), map[string]tableRow{}
	label := func(known *bool) string {
		if known == nil {
			return "null"
		}
		return fmt.Sprint(*known)
	}
	err := table.Each(t.Context(), func(r game.FeatureRow) error {
		row := tableRow{map[string]float32{}, label(r.Quit), label(r.Lapsed)}
		for i, x := range r.Features {
			if !math.IsNaN(float64(x)) {
				row.features[table.Features[i]] = x
			}
		}
		rows[fmt.Sprint(r.Cutoff, " ", r.Player)] = row
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestLaterLogsChangeNoRowOfTheTrainingTable(t *testing.T) {
	census := must(simulate.Log(t.Context(), simulate.Options{Seed: 5, Players: 120, Days: 35}))
	for name, log := range map[string]*game.Log{"census": census, "rosters": logtest.DamagedRosters(rand.New(rand.NewPCG(1, 2)), 35)} {
		t.Run(name, func(t *testing.T) {
			days := derived(log).Days
			// A new kind of log, a new column and a new id all come after the cutoff.
			cutoff, player := days[24], log.Word(derived(log).Players[0])
			log.Add(game.Interactions, game.Row{Time: cutoff.End, Player: player, Other: log.Word("x"), Label: log.Word("a new kind"), Amount: 1})
			log.Add(game.PlayerPortraits, game.Row{Time: cutoff.End, Player: player, Label: log.Word("attr_new"), Value: log.Word("3")})
			log.Add(game.Events, game.Row{Time: cutoff.End + game.Hour, Player: player, Label: log.Word(game.EventRename), Other: log.Word("a new id")})
			early, archive := &game.Log{}, pages.Archive{}
			copyRows(early, log, func(r game.Row) bool { return r.Time < cutoff.Start })
			must(archive.Merge(t.Context(), early, nil))

			short := tableRows(t, must(derive.History(t.Context(), archive, game.DefaultRules(), cutoff.Start)), 1, quick())
			whole, labelled, shared := tableRows(t, derived(log), 1, quick()), 0, 0
			for key, want := range whole {
				if key[:10] > cutoff.Day.String() {
					continue
				}
				got := short[key]
				if shared++; fmt.Sprint(got.features) != fmt.Sprint(want.features) ||
					got.quit != "null" && got.quit != want.quit || got.lapsed != "null" && got.lapsed != want.lapsed {
					t.Fatalf("%s is\n%v\nand with later logs\n%v", key, got, want)
				}
				if got.quit == "true" {
					labelled++
				}
			}
			if shared != len(short) || labelled == 0 {
				t.Errorf("%d rows against %d, and %d quits", shared, len(short), labelled)
			}
		})
	}
}

func TestLabelsAreNullWhereTheLogsDoNotShowThem(t *testing.T) {
	b := historytest.New(27)
	b.Found("red", "stays", "quits", "kicked", "merges", "stops", "late")
	b.Move(5.5, "quits", "")
	b.Move(5.5, "kicked", "").Reason = game.Kicked
	b.Move(5.5, "merges", "blue").Reason = game.Merged
	b.Move(25.5, "late", "")
	for day := range 27 {
		for _, player := range []string{"stays", "quits", "kicked", "merges", "late", "alone"} {
			b.Play(day, player, "cave", 60, 20)
		}
	}
	b.Play(1, "stops", "cave", 60, 20)
	b.Play(1, "pauses", "cave", 60, 20)
	b.Play(9, "pauses", "cave", 60, 20)
	rows := tableRows(t, b.History(), 1, quick())
	for key, want := range map[string]string{
		"03 stays": "false false", "03 quits": "true false", "03 kicked": "false false", "03 merges": "null false",
		"03 alone": "null false", "03 stops": "false true", "07 quits": "null false",
		// They play on the 10th, which is the 8th day from the 3rd and the 7th from the 4th.
		"03 pauses": "null false", "04 pauses": "null true",
		// The logs end as the 28th starts: 21 days after the 7th, and 7 after the 21st.
		"08 stays": "false null", "19 late": "false null", "21 late": "true null", "22 late": "null null", "28 stays": "null null",
	} {
		if row := rows["1970-01-"+key]; row.quit+" "+row.lapsed != want {
			t.Errorf("%s: quit and lapsed are %q and %q, want %s", key, row.quit, row.lapsed, want)
		}
	}
	if _, ok := rows["1970-01-18 stops"]; ok {
		t.Error("a player who is not active has a row")
	}
}

func TestTheTableHasACutoffEverySoManyDaysWithinTheLogs(t *testing.T) {
	h := historytest.New(20).History()
	if got := must(learn.NewFeatureTable(h, new(game.Day(6)), 7, quick())).Cutoffs; !slices.Equal(got, []game.Day{6, 13, 20}) {
		t.Errorf("the cutoffs are %v", got)
	}
	for _, from := range []game.Day{0, 21} {
		if _, err := learn.NewFeatureTable(h, &from, 1, quick()); err == nil || !strings.Contains(err.Error(), "from 1970-01-02 to 1970-01-21") {
			t.Errorf("from %s gives %v", from, err)
		}
	}
}
