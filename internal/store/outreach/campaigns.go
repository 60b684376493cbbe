package outreach

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/store/catalog"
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
	for _, c := range parts {
		if err := MoveCampaigns(ctx, s.client, c.Server); err != nil {
			return err
		}
	}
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
	records, err := t.Query("serve/add_campaign", campaignParams(c))
	if err == nil && !neo.AsTime(records[0].Values[0]).Equal(c.CreatedAt) {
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

// MoveCampaigns moves an assigned server's campaigns out of the main database,
// where release 1 put them all. Once that is done, it no longer needs the main database.
func MoveCampaigns(ctx context.Context, client *neo.Client, server string) error {
	own := client.DatabaseOf(server)
	if own == client.Main {
		return nil
	}
	state, err := catalog.Read(ctx, client, server)
	if state.CampaignsMoved || err != nil && !errors.Is(err, game.ErrNotFound) {
		return err
	}
	records, err := client.Main.Query(ctx, neo.Read, "serve/campaigns", neo.Params{"name": nil, "only": server})
	if err != nil {
		return err
	}
	for _, c := range lists.Map(records, readCampaign) {
		if err := moveCampaign(ctx, client, c, own); err != nil {
			return err
		}
	}
	_, err = client.Write(ctx, server, "sync/set_state", neo.Params{"state": neo.Params{"campaigns_moved": true}})
	return err
}

func moveCampaign(ctx context.Context, client *neo.Client, c game.Campaign, to *neo.Database) error {
	// Deleting the original would delete the copy too.
	same, err := isSameAs(ctx, client.Main, to)
	if same || err != nil {
		return err
	}
	moved := c
	err = addCampaigns(ctx, to, []game.Campaign{moved})
	if errors.Is(err, errNameTaken) {
		// Release 1 let a server have a campaign of one name in each database.
		moved.Name += "-" + c.CreatedAt.Format("20060102-150405")
		err = addCampaigns(ctx, to, []game.Campaign{moved})
	}
	if err != nil {
		return err
	}
	return deleteCampaign(ctx, client.Main, c)
}

// isSameAs reports whether two connections lead to one database.
func isSameAs(ctx context.Context, db *neo.Database, other *neo.Database) (bool, error) {
	ours, err := db.Query(ctx, neo.Read, "store/database_id", nil)
	if err != nil {
		return false, err
	}
	theirs, err := other.Query(ctx, neo.Read, "store/database_id", nil)
	return err == nil && slices.Equal(neo.FirstColumn(ours), neo.FirstColumn(theirs)), err
}

// Campaigns returns the parts of one campaign, or with an empty name of all, by
// name and server. If a database fails, it returns the others' parts and the error.
func (s *Store) Campaigns(ctx context.Context, name string) ([]game.Campaign, error) {
	parts, err := neo.InParallel(ctx, s.client, s.client.Databases, func(ctx context.Context, db *neo.Database) ([]game.Campaign, error) {
		records, err := db.Query(ctx, neo.Read, "serve/campaigns", neo.Params{"name": neo.OrNull(name), "only": nil})
		// The main database may still hold any server's; see moveCampaigns.
		return slices.DeleteFunc(lists.Map(records, readCampaign), func(c game.Campaign) bool {
			return db != s.client.Main && db != s.client.DatabaseOf(c.Server)
		}), err
	})
	order := func(a, b game.Campaign) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Server, b.Server), a.CreatedAt.Compare(b.CreatedAt))
	}
	// Of a part that is in two databases, the copy in its server's own is kept.
	slices.Reverse(parts)
	slices.SortStableFunc(parts, order)
	return slices.CompactFunc(parts, func(a, b game.Campaign) bool { return order(a, b) == 0 }), err
}

func readCampaign(record *neo.Record) game.Campaign {
	node := neo.As[neo.Params](record.Values[0])
	return game.Campaign{
		ID: neo.As[string](node["id"]), Name: neo.As[string](node["name"]), Server: neo.As[string](node["server"]), Run: neo.As[string](node["run"]),
		CreatedAt: neo.AsTime(node["created_at"]), Start: neo.AsTime(node["start"]), Days: neo.AsInt(node["days"]), Seed: neo.As[int64](node["seed"]),
		Players: lists.Map(neo.As[[]any](record.Values[1]), readEnrolment), ByLapse: neo.As[bool](node["by_lapse"]),
	}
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

func readEnrolment(value any) game.Enrolment {
	node := neo.As[neo.Params](value)
	e := game.Enrolment{
		Player: neo.As[string](node["player"]), Guild: neo.As[string](node["guild"]), HeldOut: neo.As[bool](node["held_out"]),
		QuitRisk: neo.As[float64](node["quit_risk"]), ValueAtRisk: neo.As[float64](node["value_at_risk"]),
	}
	if value, known := node["lapse_value_at_risk"].(float64); known {
		e.LapseValueAtRisk = &value
	}
	if risk, known := node["lapse_risk"].(float64); known {
		e.LapseRisk = &risk
	}
	if name, noted := node["name"].(string); noted {
		e.Notes = &game.EnrolmentNotes{
			Name: name, GuildName: neo.As[string](node["guild_name"]), Reasons: neo.AsTexts(node["reasons"]), ReasonCodes: neo.AsTexts(node["reason_codes"]),
			LapseReasons: neo.AsTexts(node["lapse_reasons"]), LapseReasonCodes: neo.AsTexts(node["lapse_reason_codes"]),
		}
	}
	return e
}
