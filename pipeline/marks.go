package pipeline

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"guildgraph/game"
	"guildgraph/internal/store"
)

// MarkRequest asks to mark a player, or an incident of the current brief.
type MarkRequest struct {
	// Server is by default the one in the settings.
	Server           string
	Player, Incident string
	State            game.MarkState
	Note, By         string
	// Days is how long the mark lasts; 0 is the state's default.
	Days int
}

// Marked is a mark that has been stored.
type Marked struct {
	game.Mark
	HeldOut bool `json:"held_out" doc:"A running campaign holds out this player, or this incident's guild, so they should not be contacted."`
	// From and To are the server's OutreachRevision before the mark and after it.
	From, To int64 `json:"-"`
}

// Mark stores a mark, in place of any earlier one, whose note it keeps. It accepts a held-out player,
// since a contact that has happened is better recorded than not.
func (p *Pipeline) Mark(ctx context.Context, r MarkRequest) (Marked, error) {
	now := time.Now().UTC().Truncate(time.Second)
	mark := game.Mark{
		Player: r.Player, Incident: r.Incident, State: r.State, Note: r.Note, By: r.By,
		At: now, Until: now.AddDate(0, 0, cmp.Or(r.Days, r.State.DefaultDays())),
	}
	if err := mark.Check(); err != nil {
		return Marked{}, err
	}
	return p.changeMark(ctx, r.Server, r.Player, r.Incident, func(old *game.Mark) (game.Mark, error) { return mark.After(old), nil })
}

// MarkEdit changes a part of the mark that a player or an incident has. What is nil or zero stays as it is.
type MarkEdit struct {
	Server, Player, Incident string
	State                    game.MarkState
	// Note is by the editor, By. Someone else's note that it replaces is kept among the earlier ones.
	Note *string
	By   string
	// Days is how long it lasts from now.
	Days int
}

// EditMark fails with game.ErrNotFound if no mark is in force.
func (p *Pipeline) EditMark(ctx context.Context, e MarkEdit) (Marked, error) {
	now := time.Now().UTC().Truncate(time.Second)
	return p.changeMark(ctx, e.Server, e.Player, e.Incident, func(old *game.Mark) (game.Mark, error) {
		if old == nil {
			return game.Mark{}, game.Errorf(game.ErrNotFound, "there is no mark to edit; it may have expired or been cleared")
		}
		mark := *old
		if mark.State = cmp.Or(e.State, old.State); e.Days != 0 {
			mark.Until = now.AddDate(0, 0, e.Days)
		}
		if e.Note != nil && *e.Note != old.Note {
			mark.Note, mark.By, mark.Earlier = *e.Note, cmp.Or(e.By, old.By), nil
			return mark.After(old), nil
		}
		return mark, nil
	})
}

func (p *Pipeline) changeMark(ctx context.Context, name, player, incident string, change func(*game.Mark) (game.Mark, error)) (marked Marked, err error) {
	server, err := p.Store.Server(ctx, cmp.Or(name, p.Config.Server))
	if err != nil {
		return marked, err
	}
	marks := store.Of(p.Store).Outreach
	controls, err := marks.HeldOut(ctx, server)
	if err != nil {
		return marked, err
	}
	if incident != "" {
		found, err := p.incident(ctx, server.Name, incident)
		if err != nil {
			return marked, err
		}
		marked.HeldOut = found.Guild != nil && controls.HeldOutGuilds[*found.Guild]
	}
	stored, err := marks.ChangeMark(ctx, server.Name, player, incident, change)
	return Marked{stored.Mark, marked.HeldOut || controls.HeldOut[stored.Mark.Player], stored.From, stored.To}, err
}

// Marks lists the marks in force on a server, newest first.
func (p *Pipeline) Marks(ctx context.Context, server string) ([]game.Mark, error) {
	state, err := p.Store.Server(ctx, cmp.Or(server, p.Config.Server))
	if err != nil {
		return nil, err
	}
	outreach, err := store.Of(p.Store).Outreach.Get(ctx, state)
	marks := slices.AppendSeq(slices.AppendSeq([]game.Mark{}, maps.Values(outreach.PlayerMarks)), maps.Values(outreach.IncidentMarks))
	marks = slices.DeleteFunc(marks, func(m game.Mark) bool { return !m.Until.After(time.Now()) })
	slices.SortFunc(marks, func(a, b game.Mark) int {
		return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.Incident, b.Incident), cmp.Compare(a.Player, b.Player))
	})
	return marks, err
}

func (p *Pipeline) incident(ctx context.Context, server, id string) (game.Incident, error) {
	brief, err := p.Brief(ctx, server)
	if err != nil {
		return game.Incident{}, err
	}
	for _, incident := range brief.Incidents {
		if incident.ID == id {
			return incident, nil
		}
	}
	return game.Incident{}, game.Errorf(game.ErrNotFound, "server %q has no open incident %.200q; its brief lists them", server, id)
}
