package linear

import (
	"math"
	"slices"
	"strconv"
)

// Stored is an Additive whose terms name their features, so that it suits a
// table with other columns than it was fitted on. The JSON names are a stored format.
type Stored struct {
	Intercept float64      `json:"intercept"`
	Terms     []StoredTerm `json:"terms"`
}

// StoredTerm adds Weight × (x / (|x| + Scale) − Mean) for a feature's value x, and
// nothing if it is missing. A Missing term has 1 for that fraction if it is, and else 0.
type StoredTerm struct {
	Feature string  `json:"feature"`
	Missing bool    `json:"missing,omitempty"`
	Scale   float64 `json:"scale"`
	Mean    float64 `json:"mean"`
	Weight  float64 `json:"weight"`
}

// Store returns the model with its columns' names, to four digits.
func (a *Additive) Store(names []string) *Stored {
	s := &Stored{Intercept: Round(a.Expected())}
	for j, t := range a.Terms {
		if a.Weights[j] != 0 {
			s.Terms = append(s.Terms, StoredTerm{names[t.Column], t.Missing, Round(t.Scale), Round(t.Mean), Round(a.Weights[j] * t.Factor)})
		}
	}
	return s
}

// Round keeps four significant digits, which is all that a fitted weight means.
func Round(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 4, 64), 64)
	return rounded
}

// Bind returns the model for a table with the named columns. A feature that is not among them counts as missing.
func (s *Stored) Bind(names []string) *Additive {
	a, intercept := &Additive{}, s.Intercept
	for _, stored := range s.Terms {
		t := term{Missing: stored.Missing, Scale: stored.Scale, Mean: stored.Mean, Factor: 1}
		column := slices.Index(names, stored.Feature)
		if column < 0 {
			intercept += stored.Weight * t.value([]float32{float32(math.NaN())})
			continue
		}
		t.Column = column
		a.Terms, a.Weights = append(a.Terms, t), append(a.Weights, stored.Weight)
	}
	a.Weights = append(a.Weights, intercept)
	return a
}
