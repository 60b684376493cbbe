package scores_test

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"guildgraph/game"
	"guildgraph/internal/scores"
)

func TestAnUnknownScoreIsNullWithItsReason(t *testing.T) {
	got := scores.Players.Properties(&game.PlayerScore{
		QuitRisk: new(0.25), DamageIfQuit: new(0.0), WeightedDegree: 7,
		Unknown: map[string]string{"lapse_risk": "no sign of life", "damage_if_quit": "no companions"},
	})
	for name, want := range map[string]any{
		"quit_risk": 0.25, "damage_if_quit": nil, "expected_damage": nil, "lapse_risk": nil, "clustering": 0.0, "weighted_degree": 7.0, "tags": []string{},
		"unknown_scores": []string{"damage_if_quit", "lapse_risk"}, "unknown_reasons": []string{"no companions", "no sign of life"},
	} {
		if diff := cmp.Diff(want, got[name]); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestEveryFieldOfARunsResultsIsInATableAndInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/cypher.md")
	if err != nil {
		t.Fatal(err)
	}
	// These identify the node, or are shown under other names.
	notScores := []string{"-", "id", "guild", "size", "unknown", "inferred", "loss_reason", "newcomers"}
	for results, declared := range map[reflect.Type]map[string]any{
		reflect.TypeFor[game.PlayerScore](): scores.Players.Properties(nil),
		reflect.TypeFor[game.GuildScore]():  scores.Guilds.Properties(nil),
	} {
		for field := range results.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if _, ok := declared[name]; !ok && !slices.Contains(notScores, name) {
				t.Errorf("%s.%s has no row in package scores", results, field.Name)
			}
		}
		for name := range declared {
			if !strings.Contains(string(manual), "`"+name+"`") {
				t.Errorf("docs/cypher.md does not list %s", name)
			}
		}
	}
}
