package handlers

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/gonum"

	"guildgraph/handlers/internal/live"
	"guildgraph/handlers/internal/wire"
	"guildgraph/internal/lists"
)

type similarPlayer struct {
	wire.Person
	Similarity float64 `json:"similarity" doc:"The cosine of the two embeddings."`
}

type similarAnswer struct {
	wire.Provenance
	ID     string          `json:"id"`
	Status string          `json:"status" doc:"As for risk. A player with no embedding has no items."`
	Items  []similarPlayer `json:"items"`
}

// topOf is the input of a route that lists the top results for one player or guild.
type topOf struct {
	wire.IDPath
	Limit int `query:"limit" minimum:"1" maximum:"100" default:"10"`
}

func (h *playerRoutes) similarPlayers(_ context.Context, in *topOf) (*similarAnswer, error) {
	snap, p, err := h.hub.Player(in.Server, in.ID)
	if err != nil {
		return nil, err
	}
	items := lists.Map(nearest(snap, p, in.Limit), func(near wire.SortKey) similarPlayer { return similarPlayer{wire.PersonOf(snap, near.ID), near.Value} })
	return &similarAnswer{wire.ProvenanceOf(snap), p.ID, wire.ScoresOf(snap, p).Status, items}, nil
}

func nearest(snap *live.Snapshot, p *live.Player, limit int) (best []wire.SortKey) {
	if p.Score == nil {
		return nil
	}
	own := p.Score.Embedding
	length := dot(own, own)
	for _, other := range snap.Players() {
		if other == p || other.Score == nil || len(other.Score.Embedding) != len(own) {
			continue
		}
		theirs := other.Score.Embedding
		near := wire.SortKey{Value: dot(own, theirs) / math.Sqrt(length*dot(theirs, theirs)), ID: other.ID}
		if math.IsNaN(near.Value) || len(best) == limit && near.Compare(best[limit-1]) > 0 {
			continue
		}
		i, _ := slices.BinarySearchFunc(best, near, wire.SortKey.Compare)
		best = slices.Insert(best, i, near)
		best = best[:min(len(best), limit)]
	}
	return best
}

func dot(a, b []float32) float64 { return gonum.Implementation{}.Dsdot(len(a), a, 1, b, 1) }
