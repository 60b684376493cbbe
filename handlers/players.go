package handlers

import (
	"context"
	"net/http"

	"guildgraph/handlers/internal/wire"

	"guildgraph/internal/live"
)

func (s *service) playerRoutes() {
	register(s, route{
		id: "list-players", path: underServer + "/players", tag: "Players", summary: "Players, ranked, filtered or searched",
		details: "By default, whom to look after first.", errors: []int{http.StatusConflict},
	}, s.listPlayers)

	register(s, route{
		id: "get-player", path: underServer + "/players/{id}", tag: "Players", summary: "A player",
	}, func(_ context.Context, in *wire.IDPath) (wire.Player, error) {
		view, p, err := s.player(in.Server, in.ID)
		if err != nil {
			return wire.Player{}, err
		}
		return wire.PlayerOf(view, p), nil
	})

	register(s, route{
		id: "get-similar", path: underServer + "/players/{id}/similar", tag: "Players", summary: "The nearest players by embedding",
	}, s.similarPlayers)
}

func (s *service) listPlayers(_ context.Context, in *struct {
	wire.ServerPath
	wire.PlayerFilter
	Guild string `query:"guild" doc:"Only those who are in this guild now."`
}) (wire.Page[wire.Player], error) {
	if in.Guild != "" {
		return s.members(in.Server, in.Guild, &in.PlayerFilter)
	}
	view, err := s.hub.View(in.Server)
	if err != nil {
		return wire.Page[wire.Player]{}, err
	}
	o := in.Order()
	return in.Page(view, live.Memo(view.Roll, o.Name, func() []*live.Player { return o.Sort(view.Players) }))
}

func (s *service) members(server, id string, f *wire.PlayerFilter) (wire.Page[wire.Player], error) {
	view, g, err := s.guild(server, id)
	if err != nil {
		return wire.Page[wire.Player]{}, err
	}
	return f.Page(view, f.Order().Sort(g.Members))
}
