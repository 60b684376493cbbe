package feeds_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"guildgraph/game"
	"guildgraph/internal/history/feeds"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/testkit/logtest"
	"guildgraph/internal/testkit/reallogs"
)

const players = 60

var start = logtest.At("2025-03-01 00:00")

func at(day int) game.Time { return start + game.Time(day)*game.FullDay }

// world builds a log of 60 players in four guilds. Each method adds a feed on the days from one up to another.
type world struct{ game.Log }

func (w *world) each(from, to int, add func(day, player int, id game.Word)) *world {
	for day := from; day < to; day++ {
		for p := range players {
			add(day, p, w.Word("p"+strconv.Itoa(p)))
		}
	}
	return w
}

func (w *world) guildOf(p int) game.Word { return w.Word("g" + strconv.Itoa(p%4)) }

func (w *world) rosters(from, to int) *world {
	return w.each(from, to, func(day, p int, id game.Word) {
		w.Add(game.Rosters, game.Row{Time: at(day), Player: id, Guild: w.guildOf(p)})
	})
}

func (w *world) column(name string, from, to int, value func(day, p int) string) *world {
	return w.each(from, to, func(day, p int, id game.Word) {
		w.Add(game.PlayerPortraits, game.Row{Time: at(day), Player: id, Label: w.Word(name), Value: w.Word(value(day, p))})
	})
}

func points(day, p int) string { return strconv.Itoa(100 + 10*p + day) }

func (w *world) points(from, to int) *world { return w.column("attr_points", from, to, points) }

// hourly adds a row for each player at each hour from 8 to 19.
func (w *world) hourly(kind game.Kind, from, to int, row func(p int) game.Row) *world {
	return w.each(from, to, func(day, p int, id game.Word) {
		for hour := 8; hour < 20; hour++ {
			r := row(p)
			r.Time, r.Player = at(day)+game.Time(hour)*game.Hour, id
			w.Add(kind, r)
		}
	})
}

func (w *world) census(from, to int, zone string) *world {
	return w.hourly(game.Census, from, to, func(p int) game.Row { return game.Row{Guild: w.guildOf(p), Zone: w.Word(zone)} })
}

func (w *world) interactions(from, to int, kind string) *world {
	return w.hourly(game.Interactions, from, to, func(int) game.Row { return game.Row{Other: w.Word("p0"), Label: w.Word(kind), Amount: 1} })
}

func (w *world) purchases(from, to int, scale float64) *world {
	return w.each(from, to, func(day, p int, id game.Word) {
		w.Add(game.Purchases, game.Row{Time: at(day), Player: id, Amount: scale * float64(1+p%5)})
	})
}

func (w *world) add(kind game.Kind, row game.Row) *world {
	row.Player = w.Word("p1")
	w.Add(kind, row)
	return w
}

func archiveOf(t testing.TB, log *game.Log) pages.Archive {
	archive := pages.Archive{}
	if _, err := archive.Merge(t.Context(), log, nil); err != nil {
		t.Fatal(err)
	}
	return archive
}

func judge(t testing.TB, archive pages.Archive, until game.Time) *feeds.Verdict {
	verdict, err := feeds.Judge(t.Context(), archive, until)
	if err != nil {
		t.Fatal(err)
	}
	return verdict
}

