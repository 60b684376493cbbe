package query_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"guildgraph/cypher"
	"guildgraph/game"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/query"
	"guildgraph/internal/store/storetest"
	"guildgraph/internal/testkit/logtest"
)

func smallWorldScores(context.Context) (game.Run, *game.Results, error) {
	at := func(day int) time.Time { return time.Date(2024, 3, day, 8, 0, 0, 0, time.UTC) }
	return game.Run{Cutoff: at(13)}, &game.Results{
		Players: []game.PlayerScore{
			{ID: "ann", QuitRisk: new(0.5), DamageIfQuit: new(1.0), ValueAtRisk: new(1.0), LapseRisk: 0.3, WeightedDegree: 20, Embedding: []float32{1, 0}, Reasons: []game.Reason{{Text: "why"}}},
			{ID: "bob", QuitRisk: new(0.1), DamageIfQuit: new(0.0), ValueAtRisk: new(0.1), LapseRisk: 0.9, WeightedDegree: 5, Embedding: []float32{3, 4}},
			{ID: "cat", LapseRisk: 0.1, Embedding: []float32{-2, 0}},
			{ID: "dan", QuitRisk: new(0.2), DamageIfQuit: new(0.0), ValueAtRisk: new(0.2)},
		},
		Guilds:   []game.GuildScore{{ID: "007", ActiveMembers: 3, ExpectedQuits: 0.6, CollapseRisk: 0.1}, {ID: "red", ActiveMembers: 2, ExpectedQuits: 0.2, CollapseRisk: 0.4}},
		Activity: []game.Activity{{ID: "ann", UsualHours: []int{10, 11}}, {ID: "bob", UsualHours: []int{10}}, {ID: "dan", UsualHours: []int{10, 12}}},
		Quits: []game.Quit{
			{Player: "ann", Guild: "red", At: at(5), Damage: 1.25},
			{Player: "bob", Guild: "red", At: at(6), Damage: 0.75, Followed: []game.Blame{{Player: "ann", Share: 1}}},
			{Player: "cat", Guild: "red", At: at(7), Followed: []game.Blame{{Player: "bob", Share: 0.75}, {Player: "ann", Share: 0.25}}},
		},
	}, nil
}

// prepare takes a call such as "guild_roster guild=red".
func prepare(f *storetest.Fixture, server, call string) (neo.Query, error) {
	words, given := strings.Fields(call), map[string]string{}
	for _, pair := range words[1:] {
		name, value, _ := strings.Cut(pair, "=")
		given[name] = value
	}
	saved, err := query.Find(words[0])
	if err != nil {
		return neo.Query{}, err
	}
	return f.Store.Queries.Saved(f.T.Context(), server, saved, given)
}

func saved(f *storetest.Fixture, server, call string) (rows [][]any) {
	f.T.Helper()
	q, err := prepare(f, server, call)
	if err == nil {
		rows, _, err = f.Stream(q)
	}
	if err != nil {
		f.T.Fatalf("%s: %v", call, err)
	}
	return rows
}

// brief leaves out nulls, and gives three digits of a float and the day of a time.
func brief(rows [][]any) string {
	var lines []string
	for _, row := range rows {
		var cells []string
		for _, value := range row {
			switch v := value.(type) {
			case nil:
			case float64:
				cells = append(cells, fmt.Sprintf("%.3g", v))
			case time.Time:
				cells = append(cells, v.Format("Jan2"))
			default:
				cells = append(cells, fmt.Sprint(v))
			}
		}
		lines = append(lines, strings.Join(cells, " "))
	}
	return strings.Join(lines, "; ")
}

