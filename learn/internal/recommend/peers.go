package recommend

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/progress"
	"guildgraph/learn/internal/borrow"
	"guildgraph/learn/internal/eval/metrics"
)

const (
	// maxPeers and peerExamples bound the cost of borrowing.
	maxPeers     = 4
	peerExamples = 600
)

// borrowed holds other servers' examples, in this server's columns.
type borrowed struct {
	servers  []string
	examples []example
	joins    int
}

// borrow takes examples from the peers with the most joins, up to this server's cutoff.
func (c *trainingSet) borrow(ctx context.Context) error {
	if distinct(c.trainable(game.Never)) >= borrow.Enough {
		return nil
	}
	peers := lists.Map(c.Peers, func(p borrow.Peer) *trainingSet {
		peer := newTrainingSet(c.comparablePart(p.History), c.Config, peerExamples)
		peer.server = p.Server
		return peer
	})
	slices.SortFunc(peers, func(a, b *trainingSet) int {
		return cmp.Or(cmp.Compare(b.recentJoins(), a.recentJoins()), cmp.Compare(a.server, b.server))
	})
	for _, peer := range peers[:min(len(peers), maxPeers)] {
		if peer.recentJoins() == 0 {
			break
		}
		if err := peer.collect(silently(ctx)); err != nil {
			return fmt.Errorf("learning from the server %s: %w", peer.server, err)
		}
		columns := lists.Map(c.features.Names(), peer.features.Index)
		columns[c.features.Index(GuildNet)] = -1 // No net is trained on a peer.
		examples := peer.trainable(game.Never)
		for _, e := range examples {
			e.rows = reorder(e.rows, columns)
			c.borrowed.examples = append(c.borrowed.examples, e)
		}
		if len(examples) > 0 {
			c.borrowed.servers, c.borrowed.joins = append(c.borrowed.servers, peer.server), c.borrowed.joins+distinct(examples)
		}
	}
	slices.Sort(c.borrowed.servers)
	return nil
}

// dropHarmfulPeers stops borrowing if a ranker that was trained before some joins does better
// on them without the peers. It returns the better of the two.
func (c *trainingSet) dropHarmfulPeers(ctx context.Context, with *ranker, before game.Time, heldOut []example) (*ranker, error) {
	lent := c.borrowed
	if lent.worth(with.joins) == 0 {
		return with, nil
	}
	c.borrowed = borrowed{}
	without, err := c.fitRanker(ctx, before, with)
	if err != nil || metrics.NDCG(lists.Map(heldOut, without.rank), 5) > metrics.NDCG(lists.Map(heldOut, with.rank), 5) {
		return without, err
	}
	c.borrowed = lent
	return with, nil
}

// comparablePart cuts a peer's history at this server's cutoff. If the peer had
// joins enough while its log was about as young as this one, it is cut there,
// since features such as join rates read differently in a log's first weeks.
func (c *trainingSet) comparablePart(peer *game.History) *game.History {
	peer = peer.Before(peer.Calendar.Day(c.history.Cutoff))
	days := len(c.history.Days) + 3*horizon
	if days < len(peer.Days) && len(findJoins(peer).between(0, days)) >= borrow.Enough {
		return peer.Before(peer.Days[days].Day)
	}
	return peer
}

// worth returns how many joins the borrowed examples count for beside a server's own. They make up what it lacks of borrow.Enough.
func (b *borrowed) worth(own int) int { return max(0, min(b.joins, borrow.Enough-own)) }

// weighted returns the borrowed examples, with weights that sum to their worth.
func (b *borrowed) weighted(own int) []example {
	if b.worth(own) == 0 {
		return nil
	}
	examples := slices.Clone(b.examples)
	for i := range examples {
		examples[i].weight = float64(b.worth(own)) / float64(len(examples))
	}
	return examples
}

// silently drops the progress reports of a step inside another.
func silently(ctx context.Context) context.Context {
	return progress.With(ctx, func(string, int64, int64) {})
}
