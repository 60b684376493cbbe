package wire

import (
	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/internal/scores"
)

// GuildFields are those of a Guild node. Any attr_ columns stand beside them.
type GuildFields struct {
	ID                    string   `json:"id"`
	Name                  string   `json:"name,omitempty"`
	FormerIDs             []string `json:"former_ids,omitempty"`
	FormerNames           []string `json:"former_names,omitempty"`
	Type                  string   `json:"type,omitempty"`
	Level                 any      `json:"level,omitempty"`
	Capacity              any      `json:"capacity,omitempty"`
	Open                  any      `json:"open,omitempty"`
	MinLevel              any      `json:"min_level,omitempty"`
	Classes               any      `json:"classes,omitempty"`
	Size                  int      `json:"size" doc:"Its members now."`
	Status                string   `json:"status" enum:"scored,empty,new,no_run" doc:"empty: it had no members at the cutoff, and has none now. new: it had none then."`
	ActiveMembers         *int     `json:"active_members"`
	ExpectedQuits         *float64 `json:"expected_quits" doc:"In the 7 days after the cutoff."`
	ExpectedLoss          *float64 `json:"expected_loss" doc:"The value of the members that it is expected to lose. The brief ranks incidents by it."`
	LossReason            string   `json:"loss_reason,omitempty" doc:"Where most of expected_loss comes from."`
	MergedInto            string   `json:"merged_into,omitempty"`
	NewcomerRetention     *float64 `json:"newcomer_retention" doc:"The share of its joiners who still play two weeks on, less what their earlier play predicted. An association, not a cause."`
	NewcomerRetentionLow  *float64 `json:"newcomer_retention_low" doc:"With newcomer_retention_high, its 95% interval."`
	NewcomerRetentionHigh *float64 `json:"newcomer_retention_high"`
	CollapseRisk          *float64 `json:"collapse_risk" doc:"The probability of losing half its active members within four weeks."`
	Clustering            *float64 `json:"clustering"`
	Tags                  []string `json:"tags"`
	HeldOut               bool     `json:"held_out" doc:"A running campaign leaves this guild alone, to compare with those that it looks after."`
	Unknown
	// Explanation is of ExpectedQuits.
	Explanation
	Provenance
}

// Guild is a guild in full.
type Guild struct {
	_ struct{} `additionalProperties:"true"`
	GuildFields
	portrait map[string]any
}

// MarshalJSON adds the attr_ columns.
func (g Guild) MarshalJSON() ([]byte, error) { return withAttributes(g.GuildFields, g.portrait) }

// GuildOf returns a guild in full.
func GuildOf(snap *live.Snapshot, g *live.Guild) Guild {
	portrait := g.Portrait.Typed()
	fields := GuildFields{
		ID: g.ID, Name: g.Portrait[game.AttrName], Type: g.Portrait[game.AttrType], Level: portrait[game.AttrLevel],
		Capacity: portrait[game.AttrCapacity], Open: portrait[game.AttrOpen], MinLevel: portrait[game.AttrMinLevel], Classes: portrait[game.AttrClasses],
		Size: g.Size, Status: guildStatus(snap, g), Tags: []string{}, Unknown: UnknownOf(nil), Provenance: ProvenanceOf(snap),
		HeldOut: snap.Outreach.HeldOutGuilds[g.ID], Explanation: Explain(nil), MergedInto: g.MergedInto,
	}
	if g.Former != nil {
		fields.FormerIDs, fields.FormerNames = g.Former.IDs, g.Former.Names
	}
	if s := g.Score; s != nil {
		fields.ActiveMembers, fields.Tags, fields.Unknown = &s.ActiveMembers, OrEmpty(s.Tags), UnknownOf(s.Unknown)
		fields.ExpectedQuits, fields.CollapseRisk = scores.ExpectedQuits.Number(s), scores.CollapseRisk.Number(s)
		fields.ExpectedLoss, fields.Clustering = scores.ExpectedLoss.Number(s), scores.GuildClustering.Number(s)
		fields.Explanation, fields.LossReason = Explain(s.Reasons), s.LossReason
		if n := s.Newcomers; n != nil {
			fields.NewcomerRetention, fields.NewcomerRetentionLow, fields.NewcomerRetentionHigh = &n.Value, &n.Low, &n.High
		}
	}
	return Guild{GuildFields: fields, portrait: portrait}
}

func guildStatus(snap *live.Snapshot, g *live.Guild) string {
	switch {
	case snap.Run == nil:
		return "no_run"
	case g.Score != nil:
		return "scored"
	case g.Size == 0:
		return "empty"
	}
	return "new"
}
