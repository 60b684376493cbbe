package risk

import (
	"cmp"
	"container/heap"
	"slices"
)

// Choose picks at most size of the members in quitRisks, each time the one who adds most to the value that is
// expected to leave with those picked. Followers whom they share count once, so gains only fall, and a
// gain is worked out again only when it reaches the top (Leskovec et al., 2007). stays is as in Of.
func (c *Cascades) Choose(quitRisks map[string]float64, size int, stays func(id string) bool) (players []string, gains []float64) {
	// unclaimed holds each player's value, times the chance that no pick takes them out of their guild.
	unclaimed := slices.Clone(c.Values)
	for i, id := range c.Players {
		if stays != nil && !stays(id) {
			unclaimed[i] = 0
		}
	}
	gain := func(p pick) float64 {
		sum := unclaimed[p.row]
		for k := c.Starts[p.row]; k < c.Starts[p.row+1]; k++ {
			sum += float64(c.Chances[k]) * unclaimed[c.Followers[k]]
		}
		return p.risk * sum
	}
	var queue picks
	for id, risk := range quitRisks {
		if row, ok := c.members[id]; ok {
			p := pick{row: row, risk: risk}
			p.gain = gain(p)
			queue = append(queue, p)
		}
	}
	for heap.Init(&queue); len(queue) > 0 && len(players) < size; {
		if top := &queue[0]; top.round < len(players) {
			top.gain, top.round = gain(*top), len(players)
			heap.Fix(&queue, 0)
			continue
		}
		p := heap.Pop(&queue).(pick)
		players, gains = append(players, c.Players[p.row]), append(gains, p.gain)
		unclaimed[p.row] *= 1 - p.risk
		for k := c.Starts[p.row]; k < c.Starts[p.row+1]; k++ {
			unclaimed[c.Followers[k]] *= 1 - p.risk*float64(c.Chances[k])
		}
	}
	return players, gains
}

// pick is a candidate, with their gain as of a number of picks.
type pick struct {
	row        int32
	round      int
	risk, gain float64
}

// picks is a heap. Where values are purchases most gains are 0, and the risk decides.
type picks []pick

func (h picks) Len() int { return len(h) }
func (h picks) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(h[j].gain, h[i].gain), cmp.Compare(h[j].risk, h[i].risk), cmp.Compare(h[i].row, h[j].row)) < 0
}
func (h picks) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *picks) Push(x any)   { *h = append(*h, x.(pick)) }
func (h *picks) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
