package outreach

import (
	"context"

	"guildgraph/game"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/neo"
)

// Get returns a server's marks, and the players whom its running campaigns hold out.
func (s *Store) Get(ctx context.Context, server game.Server) (o game.Outreach, err error) {
	if o, err = s.HeldOut(ctx, server); err != nil {
		return o, err
	}
	o.PlayerMarks, o.IncidentMarks = map[string]game.Mark{}, map[string]game.Mark{}
	err = s.client.Transact(ctx, neo.Read, server.Name, func(t neo.Tx) error {
		marks, err := blob.RecordsUnder[game.Mark](t, markPrefix)
		for _, mark := range marks {
			if mark.Player == "" {
				o.IncidentMarks[mark.Incident] = mark
			} else {
				o.PlayerMarks[mark.Player] = mark
			}
		}
		return err
	})
	return o, err
}

// HeldOut is Get without the marks.
func (s *Store) HeldOut(ctx context.Context, server game.Server) (game.Outreach, error) {
	o := game.Outreach{HeldOut: map[string]bool{}, HeldOutGuilds: map[string]bool{}}
	held, err := neo.Rows[struct{ Player, Guild string }](s.client.Read(ctx, server.Name, "outreach/held_out", neo.Params{"logs_until": neo.Datetime(server.CompleteUntil)}))
	for _, e := range held {
		if o.HeldOut[e.Player] = true; e.Guild != "" {
			o.HeldOutGuilds[e.Guild] = true
		}
	}
	return o, err
}
