package proposal_test

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/ingest/gamelog"
	"guildgraph/internal/ingest/preset"
	"guildgraph/internal/ingest/proposal"
	"guildgraph/internal/ingest/source"
)

// members lists a guild's players as a game's API does, each with the time of their last update.
func members(updated ...string) string {
	var rows []string
	for i, at := range updated {
		rows = append(rows, fmt.Sprintf(`{"Name": %q, "Id": "p%d", "GuildName": "Larks", "GuildId": "G", "Fame": 7, "Stats": {"Timestamp": %q}}`, string(rune('a'+i)), i, at))
	}
	return "[" + strings.Join(rows, ",") + "]"
}

func TestAProposalGivesTheHistoryAndSyncReadsItTheSameWay(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		story string
	}{
		"one clan": {map[string]string{"levels.csv": "date,name,level\n2025-03-01,ann,1\n2025-03-01,bo,2\n2025-03-02,ann,2\n"},
			"Player bo was in guild on 2025-03-01, then left guild on 2025-03-02."},
		"keys that are data": {map[string]string{
			"g_2025-03-01.json": `{"Oak": {"Larks": ["ann", "bo"], "Moles": ["cy"]}}`, "g_2025-03-02.json": `{"Oak": {"Larks": ["ann"], "Moles": ["cy", "bo"]}}`,
		}, "Player bo was in Larks on 2025-03-01, then left Larks and joined Moles on 2025-03-02."},
		"a file for each day, with each player's last update nested": {map[string]string{
			"Larks_2025-03-01.json": members("2025-02-11T01:00:00Z", "2025-03-01T01:00:00Z", "2025-02-28T09:00:00Z", "2025-02-20T09:00:00Z", "2025-02-28T19:00:00Z"),
			"Larks_2025-03-02.json": members("2025-02-11T01:00:00Z", "2025-03-02T01:00:00Z", "2025-03-01T09:00:00Z", "2025-03-01T19:00:00Z"),
			"Owls_2025-03-02.json":  strings.NewReplacer(`"p`, `"q`, `"G"`, `"H"`).Replace(members("2025-02-11T01:00:00Z", "2025-03-02T01:00:00Z", "2025-03-01T09:00:00Z", "2025-03-01T19:00:00Z")),
		}, "Player p4 was in G on 2025-03-01, then left G on 2025-03-02."},
		"names in another language": {map[string]string{"log.csv": "wann,wer,wo,was\n2025-03-01,ann,Rot,join\n2025-03-01,bo,Rot,join\n2025-03-02,bo,Rot,kick\n"},
			"Player bo joined Rot on 2025-03-01, then was kicked from Rot on 2025-03-02."},
		"an encoding, a guild 0 and a status": {map[string]string{
			"r.csv": "date,guild,player,status\n2025-03-01,7,Zo\xeb,ok\n2025-03-01,7,al,ok\n2025-03-01,0,bo,ok\n2025-03-02,7,Zo\xeb,left\n2025-03-02,7,al,ok\n",
		}, "Player Zoë was in 7 on 2025-03-01, then left 7 on 2025-03-02."},
	} {
		t.Run(name, func(t *testing.T) {
			var files []source.File
			for _, name := range slices.Sorted(maps.Keys(c.files)) {
				files = append(files, source.File{Name: name, Open: func(context.Context) (io.ReadCloser, error) {
					return io.NopCloser(strings.NewReader(c.files[name])), nil
				}})
			}
			read := func(with *preset.Preset) error {
				reader, err := gamelog.NewReader(gamelog.Options{Preset: with})
				if err == nil {
					_, err = reader.Read(t.Context(), files[0].Name, strings.NewReader(c.files[files[0].Name]))
				}
				return err
			}
			if err := read(nil); err == nil || !strings.Contains(err.Error(), "guildgraph init") {
				t.Errorf("with no preset, got %v", err)
			}
			made, err := proposal.Make(t.Context(), files, "default", func(string, *gamelog.DoubtError) (int, error) { return 0, nil })
			if err != nil {
				t.Fatal(err)
			}
			previews, err := made.Previews(t.Context(), game.DefaultRules())
			if err != nil || previews[0].Stories[0] != c.story {
				t.Errorf("got %+v, %v", previews, err)
			}
			text, err := made.YAML()
			saved, notParsed := preset.Parse("saved", text)
			if err = cmp.Or(err, notParsed, read(saved)); err != nil || len(made.Doubts) == 0 || len(saved.Files) != 1 {
				t.Errorf("%v, with the preset\n%s", err, text)
			}
		})
	}
}
