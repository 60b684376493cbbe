package gamelog_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"guildgraph/internal/ingest/gamelog"
)

func TestOneCensusInManyFormats(t *testing.T) {
	const head, row = "time,player,guild,zone\n", "2024-03-05 20:00:00,Ærøn,Larks,Fen\n"
	const object = `{"time":"2024-03-05 20:00:00","player":"\u00c6røn","guild":"Larks","zone":"Fen"}`
	for _, text := range []string{
		"\uFEFF" + head + row,
		must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(head+row, ",", "\t"))),
		must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(head + row)),
		gzipped(head) + gzipped(row), zstded(head + row), gzipped(gzipped(head + row)),
		"sep=^\r\n" + strings.ReplaceAll(head+row, ",", "^"),
		strings.ReplaceAll(head+row, ",", "\x01"),
		"Census of \"the realm\nPlayer,all\n\n" + strings.ToUpper(head) + ",,,\n" + row + "\uFEFF" + head + "Total,1,,\n",
		"# exported nightly\n" + head + "# day one\n" + row + "\x1a",
		"time,player,guild,zone,\n2024-03-05 20:00:00, \"Ærøn\" ,Larks,Fen,,",
		"        time         | player | guild | zone\n---------------------+--------+-------+-----\n 2024-03-05 20:00:00 | Ærøn   | Larks | Fen\n(1 row)\n",
		"date,time,player,guild,zone\n5 Mar 2024,8:00 PM,Ærøn,Larks,Fen\n",
		object, "// one\n" + object + ",\r\n", "[" + object + ",]", `{"count":1,"data":[` + object + `],"next":null}`,
		strings.ReplaceAll(object, ",", ",\n  "),
		`{"time":{"$date":"2024-03-05T20:00:00Z"},"player":{"id":"Ærøn"},"x":NaN,"params":[{"key":"guild","value":{"int":null,"text":"Larks"}},{"value":"Fen","key":"zone"}]}`,
	} {
		wantRows(t, auto, text, "census 2024-03-05T20:00:00 Ærøn,Larks,,Fen")
	}
}

// The standard library writes the files, so they are an independent check on the parsers.
func TestAnyWayOfSavingGivesTheSameRows(t *testing.T) {
	name := rapid.StringMatching(`[a-cÆ漢]([a-c ,;|"'\\\t\n{]{0,6}[a-c"\\])?`)
	rapid.Check(t, func(t *rapid.T) {
		spell := rapid.SampledFrom([]func(time.Time) string{
			func(at time.Time) string { return at.Format(time.DateTime) },
			func(at time.Time) string { return at.In(time.FixedZone("", -12600)).Format(time.RFC3339) },
			func(at time.Time) string { return at.Format(time.RFC1123) },
			func(at time.Time) string { return fmt.Sprint(at.UnixMilli()) },
		}).Draw(t, "times")
		header := rapid.Permutation([]string{"time", "player", "guild", "zone"}).Draw(t, "header")
		var want []string
		var objects []map[string]string
		for range rapid.IntRange(1, 8).Draw(t, "rows") {
			at := time.Unix(rapid.Int64Range(1e9, 17e8).Draw(t, "time"), 0).UTC()
			o := map[string]string{"time": spell(at), "player": name.Draw(t, "player"), "guild": name.Draw(t, "guild"), "zone": name.Draw(t, "zone")}
			objects = append(objects, o)
			want = append(want, fmt.Sprintf("census %s %s,%s,,%s", at.Format("2006-01-02T15:04:05"), o["player"], o["guild"], o["zone"]))
		}
		var text strings.Builder
		switch format := rapid.RuneFrom([]rune(",;\t|:JA")).Draw(t, "format"); format {
		case 'J':
			for _, o := range objects {
				must(0, json.NewEncoder(&text).Encode(o))
			}
		case 'A':
			text.Write(must(json.MarshalIndent(objects, "", " ")))
		default:
			w := csv.NewWriter(&text)
			w.Comma = format
			must(0, w.Write(header))
			for _, o := range objects {
				must(0, w.Write([]string{o[header[0]], o[header[1]], o[header[2]], o[header[3]]}))
			}
			w.Flush()
		}
		wrap := rapid.SampledFrom([]func(string) string{strings.Clone, strings.Clone, zstded, func(s string) string { return strings.TrimSuffix(s, "\n") }})
		wantRows(t, auto, wrap.Draw(t, "wrap")(text.String()), want...)
	})
}

