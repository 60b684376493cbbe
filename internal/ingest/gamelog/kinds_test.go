package gamelog_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"guildgraph/internal/ingest/gamelog"
)

var auto = gamelog.Options{}

func TestEachKindGivesItsRows(t *testing.T) {
	for kind, want := range map[string][]string{
		"census": {
			"2024-03-05T20:00:00 007,0,,Mirror Fen,,12/Mage/Elf", "2024-03-05T20:00:00 Ærøn,Night Watch,,Mirror Fen,,30/Rogue/Orc",
			"2024-03-05T20:10:00 9007199254740993,,,Keep, Upper,,7/Mage/Elf", "2024-03-14T09:30:15 007,Night Watch,,Salt Road,,13/Mage/Elf",
		},
		"sessions": {
			"2024-03-05T20:00:00 ada,Night Watch,,Mirror Fen,raid 5400", "2024-03-05T23:30:00 bo,,,Salt Road,quest 2700",
			"2024-03-14T09:00:00 cy,Larks,,Salt Road,arena 30",
		},
		"events": {
			"2024-03-05T20:00:00 ada,Larks,,,join", "2024-03-06T08:00:00 bo,Larks,ada,,kick", "2024-03-13T10:00:00 cy,Larks,,,remove",
			"2024-03-14T09:00:00 ada,Larks,,,leave", "2024-03-15T09:00:00 ,Larks,di,,disband",
		},
		"rosters": {"2024-03-05T00:00:00 ada,Larks,,,Leader", "2024-03-05T00:00:00 bo,Larks,,,Member", "2024-03-14T00:00:00 bo,Night Watch,,,Officer"},
		"interactions": {
			"2024-03-05T20:00:00 ada,,bo,,message 1", "2024-03-05T20:00:00 ada,,bo,,message 1",
			"2024-03-05T21:00:00 bo,,bo,,trade 1250.5", "2024-03-14T09:00:00 cy,,ada,,attack -0.25",
		},
		"friends": {"2024-03-05T20:00:00 ada,,bo 0.75", "2024-03-06T20:00:00 bo,,cy 1200", "2024-03-14T20:00:00 ada,,bo,,remove -1"},
		"players": slices.Concat(
			prefixed("- ada,,,,", "name,Ada Quill", "level,30", "class,Mage", "attr_gear_score,1520", "attr_lifetime_value,1234.5", "attr_vip,true"),
			prefixed("- bo,,,,", "name,Bo", "level,7", "class,Rogue", "attr_gear_score,88", "attr_lifetime_value,0.125", "attr_vip,false"),
			[]string{"- cy"}),
		"guilds": slices.Concat(
			prefixed("2024-03-05T12:00:00 ,0,,,", "name,Larks", "type,casual", "level,3", "capacity,50", "open,true", "min_level,10", "classes,Mage|Rogue", "attr_treasury,1999.75"),
			prefixed("2024-03-14T12:00:00 ,g2,,,", "name,Night Watch", "type,raiding", "level,9", "capacity,1200", "open,false", "min_level,28", "classes,Priest", "attr_treasury,-12.5")),
	} {
		wantRows(t, auto, string(must(os.ReadFile("../../../testdata/logs/"+kind+".csv"))), prefixed(kind+" ", want...)...)
	}
}

func prefixed(prefix string, rows ...string) (out []string) {
	for _, row := range rows {
		out = append(out, prefix+row)
	}
	return out
}

