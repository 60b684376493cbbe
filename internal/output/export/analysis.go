package export

import (
	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/output/table"
)

type analyzed struct {
	game.AnalyzedPlayer
	analysis *game.Analysis
}

var analysisColumns = []column[analyzed]{
	one("player", table.Text, func(p analyzed) any { return p.Player }),
	one("guild", table.Text, func(p analyzed) any { return p.Guild }),
	one("day", table.Date, func(p analyzed) any { return p.analysis.Day }),
	one("clustering", table.Float, func(p analyzed) any { return p.Clustering }),
	one("weighted_degree", table.Float, func(p analyzed) any { return p.WeightedDegree }),
	one("quits", table.Int, func(p analyzed) any { return p.Quits }),
	one("damage", table.Float, func(p analyzed) any { return p.Damage }),
	one("chain_damage", table.Float, func(p analyzed) any { return p.ChainDamage }),
	list("followed", table.Text, func(p analyzed) any { return lists.Map(p.Followed, func(b game.Blame) string { return b.Player }) }),
	list("blame", table.Float, func(p analyzed) any { return lists.Map(p.Followed, func(b game.Blame) float64 { return b.Share }) }),
	list("cliques", table.Int, func(p analyzed) any { return p.Cliques }),
	one("betweenness", table.Float, func(p analyzed) any { return p.Betweenness }),
	one("bridge", table.Bool, func(p analyzed) any { return p.Bridge }),
	one("inferred", table.Bool, func(p analyzed) any { return p.analysis.Inferred }),
	one("unknown_reason", table.Text, func(p analyzed) any { return orNull(p.analysis.UnknownReason) }),
}

// AnalysisColumns lists the columns that WriteAnalysis fills.
func AnalysisColumns() []table.Column {
	return lists.Map(analysisColumns, func(c column[analyzed]) table.Column { return c.Column })
}

// WriteAnalysis writes a row for each player, and closes the table.
func WriteAnalysis(out *table.Writer, a *game.Analysis) error {
	for _, p := range a.Players {
		if err := out.Write(lists.Map(analysisColumns, func(c column[analyzed]) any { return c.value(analyzed{p, a}, game.Outreach{}) })...); err != nil {
			return err
		}
	}
	return out.Close()
}
