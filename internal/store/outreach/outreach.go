package outreach

import (
	"cmp"
	"context"
	"time"

	"guildgraph/game"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/lookup"
	"guildgraph/internal/store/neo"
)

// Get returns a server's marks, and the players whom its running campaigns hold out.
func (s *Store) Get(ctx context.Context, server game.Server) (game.Outreach, error) {
	o := game.Outreach{
		PlayerMarks: map[string]game.Mark{}, IncidentMarks: map[string]game.Mark{},
		HeldOut: map[string]bool{}, HeldOutGuilds: map[string]bool{},
	}
	if err := addMarks(ctx, s.client, server.Name, o); err != nil {
		return game.Outreach{}, err
	}
	return o, addHeldOut(ctx, s.client, server, o)
}

func addMarks(ctx context.Context, client *neo.Client, server string, o game.Outreach) error {
	var marks map[string]game.Mark
	err := client.Transact(ctx, neo.Read, server, func(t neo.Tx) (err error) {
		marks, err = blob.RecordsUnder[game.Mark](t, markPrefix)
		return err
	})
	if err != nil || len(marks) == 0 {
		return err
	}
	renamed, err := lookup.ReadRenames(ctx, client, server, game.TimeOf(time.Now()))
	for _, mark := range marks {
		if mark.Player == "" {
			o.IncidentMarks[mark.Incident] = mark
			continue
		}
		// A rename that is synced late can join two marked players into one.
		mark.Player = renamed.Player(mark.Player)
		if mark.At.After(o.PlayerMarks[mark.Player].At) {
			o.PlayerMarks[mark.Player] = mark
		}
	}
	return err
}

// addHeldOut lists players under their former ids too, since a run from before a rename has those.
func addHeldOut(ctx context.Context, client *neo.Client, server game.Server, o game.Outreach) error {
	campaigns, err := neo.Rows[struct {
		Start   time.Time
		Players [][]string
	}](client.Read(ctx, server.Name, "outreach/held_out", neo.Params{"logs_until": neo.Datetime(server.CompleteUntil)}))
	if err != nil {
		return err
	}
	for _, campaign := range campaigns {
		renamed, err := lookup.ReadRenames(ctx, client, server.Name, game.TimeOf(campaign.Start))
		if err != nil {
			return err
		}
		var players []string
		for _, ids := range campaign.Players {
			players = append(players, ids[0])
			o.HeldOutGuilds[ids[1]], o.HeldOutGuilds[cmp.Or(renamed.Guilds[ids[1]], ids[1])] = true, true
		}
		for id := range renamed.Aliases(players) {
			o.HeldOut[id] = true
		}
	}
	return nil
}
