package preset_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"guildgraph/internal/ingest/preset"
)

func TestAPresetIsFoundByNameOrPath(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "mine.yaml")
	const text = "extends: trinitycore\nqueries:\n  - {name: members, kind: rosters, query: SELECT 1}\n"
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"mine", path} {
		p, err := preset.Load(name, dir)
		if err != nil || len(p.Files) == 0 || len(p.Queries) != 1 || p.Queries[0].Query != "SELECT 1" || p.Queries[0].Kind != "rosters" {
			t.Errorf("%s: got %+v and %v", name, p, err)
		}
	}
	for _, name := range preset.Names() {
		if _, err := preset.Load(strings.ToUpper(name), dir); err != nil {
			t.Error(err)
		}
	}
	if _, err := preset.Load("trinity", dir); err == nil || !strings.Contains(err.Error(), "trinitycore") {
		t.Errorf("an unknown name gave %v", err)
	}
}

func TestAMistakeInAPresetIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"files:\n  - has: [a]\n    raed: []":                     "line 3: the key raed is unknown",
		"files:\n  - has: [a]\n    jq: '.a |'":                   "line 3: line 1 of jq: unexpected EOF",
		"files:\n  - has: [a]\n    jq: {a: .b}":                  "line 3: a text is needed",
		"queries:\n  - {name: a, query: SELECT 1, where: [a=b]}": "the key where is unknown",
		"files:\n  - first_line: '('":                            "missing closing )",
		"files:\n  - header: a,b":                                "needs either has or first_line",
		"extends: wow":                                           "built-in presets are",
		"":                                                       "no files and no queries",
	} {
		if _, err := preset.Parse("mine", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
