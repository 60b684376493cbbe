package erase

import (
	"cmp"
	"context"
	"slices"
	"time"

	"guildgraph/game"
	"guildgraph/internal/history/erasure"
	"guildgraph/internal/identity"
	"guildgraph/internal/lists"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/lookup"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/rowstore"
	"guildgraph/internal/store/tombstone"
)

// scope is all that an erasure reaches on one server.
type scope struct {
	state     catalog.State
	table     identity.Table
	links     *erasure.Links
	forgotten *erasure.Tombstones
	// present holds the present ids of those to erase.
	present []string
}

// findScope reads the pages that wanted accepts, and writes nothing.
func findScope(ctx context.Context, client *neo.Client, server string, r Request, wanted func(game.PageKey) bool) (e *scope, err error) {
	e = &scope{}
	if err := e.read(ctx, client, server, cmp.Or(r.Log, &game.Log{}), wanted); err != nil {
		return nil, err
	}
	now := game.TimeOf(time.Now())
	if r.Account != "" {
		ids, err := neo.Rows[string](client.Read(ctx, server, "graph/find_account", neo.Params{"account": r.Account}))
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			if !e.links.Names(id) && len(e.table.Players.Of(id).Until) == 0 {
				e.links.AddAccount(id, r.Account)
			}
		}
		e.forgotten.EraseAccount(r.Account, now)
	}
	if r.Player != "" {
		if err := e.addPlayer(r.Player, now); err != nil {
			return nil, err
		}
	}
	others, err := tombstone.OfTransfers(ctx, client, e.links.Transfers)
	if err != nil {
		return nil, err
	}
	e.forgotten.Spread(e.links, others, now)
	e.present = slices.Compact(slices.Sorted(slices.Values(append(e.present, e.forgotten.Erased(e.links, e.table)...))))
	return e, nil
}

func (e *scope) read(ctx context.Context, client *neo.Client, server string, log *game.Log, wanted func(game.PageKey) bool) (err error) {
	if e.state, err = catalog.Read(ctx, client, server); err != nil {
		return err
	}
	if e.table, err = lookup.Identities(ctx, client, server); err != nil {
		return err
	}
	if e.forgotten, err = tombstone.Read(ctx, client, server); err != nil {
		return err
	}
	calendar, err := e.state.Rules.Calendar()
	if err != nil {
		return err
	}
	archive, err := rowstore.LoadPages(ctx, client, server, wanted)
	if err == nil {
		e.links, err = erasure.ReadLinks(archive, log, calendar)
	}
	return err
}

// addPlayer erases whoever has an id now or, if nobody does, the one player who used to.
func (e *scope) addPlayer(id string, now game.Time) error {
	holders := lists.Map(e.table.Players.Tenures()[id], func(t identity.Tenure) string { return t.Holder })
	holders = slices.Compact(slices.Sorted(slices.Values(holders)))
	switch {
	case slices.Contains(holders, id):
	case e.forgotten.Covers(id, game.Undated):
		// The call is a repeat, and must not reach an earlier holder of the id.
		if len(holders) == 0 {
			e.present = []string{id}
		}
		return nil
	case len(holders) > 1:
		return game.Errorf(game.ErrInvalid, "nobody is %.200q now, and several players have been: %.200q; give the present id of the one to erase", id, holders)
	case len(holders) == 1:
		id = holders[0]
	}
	chain := e.table.Players.Of(id)
	for i, until := range chain.Until {
		e.forgotten.ErasePlayer(identity.Key{ID: chain.IDs[i], At: until - 1}, e.links, now)
	}
	e.forgotten.ErasePlayer(identity.Key{ID: id, At: game.Undated}, e.links, now)
	e.present = []string{id}
	return nil
}

func (e *scope) outcome() (o Outcome) {
	words := e.forgotten.NamesOf(e.links)
	for _, present := range e.present {
		o.IDs = append(o.IDs, e.table.Players.Of(present).IDs...)
	}
	o.IDs = slices.Compact(slices.Sorted(slices.Values(o.IDs)))
	o.Mentions = erasure.NewRedactor(append(words, o.IDs...))
	for _, transfer := range e.links.Transfers {
		if e.forgotten.Covers(transfer.Player, transfer.At) {
			o.Transfers = append(o.Transfers, transfer)
		}
	}
	return o
}

// Due reports whether a server's transfers link any of its players to one who was erased. It is far quicker than Erase.
func (s *Store) Due(ctx context.Context, server string) (bool, error) {
	e, err := findScope(ctx, s.client, server, Request{}, func(key game.PageKey) bool { return key.Kind == game.Events })
	return err == nil && len(e.outcome().Transfers) > 0, err
}

// Neighbours lists the servers whose rows have a transfer to or from a server, or one that was merged into it.
// It lists none for a server on which nobody has been erased.
func (s *Store) Neighbours(ctx context.Context, server string) (all []string, err error) {
	forgotten, err := tombstone.Read(ctx, s.client, server)
	if err != nil || forgotten.Empty() {
		return nil, err
	}
	for _, name := range forgotten.Servers() {
		found, err := tombstone.Neighbours(ctx, s.client, name)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	slices.Sort(all)
	return slices.Compact(all), nil
}

// Remains reports whether the player at the other end of a transfer is still stored there.
func (s *Store) Remains(ctx context.Context, transfer erasure.Transfer) (bool, error) {
	table, err := lookup.Identities(ctx, s.client, transfer.Server)
	if err != nil {
		return false, err
	}
	forgotten, err := tombstone.Read(ctx, s.client, transfer.Server)
	if err != nil || forgotten.Covers(transfer.OtherID, transfer.At) {
		return false, err
	}
	found, err := playersInGraph(ctx, s.client, transfer.Server, []string{table.Players.Tenures().Holder(transfer.OtherID, transfer.At)})
	return len(found) > 0, err
}
