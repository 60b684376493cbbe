package gamelog_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"guildgraph/internal/ingest/gamelog"
)

// march writes out the dates in a text: @5 is 2024-03-05, and @5T is its midnight as describe prints it.
func march(text string) string {
	for day := 9; day >= 1; day-- {
		date := fmt.Sprintf("2024-03-%02d", day)
		text = strings.NewReplacer(fmt.Sprintf("@%dT", day), date+"T00:00:00", fmt.Sprintf("@%d", day), date).Replace(text)
	}
	return text
}

// example is a file, and the rows that it gives with semicolons between them.
type example struct {
	name, file, text, want string
	opts                   gamelog.Options
	// note is part of a note that the report must have.
	note string
}

func checkExamples(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			got, report, err := read(e.opts, march(e.file), strings.NewReader(march(e.text)))
			want := strings.Split(march(e.want), "; ")
			slices.Sort(want)
			if diff := cmp.Diff(want, got); err != nil || diff != "" || report.Bad > 0 {
				t.Errorf("%v %v (-want +got):\n%s", err, report.BadRows, diff)
			}
			if notes := strings.Join(report.Notes, "\n"); !strings.Contains(notes, e.note) {
				t.Errorf("the notes are %q, want %q", notes, e.note)
			}
		})
	}
}

func values(texts ...string) gamelog.Options {
	return gamelog.Options{Values: must(gamelog.ParseValues(texts))}
}

func TestMembershipsBecomeJoinsAndExits(t *testing.T) {
	const ended = "events @1T a,G,,,join; events @3T a,G,,,leave; events @2T b,G,,,join"
	checkExamples(t, []example{
		{name: "joined and left", text: "player,guild,joined_at,left_at\na,G,@1,@3\nb,G,@2,\n", want: ended},
		{name: "start and end", text: "user_id,clan_id,start,end\na,G,@1,@3\nb,G,@2,NULL\n", want: ended},
		{name: "from and to", text: "member,group_id,from,to\na,G,@1,@3\nb,G,@2,\n", want: ended},
		{name: "a far end is none", text: "player,guild,valid_from,valid_to\na,G,@1,@3\nb,G,@2,9999-12-31 23:59:59\n", want: ended},
		{name: "a zero end is none", text: "player,guild,join_time,leave_time\na,G,1709251200,1709424000\nb,G,1709337600,0\n", want: ended},
		{name: "soft deletion", text: "player_id,guild_id,created_at,deleted_at\na,G,@1,@3\nb,G,@2,0000-00-00 00:00:00\n", want: ended},
		{name: "two exports in one file", text: "date,player,guild,joined,left\n@2,a,G,@1,\n@4,a,G,@1,@3\n@4,b,G,@2,\n", want: ended},
		{name: "a row for each rank", text: "player,guild,joined,left\na,G,@1,@2\na,G,@2,@3\nb,G,@2,\n", want: ended},
		{name: "an invitation", text: "player,guild,joined,left,status\na,G,@1,@3,left\nb,G,@2,,active\nc,G,@2,,invited\n", want: ended},
		{name: "a reason", text: "player,guild,joined,left,reason\na,G,@1,@3,Kicked\n", want: "events @1T a,G,,,join; events @3T a,G,,,kick"},
		{
			name: "only a start", text: "character_id,alliance_id,start_date\n1,7,@1\n1,8,@2\n",
			want: "events @1T 1,7,,,join; events @2T 1,8,,,join", note: "have no end",
		},
		{
			name: "the older of two stands", text: "player,guild,joined,left\na,G,@1,@5\na,H,@2,@3\na,I,@4,\n",
			want: "events @1T a,G,,,join; events @5T a,G,,,leave; events @5T a,I,,,join", note: `"a" stays in "G" and is also in "H"`,
		},
		{
			name: "short spans are sessions", text: "player,guild,start,end\na,G,@1 00:00,@1 01:00\n", want: "sessions @1T a,G 3600",
		},
		{
			name: "a few long spans", opts: gamelog.Options{Kind: "sessions"}, text: "player,guild,start,end\na,G,@1,@1 01:00\nb,G,@1,@1 01:00\nc,G,@1,@3\n",
			want: "sessions @1T a,G 3600; sessions @1T b,G 3600; sessions @1T c,G 172800",
		},
		{name: "a roster may show when each joined", text: "date,player,guild,joined_at\n@5,a,G,@1\n", want: "rosters @5T a,G"},
		{name: "so may a dated list", file: "members_@5.csv", text: "player,guild,joined_at\na,G,@1\n", want: "rosters @5T a,G"},
		{name: "a dated list of joins", file: "joins_@5.csv", text: "player,guild,joined_at\na,G,@4\n", want: "events @4T a,G,,,join"},
	})
}