func TestEachFeedIsJudgedAgainstItsOwnRhythm(t *testing.T) {
	daily := func() *world { return new(world).rosters(0, 20) }
	constant := func(text string) func(int, int) string { return func(int, int) string { return text } }
	for name, c := range map[string]struct {
		world           *world
		kind            game.Kind
		state           game.FeedState
		problem, effect string
	}{
		"sound portraits":  {daily().points(0, 20), game.PlayerPortraits, game.FeedOK, "", ""},
		"a day behind":     {daily().points(0, 19), game.PlayerPortraits, game.FeedOK, "", ""},
		"four days behind": {daily().points(0, 16), game.PlayerPortraits, game.FeedFailing, "4 days before", `without "attr_points"`},
		"weekly, and five days behind": {
			daily().points(0, 1).points(7, 8).points(14, 15), game.PlayerPortraits, game.FeedOK, "", ""},
		"sent once": {daily().points(0, 1), game.PlayerPortraits, game.FeedOnce, "", ""},
		"undated":   {daily().add(game.PlayerPortraits, game.Row{Time: game.Undated}), game.PlayerPortraits, game.FeedOnce, "", ""},
		"ended":     {daily().points(-40, -20), game.PlayerPortraits, game.FeedEnded, "", `without "attr_points"`},
		"all zero": {
			daily().points(0, 19).column("attr_points", 19, 20, constant("0")), game.PlayerPortraits, game.FeedFailing, "is 0 in every row", "without"},
		"all zero for a week": {
			daily().points(0, 13).column("attr_points", 13, 20, constant("0")), game.PlayerPortraits, game.FeedFailing, "is 0 in every row", "without"},
		"all zero yesterday": {
			daily().points(0, 18).column("attr_points", 18, 19, constant("0")).points(19, 20), game.PlayerPortraits, game.FeedOK, "", ""},
		"numbers become errors": {
			daily().points(0, 19).column("attr_points", 19, 20, constant("#REF!")), game.PlayerPortraits, game.FeedFailing, "holds text", "without"},
		"a column is renamed": {
			daily().points(0, 17).column("attr_score", 17, 20, points), game.PlayerPortraits, game.FeedFailing, `"attr_points" is in 0%`, `without "attr_points",`},
		"the same dump again": {
			daily().points(0, 18).column("attr_points", 18, 20, func(_, p int) string { return points(17, p) }),
			game.PlayerPortraits, game.FeedFailing, "repeats every value of 2025-03-18", "without"},
		"a new season, on its second day": {
			daily().points(0, 18).column("attr_points", 18, 20, func(day, p int) string { return strconv.Itoa(day - 17 + p%5) }),
			game.PlayerPortraits, game.FeedOK, "", ""},
		"one row in place of a dump": {
			daily().points(0, 19).add(game.PlayerPortraits, game.Row{Time: at(19)}), game.PlayerPortraits, game.FeedFailing, "has 1 rows", "without"},
		"one old session": {
			daily().add(game.Sessions, game.Row{Time: at(2), Guild: game.Unstated, Amount: 600}), game.Sessions, game.FeedOnce, "", "without it"},
		"a census stops beside rosters": {daily().census(0, 17, "wood"), game.Census, game.FeedFailing, "3 days before", "without it"},
		"a census loses its zones":      {daily().census(0, 19, "wood").census(19, 20, ""), game.Census, game.FeedFailing, `"zone"`, `without "zone"`},
		"one kind of interaction stops": {
			daily().interactions(0, 20, "chat").interactions(0, 18, "trade"), game.Interactions, game.FeedFailing, `"trade"`, `without "trade"`},
		"purchases turn to cents": {
			daily().purchases(0, 17, 1).purchases(17, 20, 100), game.Purchases, game.FeedFailing, "median", "without it"},
		"rare purchases pause": {
			daily().add(game.Purchases, game.Row{Time: at(1), Amount: 5}).add(game.Purchases, game.Row{Time: at(2), Amount: 5}), game.Purchases, game.FeedOK, "", ""},
		"rosters stop beside portraits": {new(world).rosters(0, 15).points(0, 20), game.Rosters, game.FeedFailing, "5 days before", "held"},
		"rosters stop beside a census":  {new(world).rosters(0, 15).census(0, 20, "wood"), game.Rosters, game.FeedFailing, "5 days before", ""},
	} {
		t.Run(name, func(t *testing.T) {
			verdict := judge(t, archiveOf(t, &c.world.Log), at(20))
			all := verdict.Feeds()
			got := all[slices.IndexFunc(all, func(f game.Feed) bool { return f.Kind == c.kind })]
			matches := func(text, part string) bool { return (text == "") == (part == "") && strings.Contains(text, part) }
			if got.State != c.state || !matches(strings.Join(got.Problems, "; "), c.problem) || !matches(got.Effect, c.effect) {
				t.Errorf("got %s, %q, %q; want %s, %q, %q", got.State, got.Problems, got.Effect, c.state, c.problem, c.effect)
			}
			if held := verdict.HoldReason() != ""; held != (c.effect == "held") {
				t.Errorf("the hold reason is %q", verdict.HoldReason())
			}
		})
	}
}

func TestAnUnfinishedDayIsNoFault(t *testing.T) {
	archive := archiveOf(t, &new(world).census(0, 10, "wood").interactions(0, 10, "chat").Log)
	for hour := range game.Time(24) {
		if notes := judge(t, archive, at(9)+hour*game.Hour+game.Minute).Notes(); notes != nil {
			t.Errorf("at %d:01: %q", hour, notes)
		}
	}
}

