package handlers

import (
	"bytes"
	"net/http"
	"strconv"

	"github.com/gin-gonic/gin"

	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/handlers/internal/wire"
)

// fastPath answers a request about one player that has no query parameters, without
// reflection. It may build the body in buf. If it fails, the route's normal handler runs.
type fastPath func(snap *live.Snapshot, p *live.Player, buf []byte) (body []byte, err error)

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
	buffer := buffers.Get().(*bytes.Buffer)
	defer release(buffer)
	buffer.Grow(8 << 10)
	body, err := fast(snap, p, buffer.AvailableBuffer())
	if err != nil {
		return false
	}
	header := c.Writer.Header()
	header["Content-Type"], header["Content-Length"] = jsonType, []string{strconv.Itoa(len(body))}
	c.Status(http.StatusOK)
	_, _ = c.Writer.Write(body) // It fails only if the caller has gone.
	return true
}

func fastRisk(snap *live.Snapshot, p *live.Player, buf []byte) ([]byte, error) {
	if p.Prepared != nil && !snap.Outreach.HeldOut[p.ID] {
		return p.Prepared, nil
	}
	return appendRisk(buf, snap, p), nil
}

// prepareRisk encodes a player's risk in advance. It is valid until they change guild or are held out.
func prepareRisk(run *live.Run, score *game.PlayerScore) []byte {
	unmoved := &live.Player{ID: score.ID, PlayerStanding: game.PlayerStanding{Guild: score.Guild}, Score: score}
	return bytes.Clone(appendRisk(make([]byte, 0, 1<<10), &live.Snapshot{Index: &live.Index{Run: run}}, unmoved))
}

func appendRisk(body []byte, snap *live.Snapshot, p *live.Player) []byte {
	answer := riskOf(snap, p)
	return append(answer.appendFields(append(body, '{')), '}', '\n')
}

func (a *riskAnswer) appendFields(o wire.Object) wire.Object {
	return a.PlayerRisk.AppendFields(a.Provenance.AppendFields(o))
}

func (a *adviceAnswer) appendFields(o wire.Object) wire.Object {
	o = a.AppendFields(o).TextOrNull("player", a.Player).Text("status", a.Status).Text("recommendation_id", a.RecommendationID)
	o = o.TextOrNull("experiment", a.Experiment).TextOrNull("arm", a.Arm).TextOrNull("model", a.Model).TextOrNull("fallback", a.Fallback)
	if a.Language != "" {
		o = o.Text("language", a.Language)
	}
	return wire.List(o.Texts("recommended", a.Recommended), "guilds", a.Guilds, func(o wire.Object, card guildCard) wire.Object {
		if o = append(o, '{').Text("id", card.ID); card.Name != "" {
			o = o.Text("name", card.Name)
		}
		return append(card.AppendFields(o.Int("size", card.Size)), '}')
	})
}
