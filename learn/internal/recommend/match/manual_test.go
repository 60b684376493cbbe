package match_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"guildgraph/game"
	"guildgraph/learn/internal/recommend/guildnet"
	"guildgraph/learn/internal/recommend/match"
)

var update = flag.Bool("update", false, "rewrite the table of features in the manual")

const (
	manual      = "../../../../docs/recommendations.md"
	tableHeader = "| feature | formula |\n| --- | --- |\n"
)

func table() string {
	columns := []guildnet.Column{{Name: "NUMBER"}, {Name: "TEXT", Values: []string{"VALUE"}}}
	everything := match.Schema{
		Encoder:       &guildnet.Encoder{PlayerColumns: append(columns, guildnet.Column{Name: game.AttrLevel}), GuildColumns: columns},
		RelationNames: []string{"KIND"}, Play: true, Zones: true, Gameplay: true, Listed: true, Strength: match.Strength{Weights: []float32{1}},
	}
	var text strings.Builder
	for _, f := range everything.Features() {
		fmt.Fprintf(&text, "| `%s` | %s |\n", f.Name, f.Formula)
	}
	return text.String()
}

func TestTheManualListsEveryFeature(t *testing.T) {
	page, err := os.ReadFile(manual)
	if err != nil {
		t.Fatal(err)
	}
	prose, listed, _ := strings.Cut(string(page), tableHeader)
	if *update {
		if err := os.WriteFile(manual, []byte(prose+tableHeader+table()), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if listed != table() {
		t.Error("docs/recommendations.md is out of date; run go test ./learn/internal/recommend/match -update")
	}
}