func TestRowsAndLineNumbersSurviveLongFiles(t *testing.T) {
	const rows = 40_000 // Well past the first window.
	for _, f := range []struct{ head, row, bad, tail string }{
		{"time,player,guild,zone\r\n", "1709668800,\"player \"\"%d\"\"\",Night Watch,Mirror Fen\r\n", "0,x,y,z\r\n", ""},
		{"time,player,guild,zone\r", "1709668800,player %d,Night Watch,Mirror Fen\r", "0,x,y,z\r", ""},
		{"\r\n", `{"time":1709668800,"player":"%d","guild":"g","zone":"z"}` + "\r\n", "{oops}\r\n", ""},
		{"\r", `{"time":1709668800,"player":"%d","guild":"g","zone":"z"}` + "\r", "{oops}\r", ""},
		{`{"rows":[` + "\n", `{"time":1709668800,"player":"%d","guild":"g","zone":"z"},` + "\n", "7", "]}"},
	} {
		text := []byte(f.head)
		for i := range rows {
			text = fmt.Appendf(text, f.row, i)
		}
		r := must(gamelog.NewReader(auto))
		report, err := r.Read(t.Context(), "log", strings.NewReader(string(text)+f.bad+f.tail))
		if err != nil || report.Rows != rows || report.Bad != 1 || report.BadRows[0].Line != rows+2 {
			t.Errorf("%q: %d rows, bad %v, %v", f.row, report.Rows, report.BadRows, err)
		} else if words := must(r.Logs())["default"].Len(); words != rows+3 {
			t.Errorf("%q: %d words, want the players, a guild, a zone and the blank", f.row, words)
		}
	}
}