func TestSavedQueriesAnswerAsWorkedOutOnPaper(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(storetest.SmallWorld(t))
	f.Server(storetest.SmallWorld(t)) // The same ids on another server must not count.
	f.Publish(server, 0, smallWorldScores)
	untested := map[string]bool{}
	for _, q := range cypher.Queries() {
		untested[q.Name] = true
	}
	for call, want := range map[string]string{
		"guild_roster":                          "eve Mar1; ann Mar5; bob Mar6",
		"guild_roster guild=red day=2024-03-05": "bob Mar1 Mar6; cat Mar1 Mar7; dan Mar1; gus Mar4",
		"guild_ties guild=red day=2024-03-02":   "ann bob 60; ann cat 30; bob cat 30",
		"guild_ties guild=007 day=2024-03-11":   "ann bob 100",
		"ego_network":                           "ann bob 160 2; ann cat 30 1; ann dan 30 1; bob cat 30 1",
		"ego_network player=dan days=1":         "dan eve 45 1",
		"ego_network friends=1":                 "ann bob 160 2",
		"follow_chains guild=red":               "cat Mar7 2 [ann bob cat]; bob Mar6 1 [ann bob]",
		"poaching":                              "007 red 2 0.667 1 2024-03-06", // Ann had played with no member, and bob with ann.
		"poaching day=2024-03-05 guild=007":     "007 red 1 1 0 2024-03-05",
		"poaching within_days=0":                "",
		"risk_over_time":                        "1 Mar13 0.5 1 1 0.3 1",
		"risk_over_time player=cat":             "1 Mar13 0.1 1",
		"risk_over_time player=gus":             "",
		"guild_risk_over_time guild=red":        "1 Mar13 0 2 0.2 0.4",
		"lapsing_newcomers min_risk=0.1":        "cat 0.1 Mar1 Mar7 3 Mar7 false",
		"win_back":                              "",
		"successors guild=007 day=2024-03-11":   "ann 1 4 2024-03-05; bob 1 4 2024-03-06",
		"lapsing_newcomers min_risk=0.1 days=5": "",
		"lapsing_newcomers":                     "",
		// Both scored members of 007 were once dan's guildmates. Hour 10 is 2/3 of their hours and 1/2 of his, and hour 12 is 0 and 1/2.
		"guilds_that_fit":                           "007 red 2 1 2 0.5 0.5",
		"guilds_that_fit max_size=2":                "",
		"guild_flows":                               "red 007 2",
		"guild_flows day=2024-03-05":                "red 007 1",
		"keep_first limit=2":                        "ann 007 1 0.5 1 why false; dan red 0.2 0.2 0 false",
		"keep_first guild=red":                      "dan red 0.2 0.2 0 false",
		"lapsing_players":                           "ann 007 0.3 20 Mar11 false Mar11; bob 007 0.9 5 Mar11 false Mar11; cat 0.1 0 Mar7 false Mar7",
		"bridges":                                   "eve red 1 45 1; ann red 1 30 0.136",
		"isolated_members guild=red":                "gus 1 90 false; dan 2 75 0.2 false",
		"isolated_members guild=red day=2024-03-04": "",
		"bridges guild=red day=2024-03-04":          "",
		"bridges guild=red day=2024-03-05":          "bob 007 1 60 0.667; cat 007 1 30 0.5",
		"weighted_degree theta=0.5":                 "ann 32.5; bob 25; eve 22.5",
		"clustering":                                "ann 3 1 0.333",
		"clustering player=gus":                     "gus 0 0 0",
		"guild_clustering guild=red day=2024-03-04": "red 5 3 3 1",
		"blame guild=red":                           "bob Mar6 ann 1; cat Mar7 bob 0.731; cat Mar7 ann 0.269", // 1 / (1 + 1/e)
		"blame guild=red window_days=1":             "bob Mar6 ann 1; cat Mar7 bob 1",
		"damaging_quits":                            "ann red Mar5 left 1.25; bob red Mar6 left 0.75",
		"similar_players":                           "bob 007 0.6; cat -1",
		"similar_players player=dan":                "",
		"retention":                                 "2024-02-26 5 0.4; 2024-03-04 3 1",
		"guild_health min_size=2 days=10":           "red 2 2 1 3 0.2 0.4; 007 3 3 2 0 0.6 0.1",
		"guild_history":                             "red Mar1 true Mar5 left 1.25 007; 007 Mar5 true",
		"daily_activity day=2024-03-02 days=1":      "2024-03-02 " + brief(f.Rows(server, `MATCH (d:Day {server: $s, date: date('2024-03-02')}) RETURN d.coverage`)) + " 3 2.5 1",
	} {
		delete(untested, strings.Fields(call)[0])
		if diff := cmp.Diff(want, brief(saved(f, server, call))); diff != "" {
			t.Errorf("%s\n%s", call, diff)
		}
	}
	if len(untested) > 0 {
		t.Errorf("no answer is checked for %v", untested)
	}
}

