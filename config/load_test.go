package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"

	"guildgraph/config"
)

type model struct {
	Seed    int64              `json:"seed"`
	Theta   float64            `json:"theta"`
	Match   []string           `json:"match"`
	Weights map[string]float64 `json:"weights"`
}

func load(t *testing.T, yaml string, args ...string) (*config.Config, model, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "guildgraph.yaml")
	if err := os.WriteFile(file, []byte(yaml), 0o600); err != nil {
		t.Fatal(err)
	}
	flags := pflag.NewFlagSet("test", pflag.ContinueOnError)
	flags.String("server", "default", "")
	flags.StringArray("idle-zone", nil, "")
	config.Bind(flags, "server", "server")
	config.Bind(flags, "idle-zone", "graph.idle_zones")
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	m := model{Seed: 1, Theta: 0.1, Match: []string{"a", "b"}, Weights: map[string]float64{"attack": -1}}
	c, err := config.Load(file, flags, &m)
	return c, m, err
}

func TestFlagsBeatVariablesWhichBeatTheFile(t *testing.T) {
	t.Setenv("GUILDGRAPH_SERVER", "variable")
	t.Setenv("GUILDGRAPH_NEO4J_USER", "variable")
	t.Setenv("GUILDGRAPH_MODEL_SEED", "7")
	c, m, err := load(t, "server: file\nneo4j: {user: file, database: file}\nmodel: {seed: 3, match: [x], weights: {trade: 2}}", "--server=flag")
	if err != nil {
		t.Fatal(err)
	}
	if got := []string{c.Server, c.Neo4j.User, c.Neo4j.Database}; !cmp.Equal(got, []string{"flag", "variable", "file"}) {
		t.Errorf("got %q", got)
	}
	want := model{Seed: 7, Theta: 0.1, Match: []string{"x"}, Weights: map[string]float64{"attack": -1, "trade": 2}}
	if diff := cmp.Diff(want, m); diff != "" {
		t.Error(diff)
	}
}

func TestGraphSettingsStayUnsetUntilGiven(t *testing.T) {
	c, _, err := load(t, "graph: {day_start_hour: 0}", "--idle-zone=Hall, East")
	if err != nil {
		t.Fatal(err)
	}
	want := config.Graph{DayStartHour: new(0), IdleZones: &[]string{"Hall, East"}}
	if diff := cmp.Diff(want, c.Graph); diff != "" {
		t.Error(diff)
	}
	if c, _, _ = load(t, "graph: {idle_zones: []}"); c.Graph.IdleZones == nil || len(*c.Graph.IdleZones) != 0 {
		t.Errorf("an empty list of idle zones became %v", c.Graph.IdleZones)
	}
}

func TestAWrongSettingIsNamedWithTheRightOne(t *testing.T) {
	for yaml, want := range map[string]string{
		"neo4j: {url: x}":            "neo4j.url is not a setting; did you mean neo4j.uri?",
		"tie_minutes: 5":             "did you mean graph.tie_minutes?",
		"model: {sead: 1}":           "did you mean model.seed?",
		"sources: {a: {colums: []}}": "did you mean sources.a.columns?",
		"graph: {tie_minutes: 2.5}":  "graph.tie_minutes",
		"runs: {keep: many}":         "runs.keep",
		"runs: {keep: -1}":           "runs.keep cannot be negative",
		"neo4j: [":                   "cannot read",
	} {
		if _, _, err := load(t, yaml); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", yaml, err, want)
		}
	}
}

func TestOnlyANearMissOfAVariableIsRefused(t *testing.T) {
	t.Setenv("GUILDGRAPH_SERVICE_HOST", "set by Kubernetes")
	if _, _, err := load(t, ""); err != nil {
		t.Error(err)
	}
	t.Setenv("GUILDGRAPH_NEO4J_URL", "bolt://localhost")
	if _, _, err := load(t, ""); err == nil || !strings.Contains(err.Error(), "did you mean GUILDGRAPH_NEO4J_URI") {
		t.Errorf("got %v", err)
	}
}