func TestTheKindIsDetectedFromTheHeader(t *testing.T) {
	for header, want := range map[string]string{
		"char, level, race, charclass, zone, guild, timestamp":          "census guild=guild player=char",
		"Time (UTC),Account ID,Character ID,Clan,Map,Remarks":           "census guild=Clan player=Character ID",
		"created_at,avatar,alliance_name,alliance_id,area,type":         "census guild=alliance_id player=avatar",
		"time,name,guild,zone":                                          "census guild=guild player=name",
		"login_time,logout_time,user_id":                                "sessions player=user_id",
		"session_start,duration_ms,player,clan":                         "sessions guild=clan player=player",
		"ts,member,guild,action,zone":                                   "events guild=guild player=member",
		"ts,actor,target,guild,action":                                  "events guild=guild player=target",
		"time,player,guild,type":                                        "events guild=guild player=player",
		"snapshot_date,clan_tag,player_tag,role":                        "rosters guild=clan_tag player=player_tag",
		"sent_at,sender_id,receiver_id,type":                            "interactions other=receiver_id player=sender_id",
		"time,player,other,kind,guild,zone":                             "interactions other=other player=player",
		"time,player,other,kind,weight,id":                              "interactions other=other player=player",
		"user_id,friend_id":                                             "friends other=friend_id player=user_id",
		"time,player,other":                                             "friends other=other player=player",
		"time,player,other,event":                                       "friends other=other player=player",
		"player_id,player_name,level,guild,location_count,created_at":   "players player=player_id",
		"player,time,name,level,class,ltv":                              "players player=player",
		"id,name,class,race":                                            "players player=id",
		"id,name,capacity":                                              "guilds guild=id",
		"guild,time,name,type,level,members":                            "guilds guild=guild",
		"alliance_id,alliance_name,leader_id,max_members,is_recruiting": "guilds guild=alliance_id",
	} {
		_, report, err := readText(auto, header+"\n")
		got := []string{report.Kind}
		for _, field := range []string{"guild", "other", "player"} {
			if column, ok := report.Columns[field]; ok {
				got = append(got, field+"="+column)
			}
		}
		if strings.Join(got, " ") != want || !errors.Is(err, gamelog.ErrNoRows) {
			t.Errorf("%s: got %q and %v, want %q", header, got, err, want)
		}
	}
}

func TestAHeaderThatLacksAColumnNamesTheFlag(t *testing.T) {
	for header, want := range map[string]string{
		"time,player,zone":              "--column guild=",
		"player,guild,zone":             "--column time=",
		"player,guild":                  "--column time=",
		"time,guild,zone":               "--column player=",
		"start,player,zone":             "--column end=",
		"time,sender,receiver":          "--value 'kind:*=message'",
		"time,player,Player,guild,zone": "two columns could be the player",
		"id,name,level":                 "--kind",
		"1709668800,ada,Larks,Fen":      "--header",
	} {
		wantError(t, auto, header+"\n", want)
	}
}

func TestACensusWithAnUnknownZoneColumnIsNotTakenForRosters(t *testing.T) {
	lines := []byte("time,player,guild,sector\n")
	for minute := 10; minute < 60; minute++ {
		lines = fmt.Appendf(lines, "2024-03-05 20:%d,ada,Larks,Fen\n", minute)
	}
	text := string(lines)
	wantError(t, auto, text, "--column zone=")
	if _, report, err := readText(gamelog.Options{Kind: "rosters"}, text); err != nil || report.Rows != 50 {
		t.Errorf("with --kind: %d rows, %v", report.Rows, err)
	}
}

func TestOptionsSayWhatCannotBeDetected(t *testing.T) {
	wantRows(t, gamelog.Options{
		Server:  "eu1",
		Columns: must(gamelog.ParseColumns([]string{"guild=params.team", "Event=name"})),
		Values:  must(gamelog.ParseValues([]string{"event:Team_Abandoned=leave", "guild:0=0", "event:*=skip"})),
	}, `{"ts":1709668800000,"name":"team_abandoned","user":{"id":9007199254740993},"params":{"team":0}}
{"ts":1709668800000,"name":"purchase","params":{}}
{"ts":1709668801000,"name":"joinGuild","user":{"id":"007"},"params":{"team":1e3}}
`, "eu1 events 2024-03-05T20:00:00 9007199254740993,0,,,leave", "eu1 events 2024-03-05T20:00:01 007,1e3,,,join")

	header := gamelog.Options{Header: must(gamelog.ParseHeader("time, player,,guild,zone"))}
	wantRows(t, header, "1709668800;ada;x,y;Larks;Fen\n", "census 2024-03-05T20:00:00 ada,Larks,,Fen")
	wantRows(t, header, "Zeit,Spieler,x,Gilde,Ort\n1709668800,ada,x,Larks,Fen\n", "census 2024-03-05T20:00:00 ada,Larks,,Fen")
	wantRows(t, gamelog.Options{Values: must(gamelog.ParseValues([]string{"kind:*=mail"}))},
		"time,from,to,id\n1709668800,ada,bo,m1\n", "interactions 2024-03-05T20:00:00 ada,,bo,,mail,m1 1")
	wantError(t, gamelog.Options{Columns: map[string]string{"guild": "typo"}}, "time,player,guild,zone\n1709668800,ada,Larks,Fen\n", "--column guild=typo")
}

