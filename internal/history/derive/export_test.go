package derive

import (
	"math"

	"guildgraph/game"
	"guildgraph/internal/history/pages"
)

// CensusTies decodes a census, and returns the steps that History takes from its readings to its ties.
func CensusTies(pages pages.Archive, rules game.Rules) (func() (int, error), error) {
	decoded, err := newDeriver(pages, rules, math.MaxInt)
	if err != nil {
		return nil, err
	}
	keys, days := pages.Keys(), [][]game.Row{}
	for _, key := range keys {
		days = append(days, decoded.rows.Page(key))
	}
	return func() (ties int, err error) {
		ws := *decoded.workspace
		ws.resume(&state{})
		d := assemble(&ws, math.MaxInt)
		for i := 0; i < len(days) && err == nil; i++ {
			d.begin(keys[i].Day, game.Never)
			err = d.activity.findTies(d.activity.spans(days[i], nil))
			d.sightings.closePresences()
			ties += len(d.day.Ties)
		}
		return ties, err
	}, decoded.rows.Err()
}
