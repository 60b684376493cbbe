package gamelog_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"guildgraph/game"
	"guildgraph/internal/ingest/gamelog"
)

func TestWhatIsNotPlainIsRefusedWithItsChoices(t *testing.T) {
	for text, flag := range map[string]string{
		"date,guild,player\n@1,0,a\n@1,5,b\n":                                   "--value guild:0=",
		"date,guild,player,status\n@1,G,a,ok\n@1,G,b,left\n@1,G,c,ok\n":         "--where 'status!=left'",
		"date,guild,player\n24/03/05,G,a\n":                                     "--date-order dmy",
		"date,guild,player\n@1,G,Micha\xb3\n":                                   "--encoding",
		"date,player,team,points\n@1,a,red,3":                                   "--kind rosters --column guild=team",
		"player,level,guild\na,3,G":                                             "--kind players",
		"player,remark\na,fine":                                                 "--kind players",
		"date,player,revenue\n@1,a,2\n":                                         "--kind purchases",
		"player,guild,start,end\na,G,@1,@1 01:00\nb,G,@1,@1 01:00\nc,G,@1,@3\n": "--kind memberships",
		"player,login,playtime\na,@1,45\n":                                      "--value duration:unit=minutes",
		"date,player,clan_name,clan_tag\n@1,a,Owls,#A\n@1,b,Owls,#B\n":          "--column guild=clan_tag",
		"date,guild,group_type,player\n@1,G,guild,a\n@1,P,party,a\n":            "--group-type guild",
	} {
		wantError(t, auto, march(text), flag, "guildgraph init")
	}
	wantError(t, gamelog.Options{Server: "eu"}, march("date,realm,guild,player\n@1,Oak,G,a\n"), "--value 'server:*=eu'")
	wantError(t, auto, march("date,guild,player\n@1,G,1.23457E+16\n"), "rounded")
	wantError(t, auto, march("date,guild,player\n@1,#REF!,a\n"), "spreadsheet's error")
}

func TestOverlappingFilesCountARowAsOftenAsOneOfThemHasIt(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		reader, want := must(gamelog.NewReader(gamelog.Options{})), map[int]int{}
		for _, file := range rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(1, 6), 1, 8), 1, 4).Draw(rt, "files") {
			text, copies := "time,player,amount\n", map[int]int{}
			for _, n := range file {
				text += fmt.Sprintf("2024-03-0%d,a,%d\n", 1+n%2, n)
				copies[n]++
				want[n] = max(want[n], copies[n])
			}
			must(reader.Read(t.Context(), "log", strings.NewReader(text)))
		}
		got := map[int]int{}
		for row := range must(reader.Logs())["default"].All(game.Purchases) {
			got[int(row.Amount)]++
		}
		if !maps.Equal(got, want) {
			rt.Fatalf("got %v, want %v", got, want)
		}
	})
}
