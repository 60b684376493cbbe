package outreach

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/tombstone"
)

var errNameTaken = errors.New("the campaign's name is taken")

// AddCampaign stores each part of a campaign in its server's database, leaving
// out forgotten players. No server may have a campaign of that name yet.
//
// Each database takes its parts in one transaction. If one fails, the parts
// that others have taken are deleted again.
func (s *Store) AddCampaign(ctx context.Context, parts []game.Campaign) error {

	var stored []game.Campaign
	for _, db := range s.client.Databases {
		own := slices.DeleteFunc(slices.Clone(parts), func(c game.Campaign) bool { return s.client.DatabaseOf(c.Server) != db })
		if err := addCampaigns(ctx, db, own); err != nil {
			return errors.Join(err, undoCampaigns(ctx, s.client, stored))
		}
		stored = append(stored, own...)
	}
	return nil
}

// undoCampaigns goes on after ctx has ended, since that may be why it is called.
func undoCampaigns(ctx context.Context, client *neo.Client, parts []game.Campaign) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), neo.RetryTime)
	defer cancel()
	return errors.Join(lists.Map(parts, func(c game.Campaign) error { return deleteCampaign(ctx, client.DatabaseOf(c.Server), c) })...)
}

func addCampaigns(ctx context.Context, db *neo.Database, parts []game.Campaign) error {
	if len(parts) == 0 {
		return nil
	}
	return db.Transact(ctx, neo.Write, func(t neo.Tx) error {
		for _, c := range parts {
			t.Server = c.Server
			if err := addCampaign(t, c); err != nil {
				return err
			}
		}
		return nil
	})
}

func addCampaign(t neo.Tx, c game.Campaign) error {
	forgotten, err := tombstone.Lock(t)
	if err != nil {
		return err
	}
	c.Players = slices.DeleteFunc(slices.Clone(c.Players), func(e game.Enrolment) bool { return forgotten.Has(e.Player) })
	created, err := neo.Value[time.Time](t.Query("serve/add_campaign", campaignParams(c)))
	if err == nil && !created.Equal(c.CreatedAt) {
		err = game.Errorf(game.ErrInvalid, "server %q already has a campaign %q; `guildgraph campaign export` lists its players again", c.Server, c.Name)
		return game.Errorf(errNameTaken, "%w", err)
	}
	if err != nil {
		return err
	}
	return reviseOutreach(t)
}

func deleteCampaign(ctx context.Context, db *neo.Database, c game.Campaign) error {
	return db.Transact(ctx, neo.Write, func(t neo.Tx) error {
		t.Server = c.Server
		if err := t.Exec("upkeep/delete_campaign", neo.Params{"name": c.Name}); err != nil {
			return err
		}
		return reviseOutreach(t)
	})
}

// Campaigns returns the parts of one campaign, or with an empty name of all, by
// name and server. If a database fails, it returns the others' parts and the error.
func (s *Store) Campaigns(ctx context.Context, name string) ([]game.Campaign, error) {
	parts, err := neo.InParallel(ctx, s.client, s.client.Databases, func(ctx context.Context, db *neo.Database) ([]game.Campaign, error) {
		parts, err := readCampaigns(ctx, db, name, "")
		// A server that has moved may have left a copy behind.
		return slices.DeleteFunc(parts, func(c game.Campaign) bool { return db != s.client.DatabaseOf(c.Server) }), err
	})
	slices.SortFunc(parts, func(a, b game.Campaign) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Server, b.Server))
	})
	return parts, err
}

// readCampaigns takes an empty name or server for all.
func readCampaigns(ctx context.Context, db *neo.Database, name, server string) ([]game.Campaign, error) {
	rows, err := neo.Rows[campaignRow](db.Query(ctx, neo.Read, "serve/campaigns", neo.Params{"name": neo.OrNull(name), "only": neo.OrNull(server)}))
	return lists.Map(rows, func(row campaignRow) game.Campaign {
		row.Campaign.Players = lists.Map(row.Players, enrolmentNode.enrolment)
		return row.Campaign
	}), err
}

type campaignRow struct {
	Campaign game.Campaign
	Players  []enrolmentNode
}

type enrolmentNode struct {
	game.Enrolment
	game.EnrolmentNotes
	// Name hides that of the notes, and is nil if there are none.
	Name *string
}

func (n enrolmentNode) enrolment() game.Enrolment {
	if n.Name != nil {
		n.EnrolmentNotes.Name = *n.Name
		n.Notes = &n.EnrolmentNotes
	}
	return n.Enrolment
}

func campaignParams(c game.Campaign) neo.Params {
	return neo.Params{
		"campaign": neo.Params{
			"id": neo.OrNull(c.ID), "name": c.Name, "run": c.Run, "created_at": neo.Datetime(c.CreatedAt), "start": neo.Datetime(c.Start), "days": c.Days, "seed": c.Seed,
			"by_lapse": c.ByLapse,
		},
		"players": lists.Map(c.Players, enrolmentParams),
	}
}

func enrolmentParams(e game.Enrolment) neo.Params {
	row := neo.Params{
		"player": e.Player, "guild": e.Guild, "held_out": e.HeldOut, "quit_risk": e.QuitRisk, "value_at_risk": e.ValueAtRisk,
		"lapse_risk": e.LapseRisk, "lapse_value_at_risk": e.LapseValueAtRisk,
	}
	if n := e.Notes; n != nil {
		row["name"], row["guild_name"], row["reasons"], row["reason_codes"] = n.Name, n.GuildName, n.Reasons, n.ReasonCodes
		row["lapse_reasons"], row["lapse_reason_codes"] = n.LapseReasons, n.LapseReasonCodes
	}
	return row
}
