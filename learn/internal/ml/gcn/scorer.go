package gcn

import (
	"fmt"
	"sync"

	"guildgraph/learn/internal/ml/kernel"
	"guildgraph/learn/internal/ml/parallel"
)

// A Scorer scores players against a fixed list of guilds. It is safe for concurrent use.
//
// The MLP's first layer is a player's half plus a guild's half, so a pair costs only the second.
type Scorer struct {
	model   *Model
	guilds  kernel.Matrix // each guild's half
	all     []int32
	scratch sync.Pool
}

type scoreScratch struct {
	player, first, second kernel.Matrix
}

// Scorer prepares to score against guilds, whose embeddings come one after another, as in
// Embeddings.Guilds.Data.
func (m *Model) Scorer(guilds []float32) (*Scorer, error) {
	size := m.shape.EmbeddingSize()
	if len(guilds)%size != 0 {
		return nil, fmt.Errorf("guildnet: %d numbers are not whole guild embeddings of %d", len(guilds), size)
	}
	count := len(guilds) / size
	s := &Scorer{model: m, guilds: kernel.NewMatrix(count, m.shape.Hidden1), all: sequence(nil, count)}
	kernel.Mul(s.guilds, kernel.View(count, size, guilds), m.weights.hidden[0].w.RowRange(size, 2*size))
	s.scratch.New = func() any {
		return &scoreScratch{
			player: kernel.NewMatrix(1, m.shape.Hidden1),
			first:  kernel.NewMatrix(blockRows, m.shape.Hidden1),
			second: kernel.NewMatrix(blockRows, m.shape.Hidden2),
		}
	}
	return s, nil
}

// ScoreAll sets scores[g] for every guild g.
func (s *Scorer) ScoreAll(scores, embedding []float32) error {
	return s.Score(scores, embedding, s.all)
}

// Score sets scores[i] to how well guilds[i] suits the player with that embedding. Higher is better,
// and only differences for one player have meaning: they are log odds of preferring one guild.
func (s *Scorer) Score(scores, embedding []float32, guilds []int32) error {
	if err := s.check(scores, embedding, guilds); err != nil {
		return err
	}
	buffers, _ := s.scratch.Get().(*scoreScratch)
	defer s.scratch.Put(buffers)
	w, size := s.model.weights, len(embedding)
	kernel.Affine(buffers.player, kernel.View(1, size, embedding), w.hidden[0].w.RowRange(0, size), w.hidden[0].bias)
	for b := range parallel.Chunks(len(guilds), blockRows) {
		lo, hi := block(guilds, b)
		first, second := buffers.first.RowRange(0, hi-lo), buffers.second.RowRange(0, hi-lo)
		for k, g := range guilds[lo:hi] {
			kernel.Add(first.Row(k), buffers.player.Data, s.guilds.Row(int(g)))
		}
		kernel.ReLU(first.Data)
		w.hidden[1].activate(second, first)
		for k := range second.Rows {
			scores[lo+k] = kernel.Dot(second.Row(k), w.output)
		}
	}
	return nil
}

func (s *Scorer) check(scores, embedding []float32, guilds []int32) error {
	if size := s.model.shape.EmbeddingSize(); len(embedding) != size {
		return fmt.Errorf("guildnet: the player's embedding has %d numbers, not %d", len(embedding), size)
	}
	if len(scores) != len(guilds) {
		return fmt.Errorf("guildnet: room for %d scores, but %d guilds", len(scores), len(guilds))
	}
	for _, g := range guilds {
		if !within(g, s.guilds.Rows) {
			return fmt.Errorf("guildnet: guild %d is not among the scorer's %d", g, s.guilds.Rows)
		}
	}
	return nil
}
