package gamelog_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"guildgraph/internal/ingest/gamelog"
	"guildgraph/internal/ingest/preset"
)

func ownPreset(text string) gamelog.Options {
	return gamelog.Options{Preset: must(preset.Parse("mine", []byte(text)))}
}

// withJQ reads any file through an expression, and then by the names that it gives.
func withJQ(expression string) gamelog.Options {
	return ownPreset(fmt.Sprintf("files: [{name: '', jq: %q}]", expression))
}

func parquetOfRows[T any](rows ...T) string {
	var b bytes.Buffer
	must(0, parquet.Write(&b, rows))
	return b.String()
}

func lines(rows ...string) string { return strings.Join(rows, "\n") + "\n" }

func TestAnExpressionReadsAnyShape(t *testing.T) {
	type member struct {
		ID string `parquet:"id"`
	}
	type clan struct {
		Tag     string   `parquet:"tag"`
		Members []member `parquet:"members,list"`
	}
	keyed := withJQ(`to_entries[] | .key as $server | .value | to_entries[] | {$server, guild: .key, player: .value[]}`)
	checkExamples(t, []example{
		{name: "JSON in a cell", opts: withJQ(`{time} + (.data | fromjson)`),
			text: "time,data\n@1,\"{\"\"player\"\":9007199254740993,\"\"guild\"\":\"\"G\"\",\"\"event\"\":\"\"join\"\"}\"\n", want: "events @1T 9007199254740993,G,,,join"},
		{name: "a cell to split", opts: withJQ(`(.what | split("/")) as [$event, $guild] | {time, player, $event, $guild}`),
			text: "time;player;what\n@1;007;join/G\n", want: "events @1T 007,G,,,join"},
		{name: "keys that are data", opts: keyed, file: "@1.json", text: "{\"eu\": {\n\"G\": [\"a\", \"b\"]}}", want: "eu rosters @1T a,G; eu rosters @1T b,G"},
		{name: "the path", opts: withJQ(`{server: ($path | split("/")[0]), guild: $name, player: .}`), file: "eu/@1/G.json.gz", text: `["a"]`, want: "eu rosters @1T a,G"},
		{name: "what stands around a list", opts: withJQ(`{guild: .tag, player: .items[].id}`), file: "@1.json", text: `{"items": [{"id": 1, "score": NaN}], "tag": "G"}`, want: "rosters @1T 1,G"},
		{name: "cents", opts: withJQ(`{time, player, amount: (.paid | tonumber / 100)}`), text: "time,player,paid\n@1,a,499\n", want: "purchases @1T a 4.99"},
		{name: "nested Parquet", opts: withJQ(`{guild: .tag, player: .members[].id}`), file: "@1.parquet",
			text: parquetOfRows(clan{"G", []member{{"a"}, {"b"}}}, clan{Tag: "H"}), want: "rosters @1T a,G; rosters @1T b,G"},
	})
	large := `{"eu": {"G": ["` + strings.Repeat("x", 2000) + strings.Repeat(`","`+strings.Repeat("y", 2000), 600) + `"]}}`
	if _, report, err := read(keyed, march("@1.json"), strings.NewReader(large)); err != nil || report.Rows != 601 {
		t.Errorf("a document longer than a line may be gave %d rows and %v", report.Rows, err)
	}
}

func TestARecordThatFailsGivesNoRowAtAll(t *testing.T) {
	opts := withJQ(`select(.skip | not) | {time, guild, player: (.members[] | ascii_downcase)}`)
	rows, report, err := readText(opts, march(lines(`{"time":"@1","guild":"G","members":["A","B"]}`, `{"time":"@1","guild":"H","members":["C",4]}`, `{"skip":true}`)))
	if err != nil || len(rows) != 2 || report.Skipped != 1 || report.Bad != 1 || report.BadRows[0].Line != 2 || !strings.Contains(report.BadRows[0].Cause, "ascii_downcase") {
		t.Errorf("got %q, %+v and %v", rows, report, err)
	}
	wantError(t, withJQ(`.player`), `{"player":"a"}`, `the string "a"`, "must be an object")
	wantError(t, withJQ(`.`), lines(march(`{"time":"@1","player":"a","guild":"G"}`))+`{"time":`, "cut short")
}

func TestAnExpressionIsConfined(t *testing.T) {
	t.Setenv("SECRET", "leak")
	wantRows(t, withJQ(`{player: (env.SECRET // $ENV.SECRET // "none"), other: "b"}`), "{}", "friends - none,,b -1")
	for _, endless := range []string{`def f: f; f`, `def f: 1 + f; f`, `repeat({player: 1})`, `[range(infinite)]`, `try (def f: f; f) catch {}`} {
		wantError(t, withJQ(endless), "{}", "line 1", "was stopped")
	}
	for _, outside := range []string{`input`, `import "x" as x; .`, `include "x"; .`, `input_filename`} {
		if _, err := preset.Parse("mine", fmt.Appendf(nil, "files: [{name: '', jq: %q}]", outside)); err == nil {
			t.Errorf("%s was accepted", outside)
		}
	}
}

