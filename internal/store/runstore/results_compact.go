package runstore

import (
	"guildgraph/game"
	"guildgraph/internal/intern"
)

// compact shrinks a decoded score, which has spare capacity in every slice and its own copy of every string.
// It puts the lists side by side, where one answer reads them with few cache misses.
func compact(p *game.PlayerScore, texts intern.Strings) {
	texts.Share(&p.Guild)
	reasonCount, tagCount := len(p.Reasons)+len(p.LapseReasons), len(p.Tags)
	for _, r := range p.Recommended {
		reasonCount, tagCount = reasonCount+len(r.Reasons), tagCount+len(r.Tags)
	}
	reasons, tags := make([]game.Reason, 0, reasonCount), make([]string, 0, tagCount)
	recommended := make([]game.Recommendation, 0, len(p.Recommended))
	p.Reasons, p.Tags, p.Recommended = moveTo(&reasons, p.Reasons), moveTo(&tags, p.Tags), moveTo(&recommended, p.Recommended)
	p.LapseReasons = moveTo(&reasons, p.LapseReasons)
	for i := range recommended {
		r := &recommended[i]
		r.Reasons, r.Tags = moveTo(&reasons, r.Reasons), moveTo(&tags, r.Tags)
		texts.Share(&r.Guild)
	}
	for i := range reasons {
		texts.Share(&reasons[i].Code)
		texts.Share(&reasons[i].Text)
	}
	for i := range tags {
		texts.Share(&tags[i])
	}
}

// moveTo adds items to a block that has room for them, and returns them there.
// They have no capacity to spare, so appending to them cannot overwrite a neighbour.
func moveTo[T any](block *[]T, items []T) []T {
	if len(items) == 0 {
		return nil
	}
	from := len(*block)
	*block = append(*block, items...)
	return (*block)[from:len(*block):len(*block)]
}
