package learn_test

import (
	"math"
	"testing"

	"guildgraph/game"
	"guildgraph/learn"
)

func TestACascadeAgreesWithItsPlayersScores(t *testing.T) {
	r := smallResults()
	cascades, followers := must(learn.OpenCascades(r)), 0
	for _, p := range r.Players {
		c := cascades.Of([]string{p.ID, "nobody", p.ID}, nil)
		if p.Guild == "" {
			if c.ExpectedLoss != 0 || c.Followers != nil {
				t.Fatalf("%s is in no guild, yet %+v", p.ID, c)
			}
			continue
		}
		if math.Abs(c.ExpectedLoss**p.QuitRisk-*p.ValueAtRisk) > 1e-9*(1+c.ExpectedLoss) || c.ExpectedFollowers > *p.DamageIfQuit+1e-5 {
			t.Fatalf("%s: %+v against value at risk %v and damage %v", p.ID, c, *p.ValueAtRisk, *p.DamageIfQuit)
		}
		for _, f := range c.Followers {
			if followers++; f.Guild != p.Guild || f.Player == p.ID || !(f.Probability > 0 && f.Probability < 1) {
				t.Fatalf("%s of %s is followed by %+v", p.ID, p.Guild, f)
			}
		}
	}
	if followers == 0 {
		t.Error("no one has a follower")
	}
}

func TestDamagedCascadesAreRefused(t *testing.T) {
	whole := smallResults().Models["cascades"]
	for name, models := range map[string]map[string][]byte{
		"missing": nil, "cut short": {"cascades": whole[:len(whole)/2]}, "newer": {"cascades": append([]byte{200}, whole[1:]...)},
	} {
		if _, err := learn.OpenCascades(&game.Results{Models: models}); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
