package feeds

import (
	"context"
	"maps"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/history/pages"
)

// Omissions are the parts of a server's logs that the models must not read.
type Omissions struct {
	// Kinds may be read only for who is in which guild.
	Kinds   game.KindSet
	columns map[game.Kind][]string
	// wrong lists the portrait columns whose cells of one day are not to be believed.
	wrong map[game.PageKey][]string
	until game.Time
}

// Omissions returns what a run at the verdict's instant does without. For a backtest, first is the
// verdict at its first cutoff: what was sound then is kept, since no cutoff may depend on a later fault.
func (v *Verdict) Omissions(first *Verdict) Omissions {
	o := Omissions{columns: map[game.Kind][]string{}, wrong: map[game.PageKey][]string{}, until: v.until}
	for _, f := range v.feeds {
		all, columns := v.dropsAll(f), v.droppedColumns(f)
		if i := slices.IndexFunc(first.feeds, func(earlier *feed) bool { return earlier.kind == f.kind }); i >= 0 {
			earlier := first.droppedColumns(first.feeds[i])
			all = all && first.dropsAll(first.feeds[i])
			columns = slices.DeleteFunc(columns, func(name string) bool { return !slices.Contains(earlier, name) })
		}
		if o.columns[f.kind] = columns; all && !f.kind.IsPortrait() {
			o.Kinds = o.Kinds.With(f.kind)
		}
		for _, day := range f.days {
			for _, x := range day.faults {
				if key := (game.PageKey{Kind: f.kind, Day: day.day}); x.wrongValues && f.kind.IsPortrait() {
					o.wrong[key] = append(o.wrong[key], x.column)
				}
			}
		}
	}
	return o
}

// RemoveColumns takes the failing columns, and any day's wrong values, out of an archive. A portrait's
// column keeps its last sound values as undated ones, so that it still gives value and entry rules.
func (o Omissions) RemoveColumns(ctx context.Context, archive pages.Archive) error {
	affected := maps.Clone(archive)
	maps.DeleteFunc(affected, func(key game.PageKey, _ []byte) bool {
		return key.Day == game.UndatedDay || len(o.columns[key.Kind])+len(o.wrong[key]) == 0
	})
	maps.DeleteFunc(archive, func(key game.PageKey, _ []byte) bool { return affected[key] != nil })
	type cell struct {
		kind                  game.Kind
		player, guild, column string
	}
	latest := map[cell]string{}
	_, err := affected.Edit(ctx, func(kind game.Kind, row *game.Row, text func(game.Word) string) bool {
		if !kind.IsPortrait() {
			return blankColumns(kind, row, text, o.columns[kind])
		}
		name := text(row.Label)
		wrong := slices.Contains(o.wrong[game.PageKey{Kind: kind, Day: game.PageDay(row.Time)}], name)
		dropped := slices.Contains(o.columns[kind], name)
		if dropped && !wrong && row.Time < o.until {
			latest[cell{kind, text(row.Player), text(row.Guild), name}] = text(row.Value)
		}
		return !wrong && !dropped
	})
	if err != nil {
		return err
	}
	maps.Copy(archive, affected)
	log := &game.Log{}
	for c, value := range latest {
		log.Add(c.kind, game.Row{Time: game.Undated, Player: log.Word(c.player), Guild: log.Word(c.guild), Label: log.Word(c.column), Value: log.Word(value)})
	}
	_, err = archive.Merge(ctx, log, nil)
	return err
}

// blankColumns takes columns out of a row of play, and reports whether anything is left of it.
func blankColumns(kind game.Kind, row *game.Row, text func(game.Word) string, columns []string) bool {
	if kind == game.Interactions {
		return !slices.Contains(columns, text(row.Label))
	}
	for _, name := range columns {
		switch name {
		case guildColumn:
			row.Guild = game.Unstated
		case zoneColumn:
			row.Zone = game.Blank
		case activityColumn:
			row.Label = game.Blank
		}
	}
	return true
}