func TestWrongOptionsAreRefused(t *testing.T) {
	second := func(_ any, err error) error { return err }
	for want, err := range map[string]error{
		"FIELD=COLUMN":       second(gamelog.ParseColumns([]string{"guild"})),
		"is not a field":     second(gamelog.ParseColumns([]string{"gild=x"})),
		"FIELD:CELL=MEANING": second(gamelog.ParseValues([]string{"event=leave"})),
		"is not an event":    second(gamelog.ParseValues([]string{"event:x=laeve"})),
		"with commas":        second(gamelog.ParseHeader("time player")),
		"--kind":             second(gamelog.NewReader(gamelog.Options{Kind: "chat"})),
		"--date-order":       second(gamelog.NewReader(gamelog.Options{DateOrder: "us"})),
		"is not an encoding": second(gamelog.NewReader(gamelog.Options{Encoding: "ebcdic"})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMarkersMeanNoGuildUnlessOverruled(t *testing.T) {
	const head = "time,player,guild,zone\n1709668800,None,"
	for _, marker := range []string{"", "-1", "-1.0", "NULL", `\N`, "NaN", "NA", `""`} {
		wantRows(t, auto, head+marker+",Fen\n", "census 2024-03-05T20:00:00 None,,,Fen")
	}
	overruled := gamelog.Options{Values: must(gamelog.ParseValues([]string{"guild:NA=NA", "guild:0="}))}
	wantRows(t, overruled, head+"NA,Fen\n", "census 2024-03-05T20:00:00 None,NA,,Fen")
	wantRows(t, overruled, head+"0,Fen\n", "census 2024-03-05T20:00:00 None,,,Fen")
}

func TestSessionsComeWithAnEndOrALength(t *testing.T) {
	for _, text := range []string{
		"date,start,end,player\n2024-03-05,23:30,01:00,ada\n",
		"start,duration_minutes,player\n2024-03-05 23:30,90,ada\n",
		"start,duration (ms),player\n2024-03-05 23:30,5400000,ada\n",
		"time,duration,player\n2024-03-05 23:30,1:30:00,ada\n",
	} {
		wantRows(t, auto, text, "sessions 2024-03-05T23:30:00 ada,? 5400")
	}
}

func TestServersComeFromAColumnOrAFolder(t *testing.T) {
	r := must(gamelog.NewReader(gamelog.Options{Now: now}))
	for name, text := range map[string]string{
		"export/server=eu%201/dt=2024-03-05/part-0":        "guild,player\nLarks,ada\n",
		"export/server=us1/year=2024/month=3/day=6/part-0": "time,guild,player,zone\n20:00,Larks,ada,Fen\n",
		"export/server=us1/part-1":                         "realm,player,ltv\nkr1,ada,3\n",
		"export/server=empty/part-0":                       "",
	} {
		must(r.Read(t.Context(), name, strings.NewReader(text)))
	}
	want := []string{"eu 1 rosters 2024-03-05T00:00:00 ada,Larks", "kr1 players - ada,,,,attr_ltv,3", "us1 census 2024-03-06T20:00:00 ada,Larks,,Fen"}
	if diff := cmp.Diff(want, describe(must(r.Logs()))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