// The model is the list of stints itself. Exports are taken on several days, as the table then stood.
func TestRepeatedExportsOfMembershipsGiveEachEventOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		type stint struct {
			player, guild string
			start, end    int
		}
		date := func(day int) string { return time.Date(2024, 3, day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) }
		var stints []stint
		var want []string
		const lastDay = 12
		for _, player := range []string{"a", "b"} {
			for day, n := rapid.IntRange(1, 3).Draw(t, "first"), 0; day <= lastDay; n++ {
				s := stint{player, fmt.Sprint("G", n%2), day, day + rapid.IntRange(1, 6).Draw(t, "length")}
				stints, day = append(stints, s), s.end+rapid.IntRange(0, 2).Draw(t, "gap")
				want = append(want, fmt.Sprintf("events %sT00:00:00 %s,%s,,,join", date(s.start), s.player, s.guild))
				if s.end <= lastDay {
					want = append(want, fmt.Sprintf("events %sT00:00:00 %s,%s,,,leave", date(s.end), s.player, s.guild))
				}
			}
		}
		var got []string
		for _, today := range append(rapid.SliceOfN(rapid.IntRange(3, lastDay), 0, 2).Draw(t, "exports"), lastDay) {
			text := []byte("player,guild,joined_at,left_at\n")
			for _, s := range rapid.Permutation(stints).Draw(t, "order") {
				if s.end <= today {
					text = fmt.Appendf(text, "%s,%s,%s,%s\n", s.player, s.guild, date(s.start), date(s.end))
				} else if s.start <= today {
					text = fmt.Appendf(text, "%s,%s,%s,\n", s.player, s.guild, date(s.start))
				}
			}
			rows, _, err := readText(auto, string(text))
			got = append(got, must(rows, err)...)
		}
		slices.Sort(got)
		slices.Sort(want)
		if diff := cmp.Diff(want, slices.Compact(got)); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestMovesBecomeExitsAndJoins(t *testing.T) {
	const moved = "events @1T a,5,,,join; events @2T a,5,,,leave; events @2T a,6,,,join; events @3T a,6,,,leave"
	checkExamples(t, []example{
		{name: "0 is none", text: "user_id,old_clan_id,new_clan_id,changed_at\na,0.0,5,@1\na,5,6,@2\na,6,6,@2\na,6,0,@3\n", want: moved, note: "guild:0=0"},
		{name: "empty is none", text: "date,player,from_team,to_team\n@1,a,,5\n@2,a,5,6\n@3,a,6,\n", want: moved},
		{name: "before and after", text: "ts,player,guild_before,guild_after\n@1,a,-1,5\n@2,a,5,6\n@3,a,6,-1\n", want: moved},
		{name: "previous and present", text: "time,player,previous_guild,guild\n@1,a,,5\n@2,a,5,6\n@3,a,6,\n", want: moved},
		{name: "0 may be a guild", opts: values("guild:0=0"), text: "time,player,old_guild,new_guild\n@1,a,,0\n", want: "events @1T a,0,,,join"},
		{name: "left and joined", text: "time,player,left_clan,joined_clan\n@1,a,,5\n@2,a,5,6\n@3,a,6,\n", want: moved},
		{name: "a kick", text: "time,player,old_guild,new_guild,reason\n@1,a,5,,kicked\n", want: "events @1T a,5,,,kick"},
		{
			name: "a roster may show the previous guild", text: "date,player,guild,previous_guild\n@1,a,G,F\n@1,b,G,\n@2,a,G,F\n@2,b,G,\n",
			want: "rosters @1T a,G; rosters @1T b,G; rosters @2T a,G; rosters @2T b,G",
		},
	})
}