func pointsOf(t *testing.T, archive pages.Archive, player string) (values []string) {
	log := &game.Log{}
	if err := archive.AddTo(log); err != nil {
		t.Fatal(err)
	}
	for row := range log.All(game.PlayerPortraits) {
		if day := (row.Time - start) / game.FullDay; log.Text(row.Player) == player && row.Time == game.Undated {
			values = append(values, "undated="+log.Text(row.Value))
		} else if log.Text(row.Player) == player {
			values = append(values, fmt.Sprintf("%d=%s", day, log.Text(row.Value)))
		}
	}
	return values
}

func TestWrongValuesAreSetAsideAndAFailingColumnKeepsItsLastSoundOnes(t *testing.T) {
	zero := func(int, int) string { return "0" }
	w := new(world).rosters(0, 8).points(0, 4).column("attr_points", 4, 5, zero).points(5, 6)
	for _, c := range []struct {
		first, until int
		want         []string
	}{
		{5, 5, []string{"undated=103"}},
		{6, 6, []string{"0=100", "1=101", "2=102", "3=103", "5=105"}},
		{8, 8, []string{"undated=105"}},
		// A backtest from day 3 does not know that the feed will stop.
		{3, 8, []string{"0=100", "1=101", "2=102", "3=103", "5=105"}},
	} {
		archive := archiveOf(t, &w.Log)
		if err := judge(t, archive, at(c.until)).Omissions(judge(t, archive, at(c.first))).RemoveColumns(t.Context(), archive); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(c.want, pointsOf(t, archive, "p0")); diff != "" {
			t.Errorf("from day %d to %d: %s", c.first, c.until, diff)
		}
	}
}

func TestAVerdictSeesNothingPastItsInstant(t *testing.T) {
	for seed := range uint64(20) {
		r := rand.New(rand.NewPCG(seed, 1))
		w := new(world).rosters(0, 5+r.IntN(10)).points(0, 5+r.IntN(10)).census(r.IntN(5), 5+r.IntN(10), "wood").purchases(0, 5+r.IntN(10), 1)
		until := at(3) + game.Time(r.Int64N(int64(12*game.FullDay)))
		past := logtest.Filter(&w.Log, func(_ game.Kind, row game.Row) bool { return row.Time < until })
		if diff := cmp.Diff(judge(t, archiveOf(t, past), until).Feeds(), judge(t, archiveOf(t, &w.Log), until).Feeds()); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
	}
}

func TestTheRecentPagesGiveTheSameStatesAsAll(t *testing.T) {
	archive := archiveOf(t, &new(world).rosters(-40, 10).points(-40, 14).add(game.Events, game.Row{Time: at(90)}).Log)
	until, needed := feeds.Recent(archive.Keys(), at(9)+game.Minute)
	if until != at(14) {
		t.Errorf("judged as of %s, want the end of the portraits", until)
	}
	recent := pages.Archive{}
	for key := range needed {
		recent[key] = archive[key]
	}
	if diff := cmp.Diff(judge(t, archive, until).Feeds(), judge(t, recent, until).Feeds()); diff != "" || len(recent) > 60 {
		t.Errorf("from %d pages: %s", len(recent), diff)
	}
}

func TestSupportSaysWhatTheLogsGiveAndWhatOneMoreKindWouldAdd(t *testing.T) {
	scores, additions := judge(t, archiveOf(t, &new(world).rosters(0, 5).points(0, 5).Log), at(5)).Support()
	var supported, missing []string
	for _, s := range scores {
		if s.Supported {
			supported = append(supported, s.Scores[0]+" "+s.Basis)
		}
	}
	for _, a := range additions {
		missing = append(missing, a.Kind.String())
	}
	want := [][]string{{"quit_risk from rosters", "stage from players"}, {"interactions", "friends", "sessions", "purchases"}}
	if diff := cmp.Diff(want, [][]string{supported, missing}); diff != "" {
		t.Error(diff)
	}
}

func TestNoFeedFailsAtTheEndOfARealWorld(t *testing.T) {
	for _, files := range [][]string{reallogs.Travian2025, reallogs.Grepolis} {
		reallogs.Path(t, files[0])
		log, err := reallogs.Read(t.Context(), files...)
		if err != nil {
			t.Fatal(err)
		}
		if notes := judge(t, archiveOf(t, log), log.Extent(game.Rosters).To).Notes(); notes != nil {
			t.Errorf("%s: %q", files[0], notes)
		}
	}
}
