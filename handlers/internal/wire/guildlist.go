package wire

import (
	"slices"

	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/internal/fold"
	"guildgraph/internal/scores"
)

// GuildFilter is the input of a list of guilds.
type GuildFilter struct {
	ServerPath
	Paged
	ByColumn
	Sort             string `query:"sort" maxLength:"200" default:"collapse_risk" doc:"A score, such as collapse_risk, expected_loss, expected_quits, active_members or clustering; or size or id; or relevance to q; or a portrait column, such as level or attr_points."`
	Q                string `query:"q" maxLength:"200" doc:"Part of a present or former id or name, in any letter case, with or without accents."`
	Status           string `query:"status" enum:"scored,empty,new,no_run"`
	Tag              string `query:"tag"`
	MinActiveMembers int    `query:"min_active_members" minimum:"0"`
}

var guildColumns = columns[*live.Guild]{
	items:    "guilds",
	standard: []string{game.AttrName, game.AttrType, game.AttrLevel, game.AttrCapacity, game.AttrOpen, game.AttrMinLevel, game.AttrClasses},
	all:      func(snap *live.Snapshot) []*live.Guild { return snap.Guilds() },
	id:       func(g *live.Guild) string { return g.ID },
	portrait: func(g *live.Guild) game.Portrait { return g.Portrait },
	former:   func(g *live.Guild) *game.Former { return g.Former },
	extra: withScores(scores.Guilds, func(g *live.Guild) *game.GuildScore { return g.Score }, map[string]cell[*live.Guild]{
		"size": func(g *live.Guild) any { return float64(g.Size) },
		"id":   func(g *live.Guild) any { return g.ID },
	}),
}

// Page lists the server's guilds.
func (f *GuildFilter) Page(snap *live.Snapshot) (Page[Guild], error) {
	order, meets, err := guildColumns.resolve(snap, f.Sort, f.Q, f.ByColumn)
	if err != nil {
		return Page[Guild]{}, err
	}
	search := fold.Text(f.Q)
	return PageOf(snap, f.Paged, order, guildColumns.sorted(snap, order, search), func(g *live.Guild) bool {
		return f.passes(g.Score) && (f.Status == "" || guildStatus(snap, g) == f.Status) && guildColumns.matches(search, g) && meets(g)
	}, func(g *live.Guild) Guild { return GuildOf(snap, g) })
}

func (f *GuildFilter) passes(s *game.GuildScore) bool {
	if s == nil {
		return f.Tag == "" && f.MinActiveMembers == 0
	}
	return (f.Tag == "" || slices.Contains(s.Tags, f.Tag)) && s.ActiveMembers >= f.MinActiveMembers
}
