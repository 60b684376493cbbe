package derive_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/testkit/logtest"
)

// dumps returns daily rosters of 60 players in 6 guilds, a day for each mark.
// edit may change a row of a day marked x, or drop it by returning false.
func dumps(marks string, edit func(player int, row *dumpRow) bool) *game.Log {
	log := &game.Log{}
	for day, mark := range marks {
		for p := range 60 {
			row := dumpRow{player: fmt.Sprint("p", p), guild: fmt.Sprint("g", p/10)}
			if mark == 'x' && !edit(p, &row) {
				continue
			}
			at := logtest.Start + game.Time(day)*game.FullDay + 3*game.Hour + row.delay
			log.Add(game.Rosters, game.Row{Time: at, Player: log.Word(row.player), Guild: log.Word(row.guild)})
		}
	}
	return log
}

type dumpRow struct {
	player, guild string
	delay         game.Time
}

// ends counts the ended stints of the graph by reason.
func ends(r *derive.Replayed) map[game.QuitReason]int {
	counts := map[game.QuitReason]int{}
	for _, p := range r.Players {
		for _, s := range p.Stints {
			if s.Reason != "" {
				counts[s.Reason]++
			}
		}
	}
	return counts
}

func historyOf(t testing.TB, log *game.Log) *game.History {
	t.Helper()
	h, err := derive.FromLog(t.Context(), log, game.DefaultRules())
	if err != nil {
		t.Fatal(err)
	}
	return h
}

var (
	oneGuildMissing = func(p int, _ *dumpRow) bool { return p >= 10 }
	oneGuildEmpty   = func(p int, r *dumpRow) bool {
		if p < 10 {
			r.player = ""
		}
		return true
	}
	shardMissing   = func(p int, _ *dumpRow) bool { return p >= 30 }
	membersMissing = func(p int, _ *dumpRow) bool { return p%2 == 0 }
	anotherTable   = func(p int, r *dumpRow) bool { r.guild = fmt.Sprint("village", p); return true }
)

func TestBadDumpsAreNoExodusAndRealOnesGetThrough(t *testing.T) {
	type reasons = map[game.QuitReason]int
	for _, c := range []struct {
		name, marks string
		edit        func(int, *dumpRow) bool
		graph       reasons
		learned     int // Stints that the history ends.
		doubts      string
	}{
		{"a missing guild returns", "..xx.", oneGuildMissing, reasons{}, 0, "missing_guild refuted"},
		{"a missing guild has probably disbanded", "..x", oneGuildMissing, reasons{game.Disbanded: 10}, 0, "missing_guild open"},
		{"a missing guild stays away", "..xxx", oneGuildMissing, reasons{game.Disbanded: 10}, 10, ""},
		{"an empty reply", ".x.x", oneGuildEmpty, reasons{}, 0, "empty_guild refuted, empty_guild open"},
		{"a shard is missing", "...xx", shardMissing, reasons{}, 0, "missing_shard open"},
		{"a shard returns", "...xx.", shardMissing, reasons{}, 0, "missing_shard refuted"},
		{"a shard stays away", "...xxx", shardMissing, reasons{game.Disbanded: 30}, 30, "missing_shard confirmed"},
		{"half of the rows are lost once", "..x.", membersMissing, reasons{}, 0, "missing_members refuted"},
		{"half of the members are gone twice", "..xx", membersMissing, reasons{game.Left: 30}, 0, "missing_members open"},
		{"half of the members have left", "..xxx", membersMissing, reasons{game.Left: 30}, 30, "missing_members confirmed"},
		{
			"the guild column is blank", "..x.", func(_ int, r *dumpRow) bool { r.guild = ""; return true },
			reasons{}, 0, "unrecognised refuted",
		},
		{"another table", "..x.", anotherTable, reasons{}, 0, "unrecognised refuted"},
		{"an exodus from one guild", "..x", func(p int, _ *dumpRow) bool { return p >= 9 }, reasons{game.Left: 9}, 9, ""},
		{
			"half of the members change guilds", "..x", func(p int, r *dumpRow) bool { r.guild = fmt.Sprint("g", (p/10+p%2)%6); return true },
			reasons{game.Left: 30}, 30, "",
		},
		{"a crawl", "xxxx", func(p int, r *dumpRow) bool { r.delay = game.Time(p/10) * 7 * game.Second; return true }, reasons{}, 0, ""},
		{"a crawl by player", "xxxx", func(p int, r *dumpRow) bool { r.delay = game.Time(p*7%60) * game.Minute; return true }, reasons{}, 0, ""},
		{"shards hours apart", "xxxx", func(p int, r *dumpRow) bool { r.delay = game.Time(p/30) * 5 * game.Hour; return true }, reasons{}, 0, ""},
		{
			"a crawl over midnight", "xxxx", func(p int, r *dumpRow) bool { r.delay = 21*game.Hour + game.Time(p/10-3)*20*game.Second; return true },
			reasons{}, 0, "",
		},
		{"a guild is renamed", "..xx", func(p int, r *dumpRow) bool { r.guild = strings.Replace(r.guild, "g0", "new", 1); return p != 3 }, reasons{game.Left: 1}, 1, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			log := dumps(c.marks, c.edit)
			r := replay(t, log, game.DefaultRules())
			var doubts []string
			for _, d := range r.Doubts {
				doubts = append(doubts, fmt.Sprint(d.Cause, " ", d.Outcome))
			}
			if diff := cmp.Diff(c.graph, ends(r)) + cmp.Diff(c.doubts, strings.Join(doubts, ", ")); diff != "" {
				t.Error(diff)
			}
			if got := totalsOf(historyOf(t, log)); got.Quits != c.learned || got.Players != 60 || got.Guilds != 6 {
				t.Errorf("the history has %+v, want %d quits, 60 players and 6 guilds", got, c.learned)
			}
		})
	}
}

