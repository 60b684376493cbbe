package estimate_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"guildgraph/internal/estimate"
)

// singles is a share in which every case is a group of its own.
func singles(events, cases int) estimate.Sample {
	s := estimate.Sample{Share: true}
	for i := range cases {
		s.Groups = append(s.Groups, estimate.Group{Sum: estimate.One(i < events), Cases: 1})
	}
	return s
}

func near(t *testing.T, got estimate.Range, low, high, within float64) {
	t.Helper()
	if math.Abs(*got.Low-low) > within || math.Abs(*got.High-high) > within {
		t.Errorf("got %.4f to %.4f, want %.4f to %.4f", *got.Low, *got.High, low, high)
	}
}

func TestASharesIntervalIsWilsons(t *testing.T) {
	// (0.1 + z²/2000 ± z √(0.09/1000 + z²/4000000)) / (1 + z²/1000), z = 1.96
	near(t, singles(100, 1000).Range(), 0.0829, 0.1202, 2e-4)
	// z² / (1000 + z²)
	near(t, singles(0, 1000).Range(), 0, 0.0038, 1e-4)
}

func TestAMeansIntervalIsStudents(t *testing.T) {
	var s estimate.Sample
	for _, x := range []float64{1, 2, 3, 4, 5} {
		s.Groups = append(s.Groups, estimate.Group{Sum: x, Cases: 1})
	}
	// 3 ± 2.776 √(2.5/5)
	near(t, s.Range(), 1.0368, 4.9632, 1e-3)
}

func TestCasesThatMoveTogetherCountAsOne(t *testing.T) {
	alone, together := singles(30, 100), singles(30, 100)
	for i, g := range together.Groups {
		together.Groups[i] = estimate.Group{Sum: 8 * g.Sum, Cases: 8}
	}
	near(t, together.Range(), *alone.Range().Low, *alone.Range().High, 1e-9)
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		a, b estimate.Sample
		want estimate.Verdict
	}{
		{singles(60, 100), singles(30, 100), estimate.Higher},
		{singles(30, 100), singles(60, 100), estimate.Lower},
		{singles(33, 100), singles(30, 100), estimate.Unclear},
		{singles(9, 9), singles(0, 100), estimate.TooFew},
		{singles(6, 100), singles(0, 100), estimate.TooFew},
		{singles(0, 0), singles(30, 100), estimate.TooFew},
	} {
		if got := estimate.Compare(c.a, c.b, estimate.Alpha).Verdict; got != c.want {
			t.Errorf("%d cases against %d: got %s, want %s", c.a.Cases(), c.b.Cases(), got, c.want)
		}
	}
}

func TestEqualSidesOfUnevenGroupsRarelyDiffer(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	side := func(groups int) estimate.Sample {
		s := estimate.Sample{Share: true}
		for range groups {
			g, rate := estimate.Group{Cases: math.Ceil(5 * math.Exp(dice.NormFloat64()))}, math.Pow(dice.Float64(), 5)
			for range int(g.Cases) {
				g.Sum += estimate.One(dice.Float64() < rate)
			}
			s.Groups = append(s.Groups, g)
		}
		return s
	}
	const trials = 2000
	alarms := 0
	for range trials {
		if v := estimate.Compare(side(60), side(15), estimate.Alpha).Verdict; v == estimate.Higher || v == estimate.Lower {
			alarms++
		}
	}
	t.Logf("%d false alarms in %d", alarms, trials)
	if alarms > trials*estimate.Alpha {
		t.Errorf("%d false alarms in %d", alarms, trials)
	}
}
