package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"guildgraph/game"
	"guildgraph/internal/failures"
	"guildgraph/internal/panics"
	"guildgraph/internal/store"
)

// concurrentBriefs bounds how many servers' briefs are read at once.
const concurrentBriefs = 4

// Brief returns the morning brief of a server's published run. An empty server is
// the configured one. If no run is published, the brief is empty and a note says so.
func (p *Pipeline) Brief(ctx context.Context, server string) (*game.Brief, error) {
	state, err := p.Store.Server(ctx, cmp.Or(server, p.Config.Server))
	if err != nil {
		return nil, err
	}
	return p.serverBrief(ctx, state)
}

// GameBrief returns one brief for the servers that include accepts, or for all if
// it is nil. A server whose brief cannot be read gets a note, and the others go on.
func (p *Pipeline) GameBrief(ctx context.Context, include func(server string) bool) (*game.Brief, error) {
	servers, err := p.Store.Servers(ctx)
	if err != nil {
		return nil, err
	}
	servers = slices.DeleteFunc(servers, func(s game.Server) bool { return include != nil && !include(s.Name) })
	briefs := make([]*game.Brief, len(servers))
	var group errgroup.Group
	group.SetLimit(concurrentBriefs)
	for i, server := range servers {
		group.Go(func() error {
			if server.Unreachable != "" {
				briefs[i] = emptyBrief(server, "Its database does not answer, so it is left out.")
				return nil
			}
			return panics.Catch(func() (err error) {
				if briefs[i], err = p.serverBrief(ctx, server); err != nil {
					if ctx.Err() == nil {
						failures.Report(slog.Default(), "brief", "a server is left out of the game's brief", "server", server.Name, "error", err)
					}
					briefs[i] = emptyBrief(server, "Its brief cannot be read, so it is left out. Ask for this server's brief alone to see why.")
				}
				return ctx.Err()
			})
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return game.JoinBriefs(briefs...), nil
}

func emptyBrief(server game.Server, note string) *game.Brief {
	part := game.BriefServer{Server: server.Name, LogsUntil: server.CompleteUntil, Notes: []string{note}, StatusNotes: []string{note}}
	return game.JoinBriefs(&game.Brief{Servers: []game.BriefServer{part}})
}

// serverBrief adds to the stored brief what has happened since its run.
func (p *Pipeline) serverBrief(ctx context.Context, server game.Server) (*game.Brief, error) {
	runs, err := p.Store.Runs(ctx, server.Name)
	if err != nil {
		return nil, err
	}
	brief := emptyBrief(server, "No run has been published; `guildgraph run` makes one.")
	if i := slices.IndexFunc(runs, func(r game.Run) bool { return r.State == game.Published }); i >= 0 {
		if brief, err = (&briefSource{p: p, runs: runs}).brief(ctx, runs[i], true); err != nil {
			return nil, err
		}
		stamp(brief, server, runs[i])
		if err := p.noteNewerLogs(ctx, brief, server, runs[i]); err != nil {
			return nil, err
		}
		outreach, err := store.Of(p.Store).Outreach.Get(ctx, server)
		if err != nil {
			return nil, err
		}
		brief.AddOutreach(outreach, time.Now())
		brief.NameLeaders()
	}
	if len(runs) > 0 && runs[0].State == game.Held {
		part := &brief.Servers[0]
		part.HeldRun = runs[0].ID
		addStatusNote(part, 0, fmt.Sprintf("The newest run, %s, is held unpublished: %s.", runs[0].ID, runs[0].Reason))
	}
	return brief, nil
}

func addStatusNote(part *game.BriefServer, at int, note string) {
	part.Notes, part.StatusNotes = slices.Insert(part.Notes, at, note), append(part.StatusNotes, note)
}

// stamp fills in the run, and the server's name, which a restore may have changed.
func stamp(brief *game.Brief, server game.Server, run game.Run) {
	part := &brief.Servers[0]
	part.Server, part.Run, part.LogsUntil = server.Name, run.ID, server.CompleteUntil
	for i := range brief.Incidents {
		brief.Incidents[i].Server = server.Name
	}
	// A brief of release 2 has no such lists.
	brief.Idle, brief.Watch, brief.Contact = append([]game.IdleMembers{}, brief.Idle...), append([]game.WatchedGuild{}, brief.Watch...), append([]game.BriefPlayer{}, brief.Contact...)
	for i := range brief.Watch {
		brief.Watch[i].Server = server.Name
	}
	for i := range brief.Idle {
		brief.Idle[i].Server = server.Name
	}
	for i := range brief.Changes {
		brief.Changes[i].Server = server.Name
	}
	for _, player := range brief.Players() {
		player.Server = server.Name
	}
}

// noteNewerLogs says so if the logs are ahead of the run, and marks the named players who have changed guild in them.
func (p *Pipeline) noteNewerLogs(ctx context.Context, brief *game.Brief, server game.Server, run game.Run) error {
	part := &brief.Servers[0]
	switch {
	case server.CompleteUntil.After(run.Cutoff):
		addStatusNote(part, len(part.Notes), fmt.Sprintf("The scores are behind the logs, which reach %s UTC.", server.CompleteUntil.UTC().Format("2006-01-02 15:04")))
	case server.Revision != run.Revision:
		addStatusNote(part, len(part.Notes), "The logs have changed since this run.")
	}
	var ids []string
	for _, player := range brief.Players() {
		ids = append(ids, player.ID)
	}
	stints, err := p.Store.Stints(ctx, server.Name, slices.Compact(slices.Sorted(slices.Values(ids))))
	for _, player := range brief.Players() {
		player.Moved = movedSince(stints[player.ID], run.Cutoff)
	}
	return err
}

// movedSince reports whether a stint began, or was known to have ended, from an instant on.
func movedSince(stints []game.Stint, t time.Time) bool {
	return slices.ContainsFunc(stints, func(s game.Stint) bool { return !s.Since.Before(t) || !s.KnownAt.Before(t) })
}
