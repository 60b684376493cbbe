package scorehistory

import (
	"math"
	"slices"

	"guildgraph/internal/identity"
)

// Series is one player's or guild's scores by run.
type Series struct {
	Runs []Run
	// Scores holds a list parallel to Runs for each name, with NaN for none.
	Scores [][]float64
}

// AppendTo adds one run's scores, of the names given, to the series under each present id.
func (t Table) AppendTo(all map[string]*Series, run Run, names []string, renames identity.Renames) {
	ids := slices.Clone(t.IDs)
	renames.Apply(ids)
	for row, id := range ids {
		if id == "" {
			continue
		}
		s := all[id]
		if s == nil {
			s = &Series{Scores: make([][]float64, len(names))}
			all[id] = s
		}
		s.Runs = append(s.Runs, run)
		for i, name := range names {
			value := math.NaN()
			if column := t.Scores[name]; column != nil {
				value = column[row]
			}
			s.Scores[i] = append(s.Scores[i], value)
		}
	}
}
