package derive_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/testkit/logtest"
)

func pagesOf(t testing.TB, log *game.Log) pages.Archive {
	t.Helper()
	pages := pages.Archive{}
	if _, err := pages.Merge(t.Context(), log, nil); err != nil {
		t.Fatal(err)
	}
	return pages
}

func replay(t testing.TB, log *game.Log, rules game.Rules) *derive.Replayed {
	t.Helper()
	r, err := derive.Replay(t.Context(), pagesOf(t, log), rules, derive.Checkpoint{}, math.MaxInt)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// file makes a log of 2024-03-01 from rows that start with a time of day, parted by semicolons.
func file(header, rows string) string {
	return header + "\n2024-03-01 " + strings.ReplaceAll(rows, "; ", "\n2024-03-01 ")
}

func census(rows string) string {
	return file("time,player,guild,zone", strings.ReplaceAll(rows, ";", ",z;")+",z")
}
func events(rows string) string  { return file("time,player,guild,event", rows) }
func rosters(rows string) string { return file("time,player,guild", rows) }

// stintsOf describes player a's stints.
func stintsOf(r *derive.Replayed) (stints []string) {
	clock := func(t game.Time) string { return t.UTC().Format("15:04") }
	for _, p := range r.Players {
		for _, s := range p.Stints {
			text := fmt.Sprintf("%s seen %s", s.Guild, clock(s.Since))
			if s.Joined {
				text = fmt.Sprintf("%s joined %s", s.Guild, clock(s.Since))
			}
			if s.Reason != "" {
				text += fmt.Sprintf(", %s %s known %s", s.Reason, clock(s.Until), clock(s.KnownAt))
			}
			if p.ID == "a" {
				stints = append(stints, text)
			}
		}
	}
	return stints
}

func TestStints(t *testing.T) {
	for _, c := range []struct {
		name    string
		files   []string
		partial bool
		want    []string
	}{
		{name: "a first sighting is not a join", files: []string{census("10:00,a,0")}, want: []string{"0 seen 10:00"}},
		{name: "a guild after a blank is a join", files: []string{census("10:00,a,; 10:10,a,g")}, want: []string{"g joined 10:10"}},
		{
			name:  "two blanks and then the same guild are the crawler's error",
			files: []string{census("10:00,a,g; 10:10,a,; 10:20,a,; 10:30,a,g; 10:40,a,; 10:50,a,")},
			want:  []string{"g seen 10:00"},
		},
		{
			name:  "three blanks are a quit at the first, known at the last",
			files: []string{census("10:00,a,g; 10:10,a,; 10:20,a,; 18:00,a,; 18:10,a,g")},
			want:  []string{"g seen 10:00, left 10:10 known 18:00", "g joined 18:10"},
		},
		{
			name:  "another guild confirms a quit at once",
			files: []string{census("10:00,a,g; 10:10,a,; 10:20,a,h; 10:30,a,i")},
			want:  []string{"g seen 10:00, left 10:10 known 10:20", "h joined 10:20, left 10:30 known 10:30", "i joined 10:30"},
		},
		{
			name:  "a session in no guild counts as the readings it spans",
			files: []string{file("start,end,player,guild", "09:00,2024-03-01 09:30,a,g; 10:00,2024-03-01 10:15,a,; 12:00,2024-03-01 12:05,a,")},
			want:  []string{"g seen 09:00, left 10:00 known 12:00"},
		},
		{
			name:  "a session that says nothing of guilds ends no stint",
			files: []string{events("08:00,a,g,join"), file("start,end,player", "09:00,2024-03-01 12:00,a")},
			want:  []string{"g joined 08:00"},
		},
		{
			name:  "events keep their reasons",
			files: []string{events("10:00,a,g,join; 11:00,a,g,kick; 12:00,a,h,join; 13:00,b,h,disband")},
			want:  []string{"g joined 10:00, kicked 11:00 known 11:00", "h joined 12:00, disbanded 13:00 known 13:00"},
		},
		{
			name:  "a leave and a join at one instant are a move",
			files: []string{events("10:00,a,h,join; 11:00,a,g,join; 11:00,a,h,kick")},
			want:  []string{"h joined 10:00, kicked 11:00 known 11:00", "g joined 11:00"},
		},
		{
			name:  "a leave by a member from before the log is still a quit",
			files: []string{events("10:00,a,g,leave; 10:30,a,g,leave")},
			want:  []string{"g seen 10:00, left 10:00 known 10:00"},
		},
		{
			name:  "a roster of the whole server tells leaving from disbanding",
			files: []string{rosters("01:00,a,g; 01:00,b,g; 02:00,b,g; 03:00,a,h; 03:00,b,g; 04:00,b,g")},
			want:  []string{"g seen 01:00, left 02:00 known 02:00", "h joined 03:00, disbanded 04:00 known 04:00"},
		},
		{
			name: "a partial roster speaks only for its guilds", partial: true,
			files: []string{rosters("01:00,a,g; 02:00,b,h; 03:00,c,g")},
			want:  []string{"g seen 01:00, left 03:00 known 03:00"},
		},
		{
			name:  "a known player whom a roster left out joins by the next",
			files: []string{rosters("02:00,b,g; 03:00,a,g; 03:00,b,g"), file("time,player,other,kind", "01:00,a,b,trade")},
			want:  []string{"g joined 03:00"},
		},
		{
			name:  "a newcomer to a guild that the last roster listed has joined",
			files: []string{rosters("02:00,b,g; 03:00,a,g; 03:00,b,g")},
			want:  []string{"g joined 03:00"},
		},
		{
			name:  "a newcomer in a guild that is new to the rosters may have been there all along",
			files: []string{rosters("02:00,b,g; 03:00,a,h; 03:00,b,g")},
			want:  []string{"h seen 03:00"},
		},
		{
			name:  "the first roster gives no join, even after an old kick",
			files: []string{events("01:00,a,h,kick"), rosters("02:00,a,g; 02:00,b,h")},
			want:  []string{"h seen 01:00, kicked 01:00 known 01:00", "g seen 02:00"},
		},
		{
			name: "a move between two partial rosters is a join", partial: true,
			files: []string{rosters("01:00,a,g; 02:00,a,h")},
			want:  []string{"g seen 01:00, left 02:00 known 02:00", "h joined 02:00"},
		},
		{
			name:  "a sweep that lags an event does not undo it",
			files: []string{census("10:00,a,g; 10:10,a,g; 10:20,a,h"), events("10:05,a,g,kick; 10:06,a,h,join")},
			want:  []string{"g seen 10:00, kicked 10:05 known 10:05", "h joined 10:06"},
		},
		{
			name:  "an event beats a roster of the same instant, and loses to a later one",
			files: []string{rosters("10:00,a,g; 11:00,a,g"), events("10:00,a,h,join")},
			want:  []string{"h joined 10:00, disbanded 11:00 known 11:00", "g joined 11:00"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			rules := game.DefaultRules()
			rules.PartialRosters = c.partial
			if diff := cmp.Diff(c.want, stintsOf(replay(t, logtest.Parse(t, c.files...), rules))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestDatedFactsLieOverUndatedOnes(t *testing.T) {
	r := replay(t, logtest.Parse(t,
		"player,level,class,ltv\na,1,mage,9.5",
		file("time,player,guild,zone,level", "10:00,a,g,z,2; 12:00,a,g,z,4"),
		file("time,player,level", "11:00,a,3"),
		"player,other,intimacy\nb,a,5",
		file("time,player,other,event", "10:00,a,b,remove; 11:00,a,b,add"),
	), game.DefaultRules())
	a := r.Players[0]
	if diff := cmp.Diff(game.Portrait{"level": "4", "class": "mage", "attr_ltv": "9.5"}, a.Portrait); diff != "" {
		t.Error(diff)
	}
	want := []derive.Friend{
		{ID: "b", Since: game.Undated, Until: logtest.At("2024-03-01 10:00"), Intimacy: 5},
		{ID: "b", Since: logtest.At("2024-03-01 11:00"), Until: game.Never, Intimacy: game.NoIntimacy},
	}
	if diff := cmp.Diff(want, a.Friends); diff != "" {
		t.Error(diff)
	}
}
