package e2e_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers are the rows of the table in docs/architecture.md, top first.
var layers = [][]string{{"bench"}, {"cmd"}, {"handlers"}, {"pipeline"}, {"graphsync"}, {"internal/store"}, {"learn"}, {"internal"}, {"game", "config", "cypher"}}

func TestNoImportRunsUpward(t *testing.T) {
	t.Parallel()
	layerOf := func(path string) int {
		return slices.IndexFunc(layers, func(folders []string) bool {
			return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(path+"/", "guildgraph/"+folder+"/") })
		})
	}
	listing := must(exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "guildgraph/...").Output())
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		layer := layerOf(paths[0])
		if layer < 0 {
			t.Errorf("%s is in no layer", paths[0])
		}
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, "guildgraph/") && layerOf(imported) < layer {
				t.Errorf("%s imports %s, which is above it", paths[0], imported)
			}
		}
	}
}
