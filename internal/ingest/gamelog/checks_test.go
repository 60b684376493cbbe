package gamelog_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"guildgraph/internal/ingest/gamelog"
)

func TestAKindThatTheRowsContradictIsRefused(t *testing.T) {
	for _, c := range []struct{ name, text, flag, kind string }{
		{"a roster with an unknown player column", "date,clan,hero\n@1,G,a\n@1,G,b\n@1,H,c\n", "--kind rosters --column player=", "guilds"},
		{"the same, undated", "clan,name,trophies\nG,a,1\nG,b,2\n", "--kind rosters --column player=", "guilds"},
		{"payments with no time", "player,gems\na,1\na,2\nb,1\nb,5\n", "--kind purchases", "players"},
		{"payments with an unknown amount", "time,player,sku,betrag\n@1,a,gems,1\n", "--column amount=", "players"},
		{"an analytics export", "ts,user_id,name\n@1,a,login\n@2,a,shop\n@3,a,level_up\n@4,a,login\n", "--kind events", "players"},
		{"an analytics export with a place", "ts,user_id,event_name,region\n@1,a,login,EU\n", "--column guild=", ""},
		{"moves between unknown things", "time,player,old_house_id,new_house_id\n@1,a,1,2\n", "--kind moves", "players"},
		{"moves in from and to", "time,player,from,to\n@1,a,G,H\n", "--kind moves", "moves"},
		{"events with an unknown player column", "time,guild,type,hero\n@1,G,join,a\n", "--column player=", "guilds"},
		{"activity with a region", "ts,user,doing,guild,region\n@1 10:03,a,x,G,EU\n@1 10:04,b,y,G,EU\n@1 10:05,a,z,G,EU\n", "--kind events", "census"},
		{"renames", "time,player_id,old_name,new_name\n@1,1,a,b\n", "player_rename", "players"},
		{"events in an unknown column", "date,player,guild,what\n@1,a,G,joined\n@2,a,G,left\n", "--column event=what", "rosters"},
		{"dates of joining", "player,guild,date\na,G,@1\nb,G,@2\nc,H,@3\n", `--kind memberships --column "start=date"`, "rosters"},
		{"times of joining", "player,guild,time\na,G,@1 10:00\nb,G,@1 11:00\nc,G,@1 12:00\n", "--kind memberships", "rosters"},
		{"a roster with a region", "date,player,guild,region\n@1,a,G,EU\n@1,b,G,US\n", "--kind rosters", "census"},
		{"a roster with a location", "time,player,guild,location\n@1 06:00,a,G,x\n@2 06:00,a,G,y\n@3 06:00,a,G,x\n", "--kind rosters", "census"},
		{"leavers with no start", "date,player,guild,left_at\n@2,a,G,@1\n", "--column start=", "rosters"},
	} {
		t.Run(c.name, func(t *testing.T) {
			wantError(t, auto, march(c.text), c.flag)
			if _, _, err := readText(gamelog.Options{Kind: c.kind}, march(c.text)); err != nil && c.kind != "" {
				t.Errorf("with --kind %s: %v", c.kind, err)
			}
		})
	}
}

func TestAColumnOfAnotherKindDoesNotChangeTheKind(t *testing.T) {
	for text, want := range map[string]string{
		"time,player,guild,zone,product_id\n@1,a,G,z,7":                                          "census",
		"time,player,guild,room\n@1 10:00,a,G,z\n@1 10:00,b,G,z\n@1 10:10,a,G,z\n@1 10:10,b,G,z": "census",
		"start,end,player,guild,left_at\n@1,@1 01:00,a,G,@3":                                     "sessions",
		"date,guild,player,revenue,currency\n@1,G,a,4,USD":                                       "rosters",
		"date,guild,player,left,target_realm\n@1,G,a,7,eu2":                                      "rosters",
		"player,friend,guild,joined_at\na,b,G,@1":                                                "friends",
	} {
		if _, report, err := readText(auto, march(text)+"\n"); err != nil || report.Kind != want {
			t.Errorf("%q: got %s and %v, want %s", text, report.Kind, err, want)
		}
	}
}

