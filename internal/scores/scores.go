// Package scores declares what a run says of each player and guild. The node
// properties, the exported columns and the API's sort orders all come from
// these two tables, so a new score is a field in package game and a row here.
package scores

import (
	"maps"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/lists"
)

type (
	player = game.PlayerScore
	guild  = game.GuildScore
)

// The scores that code refers to by name.
var (
	QuitRisk       = ofPlayer("quit_risk", func(p *player) *float64 { return p.QuitRisk })
	DamageIfQuit   = ofPlayer("damage_if_quit", func(p *player) *float64 { return p.DamageIfQuit })
	ExpectedDamage = ofPlayer("expected_damage", func(p *player) *float64 { return p.ExpectedDamage })
	ValueAtRisk    = ofPlayer("value_at_risk", func(p *player) *float64 { return p.ValueAtRisk })
	LapseRisk      = ofPlayer("lapse_risk", func(p *player) *float64 { return &p.LapseRisk })
	Clustering     = ofPlayer("clustering", func(p *player) *float64 { return &p.Clustering })
	WeightedDegree = ofPlayer("weighted_degree", func(p *player) *float64 { return &p.WeightedDegree })
	Recommended    = texts("recommended", func(p *player) []string {
		return lists.Map(p.Recommended, func(r game.Recommendation) string { return r.Guild })
	})
	LapseValueAtRisk = ofPlayer("lapse_value_at_risk", func(p *player) *float64 { return p.LapseValueAtRisk })

	ExpectedQuits   = ofGuild("expected_quits", func(g *guild) *float64 { return &g.ExpectedQuits })
	CollapseRisk    = ofGuild("collapse_risk", func(g *guild) *float64 { return &g.CollapseRisk })
	ExpectedLoss    = ofGuild("expected_loss", func(g *guild) *float64 { return g.ExpectedLoss })
	GuildClustering = ofGuild("clustering", func(g *guild) *float64 { return &g.Clustering })
)

// Players lists a player's scores, in the order of the exported columns. Add new ones at the end.
var Players = Table[player]{
	QuitRisk, DamageIfQuit, ExpectedDamage, ValueAtRisk, LapseRisk, Clustering, WeightedDegree,
	texts("reasons", func(p *player) []string { return lists.Map(p.Reasons, ReasonText) }),
	texts("reason_codes", func(p *player) []string { return lists.Map(p.Reasons, ReasonCode) }),
	texts("tags", func(p *player) []string { return p.Tags }),
	Recommended,
	{Name: "guild_at_cutoff", Type: Text, Value: func(p *player) any { return textOrNil(p.Guild) }},
	{Name: "damage_inferred", Type: Bool, Value: func(p *player) any { return p.Inferred }},
	texts("unknown_scores", func(p *player) []string { return UnknownScores(p.Unknown) }),
	texts("unknown_reasons", func(p *player) []string { return UnknownReasons(p.Unknown) }),
	LapseValueAtRisk,
	texts("lapse_reasons", func(p *player) []string { return lists.Map(p.LapseReasons, ReasonText) }),
	texts("lapse_reason_codes", func(p *player) []string { return lists.Map(p.LapseReasons, ReasonCode) }),
}

// Play lists what a run says of every player, active or not. The graph's last_played comes from sync instead.
var Play = Table[game.Play]{
	{Name: "stage", Type: Text, Value: func(p *game.Play) any { return textOrNil(string(p.Stage)) }},
	number("return_chance", func(p *game.Play) *float64 { return p.ReturnChance }, func(*game.Play) map[string]string { return nil }),
	{Name: "best_contact", Type: Text, Value: func(p *game.Play) any { return textOrNil(p.BestContact) }},
}

func textOrNil(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// Guilds lists a guild's scores likewise.
var Guilds = Table[guild]{
	{
		Name: "active_members", Type: Int, Value: func(g *guild) any { return g.ActiveMembers },
		Number: func(g *guild) *float64 { return new(float64(g.ActiveMembers)) },
	},
	ExpectedQuits, CollapseRisk, GuildClustering,
	texts("tags", func(g *guild) []string { return g.Tags }),
	texts("unknown_scores", func(g *guild) []string { return UnknownScores(g.Unknown) }),
	texts("unknown_reasons", func(g *guild) []string { return UnknownReasons(g.Unknown) }),
	ExpectedLoss,
	texts("reasons", func(g *guild) []string { return lists.Map(g.Reasons, ReasonText) }),
	texts("reason_codes", func(g *guild) []string { return lists.Map(g.Reasons, ReasonCode) }),
	ofNewcomers(NewcomerRetention, func(n *game.NewcomerRetention) *float64 { return &n.Value }),
	ofNewcomers(NewcomerRetention+"_low", func(n *game.NewcomerRetention) *float64 { return &n.Low }),
	ofNewcomers(NewcomerRetention+"_high", func(n *game.NewcomerRetention) *float64 { return &n.High }),
}

// NewcomerRetention names a guild's score, and starts the names of its interval's ends.
const NewcomerRetention = "newcomer_retention"

func ofNewcomers(name string, field func(*game.NewcomerRetention) *float64) Score[guild] {
	return ofGuild(name, func(g *guild) *float64 {
		if g.Newcomers == nil {
			return nil
		}
		return field(g.Newcomers)
	})
}

// ReasonText returns a reason's sentence.
func ReasonText(r game.Reason) string { return r.Text }

// ReasonCode returns a reason's stable name.
func ReasonCode(r game.Reason) string { return r.Code }

// UnknownScores lists, sorted, the scores that cannot be known.
func UnknownScores(unknown map[string]string) []string {
	if len(unknown) == 0 {
		return []string{}
	}
	return slices.Sorted(maps.Keys(unknown))
}

// UnknownReasons says why, in the order of UnknownScores.
func UnknownReasons(unknown map[string]string) []string {
	return lists.Map(UnknownScores(unknown), func(name string) string { return unknown[name] })
}

// WithUnknown returns the reasons with one more, unless that is empty. It does not change those given.
func WithUnknown(unknown map[string]string, name, why string) map[string]string {
	if why == "" {
		return unknown
	}
	all := map[string]string{name: why}
	maps.Copy(all, unknown)
	return all
}
