package runstore

import (
	"encoding/json"
	"testing"

	"pgregory.net/rapid"

	"guildgraph/game"
	"guildgraph/internal/packed"
)

func TestScoresAreReadBackAsTheyWereWrittenNowAndByRelease1(t *testing.T) {
	text := rapid.SampledFrom([]string{"", "a", "b", "c"})
	tags, reasons := rapid.SliceOfN(text, 0, 3), rapid.SliceOfN(rapid.Custom(func(t *rapid.T) game.Reason {
		return game.Reason{Code: text.Draw(t, "code"), Text: text.Draw(t, "text"), Value: rapid.Float64Range(0, 1).Draw(t, "value")}
	}), 0, 3)
	recommended := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) game.Recommendation {
		return game.Recommendation{Guild: text.Draw(t, "guild"), Reasons: reasons.Draw(t, "reasons"), Tags: tags.Draw(t, "tags")}
	}), 0, 3)
	scores := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) game.PlayerScore {
		return game.PlayerScore{Reasons: reasons.Draw(t, "reasons"), Tags: tags.Draw(t, "tags"), Recommended: recommended.Draw(t, "guilds")}
	}), 0, 3)
	rapid.Check(t, func(t *rapid.T) {
		results := &game.Results{Players: scores.Draw(t, "players"), Inactive: scores.Draw(t, "inactive"), Guilds: []game.GuildScore{{ID: "red"}}}
		if rapid.Bool().Draw(t, "activity") {
			results.Activity = []game.Activity{{ID: "a", Unknown: map[string]string{"usual_hours": "no play"}}, {ID: "b"}}
		}
		want, _ := json.Marshal(results)
		streamed, err := packScores(results)
		if err != nil {
			t.Fatal(err)
		}
		for _, stored := range [][]byte{streamed, packed.Pack(resultsFormat, want)} {
			var read game.Results
			if err := unpackScores(stored, &read, nil); err != nil {
				t.Fatal(err)
			}
			for _, p := range read.Players {
				// Neither may reach the list that lies next to it.
				_, _ = append(p.Reasons, game.Reason{Code: "stray"}), append(p.Tags, "stray")
			}
			if got, _ := json.Marshal(read); string(got) != string(want) {
				t.Fatalf("got  %s\nwant %s", got, want)
			}
			if unpackScores(stored[:len(stored)-1], &read, nil) == nil {
				t.Fatal("bytes that were cut short are read")
			}
		}
	})
}