func TestAPresetReadsOnlyWhatItNames(t *testing.T) {
	const entry = "files: [{has: [what], read: [{kind: events, where: [what=join], columns: [event=what%s]}]}]"
	const join = `{"time":"@1","player":"a","guild":"G","what":"join"`
	usual := ownPreset(fmt.Sprintf(entry, ""))
	checkExamples(t, []example{
		{name: "a world in another event", opts: usual, text: lines(join+"}", `{"what":"level","world":"ice"}`), want: "events @1T a,G,,,join"},
		{name: "a world in its own", opts: usual, text: join + `,"world":"eu"}`, want: "eu events @1T a,G,,,join"},
		{name: "no server", opts: ownPreset(fmt.Sprintf(entry, ", server=")), text: join + `,"world":"ice"}`, want: "events @1T a,G,,,join"},
		{name: "but a folder", opts: ownPreset(fmt.Sprintf(entry, ", server=")), file: "server=eu/log", text: join + `,"world":"ice"}`, want: "eu events @1T a,G,,,join"},
		{
			name: "settings", opts: ownPreset("time_zone: Asia/Tokyo\ndate_order: mdy\nencoding: windows-1250\n" + fmt.Sprintf(entry, "")),
			text: "time,player,guild,what\n03/01/2024 09:00,Micha\xb3,G,join\n", want: "events @1T Michał,G,,,join",
		},
	})
}

func TestDebezium(t *testing.T) {
	change := func(op, before, after string) string {
		return fmt.Sprintf(`{"before":%s,"after":%s,"source":{"connector":"mysql","server_id":5,"ts_ms":1709337600000},"op":%q,"ts_ms":1709424000000}`, before, after, op)
	}
	const logged, inG, inH = `{"created_at":"@1T","player_id":"a","guild_id":"G","event":"join"}`, `{"user_id":1,"clan_id":"G","joined_at":"@1T"}`, `{"user_id":1,"clan_id":"H"}`
	const schema = `{"schema":{"fields":[{"field":"after","fields":[{"field":"day","name":"io.debezium.time.Date"}]}]},"payload":`
	checkExamples(t, []example{
		{name: "a log", text: lines(change("r", "null", logged), change("d", logged, "null"), "null"), want: "events @1T a,G,,,join"},
		{name: "with a kind", opts: gamelog.Options{Kind: "events"}, text: change("c", "null", logged), want: "events @1T a,G,,,join"},
		{name: "MongoDB", text: change("c", "null", fmt.Sprintf("%q", logged)), want: "events @1T a,G,,,join"},
		{name: "with a schema", text: schema + change("c", "null", `{"day":19783,"player":"a","guild":"G"}`) + "}", want: "rosters @1T a,G"},
		{name: "present members", text: lines(change("r", "null", inG), change("u", inG, inG), change("u", inG, inH), change("d", inH, "null")),
			want: "events @1T 1,G,,,join; events @2T 1,H,,,join; events @2T 1,H,,,remove"},
	})
}

