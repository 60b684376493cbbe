package graphdiff

import (
	"math"

	"github.com/cespare/xxhash/v2"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
)

// mix hashes a sequence, with SplitMix64's finaliser. Sets are hashed as sums
// of these, and players by their ids, so that neither order nor numbering counts.
func mix(values ...uint64) uint64 {
	var h uint64
	for _, v := range values {
		h += v + 0x9e3779b97f4a7c15
		h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
		h = (h ^ h>>27) * 0x94d049bb133111eb
		h ^= h >> 31
	}
	return h
}

func text(s string) uint64 { return xxhash.Sum64String(s) }

func hashPortrait(p game.Portrait) (sum uint64) {
	for column, value := range p {
		sum += mix(text(column), text(value))
	}
	return sum
}

// optional hashes a property that most nodes lack. It is 0 without values, so
// that adding a property leaves the stored fingerprints of those nodes valid.
func optional(name string, values ...string) (h uint64) {
	for _, value := range values {
		h = mix(h, text(name), text(value))
	}
	return h
}

func hashPlayer(p *derive.Player) uint64 {
	h := mix(text(p.Guild), uint64(p.FirstSeen), uint64(p.LastSeen), uint64(p.LastPlayed), hashPortrait(p.Portrait)) + hashFormer(p.Former)
	if p.Away {
		h += optional("transferred_to", p.AwayOn)
	}
	if p.Purchases > 0 {
		h += mix(uint64(p.Purchases), math.Float64bits(p.Spend))
	}
	return h
}

func hashFormer(f derive.Former) uint64 {
	return optional("former_ids", f.IDs...) + optional("former_names", f.Names...)
}

func hashGuild(g *derive.Guild) uint64 {
	h := mix(uint64(g.Size), hashPortrait(g.Portrait)) + hashFormer(g.Former)
	if g.MergedInto != "" {
		h += optional("merged_into", g.MergedInto)
	}
	return h
}

func hashStints(stints []derive.Stint) (sum uint64) {
	for _, s := range stints {
		h := mix(text(s.Guild), text(s.Rank), text(string(s.Reason)), uint64(s.Since), uint64(s.Until), uint64(s.KnownAt))
		if s.Joined {
			h = mix(h)
		}
		if s.NextGuild != "" {
			h = mix(h, text(s.NextGuild))
		}
		sum += h
	}
	return sum
}

func hashFriends(friends []derive.Friend) (sum uint64) {
	for _, f := range friends {
		sum += mix(text(f.ID), uint64(f.Since), uint64(f.Until), math.Float64bits(f.Intimacy))
	}
	return sum
}

type nameHashes struct {
	players   []uint64
	relations []string
}

func hashNames(names *game.Names) nameHashes {
	h := nameHashes{players: make([]uint64, len(names.Players)), relations: names.Relations}
	for p, id := range names.Players {
		h.players[p] = text(id)
	}
	return h
}

func (h nameHashes) day(r *game.DayRecord) (sum uint64) {
	if r.Coverage > 0 {
		sum = mix(uint64(math.Float32bits(r.Coverage)), uint64(r.PlayDays))
	}
	for _, p := range r.Presences {
		if !p.Listed {
			sum += mix(h.players[p.Player], uint64(math.Float32bits(p.Minutes))|uint64(p.Blanks)<<32)
		}
	}
	return sum
}

func (h nameHashes) ties(r *game.DayRecord) (sum uint64) {
	for _, t := range r.Ties {
		sum += mix(h.players[t.A]+h.players[t.B], uint64(math.Float32bits(t.Minutes)))
	}
	return sum
}

func (h nameHashes) interactions(r *game.DayRecord) (sum uint64) {
	for _, i := range r.Interactions {
		sum += mix(h.players[i.From], h.players[i.To], text(h.relations[i.Relation]), uint64(i.Count), math.Float64bits(i.Weight))
	}
	return sum
}
