// Package lists has what the standard slices package lacks.
package lists

// Map returns f of each item. The result is never nil, so JSON and Cypher get an empty list and not null.
func Map[From, To any](items []From, f func(From) To) []To {
	out := make([]To, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}
