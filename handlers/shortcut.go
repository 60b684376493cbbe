package handlers

import (
	"bytes"
	"net/http"
	"strconv"

	"github.com/gin-gonic/gin"

	"guildgraph/handlers/internal/wire"
	"guildgraph/internal/game"
	"guildgraph/internal/live"
)

// shortcut answers the plainest form of a route about a player, without
// reflection. If it fails, the route's own handler says why.
type shortcut func(*live.View, *live.Player, wire.Object) (wire.Object, error)

var jsonType = []string{"application/json"}

// take reports whether the shortcut has answered.
func (s *service) take(c *gin.Context, short shortcut) bool {
	if short == nil || c.Request.URL.RawQuery != "" {
		return false
	}
	view, p, err := s.player(c.Param("server"), c.Param("id"))
	if err != nil {
		return false
	}
	buffer := buffers.Get().(*bytes.Buffer)
	defer release(buffer)
	buffer.Grow(8 << 10)
	body, err := short(view, p, append(buffer.AvailableBuffer(), '{'))
	if err != nil {
		return false
	}
	body = append(body, '}', '\n')
	header := c.Writer.Header()
	header["Content-Type"], header["Content-Length"] = jsonType, []string{strconv.Itoa(len(body))}
	c.Status(http.StatusOK)
	_, _ = c.Writer.Write(body) // It fails only if the caller has gone.
	return true
}

func riskShortcut(view *live.View, p *live.Player, o wire.Object) (wire.Object, error) {
	answer := riskOf(view, p)
	return answer.appendFields(o), nil
}

func (s *service) adviceShortcut(view *live.View, p *live.Player, o wire.Object) (wire.Object, error) {
	answer, err := s.advise(view, game.GuildSearch{Player: p.ID})
	if err != nil {
		return nil, err
	}
	return answer.appendFields(o), nil
}

func (a *riskAnswer) appendFields(o wire.Object) wire.Object {
	return a.PlayerRisk.AppendFields(a.Provenance.AppendFields(o))
}

func (a *adviceAnswer) appendFields(o wire.Object) wire.Object {
	o = a.AppendFields(o).TextOrNull("player", a.Player).Text("status", a.Status).Text("recommendation_id", a.RecommendationID)
	o = o.TextOrNull("experiment", a.Experiment).TextOrNull("arm", a.Arm).TextOrNull("model", a.Model).TextOrNull("fallback", a.Fallback)
	return wire.List(o.Texts("recommended", a.Recommended), "guilds", a.Guilds, func(o wire.Object, card guildCard) wire.Object {
		if o = append(o, '{').Text("id", card.ID); card.Name != "" {
			o = o.Text("name", card.Name)
		}
		return append(card.AppendFields(o.Int("size", card.Size)), '}')
	})
}
