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
}

// Mark stores a mark, in place of any earlier one. It accepts a held-out player,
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
	server, outreach, err := p.outreach(ctx, r.Server)
	if err != nil {
		return Marked{}, err
	}
	marked := Marked{Mark: mark, HeldOut: outreach.HeldOut[mark.Player]}
	if mark.Incident != "" {
		incident, err := p.incident(ctx, server, mark.Incident)
		if err != nil {
			return Marked{}, err
		}
		marked.HeldOut = incident.Guild != nil && outreach.HeldOutGuilds[*incident.Guild]
	}
	return marked, store.Of(p.Store).Outreach.SetMark(ctx, server, mark)
}

// Marks lists the marks in force on a server, newest first.
func (p *Pipeline) Marks(ctx context.Context, server string) ([]game.Mark, error) {
	_, outreach, err := p.outreach(ctx, server)
	marks := slices.AppendSeq(slices.AppendSeq([]game.Mark{}, maps.Values(outreach.PlayerMarks)), maps.Values(outreach.IncidentMarks))
	marks = slices.DeleteFunc(marks, func(m game.Mark) bool { return !m.Until.After(time.Now()) })
	slices.SortFunc(marks, func(a, b game.Mark) int {
		return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.Incident, b.Incident), cmp.Compare(a.Player, b.Player))
	})
	return marks, err
}

// outreach also returns the server's name, since an empty one stands for the configured server.
func (p *Pipeline) outreach(ctx context.Context, name string) (string, game.Outreach, error) {
	server, err := p.Store.Server(ctx, cmp.Or(name, p.Config.Server))
	if err != nil {
		return "", game.Outreach{}, err
	}
	outreach, err := store.Of(p.Store).Outreach.Get(ctx, server)
	return server.Name, outreach, err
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
