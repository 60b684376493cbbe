package where_test

import (
	"errors"
	"testing"
	"time"

	"guildgraph/game"
	"guildgraph/internal/where"
)

func TestConditions(t *testing.T) {
	noon := time.Date(2025, 2, 3, 12, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		text  string
		value any
		want  bool
	}{
		{"quit_risk>0.2", 0.25, true}, {"quit_risk>0.2", 0.2, false}, {"quit_risk<0.2", nil, false},
		{"size >= 3", 3, true}, {"stage=away", game.StageAway, true}, {"stage!=away", "gone", true},
		{"stage=", nil, true}, {"stage!=", nil, false}, {"held_out=false", false, true}, {"tags=raider", []string{"new", "raider"}, true},
		{"last_played>=2025-02-03", noon, true}, {"last_played<2025-02-03", noon, false}, {"level>5", "n/a", false},
	} {
		if cond, err := where.Parse(c.text); err != nil || cond.Holds(c.value) != c.want {
			t.Errorf("%s of %v: got %v and %v", c.text, c.value, !c.want, err)
		}
	}
	for _, text := range []string{"", "level", "level>", "=3"} {
		if _, err := where.Parse(text); !errors.Is(err, game.ErrInvalid) {
			t.Errorf("%q gives %v", text, err)
		}
	}
}