func TestSavedQueriesLeaveOutTheScoresOfThoseWhoMovedSinceTheRun(t *testing.T) {
	f := storetest.New(t)
	// Scores without a guild stand for those that the first release wrote.
	for _, guilds := range []map[string]string{nil, {"ann": "007", "bob": "007", "dan": "red"}} {
		server := f.Server(storetest.SmallWorld(t))
		f.Publish(server, 0, func(ctx context.Context) (game.Run, *game.Results, error) {
			run, results, err := smallWorldScores(ctx)
			for i, p := range results.Players {
				results.Players[i].Guild = guilds[p.ID]
			}
			return run, results, err
		})
		f.Sync(server, logtest.Parse(t, `
			time,player,guild,event
			2024-03-13 09:00,ann,solo,join
			2024-03-13 09:00,bob,007,leave`), graphwrite.Options{})
		for call, want := range map[string]string{
			"keep_first":            "dan red 0.2 0.2 0 false",
			"keep_first guild=solo": "",
			"isolated_members guild=solo day=2024-03-13": "ann 2 190 false",
		} {
			if got := brief(saved(f, server, call)); got != want {
				t.Errorf("%s: got %q, want %q", call, got, want)
			}
		}
	}
}

func TestFollowChainsOfAMassExodus(t *testing.T) {
	const leavers = 500
	f, log, results := storetest.New(t), &game.Log{}, &game.Results{}
	start := time.Date(2024, 3, 1, 0, 0, 0, 0, time.UTC)
	for i := range leavers {
		quit := game.Quit{Player: fmt.Sprintf("p%03d", i), Guild: "red", At: start.Add(time.Duration(i+1) * time.Minute), Reason: game.Left}
		for event, at := range map[string]time.Time{game.EventJoin: start, game.EventLeave: quit.At} {
			log.Add(game.Events, game.Row{Time: game.TimeOf(at), Player: log.Word(quit.Player), Guild: log.Word("red"), Label: log.Word(event)})
		}
		for gap := 1; gap <= min(i, 5); gap++ {
			quit.Followed = append(quit.Followed, game.Blame{Player: results.Quits[i-gap].Player, Share: 1 / float64(gap)})
		}
		results.Quits = append(results.Quits, quit)
	}
	server := f.Server(log)
	f.Publish(server, 0, func(context.Context) (game.Run, *game.Results, error) { return game.Run{}, results, nil })
	rows := saved(f, server, "follow_chains limit=1000")
	want := "p499 Mar1 10 [p489 p490 p491 p492 p493 p494 p495 p496 p497 p498 p499]; p001 Mar1 1 [p000 p001]"
	if got := brief([][]any{rows[0], rows[len(rows)-1]}); got != want || len(rows) != leavers-1 {
		t.Errorf("got %d rows, from and to %s", len(rows), got)
	}
}

func TestSavedQueriesRefuseWrongParameters(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(storetest.SmallWorld(t))
	for call, want := range map[string]error{
		"no_such_query":              game.ErrNotFound,
		"guild_roster guild=7":       game.ErrNotFound,
		"guild_history player=an":    game.ErrNotFound,
		"guild_roster gild=red":      game.ErrInvalid,
		"guild_roster day=yesterday": game.ErrInvalid,
		"keep_first limit=-1":        game.ErrInvalid,
		"weighted_degree theta=NaN":  game.ErrInvalid,
	} {
		if _, err := prepare(f, server, call); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", call, err, want)
		}
	}
}