func TestPurchasesKeepEveryPayment(t *testing.T) {
	checkExamples(t, []example{
		{name: "amount", text: "time,player,amount\n@1,a,5\n@1,a,5\n", want: "purchases @1T a 5; purchases @1T a 5"},
		{name: "cents", text: "order_id,user_id,product_id,price_cents,purchased_at\no1,a,gems,499,@1\n", want: "purchases @1T a,,,,gems,o1 4.99"},
		{name: "a symbol and a comma", text: "paid_at;customer;price\n@1;a;4,99 €\n", want: "purchases @1T a,,,€ 4.99"},
		{name: "beside a guild", text: "date,player,guild,sku,revenue\n@1,a,G,gems,2\n", want: "purchases @1T a,,,,gems 2"},
		{name: "as events", text: "ts,user,event,amount\n@1,a,purchase,3\n@2,a,refund,3\n", want: "purchases @1T a 3; purchases @2T a -3"},
		{
			name: "statuses", text: "time,player,amount,status,order_id\n@1,a,1,paid,x\n@1,a,2,failed,y\n@1,a,4,refunded,z\n",
			want: "purchases @1T a,,,,,x 1; purchases @1T a,,,,,z 4; purchases @1T a,,,,,z refund -4",
		},
		{name: "one currency among many", text: "time,player,amount,currency,amount_usd\n@1,a,300,JPY,2\n@1,b,1,GBP,1.5\n", want: "purchases @1T a,,,USD 2; purchases @1T b,,,USD 1.5"},
		{name: "a rate", opts: values("currency:EUR=1.5"), text: "time,player,amount,currency\n@1,a,2,EUR\n@1,b,1,usd\n", want: "purchases @1T a 3; purchases @1T b,,,USD 1"},
		{name: "a quantity", text: "time,player,item,price,qty\n@1,a,gems,2,3\n", want: "purchases @1T a,,,,gems 6"},
		{name: "revenue as it comes", text: "time,player,revenue\n@1,a,2\n@2,a,3\n", want: "purchases @1T a 2; purchases @2T a 3"},
		{name: "revenue so far", opts: gamelog.Options{Kind: "players"}, text: "date,player,revenue\n@1,a,2\n", want: "players @1T a,,,,attr_revenue,2"},
		{name: "a trade", text: "time,seller,buyer,kind,amount\n@1,a,b,trade,2\n", want: "interactions @1T a,,b,,trade 1"},
	})
	wantError(t, auto, march("time,player,amount,currency\n@1,a,2,EUR\n@1,b,300,JPY\n"), `"EUR" "JPY"`, "--value currency:")
}

func TestEventsOfEveryShape(t *testing.T) {
	const both = "events @1T a,G,,,join; events @1T b,G,,,join"
	checkExamples(t, []example{
		{name: "a nested list", text: `{"time":"@1","guild":"G","event":"members_added","members":[{"id":"a"},{"id":"b"}]}`, want: both},
		{name: "a list of ids", text: `{"time":"@1","guild":"G","event":"join","user_ids":["a","b"]}`, want: both},
		{name: "a list in a cell", text: "time,guild,action,players\n@1,G,join,\"a, b\"\n", want: both},
		{
			name: "one member or several", want: both + "; events @2T a,G,,,leave",
			text: `{"time":"@1","guild":"G","event":"join","members":["a","b"]}` + "\n" + `{"time":"@2","guild":"G","event":"leave","player":"a"}`,
		},
		{
			name: "who removed whom", text: "time,guild,player,event,removed_by\n@1,G,a,kick,a\n@1,G,b,removed,b\n@1,G,c,removed,d\n@1,G,e,removed,\n",
			want: "events @1T a,G,,,leave; events @1T b,G,,,leave; events @1T c,G,d,,kick; events @1T e,G,,,remove",
		},
		{
			name: "a target", text: "time,guild,player,action,target\n@1,G,a,join,\n@2,G,a,kick,b\n@3,G,a,kick,a\n",
			want: "events @1T a,G,,,join; events @2T b,G,a,,kick; events @3T a,G,,,leave",
		},
		{name: "two columns that could be the event", text: "time,guild,user,type,operation\n@1,G,a,joined,\n@2,G,a,stash,deposit\n", want: "events @1T a,G,,,join"},
		{name: "disbandings alone", text: "date,clan,type\n@1,G,dissolved\n", want: "events @1T ,G,,,disband"},
		{name: "a table of disbandings", text: "guild_id,disbanded_at\nG,@1\n", want: "events @1T ,G,,,disband"},
		{name: "several targets", text: `{"time":"@1","guild":"G","type":"kicked","by":"c","targets":["a","b"]}`, want: "events @1T a,G,c,,kick; events @1T b,G,c,,kick"},
		{name: "a group", text: "time,user_id,group_id,event\n@1,a,G,join_group\n", want: "events @1T a,G,,,join"},
	})
}

