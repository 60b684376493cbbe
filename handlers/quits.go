package handlers

import (
	"cmp"
	"context"
	"slices"
	"time"

	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/handlers/internal/wire"
	"guildgraph/internal/lists"
)

type guildQuit struct {
	Player       string          `json:"player"`
	Name         string          `json:"name,omitempty"`
	Until        time.Time       `json:"until" doc:"When they left."`
	KnownAt      time.Time       `json:"known_at"`
	Reason       game.QuitReason `json:"reason" enum:"left,kicked,disbanded"`
	DamageCaused float64         `json:"damage_caused" doc:"The blame that later quits gave this one."`
	To           *string         `json:"to" doc:"Their next guild, if any by the cutoff."`
	ToName       string          `json:"to_name,omitempty"`
	Followed     []leader        `json:"followed" doc:"The friends who left before, and share the blame."`
}

type leader struct {
	Player   string  `json:"player"`
	Blame    float64 `json:"blame"`
	Inferred bool    `json:"inferred" doc:"They are an inferred companion: no tie or interaction was observed."`
}

type destination struct {
	Guild *string `json:"guild" doc:"Null for no guild."`
	Name  string  `json:"name,omitempty"`
	Quits int     `json:"quits"`
}

type quitsAnswer struct {
	wire.Page[guildQuit]
	Destinations []destination `json:"destinations" doc:"Where the leavers on all pages went, commonest first."`
}

var newestQuits = wire.Order[*game.Quit]{Name: "quits", Key: func(q *game.Quit) wire.SortKey { return wire.SortKey{Value: float64(q.At.UnixMicro()), ID: q.Player} }}

func (h *guildRoutes) listQuits(_ context.Context, in *struct {
	wire.IDPath
	wire.Paged
}) (*quitsAnswer, error) {
	snap, g, err := h.hub.Guild(in.Server, in.ID)
	if err != nil {
		return nil, err
	}
	quits := newestQuits.Sort(g.Quits)
	shown, err := wire.PageOf(snap, in.Paged, newestQuits, quits, nil, func(q *game.Quit) guildQuit {
		player, to := q.Player, q.To
		return guildQuit{
			Player: player, Name: wire.PlayerName(snap, player), Until: q.At, KnownAt: q.KnownAt, Reason: q.Reason, DamageCaused: q.Damage,
			To: wire.OrNull(to), ToName: wire.GuildName(snap, to),
			Followed: lists.Map(q.Followed, func(b game.Blame) leader { return leader{b.Player, b.Share, b.Inferred} }),
		}
	})
	return &quitsAnswer{shown, destinations(snap, quits)}, err
}

func destinations(snap *live.Snapshot, quits []*game.Quit) []destination {
	counts := map[string]int{}
	var ids []string
	for _, q := range quits {
		to := q.To
		if counts[to]++; counts[to] == 1 {
			ids = append(ids, to)
		}
	}
	slices.SortFunc(ids, func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	return lists.Map(ids, func(id string) destination { return destination{wire.OrNull(id), wire.GuildName(snap, id), counts[id]} })
}
