package gamelog_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"guildgraph/internal/ingest/gamelog"
	"guildgraph/internal/ingest/preset"
)

func withPreset(name string) gamelog.Options {
	return gamelog.Options{Preset: must(preset.Load(name, ""))}
}

func TestTrinityCoreTables(t *testing.T) {
	const rows = "4,0,2,7,0,0,1709251200\n4,1,3,1,7,2,1709251200\n4,2,5,1,7,0,1709337600\n4,3,6,1,0,0,1709424000\n"
	const want = "events @1T 7,4,,,join; events @2T 7,4,1,,kick; events @3T 1,4,,,leave"
	dump := "-- MariaDB dump\n/*!40101 SET NAMES utf8mb4 */;\nDROP TABLE IF EXISTS `guild_eventlog`;\nCREATE TABLE `guild_eventlog` (\n"
	dump += regexp.MustCompile(`(\w+) ?`).ReplaceAllString("guildid LogGuid EventType PlayerGuid1 PlayerGuid2 NewRank TimeStamp", "  `$1` int(10) unsigned NOT NULL,\n")
	dump += "  PRIMARY KEY (`guildid`,`LogGuid`)\n) ENGINE=InnoDB;\nLOCK TABLES `guild_eventlog` WRITE;\nINSERT INTO `guild_eventlog` VALUES\n(" +
		strings.ReplaceAll(strings.TrimSpace(rows), "\n", "),\n(") + ");\nUNLOCK TABLES;\n"
	checkExamples(t, []example{
		{name: "with a header", text: "guildid,LogGuid,EventType,PlayerGuid1,PlayerGuid2,NewRank,TimeStamp\n" + rows, want: want},
		{name: "with none", file: "guild_eventlog.txt", text: strings.ReplaceAll(rows, ",", "\t"), want: want},
		{name: "from a data frame", opts: withPreset("trinitycore"), text: "guildid,EventType,PlayerGuid1,PlayerGuid2,TimeStamp\n4,2.0,7,,1709251200\n", want: "events @1T 7,4,,,join"},
		{name: "from a pipe", opts: withPreset("azerothcore"), text: rows, want: want},
		{name: "a dump", text: dump, want: want},
		{name: "members", file: "guild_member_@1.csv", text: "guildid,guid,rank,pnote,offnote\n4,7,0,,\n", want: "rosters @1T 7,4,,,leader"},
		{name: "friends", text: "guid,friend,flags,note\n1,2,1,\n1,3,2,\n", want: "friends - 1,,2 -1"},
		{name: "another file", opts: withPreset("trinitycore"), text: "player,other\n1,2\n", want: "friends - 1,,2 -1", note: "read by its header"},
	})
	wantError(t, withPreset(preset.None), "guildid,LogGuid,EventType,PlayerGuid1,PlayerGuid2,NewRank,TimeStamp\n"+rows, "no player")
	wantError(t, auto, "guildid,guid,rank,pnote,offnote\n4,7,0,,\n", "date in the file's name")
}

func TestAnalyticsExports(t *testing.T) {
	ga4 := func(name, user, params, more string) string {
		return `{"event_timestamp":"1709251200000000","event_name":"` + name + `","user_id":` + user + `,"user_pseudo_id":"device",` +
			`"geo":{"region":"Bavaria"},"event_params":[` + params + `]` + more + "}\n"
	}
	param := func(key, value string) string {
		return `{"key":"` + key + `","value":{"string_value":null,"int_value":"` + value + `"}}`
	}
	playfab := func(name, entity, more string) string {
		return `{"EventName":"` + name + `","EventNamespace":"com.playfab","Timestamp":"@1T","EntityType":"` + entity + `","EntityId":"E"` + more + "}\n"
	}
	clans := values("event:enlist=join")
	clans.Preset, clans.Columns = withPreset("ga4").Preset, map[string]string{"guild": "event_params.clan"}
	checkExamples(t, []example{
		{
			name: "ga4",
			text: ga4("first_open", "null", "", "") + ga4("join_group", "null", param("group_id", "7"), "") + ga4("leave_group", `"a"`, param("group_id", "7"), "") +
				ga4("user_engagement", `"a"`, param("engagement_time_msec", "90000"), "") + ga4("in_app_purchase", `"a"`, "", `,"event_value_in_usd":4.99`) +
				ga4("purchase", `"b"`, param("value", "3")+","+param("currency", "USD"), "") + ga4("purchase", `"c"`, param("value", "120000"), ""),
			want: "events @1T device,7,,,join; events @1T a,7,,,leave; sessions 2024-02-29T23:58:30 a,? 90; purchases @1T a,,,USD 4.99; purchases @1T b,,,USD 3",
		},
		{
			name: "ga4 with names of the game's own", opts: clans,
			text: ga4("enlist", `"a"`, param("clan", "7"), "") + ga4("user_engagement", `"a"`, param("engagement_time_msec", "1000"), ""),
			want: "events @1T a,7,,,join; sessions 2024-02-29T23:59:59 a,? 1",
		},
		{
			name: "ga4 play time on any event, and refunds",
			text: ga4("screen_view", `"a"`, param("engagement_time_msec", "60000"), "") + ga4("purchase", `"a"`, param("transaction_id", "t"), `,"event_value_in_usd":5`) +
				ga4("refund", `"a"`, param("transaction_id", "t"), `,"event_value_in_usd":5`) + ga4("refund", `"b"`, "", `,"ecommerce":{"refund_value_in_usd":2}`),
			want: "sessions 2024-02-29T23:59:00 a,? 60; purchases @1T a,,,USD,,t 5; purchases @1T a,,,USD,,t refund -5; purchases @1T b,,,USD -2",
		},
		{
			name: "ga4 with events that are not about guilds",
			text: ga4("join_group", `"a"`, param("group_id", "7"), "") + ga4("level_start", `"a"`, param("world", "ice"), "") + ga4("merge", `"a"`, "", "") +
				ga4("exit", `"a"`, param("group_id", "7"), "") + ga4("player_quit", `"a"`, param("group_id", "7"), "") + ga4("leave", `"a"`, "", "") +
				ga4("kicked", `"b"`, param("group_id", "7"), ""),
			want: "events @1T a,7,,,join; events @1T b,7,,,kick",
		},
		{
			name: "playfab",
			text: playfab("group_created", "group", `,"CreatorEntityId":"a","CreatorEntityType":"title_player_account"`) +
				playfab("group_members_added", "group", `,"Members":[{"EntityId":"b"},{"EntityId":"c"}]`) +
				playfab("group_role_members_removed", "group", `,"Members":[{"EntityId":"b"}]`) + playfab("group_members_removed", "group", `,"Members":[{"EntityId":"c"}]`) +
				playfab("group_deleted", "group", "") + playfab("entity_logged_in", "title_player_account", "") + playfab("entity_logged_in", "title", ""),
			want: "events @1T a,E,,,join; events @1T b,E,,,join; events @1T c,E,,,join; events @1T c,E,,,remove; events @1T ,E,,,disband; sessions @1T E,?",
		},
	})
	wantError(t, auto, ga4("screen_view", "null", "", ""), "found no rows", `event "screen_view" (1)`)
	wantError(t, auto, ga4("join_group", "null", param("house", "7"), ""), "--column guild=")
}