func TestAConfirmedDepartureDatesFromItsFirstRoster(t *testing.T) {
	r := replay(t, dumps("..xxx", membersMissing), game.DefaultRules())
	stint := r.Players[slices.Index(r.Names.Players, "p1")].Stints[0]
	if stint.Until != logtest.At("2024-03-03 03:00") || stint.KnownAt != logtest.At("2024-03-05 03:00") {
		t.Errorf("it ended at %s, known at %s", stint.Until, stint.KnownAt)
	}
}

func TestTheUsersLatestDecisionSettlesARoster(t *testing.T) {
	log, day := dumps("..x", shardMissing), logtest.At("2024-03-03 03:00")
	for i, c := range []struct {
		decision game.DoubtOutcome
		quits    int
	}{{game.DoubtAccepted, 30}, {game.DoubtRejected, 0}} {
		log.Add(game.RosterNotes, derive.DecisionNote(&log.Words, day, c.decision, time.Unix(int64(i+1), 0)))
		h, doubts := historyOf(t, log), replay(t, log, game.DefaultRules()).Doubts
		if got := totalsOf(h).Quits; got != c.quits || h.Days[2].Unconfirmed != 0 || len(doubts) != 1 || doubts[0].Outcome != c.decision {
			t.Errorf("%s: %d quits, %d unconfirmed, doubts %+v", c.decision, got, h.Days[2].Unconfirmed, doubts)
		}
	}
}

func TestOfTwoGuildsTheOlderMembershipStands(t *testing.T) {
	log := logtest.Parse(t, rosters("01:00,a,h; 01:00,b,g; 02:00,a,g; 02:00,a,h; 02:00,b,g"))
	r := replay(t, log, game.DefaultRules())
	want := []string{`player "a" is in "h", and the roster of 2024-03-01 also lists them in "g"`}
	if diff := cmp.Diff([]string{"h seen 01:00"}, stintsOf(r)) + cmp.Diff(want, derive.DoubleListingWarnings(r, log.Extent(game.Rosters))); diff != "" {
		t.Error(diff)
	}
}

func TestDamagedRostersKeepCutoffsAndCheckpointsExact(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		log := logtest.DamagedRosters(rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "seed"), 0)), 14)
		rules := randomRules(rt)
		checkCutoff(t, rt, log, rules, 14)
		checkResuming(t, rt, log, rules)
	})
}

func TestACrawlMayVisitAGuildTwice(t *testing.T) {
	const crawl = "10:00:00,a,g; 10:00:05,b,h; 10:00:10,b,h; 10:00:15,c,i; 10:00:20,a,g"
	if r := replay(t, logtest.Parse(t, rosters(crawl)), game.DefaultRules()); len(ends(r))+len(r.Doubts) > 0 {
		t.Errorf("stints ended as %v, and the doubts are %+v", ends(r), r.Doubts)
	}
}
