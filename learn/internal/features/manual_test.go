package features_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"guildgraph/game"
	"guildgraph/learn/internal/features"
)

var update = flag.Bool("update", false, "rewrite the table of features in the manual")

const (
	manual      = "../../../docs/features.md"
	tableHeader = "| feature | formula | needs | paper |\n| --- | --- | --- | --- |\n"
)

func table() string {
	var text strings.Builder
	for _, f := range features.All(game.Names{Relations: []string{"KIND"}, Activities: []string{"ACTIVITY"}, Columns: []string{"COLUMN"}}) {
		var tables []string
		if slices.Contains(features.PatilDamage(), f) {
			tables = append(tables, "damage")
		}
		if slices.Contains(features.PatilQuit(), f) {
			tables = append(tables, "quits")
		}
		fmt.Fprintf(&text, "| `%s` | %s | %s | %s |\n", f.Name, f.Formula, f.Needs, strings.Join(tables, ", "))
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
		t.Error("docs/features.md is out of date; run go test ./learn/internal/features -update")
	}
}
