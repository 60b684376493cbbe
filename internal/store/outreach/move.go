package outreach

import (
	"context"
	"errors"

	"guildgraph/game"
	"guildgraph/internal/store/neo"
)

// MoveCampaigns moves an assigned server's campaigns out of the main database, where release 1 put them all.
func MoveCampaigns(ctx context.Context, client *neo.Client, server string) error {
	own := client.DatabaseOf(server)
	if own == client.Main {
		return nil
	}
	// Two connections may lead to one database. Deleting the original would then delete the copy too.
	var ids [2]string
	for i, db := range []*neo.Database{client.Main, own} {
		var err error
		if ids[i], err = neo.Value[string](db.Query(ctx, neo.Read, "store/database_id", nil)); err != nil {
			return err
		}
	}
	if ids[0] == ids[1] {
		return nil
	}
	campaigns, err := readCampaigns(ctx, client.Main, "", server)
	for i := 0; i < len(campaigns) && err == nil; i++ {
		err = moveCampaign(ctx, campaigns[i], client.Main, own)
	}
	return err
}

func moveCampaign(ctx context.Context, c game.Campaign, from, to *neo.Database) error {
	moved := c
	err := addCampaigns(ctx, to, []game.Campaign{moved})
	if errors.Is(err, errNameTaken) {
		// Release 1 let a server have a campaign of one name in each database.
		moved.Name += "-" + c.CreatedAt.Format("20060102-150405")
		err = addCampaigns(ctx, to, []game.Campaign{moved})
	}
	if err != nil {
		return err
	}
	return deleteCampaign(ctx, from, c)
}