func TestRenamesMergesAndTransfers(t *testing.T) {
	const transfer = "eu1 events @1T a,,,eu2,transfer_out; eu2 events @1T a,,,eu1,transfer_in"
	checkExamples(t, []example{
		{name: "a player", text: "time,player,event,to\n@1,a,rename,b\n", want: "events @1T a,,b,,rename"},
		{name: "a guild", text: "time,guild,event,new_name\n@1,G,renamed,H\n", want: "events @1T ,G,,,rename,H"},
		{name: "a guild, by its leader", text: "time,player,guild,event,to\n@1,a,G,clan_renamed,H\n", want: "events @1T ,G,,,rename,H"},
		{name: "old and new", text: "time,event,old_name,new_name\n@1,player_renamed,a,b\n", want: "events @1T a,,b,,rename"},
		{name: "the row has the new name", text: "time,player,guild,event,old_name\n@1,b,G,name_changed,a\n", want: "events @1T a,,b,,rename"},
		{name: "a name beside an id", text: "time,player_id,guild_id,event,new_name\n@1,17,3,player_renamed,b\n", want: "players @1T 17,,,,name,b"},
		{name: "a merge", text: "time,guild,event,into\n@1,G,merge,H\n", want: "events @1T ,G,,,merge,H"},
		{name: "a merge from and to", text: "time,event,from_guild,to_guild\n@1,guild_merged,G,H\n", want: "events @1T ,G,,,merge,H"},
		{
			name: "a column for each", text: "time,player,guild,event,new_name,into_guild\n@1,a,,rename,b,\n@1,,G,merge,,H\n",
			want: "events @1T a,,b,,rename; events @1T ,G,,,merge,H",
		},
		{
			name: "all in the target", text: "time,server,guild,player,event,target\n@1,eu1,G,b,player_renamed,a\n@1,eu1,G,,merge,H\n@1,eu1,,a,transfer,eu2\n",
			want: "eu1 events @1T b,,a,,rename; eu1 events @1T ,G,,,merge,H; " + transfer,
		},
		{name: "a transfer", text: "time,server,player,event,to\n@1,eu1,a,transfer,eu2\n", want: transfer},
		{name: "a table of transfers", text: "date,character,from_realm,to_realm\n@1,a,eu1,eu2\n", want: transfer},
		{name: "logged on arrival", text: "time,server,player,event,from_server\n@1,eu2,a,server_transfer,eu1\n", want: transfer},
		{
			name: "with a new id", text: "time,server,player,event,to_server,new_id\n@1,eu1,1,transferred,eu2,9\n",
			want: "eu1 events @1T 1,,,eu2,transfer_out,9; eu2 events @1T 9,,,eu1,transfer_in,1",
		},
		{name: "a transfer of gold", text: "time,from,to,type\n@1,a,b,transfer\n", want: "interactions @1T a,,b,,transfer 1"},
	})
}

func TestNamesNumbersAndAccountsComeAlong(t *testing.T) {
	checkExamples(t, []example{
		{
			name: "a roster", text: "date,clan_id,clan_name,player_id,name,level,Trophies,clan_points,motto,row_id\n@1,7,Larks,1,Ann,3,1200,90,hi,5\n",
			want: "rosters @1T 1,7; players @1T 1,,,,name,Ann; players @1T 1,,,,level,3; players @1T 1,,,,attr_trophies,1200; " +
				"guilds @1T ,7,,,name,Larks; guilds @1T ,7,,,attr_points,90",
		},
		{
			name: "nested members", text: `{"date":"@1","clan_id":7,"name":"Larks","wins":4,"members":[{"id":1,"name":"Ann","xp":10},{"id":2,"name":"Bo","xp":20}]}`,
			want: "rosters @1T 1,7; rosters @1T 2,7; players @1T 1,,,,name,Ann; players @1T 2,,,,name,Bo; players @1T 1,,,,attr_xp,10; " +
				"players @1T 2,,,,attr_xp,20; guilds @1T ,7,,,name,Larks; guilds @1T ,7,,,attr_wins,4",
		},
		{name: "a bad number costs only itself", text: "date,guild,player,level\n@1,G,a,max\n", want: "rosters @1T a,G"},
		{
			name: "a census keeps each day's last name", text: "time,char_id,char_name,account_id,guild,zone\n@1 00:00,1,Ann,9,G,z\n@1 00:10,1,Anna,9,G,z\n",
			want: "census @1T 1,G,,z; census 2024-03-01T00:10:00 1,G,,z; players 2024-03-01T00:10:00 1,,,,name,Anna; players 2024-03-01T00:10:00 1,,,,account,9",
		},
		{name: "a portrait's account", text: "character,account,level\na,x,1\nb,0,1\n", want: "players - a,,,,account,x; players - a,,,,level,1; players - b,,,,level,1"},
		{name: "an empty reply", text: `{"date":"@1","clan":"G","members":[{"id":1}]}` + "\n" + `{"date":"@1","clan":"H","members":[]}`, want: "rosters @1T 1,G; rosters @1T ,H"},
	})
}