func TestQuotesThatAreNotCSVsOwnAreKept(t *testing.T) {
	for cell, want := range map[string]string{`"Lucky" Luke`: `"Lucky" Luke`, `5" Gun`: `5" Gun`, `"a \"b\", c"`: `a "b", c`, `"C:\"`: `C:\`} {
		wantRows(t, auto, "time,player,guild,zone\n1709668800,"+cell+",Larks,Fen\n", "census 2024-03-05T20:00:00 "+want+",Larks,,Fen")
	}
}

func TestJSONMayLeaveOutFieldsAndNestLists(t *testing.T) {
	wantRows(t, auto, `{"time":1709668800,"player":1,"zone":"Fen"}{"time":1709668800,"player":2,"zone":"Fen","guild":5}`,
		"census 2024-03-05T20:00:00 1,,,Fen", "census 2024-03-05T20:00:00 2,5,,Fen")
	wantRows(t, auto, `{"date":"2024-03-05","clan":"Larks","members":[{"id":1,"role":"leader"},{"id":2,"role":null}]}`,
		"rosters 2024-03-05T00:00:00 1,Larks,,,leader", "rosters 2024-03-05T00:00:00 2,Larks")
	wantRows(t, auto, `{"player":1,"friends":[2,3]}`, "friends - 1,,2 -1", "friends - 1,,3 -1")
	wantRows(t, auto, `{"guild":1,"classes":["Mage","Rogue"],"Bank":{"goldBars":1.50}}`, "guilds - ,1,,,classes,Mage|Rogue", "guilds - ,1,,,attr_bank_gold_bars,1.5")

	rows, _, err := readText(gamelog.Options{Kind: "players"}, strings.Repeat(`{"player":"a player with a long name and nothing else to show"}`+"\n", 20_000)+`{"player":"z","ltv":2}`)
	if err != nil || rows[len(rows)-1] != "players - z,,,,attr_ltv,2" {
		t.Errorf("a field that first comes late was lost: %v", err)
	}
}

func TestOtherCodePagesNeedNaming(t *testing.T) {
	text := must(charmap.Windows1251.NewEncoder().String("time,player,guild,zone\n1709668800,Игрок,Larks,Fen\n"))
	wantError(t, auto, text, "--encoding")
	wantRows(t, gamelog.Options{Encoding: "windows-1251"}, text, "census 2024-03-05T20:00:00 Игрок,Larks,,Fen")
}

func TestDayAndMonthAreDetectedFromTheWholeFile(t *testing.T) {
	file := func(dates ...string) string { return "time,guild,player\n" + strings.Join(dates, ",g,p\n") + ",g,p\n" }
	days := func(days ...string) (rows []string) {
		for _, day := range days {
			rows = append(rows, "rosters 2024-"+day+"T00:00:00 p,g")
		}
		return rows
	}
	wantRows(t, auto, file("01/01/2024", "05/03/2024", "06/03/2024", "14/03/2024", "07/03/2024"), days("01-01", "03-05", "03-06", "03-14", "03-07")...)
	wantRows(t, auto, file("05/03/24", "05/14/24"), days("05-03", "05-14")...)
	wantRows(t, auto, file("01/01/24", "02/02/24"), days("01-01", "02-02")...)
	wantRows(t, auto, file("05.03.2024"), days("03-05")...)
	wantRows(t, gamelog.Options{DateOrder: "mdy"}, file("05/03/2024"), days("05-03")...)
	wantRows(t, gamelog.Options{DateOrder: "ymd"}, file("24-03-05"), days("03-05")...)
	wantError(t, auto, file("01/01/2024", "05/03/2024"), "line 3", `"05/03/2024"`, "--date-order")
	wantError(t, auto, file("24-03-05"), "--date-order")
	wantError(t, auto, file("14/03/2024", "03/14/2024"), "line 3", "--date-order")

	// Enough undecided rows to be kept in a temporary file.
	const undecided = 5000
	text := "time,guild,player,note\n" + strings.Repeat("05/03/2024,g,p,"+strings.Repeat("x", 2000)+"\n", undecided) + "14/03/2024,g,p,\n"
	if _, report, err := readText(auto, text); err != nil || report.Rows != undecided+1 || report.From.Month() != time.March {
		t.Errorf("%d rows from %s, %v", report.Rows, report.From, err)
	}
}

func TestTheDecimalMarkIsDetectedFromTheWholeFile(t *testing.T) {
	ltv := func(a, b string) []string {
		return []string{"players - a,,,,attr_ltv," + a, "players - b,,,,attr_ltv," + b}
	}
	wantRows(t, auto, "player;ltv\na;1.234\nb;0,5\n", ltv("1234", "0.5")...)
	wantRows(t, auto, "player;ltv\na;1,234\nb;0.5\n", ltv("1234", "0.5")...)
	wantRows(t, auto, "player;ltv\na;1,234\nb;1 234,50\n", ltv("1.234", "1234.5")...)
	wantRows(t, auto, "player,ltv\na,1.234\nb,007\n", ltv("1.234", "007")...)
	wantRows(t, gamelog.Options{DecimalMark: ","}, "player;ltv\na;1,234\nb;2\n", ltv("1.234", "2")...)
	wantError(t, auto, "player;ltv\na;1,234\nb;2\n", "line 2", "--decimal-mark")
}

func TestOnlyTheLastRowCanBeATotal(t *testing.T) {
	wantRows(t, auto, "player,ltv\nTotal,1\nbo,2\nTotal,3\n", "players - Total,,,,attr_ltv,1", "players - bo,,,,attr_ltv,2")
}

func TestTimesWithNoZoneTakeTheOptions(t *testing.T) {
	wantRows(t, gamelog.Options{TimeZone: must(time.LoadLocation("Europe/Berlin"))},
		"time,guild,player\n2024-07-05 20:00,g,local\n2024-07-05 20:00Z,g,utc\n",
		"rosters 2024-07-05T18:00:00 local,g", "rosters 2024-07-05T20:00:00 utc,g")
}