func TestACrawlOfManyGuildsIsReadAsRosters(t *testing.T) {
	text := []byte("time,guild,player\n")
	for day := 1; day <= 3; day++ {
		for guild := range 100 {
			at := time.Date(2024, 3, day, 6, 0, 3*guild, 0, time.UTC).Format(time.RFC3339)
			text = fmt.Appendf(text, "%s,%d,a%[2]d\n%[1]s,%d,b%[2]d\n", at, guild+1)
		}
	}
	if _, report, err := readText(auto, string(text)); err != nil || report.Kind != "rosters" || report.Rows != 600 {
		t.Errorf("%d rows of %s, %v", report.Rows, report.Kind, err)
	}
}

func TestDoubtsAreNoted(t *testing.T) {
	berlin := gamelog.Options{TimeZone: must(time.LoadLocation("Europe/Berlin"))}
	newYork := gamelog.Options{TimeZone: must(time.LoadLocation("America/New_York"))}
	for _, c := range []struct {
		opts       gamelog.Options
		rows, note string
	}{
		{auto, "@1,G,Ann\n@1,G,ann\n", `"Ann" and "ann"`},
		{auto, "@1,Night Watch,a\n@1,Night\u00a0Watch,b\n", `"Night Watch" and "Night\u00a0Watch"`},
		{auto, "@1,Ann,ann\n", ""},

		{auto, "@1,0,a\n@1,,b\n", ""},
		{values("guild:0=0"), "@1,0,a\n", ""},
		{berlin, "2024-10-27 02:30,G,a\n", "2024-10-27 02:30:00 occurs twice"},
		{newYork, "2024-11-03 01:00,G,a\n", "2024-11-03 01:00:00 occurs twice"},
		{berlin, "2024-10-27 01:59,G,a\n2024-10-27 03:00,G,a\n2024-10-27 02:30+02:00,G,a\n2024-03-31 03:30,G,a\n", ""},
	} {
		_, report, err := readText(c.opts, march("time,guild,player\n"+c.rows))
		if notes := strings.Join(report.Notes, " "); err != nil || !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%q: got %q and %v, want %q", c.rows, notes, err, c.note)
		}
	}
}

func TestACallWithNoRowsSaysWhy(t *testing.T) {
	wantError(t, auto, march("time,player,guild,event\n@1,a,G,promoted\n@2,a,G,promoted\n@2,b,G,invited\n"),
		"found no rows", "read as events", `event "promoted" (2), event "invited" (1)`)
	wantError(t, auto, censusHead, "found no rows", "only a header")
}

// Neo4j cannot index a key of more than about 8 kB, so such a row would fail every later sync.
func TestAnIDTooLongToIndexIsABadRowWhateverTheLimit(t *testing.T) {
	long := strings.Repeat("x", 9000)
	for _, text := range []string{
		"date,guild,player\n@1,G,a\n@1,G," + long, "date,guild,player\n@1,G,a\n@1," + long + ",b", "server,player,level\ns,a,1\n" + long + ",b,1",
		"time,player,event,to\n@1,a,rename,b\n@1,c,rename," + long, `{"player":1,"friends":[2]}` + "\n" + `{"player":1,"friends":[3,"` + long + `"]}`,
	} {
		rows, report, err := readText(gamelog.Options{Limits: gamelog.Limits{FieldBytes: 20_000}}, march(text)+"\n")
		if err != nil || len(rows) != 1 || report.Bad != 1 || !strings.Contains(report.BadRows[0].Cause, "longer than") {
			t.Errorf("%.60q: %d rows, %d bad, %v", text, len(rows), report.Bad, err)
		}
	}
	wantRows(t, gamelog.Options{Kind: "players", Limits: gamelog.Limits{FieldBytes: 20_000}}, "player,bio\na,"+long+"\n", "players - a,,,,attr_bio,"+long)
}
