// Package servermerge turns one server's stored rows into rows of another, so
// that the two pasts stay as they were: no id, zone or roster of the one is
// taken for the other's.
package servermerge

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/history/erasure"
	"guildgraph/internal/history/pages"
)

// Server is one side of a merge.
type Server struct {
	Name      string
	Pages     pages.Archive
	Forgotten *erasure.Tombstones
}

// Result is what to add to the server that remains.
type Result struct {
	Log *game.Log
	// Players and Guilds hold the new ids of those whose ids collide, by old id.
	Players, Guilds map[string]string
	// Erased holds the new ids for erased players whose ids are in use on the server that remains.
	Erased map[string]string
}

// inventory is what a server's rows name.
type inventory struct {
	players, guilds map[string]bool
	// shared holds the players who transferred between the two servers and kept their id.
	shared map[string]bool
	// withOrigin holds the guilds that came from an earlier merge.
	withOrigin  map[string]bool
	firstRoster game.Time
}

// eachRow visits an archive's rows, oldest first.
func eachRow(ctx context.Context, archive pages.Archive, visit func(game.Kind, game.Row, *game.Words)) error {
	rows := pages.NewReader(archive)
	for _, key := range archive.Keys() {
		if err := ctx.Err(); err != nil {
			return err
		}
		rows.Release(game.Never)
		for _, row := range rows.Page(key) {
			visit(key.Kind, row, &rows.Words)
		}
	}
	return rows.Err()
}

func takeInventory(ctx context.Context, s Server, other string) (*inventory, error) {
	v := &inventory{players: map[string]bool{}, guilds: map[string]bool{}, shared: map[string]bool{}, withOrigin: map[string]bool{}, firstRoster: game.Never}
	err := eachRow(ctx, s.Pages, func(kind game.Kind, r game.Row, words *game.Words) {
		v.players[words.Text(r.Player)], v.players[words.Text(r.Other)], v.guilds[words.Text(r.Guild)] = true, true, true
		switch label := words.Text(r.Label); {
		case namesGuildInValue(kind, label):
			v.guilds[words.Text(r.Value)] = true
		case isTransfer(kind, label) && words.Text(r.Zone) == other && r.Value == game.Blank:
			v.shared[words.Text(r.Player)] = true
		case kind == game.RosterNotes:
			v.withOrigin[words.Text(r.Guild)] = true
		case kind == game.Rosters:
			v.firstRoster = min(v.firstRoster, r.Time)
		}
	})
	delete(v.players, "")
	delete(v.guilds, "")
	return v, err
}

func namesGuildInValue(kind game.Kind, label string) bool {
	return kind == game.Events && (label == game.EventMerge || label == game.EventRename)
}

func isTransfer(kind game.Kind, label string) bool {
	return kind == game.Events && (label == game.EventTransferIn || label == game.EventTransferOut)
}

// Rewrite returns from's rows as rows of into. An id that both use becomes "ID@FROM".
func Rewrite(ctx context.Context, from, into Server, idleZones []string) (*Result, error) {
	ours, err := takeInventory(ctx, from, into.Name)
	if err != nil {
		return nil, err
	}
	theirs, err := takeInventory(ctx, into, from.Name)
	if err != nil {
		return nil, err
	}
	result := &Result{Log: &game.Log{}, Players: map[string]string{}, Guilds: map[string]string{}, Erased: map[string]string{}}
	newID := func(id string, a, b map[string]bool) string {
		for id += "@" + from.Name; a[id] || b[id]; {
			id += "@" + from.Name
		}
		return id
	}
	for id := range ours.players {
		if !ours.shared[id] && !theirs.shared[id] && (theirs.players[id] || into.Forgotten.Names(id)) {
			result.Players[id] = newID(id, ours.players, theirs.players)
		}
	}
	for id := range theirs.players {
		if from.Forgotten.Names(id) {
			result.Erased[id] = newID(id, ours.players, theirs.players)
		}
	}
	for id := range ours.guilds {
		if theirs.guilds[id] {
			result.Guilds[id] = newID(id, ours.guilds, theirs.guilds)
		}
	}

	log := result.Log
	err = eachRow(ctx, from.Pages, func(kind game.Kind, r game.Row, words *game.Words) {
		log.Add(kind, result.rewriteRow(kind, r, words, from.Name, idleZones))
	})
	if at := min(ours.firstRoster, theirs.firstRoster); at != game.Never {
		for _, id := range slices.Sorted(maps.Keys(ours.guilds)) {
			if !ours.withOrigin[id] {
				log.Add(game.RosterNotes, derive.OriginNote(&log.Words, at, cmp.Or(result.Guilds[id], id), from.Name))
			}
		}
	}
	return result, err
}

func (result *Result) rewriteRow(kind game.Kind, r game.Row, words *game.Words, from string, idleZones []string) game.Row {
	player, other, guild := words.Text(r.Player), words.Text(r.Other), words.Text(r.Guild)
	zone, label, value := words.Text(r.Zone), words.Text(r.Label), words.Text(r.Value)
	switch {
	case namesGuildInValue(kind, label):
		value = cmp.Or(result.Guilds[value], value)
	case isTransfer(kind, label) && result.Players[player] != "":
		value = cmp.Or(value, player) // Their id on the other server has not changed.
	case kind == game.Rosters:
		value = cmp.Or(value, from)
	case kind.HasRowIDs() && value != "":
		value += "@" + from
	case game.KindSet(0).With(kind).HasPlayTime() && zone != "":
		// Players in the same zone of two servers did not meet. Idle zones make no ties anyway.
		if !slices.ContainsFunc(idleZones, func(idle string) bool { return strings.EqualFold(idle, zone) }) {
			zone = fmt.Sprintf("%s (%s)", zone, from)
		}
	}
	log := result.Log
	r.Player, r.Other = log.Word(cmp.Or(result.Players[player], player)), log.Word(cmp.Or(result.Players[other], other))
	r.Zone, r.Label, r.Value = log.Word(zone), log.Word(label), log.Word(value)
	if r.Guild != game.Unstated {
		r.Guild = log.Word(cmp.Or(result.Guilds[guild], guild))
	}
	return r
}
