package upkeep_test

import (
	"errors"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/store/erase"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/internal/store/storetest"
	"guildgraph/internal/testkit/logtest"
)

func TestMergingServersKeepsCollidingIDsApartAndErasedPlayersErased(t *testing.T) {
	f := storetest.New(t)
	const old = "rosters 1 03:00 1=g 2=g 3=h 4=h 8=h"
	from, into := f.Server(logtest.Script(old)), f.Server(logtest.Script("rosters 1 01:00 1=g 4=g 9=g; rosters 5 01:00 1=g 4=g 9=g"))
	f.Erase(from, erase.Subject{Player: "4"})
	f.Erase(from, erase.Subject{Player: "8"})
	f.Erase(into, erase.Subject{Player: "2"})
	if _, err := f.Store.Upkeep.MergeServers(t.Context(), from, into); err != nil {
		t.Fatal(err)
	}
	at := "@" + from
	f.Expect(into, storetest.AllStints, "1 g -", "1"+at+" g"+at+" -", "2"+at+" g"+at+" -", "3 h -", "4 g -", "9 g -")

	// Rosters of the merged server cover the guilds of both.
	f.Sync(into, logtest.Script("rosters 6 01:00 1=g 2=g 4=g 9=g 3=h 8=h 4"+at+"=h 1"+at+"=g"+at), graphwrite.Options{})
	f.Expect(into, storetest.AllStints, "1 g -", "1"+at+" g"+at+" -", "2"+at+" g"+at+" left", "3 h -", "4 g -", "9 g -")

	f.Sync(from, logtest.Script(old), graphwrite.Options{})
	if _, err := f.Store.Writer.Sync(t.Context(), from, logtest.Script("rosters 7 03:00 1=g"), graphwrite.Options{}); !errors.Is(err, game.ErrInvalid) {
		t.Errorf("new rows for the merged server: %v", err)
	}
	f.ExpectDump(from, nil)
}
