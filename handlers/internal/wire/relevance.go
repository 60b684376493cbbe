package wire

import (
	"strings"

	"guildgraph/internal/fold"
	"guildgraph/internal/lists"
)

// byRelevance names the order that depends on the search, and so is never cached.
const byRelevance = "relevance"

// relevanceOrder puts the closest matches of a search first.
func (c columns[T]) relevanceOrder(q, direction string) Order[T] {
	return Order[T]{byRelevance, func(item T) SortKey {
		return keyOf(relevance(q, c.aliases(item)), direction, c.id(item))
	}}
}

// relevance ranks the exact id first, then an id or a name that starts with q, then
// one that holds it. Within those two, it is the share of the text that q covers, less a little if the text is a former one.
func relevance(q string, aliases []string) (best float64) {
	if q == aliases[0] {
		return 3
	}
	q = fold.Text(q)
	for i, text := range lists.Map(aliases, fold.Text) {
		covered := float64(len(q)) / float64(max(1, len(text)))
		if i >= 2 {
			covered *= 0.99
		}
		switch {
		case strings.HasPrefix(text, q):
			best = max(best, 1+covered)
		case strings.Contains(text, q):
			best = max(best, covered)
		}
	}
	return best
}
