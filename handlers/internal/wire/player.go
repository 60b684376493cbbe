package wire

import (
	"time"

	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/internal/lists"
	"guildgraph/internal/scores"
)

// PlayerFields are those of a Player node. Any attr_ columns stand beside them.
type PlayerFields struct {
	PlayerRisk
	Name           string     `json:"name,omitempty"`
	Level          any        `json:"level,omitempty" doc:"A number, unless the log gave a text."`
	Class          string     `json:"class,omitempty"`
	Race           string     `json:"race,omitempty"`
	Account        string     `json:"account,omitempty"`
	Spend          *float64   `json:"spend,omitempty" doc:"Their purchases net of refunds."`
	FormerIDs      []string   `json:"former_ids,omitempty"`
	FormerNames    []string   `json:"former_names,omitempty"`
	GuildName      string     `json:"guild_name,omitempty"`
	TransferredTo  string     `json:"transferred_to,omitempty" doc:"The server that they have moved to."`
	FirstSeen      *time.Time `json:"first_seen"`
	LastSeen       *time.Time `json:"last_seen" doc:"When any log last showed them, a roster too."`
	LastPlayed     *time.Time `json:"last_played" doc:"Their latest reading, session, action or rise in a number. Null if the logs show none."`
	Clustering     *float64   `json:"clustering"`
	WeightedDegree *float64   `json:"weighted_degree"`
	Tags           []string   `json:"tags"`
	Recommended    []string   `json:"recommended" doc:"Guild ids as the run ranked them. The recommendations route also allows for what has changed since."`
	Mark           *game.Mark `json:"mark,omitempty" doc:"What the team has done about them, if anything."`
	Provenance
}

// Player is a player in full.
type Player struct {
	_ struct{} `additionalProperties:"true"`
	PlayerFields
	portrait map[string]any
}

// MarshalJSON adds the attr_ columns.
func (p Player) MarshalJSON() ([]byte, error) { return withAttributes(p.PlayerFields, p.portrait) }

// PlayerOf returns a player in full.
func PlayerOf(snap *live.Snapshot, p *live.Player) Player { return playerOf(snap, p, p.Score) }

func playerOf(snap *live.Snapshot, p *live.Player, score *game.PlayerScore) Player {
	portrait := p.Portrait.Typed()
	fields := PlayerFields{
		PlayerRisk: riskOf(snap, p, score), Provenance: ProvenanceOf(snap),
		Name: p.Portrait[game.AttrName], Level: portrait[game.AttrLevel], Class: p.Portrait[game.AttrClass], Race: p.Portrait[game.AttrRace],
		GuildName: GuildName(snap, p.Guild), FirstSeen: TimeOrNull(p.FirstSeen), LastSeen: TimeOrNull(p.LastSeen), LastPlayed: TimeOrNull(p.LastPlayed),
		Account: p.Account, TransferredTo: p.TransferredTo, Spend: p.Spend, Tags: []string{}, Recommended: []string{}, Mark: snap.Outreach.PlayerMark(p.ID, time.Now()),
	}
	if p.Former != nil {
		fields.FormerIDs, fields.FormerNames = p.Former.IDs, p.Former.Names
	}
	if score != nil {
		fields.Clustering, fields.WeightedDegree, fields.Tags = scores.Clustering.Number(score), scores.WeightedDegree.Number(score), OrEmpty(score.Tags)
		fields.Recommended = lists.Map(score.Recommended, func(r game.Recommendation) string { return r.Guild })
	}
	return Player{PlayerFields: fields, portrait: portrait}
}

// TimeOrNull returns nil for the zero time.
func TimeOrNull(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return &t
}