func TestWorldDumps(t *testing.T) {
	const insert = "INSERT INTO `x_world` VALUES "
	const travian = "rosters @1T 8,3; rosters @1T 8,3; rosters @1T 9; players @1T 8,,,,name,O'Neil, Jr; players @1T 9,,,,name,Bo; guilds @1T ,3,,,name,(A); " +
		"players @1T 8,,,,race,Gauls; players @1T 9,,,,race,Romans; players @1T 8,,,,attr_population,130; players @1T 9,,,,attr_population,5; " +
		"players @1T 8,,,,attr_villages,2; players @1T 9,,,,attr_villages,1"
	villages := func(more string) string {
		return insert + `(1,-2,3,3,10,'a);b',8,'O\'Neil, Jr',3,'(A)',100` + more + ");\n" + insert + `(2,0,0,5,11,'x',1,'Natars',0,"",900` + more + ");\n" +
			insert + `(3,1,1,1,12,'',9,'Bo',0,'',5` + more + `),(4,1,2,3,13,'c',8,'O''Neil, Jr',3,'(A)',30` + more + ");\n"
	}
	const player = "rosters @1T 1; players @1T 1,,,,name,Zoë, B; players @1T 1,,,,attr_villages,2; players @1T 1,,,,attr_points,30; players @1T 1,,,,attr_rank,4"
	checkExamples(t, []example{
		{name: "travian", file: "map_@1.sql", text: villages(",NULL,FALSE,NULL,NULL,NULL"), want: travian},
		{name: "old travian", file: "@1/karte.sql", text: villages(""), want: travian},
		{name: "tribal wars", file: "@1/player.txt.gz", text: "1,Zo%C3%AB%2C+B,0,2,30,4\n", want: player},
		{name: "under another name", opts: withPreset("tribalwars"), file: "@1.csv", text: "1,Zo%C3%AB%2C+B,0,2,30,4 \r\n", want: player},
		{name: "conquests", file: "conquer.txt", text: "5,1709251200,1,2\n6,1709251200,1,0\n", want: "interactions @1T 1,,2,,attack 1"},
	})
	if _, report, err := read(auto, march("player_@1.txt"), strings.NewReader("1,Village,500,500,3,26,0\n")); !errors.Is(err, gamelog.ErrNoRows) || len(report.Notes) == 0 {
		t.Errorf("the wrong table gave %v and the notes %q", err, report.Notes)
	}
	if _, _, err := read(auto, march("scores_@1.txt"), strings.NewReader("1,Ann,5,2,30,4\n")); err == nil {
		t.Error("six columns were taken for Tribal Wars with nothing else to go by")
	}
	whole := villages("")
	for _, cut := range []int{len(whole) - 2, len(whole) - 9, strings.LastIndex(whole, "INTO")} {
		if _, _, err := read(auto, march("map_@1.sql"), strings.NewReader(whole[:cut])); !errors.Is(err, gamelog.ErrCutShort) {
			t.Errorf("cut at byte %d: got %v", cut, err)
		}
	}
}

func TestAPresetOfTheUsersOwn(t *testing.T) {
	const text = `
files:
  - has: [code, who]
    read:
      - {kind: events, where: [code=1|2], columns: [player=who, guild=what, event=code], values: ["event:1=join", "event:2=leave"]}
      - {kind: purchases, where: [code=9], columns: [player=who, amount=what]}
`
	opts := gamelog.Options{Preset: must(preset.Parse("mine", []byte(text)))}
	checkExamples(t, []example{{name: "two kinds", opts: opts, text: "time,code,who,what\n@1,1,a,G\n@2,9,a,5\n@3,7,a,x\n", want: "events @1T a,G,,,join; purchases @2T a 5"}})

	wrong := must(preset.Parse("mine", []byte(strings.Replace(text, "amount=", "amuont=", 1))))
	if _, err := gamelog.NewReader(gamelog.Options{Preset: wrong}); err == nil || !strings.Contains(err.Error(), `preset mine, entry 1 of files: --column: "amuont"`) {
		t.Errorf("got %v", err)
	}
	for _, name := range preset.Names() {
		if _, err := gamelog.NewReader(withPreset(name)); err != nil {
			t.Error(err)
		}
	}
}
