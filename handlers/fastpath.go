package handlers

import (
	"encoding/json"

	"github.com/gin-gonic/gin"

	"guildgraph/game"
	"guildgraph/handlers/internal/live"
)

// fastPath answers a request about one player that has no query parameters, without huma's
// binding of inputs. It returns an answer to encode, or the bytes of one. If it fails, the route's normal handler runs.
type fastPath func(snap *live.Snapshot, p *live.Player) (answer any, err error)

var jsonType = []string{"application/json"}

// tryFastPath reports whether it has answered the request.
func (api *router) tryFastPath(c *gin.Context, fast fastPath) bool {
	if fast == nil || c.Request.URL.RawQuery != "" {
		return false
	}
	snap, p, err := api.hub.Player(c.Param("server"), c.Param("id"))
	if err != nil {
		return false
	}
	answer, err := fast(snap, p)
	if err != nil {
		return false
	}
	c.Writer.Header()["Content-Type"] = jsonType
	if body, encoded := answer.([]byte); encoded {
		writeBody(c.Writer, body)
		return true
	}
	return writeJSON(c.Writer, answer) == nil
}

func fastRisk(snap *live.Snapshot, p *live.Player) (any, error) {
	if p.Prepared != nil && !snap.Outreach.HeldOut[p.ID] {
		return p.Prepared, nil
	}
	return new(riskOf(snap, p)), nil
}

// prepareRisk encodes a player's risk in advance. It is valid until they change guild or are held out.
func prepareRisk(run *live.Run, score *game.PlayerScore, play *live.Play) []byte {
	unmoved := &live.Player{ID: score.ID, PlayerStanding: game.PlayerStanding{Guild: score.Guild}, Score: score, Play: play}
	body, _ := json.Marshal(riskOf(&live.Snapshot{Index: &live.Index{Run: run}}, unmoved)) // A run was stored as JSON, so its values encode.
	return append(body, '\n')
}
