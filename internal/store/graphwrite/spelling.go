package graphwrite

import (
	"cmp"
	"context"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/identity"
)

// respell gives each id of the log the spelling that the server already has, or else the plain one.
func (j *syncJob) respell(context.Context) error {
	if j.absorb != nil {
		return nil
	}
	players, guilds := spellings(j.log, j.fingerprints.Players), spellings(j.log, j.fingerprints.Guilds)
	if len(players)+len(guilds) == 0 {
		return nil
	}
	j.log.Edit(func(kind game.Kind, row *game.Row, _ func(game.Word) string) bool {
		row.Player, row.Other = cmp.Or(players[row.Player], row.Player), cmp.Or(players[row.Other], row.Other)
		row.Guild = cmp.Or(guilds[row.Guild], row.Guild)
		if kind == game.Events { // The guild that a rename or a merge leads to.
			row.Value = cmp.Or(guilds[row.Value], row.Value)
		}
		return true
	})
	return nil
}

// spellings returns the words of a log that stand for another, given the ids that are stored.
func spellings(log *game.Log, stored map[string]uint64) map[game.Word]game.Word {
	changes := map[game.Word]game.Word{}
	for word := range game.Word(log.Len()) {
		id := log.Text(word)
		if _, known := stored[id]; known || id == "" {
			continue
		}
		others := identity.OtherSpellings(id)
		if i := slices.IndexFunc(others, func(other string) bool { _, ok := stored[other]; return ok }); i >= 0 {
			changes[word] = log.Word(others[i])
		} else if plain := identity.Spelling(id); plain != id {
			changes[word] = log.Word(plain)
		}
	}
	return changes
}
