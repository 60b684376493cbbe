package config_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"guildgraph/config"
	"guildgraph/learn"
)

const sample = "../guildgraph.example.yaml"

func TestTheSampleFileSetsTheDefaults(t *testing.T) {
	model := learn.DefaultOptions()
	got, err := config.Load(sample, &pflag.FlagSet{}, &model)
	if err != nil {
		t.Fatal(err)
	}
	want, _, err := load(t, "")
	if diff := cmp.Diff(want, got) + cmp.Diff(learn.DefaultOptions(), model); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func uncommented(t *testing.T) []byte {
	text, err := os.ReadFile(sample)
	if err != nil {
		t.Fatal(err)
	}
	return regexp.MustCompile(`(?m)^( *)# ([ -]*[a-z_]+:( |$))`).ReplaceAll(text, []byte("$1$2"))
}

func TestTheSampleFileShowsEverySetting(t *testing.T) {
	var shown map[string]any
	if err := yaml.Unmarshal(uncommented(t), &shown); err != nil {
		t.Fatal(err)
	}
	if missing := append(config.Unshown("", config.Config{}, shown), config.Unshown("model.", learn.Options{}, shown["model"])...); missing != nil {
		t.Errorf("it lacks %q", missing)
	}
}

func TestTheSampleFilesExamplesAreValid(t *testing.T) {
	file := filepath.Join(t.TempDir(), "guildgraph.yaml")
	if err := os.WriteFile(file, uncommented(t), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("ASIA_PASSWORD", "secret")
	model := learn.DefaultOptions()
	got, err := config.Load(file, &pflag.FlagSet{}, &model)
	if err != nil {
		t.Fatal(err)
	}
	if err := model.Validate(); err != nil || len(got.Sources) != 5 || len(got.Experiments) != 1 || len(model.Recommend.Tags) != 2 {
		t.Errorf("got %+v and %v", got, err)
	}
}