func TestAnalyticsServices(t *testing.T) {
	unity := func(environment, name, params string) string {
		return fmt.Sprintf(`9,%s,@1 00:01:00.000,%s,a,"%s"`, environment, name, strings.ReplaceAll(params, `"`, `""`))
	}
	analytics := func(category, more string) string {
		return `{"arrival_ts":1709251300,"data":{"user_id":"a","session_id":"s","client_ts":1709251260,"category":"` + category + `"` + more + `}}`
	}
	amplitude := func(name, session, properties string) string {
		return `{"event_time":"@1 00:01:00.000000","amplitude_id":4,"user_id":"a","event_type":"` + name + `","session_id":` + session + `,"event_properties":{` + properties + `}}`
	}
	snowplow := func(cells map[int]string) string {
		row := make([]string, 131)
		row[3], row[6], row[12], row[124] = "@1 00:02:00.000", "0b7f3c1e-52a4-4d0c-9a65-7f2e1c9d8b30", "a", "@1 00:01:00.000"
		for i, cell := range cells {
			row[i] = cell
		}
		return strings.Join(row, "\t")
	}
	type connection struct {
		Name string `parquet:"FullName_Name"`
		ID   string `parquet:"Entity_Id"`
		Type string `parquet:"Entity_Type"`
		Data string `parquet:"EventData"`
	}
	const at = "2024-03-01T00:01:00 "
	checkExamples(t, []example{
		{
			name: "unity",
			text: lines("EVENT_ID,ENVIRONMENT_NAME,EVENT_TIMESTAMP,EVENT_NAME,USER_ID,EVENT_JSON", unity("production", "guild", `{"action":"LEFT","guildID":"G"}`),
				unity("production", "clanJoined", `{"clanId":"H","world":"ice"}`), unity("development", "clanJoined", `{"clanId":"X"}`),
				unity("production", "gameRunning", `{"msSinceLastEvent":60000}`), unity("production", "transaction", `{"convertedProductAmount":499,"revenueValidated":1}`),
				unity("production", "transaction", `{"convertedProductAmount":999,"revenueValidated":2}`)),
			want: "events " + at + "a,G,,,leave; events " + at + "a,H,,,join; sessions @1T a,? 60; purchases " + at + "a,,,USD,,9 4.99",
		},
		{
			name: "gameanalytics",
			text: lines(analytics("design", `,"event_id":"Guild:Leave:G"`), analytics("design", `,"event_id":"Social:ClanJoin:H"`), analytics("design", `,"event_id":"Exit:Level"`),
				analytics("business", `,"event_id":"Gems:S","amount":499,"currency":"USD","transaction_num":1`), analytics("resource", `,"amount":-120`), analytics("session_end", `,"length":60`)),
			want: "events " + at + "a,G,,,leave; events " + at + "a,H,,,join; sessions @1T a,? 60; purchases " + at + "a,,,USD,Gems:S,a s 1 4.99",
		},
		{
			name: "amplitude",
			text: lines(amplitude("Guild Joined", "-1", `"Guild ID":"G"`), amplitude("revenue_amount", "-1", `"$price":2.5,"$quantity":2`),
				amplitude("Buy Sword", "-1", `"price":300`), amplitude("session_end", "1709251200000", "")),
			want: "events " + at + "a,G,,,join; sessions @1T a,? 60; purchases " + at + "a 5",
		},
		{
			name: "snowplow",
			text: lines(snowplow(map[int]string{5: "struct", 53: "guild", 54: "leave", 55: "G"}), snowplow(map[int]string{5: "struct", 53: "match", 54: "leave", 55: "M"}),
				snowplow(map[int]string{5: "unstruct", 126: "guild_join", 58: `{"schema":"x","data":{"schema":"y","data":{"guildId":"H"}}}`}),
				snowplow(map[int]string{5: "transaction", 59: "o", 61: "5", 108: "EUR"})),
			want: "events " + at + "a,G,,,leave; events " + at + "a,H,,,join; purchases " + at + "a,,,EUR,,o 5",
		},
		{
			name: "snowplow from a warehouse",
			text: `{"collector_tstamp":"@1T","event_id":"e","event":"unstruct","event_name":"clan_kick","user_id":"a","unstruct_event_com_x_ad_1":null,"unstruct_event_com_x_clan_kick_1":{"clan_id":3}}`,
			want: "events @1T a,3,,,kick",
		},
		{
			name: "playfab's data connections",
			text: parquetOfRows(connection{"group_members_added", "G", "group", `{"Timestamp":"2024-03-01T00:01:00Z","Members":[{"EntityId":"a"}]}`},
				connection{"group_members_removed", "H", "group", `{"Timestamp":"2024-03-01T00:01:00Z","Payload":{"Members":[{"Id":"a"}]}}`}, connection{"level_up", "a", "player", "{}"}),
			want: "events " + at + "a,G,,,join; events " + at + "a,H,,,remove",
		},
		{
			name: "guild roster manager", file: "guild=Larks/roster_@1.csv",
			text: lines("Name;Rank;Level;Last Online (Days);Main/Alt;Player Alts;Faction;Realm Name", "Ann;Member;70;0;Alt;Bo-OldOak(main),Cy-Elm;Alliance;Old Oak"),
			want: "rosters @1T Ann-OldOak,Larks,,,Member; sessions @1T Ann-OldOak,?; players @1T Ann-OldOak,,,,name,Ann; players @1T Ann-OldOak,,,,level,70; players @1T Ann-OldOak,,,,account,Bo-OldOak",
		},
	})
}

// BenchmarkExpression reads the same rows by their columns and through an expression.
func BenchmarkExpression(b *testing.B) {
	text := strings.Repeat(march(`{"time":"@1T","player":"a","guild":"G","event":"join","device":{"os":"android","version":14}}`)+"\n", 10_000)
	for name, opts := range map[string]gamelog.Options{"columns": auto, "jq": withJQ(`{time, player, guild, event}`)} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				must(must(gamelog.NewReader(opts)).Read(b.Context(), "log", strings.NewReader(text)))
			}
		})
	}
}
