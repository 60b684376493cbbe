package graphwrite

import (
	"context"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/progress"
	"guildgraph/internal/store/followups"
	"guildgraph/internal/store/rowstore"
)

// ErrPruned is the kind of game.ErrInvalid for rows from the days that a server has pruned.
var ErrPruned = game.Errorf(game.ErrInvalid, "the rows are from pruned days")

// filterLog removes the rows that must not be stored again: those about forgotten
// players, and those from pruned days.
func (j *syncJob) filterLog(context.Context) error {
	sent := j.log.Rows()
	if !j.forgotten.Empty() {
		j.log.Edit(j.forgotten.Editor())
		j.erased = sent - j.log.Rows()
	}
	first := j.rules.PrunedBefore
	if first == 0 || j.absorb != nil || j.keepsOldRows {
		return nil
	}
	calendar, err := j.rules.Calendar()
	if err != nil {
		return err
	}
	horizon := calendar.Start(first)
	j.log.Edit(func(kind game.Kind, row *game.Row, _ func(game.Word) string) bool {
		return row.Time >= horizon || !kind.IsActivity() || kind == game.Sessions && row.End() > horizon
	})
	j.refused = sent - j.erased - j.log.Rows()
	switch replace := j.options.Replace; {
	case j.refused > 0 && (j.options.Strict || j.log.Rows() == 0):
		return game.Errorf(ErrPruned, "server %q has pruned the days before %s, and refuses the %d rows from then", j.server, first, j.refused)
	case replace != nil && replace.Kind.IsActivity() && replace.Span.From < horizon:
		return game.Errorf(game.ErrInvalid, "server %q has pruned the days before %s, so their rows cannot be replaced", j.server, first)
	case j.rules.BlanksToQuit > j.state.Rules.BlanksToQuit:
		return game.Errorf(game.ErrInvalid, "server %q has pruned the readings that a larger graph.blanks_to_quit would need", j.server)
	}
	return nil
}

// prune moves the first kept day forward, if the options ask for that.
func (j *syncJob) prune(ctx context.Context) error {
	if j.options.KeepDays == 0 {
		return nil
	}
	keys, err := rowstore.PageKeys(ctx, j.client, j.server)
	if err != nil {
		return err
	}
	first := derive.FirstDayToKeep(append(keys, j.pages.Keys()...), j.options.KeepDays)
	if first <= j.rules.PrunedBefore {
		return nil
	}
	progress.Report(ctx, "pruning old days", 0, 0)
	if err := j.dropCheckpoint(ctx); err != nil {
		return err
	}
	if !j.options.DryRun {
		if err := followups.Save(ctx, j.lease, j.rules, j.pages, first); err != nil {
			return err
		}
	}
	if j.rules.PrunedBefore == 0 {
		strays, err := derive.DropEarlyStrays(j.pages)
		if err != nil {
			return err
		}
		j.edits = append(j.edits, strays...)
	}
	j.rules.PrunedBefore, j.intervalSure = first, j.rules.IntervalMinutes != 0
	edits, err := derive.Prune(ctx, j.pages, j.rules)
	j.edits = append(j.edits, edits...)
	return err
}