func TestTheNameOfAFileDatesItsSnapshot(t *testing.T) {
	for name, want := range map[string]string{
		"roster_2024-03-05.csv":             "2024-03-05T00:00:00",
		"en12_20240305.csv.gz":              "2024-03-05T00:00:00",
		"2024_03_05-0001.csv":               "2024-03-05T00:00:00",
		"r-20240305-000000000012.csv":       "2024-03-05T00:00:00",
		"r_05.03.2024.csv":                  "2024-03-05T00:00:00",
		"dumps/2024-03-05/en1/roster.csv":   "2024-03-05T00:00:00",
		"2023-01-01/r_2024-03-05.csv":       "2024-03-05T00:00:00",
		"dumps/2024/03/05/roster.csv":       "2024-03-05T00:00:00",
		"r_2024-03-05T20-30-15Z.csv":        "2024-03-05T20:30:15",
		"r_20240305_2030.csv":               "2024-03-05T20:30:00",
		"r_1709670600.csv":                  "2024-03-05T20:30:00",
		"r_2024-03-01_2024-03-05.csv":       "",
		"r_05-03-2024.csv":                  "",
		"backup-2024-03-05/roster.csv":      "",
		"2024-03-05/exports/eu1/roster.csv": "",
		"r_2099-03-05.csv":                  "",
	} {
		rows, _, err := read(auto, name, strings.NewReader("guild,player\nG,a\n"))
		if want == "" && (err == nil || !strings.Contains(err.Error(), "date in the file's name")) || want != "" && !slices.Equal(rows, []string{"rosters " + want + " a,G"}) {
			t.Errorf("%s: got %q and %v, want %q", name, rows, err, want)
		}
	}
	checkExamples(t, []example{
		{name: "a file's own time stands", file: "r_@5.csv", text: "date,guild,player\n@1,G,a\n", want: "rosters @1T a,G"},
		{name: "portraits", file: "p_@5.csv", text: "player,ltv\na,1\nTotal,1\n", want: "players @5T a,,,,attr_ltv,1", note: "dated by the file's name"},
		{name: "portraits left undated", file: "p_@5.csv", opts: values("time:*="), text: "player,ltv\na,1\n", want: "players - a,,,,attr_ltv,1"},
		{name: "a time of day", file: "log_@5.csv", text: "time,player,guild,event\n00:00,a,G,join\n", want: "events @5T a,G,,,join"},
		{name: "a sweep", file: "who_@5_00-00.csv", text: "player,guild,zone\na,G,z\n", want: "census @5T a,G,,z"},
	})

	r := must(gamelog.NewReader(auto))
	must(r.ReadInput(t.Context(), gamelog.Input{Name: "query", Time: now}, strings.NewReader(march("player,guild,joined_at\na,G,@1\n"))))
	if rows := describe(must(r.Logs())); !slices.Equal(rows, []string{"rosters 2025-01-01T00:00:00 a,G"}) {
		t.Errorf("a snapshot with a time of its own gave %q", rows)
	}
}

func TestTheUserPicksWhichRowsCount(t *testing.T) {
	const rosters = "date,group_id,type,player\n@1,G,guild,a\n@1,P,party,a\n"
	const events = "time,group_id,group_type,player,event\n@1,G,Clan,a,join\n@2,P,party,a,join\n"
	checkExamples(t, []example{
		{name: "a type of group", opts: gamelog.Options{GroupType: "guild"}, text: rosters, want: "rosters @1T a,G"},
		{name: "in events", opts: gamelog.Options{GroupType: "clan"}, text: events, want: "events @1T a,G,,,join"},
		{name: "no type chosen", opts: gamelog.Options{Kind: "rosters"}, text: rosters, want: "rosters @1T a,G; rosters @1T a,P", note: "--group-type"},
		{
			name: "a condition", opts: gamelog.Options{Where: must(gamelog.ParseWhere([]string{"State!=3|4"}))},
			text: "date,guild,player,state\n@1,G,a,x\n@1,G,b,3\n", want: "rosters @1T a,G",
		},
	})
	wantError(t, auto, march(events), `"clan" "party"`, "--group-type")
	wantError(t, gamelog.Options{GroupType: "guild"}, march("date,guild,player\n@1,G,a\n"), "--group-type: no file has that column")
}
