package pipeline

import (
	"context"
	"fmt"
	"slices"
	"time"

	"guildgraph/game"
	"guildgraph/internal/history/pages"
	"guildgraph/internal/ingest/gamelog"
	"guildgraph/internal/store"
)

// Replace deletes the stored rows of the inputs' kind over a time span, and stores the inputs' rows instead.
type Replace struct {
	// From and To are each a date or an RFC 3339 time. A date as To includes
	// its whole day; a time is exclusive. Empty means the inputs' first or last row.
	From, To string
	// Confirmed allows a replacement that deletes far more rows than it brings.
	// Giving both From and To allows that too.
	Confirmed bool
}

// Check reports what is wrong with the span, if anything.
func (r Replace) Check() error {
	_, err := r.span(game.Calendar{}, game.Span{From: game.Undated, To: game.Never})
	return err
}

func (r Replace) span(calendar game.Calendar, span game.Span) (_ game.Span, err error) {
	if r.From != "" {
		if span.From, err = parseBound("--from", r.From, calendar, 0); err != nil {
			return span, err
		}
	}
	if r.To != "" {
		if span.To, err = parseBound("--to", r.To, calendar, 1); err != nil {
			return span, err
		}
	}
	if r.From+r.To != "" && (span.From == 0 || span.From >= span.To) {
		return span, game.Errorf(game.ErrInvalid, "the span to replace is empty; give both --from and --to, the earlier first")
	}
	return span, nil
}

func parseBound(flag, text string, calendar game.Calendar, after game.Day) (game.Time, error) {
	if day, err := game.ParseDay(text); err == nil {
		return calendar.Start(day + after), nil
	}
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return 0, game.Errorf(game.ErrInvalid, "%s: %q is neither a date such as 2008-07-08 nor a time such as 2008-07-08T12:00:00Z", flag, text)
	}
	return game.TimeOf(t), nil
}

// replacement determines which of a server's rows a call replaces.
func (p *Pipeline) replacement(ctx context.Context, name string, log *game.Log, request SyncRequest, reports []FileReport) (*pages.Replacement, error) {
	if request.Replace == nil || len(reports) > 0 && !hasOwnRows(name, reports) {
		return nil, nil
	}
	server, err := p.Store.Server(ctx, name)
	if err != nil {
		return nil, fmt.Errorf("there is nothing to replace: %w", err)
	}
	calendar, err := server.Rules.Calendar()
	if err != nil {
		return nil, err
	}
	kind, err := onlyKind(reports, request.Source.Kind)
	if err != nil {
		return nil, err
	}
	span, err := request.Replace.span(calendar, log.Extent(kind))
	if err != nil {
		return nil, err
	}
	undated := log.Page(game.PageKey{Kind: kind, Day: game.UndatedDay}) != nil
	if span == (game.Span{}) && !undated {
		return nil, game.Errorf(game.ErrInvalid, "with no files, --replace needs --from and --to")
	}
	replace := &pages.Replacement{Kind: kind, Span: span, Undated: undated}
	if r := request.Replace; r.Confirmed || r.From != "" && r.To != "" {
		return replace, nil
	}
	return replace, p.checkLoss(ctx, name, log, replace)
}

// A replacement is refused if it deletes over maxLossRatio times the rows that
// it brings, and also loses minRefusedLoss rows or empties a whole day.
const (
	maxLossRatio   = 2
	minRefusedLoss = 100
)

// checkLoss guards against a span that one wrongly dated row has stretched.
func (p *Pipeline) checkLoss(ctx context.Context, server string, log *game.Log, replace *pages.Replacement) error {
	stored, err := store.Of(p.Store).Rows.CountReplaced(ctx, server, replace)
	if err != nil {
		return err
	}
	deleted, brought, emptiesDay := 0, 0, false
	for day, rows := range stored {
		deleted += rows
		emptiesDay = emptiesDay || log.Page(game.PageKey{Kind: replace.Kind, Day: day}) == nil
	}
	for range log.All(replace.Kind) {
		brought++
	}
	if deleted <= maxLossRatio*brought || deleted-brought < minRefusedLoss && !emptiesDay {
		return nil
	}
	const layout = "2006-01-02 15:04"
	span, advice := "that have no date", "add --yes if that is meant"
	if replace.Span != (game.Span{}) {
		span = fmt.Sprintf("from %s to %s UTC", replace.Span.From.UTC().Format(layout), replace.Span.To.UTC().Format(layout))
		advice = "look for a row with a wrong date, give the span with --from and --to, or " + advice
	}
	return game.Errorf(game.ErrInvalid, "--replace would delete %d %s rows of server %q %s, and store only %d; nothing was changed; %s",
		deleted, replace.Kind, server, span, brought, advice)
}

// onlyKind ignores the portraits that come with another kind's rows, which are added and not replaced.
func onlyKind(reports []FileReport, named string) (game.Kind, error) {
	if named != "" {
		return gamelog.StoredKind(named)
	}
	var kinds []game.Kind
	for _, report := range reports {
		if report.Rows > 0 {
			kinds = append(kinds, report.Stored...)
		}
	}
	if len(kinds) == 0 {
		return 0, game.Errorf(game.ErrInvalid, "with no files, --replace needs --kind")
	}
	if i := slices.IndexFunc(kinds, func(k game.Kind) bool { return k != kinds[0] }); i >= 0 {
		return 0, game.Errorf(game.ErrInvalid, "--replace replaces one kind at a time, and these files hold both %s and %s", kinds[0], kinds[i])
	}
	return kinds[0], nil
}
