package graphread

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"guildgraph/game"
	"guildgraph/internal/history/fromgraph"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/tombstone"
)

// GraphOptions control the loading of a history from the graph.
type GraphOptions struct {
	// Before is the first day that the history may not show; nil for all that is complete.
	Before *game.Day
	// Rules changes the settings that the user has set. Only the time zone and the day's
	// start matter, and only for an external server whose Server node does not give them.
	Rules func(*game.Rules)
}

// GraphHistory is a history that was read from the graph.
type GraphHistory struct {
	*game.History
	// Revision is the server's, or 0 if it has never been run.
	Revision int64
	// Off says what the graph could not give the models, and Warnings what else the user should know.
	Off, Warnings []string
	// FeedNotes say which feeds are failing, and Hold why that leaves membership in doubt, if it does. A graph has no feeds.
	FeedNotes []string
	Hold      string
}

// LoadGraph returns a server's history as its nodes and relationships show it, whoever
// wrote them. It changes none of them. If they do not follow the schema, the error names
// each problem with examples.
func (s *Store) LoadGraph(ctx context.Context, server string, options GraphOptions) (GraphHistory, error) {
	load := &graphLoad{graphReader: graphReader{client: s.client, server: server}}
	return load.run(ctx, options, nil)
}

// LoadToPublish is LoadGraph that also prepares the graph for a run's scores. It needs the run lease.
func LoadToPublish(ctx context.Context, l *lease.Lease, options GraphOptions) (GraphHistory, error) {
	load := &graphLoad{graphReader: graphReader{client: l.Client, server: l.Server}}
	return load.run(ctx, options, load.prepareToPublish)
}

type graphLoad struct {
	graphReader
	// state is as found, but for an external server with the rules and the end of the graph as they are now.
	state catalog.State
}

// run calls then, if it is not nil, under the write lease and only if the history is good.
func (g *graphLoad) run(ctx context.Context, options GraphOptions, then func(context.Context, *lease.Lease) error) (GraphHistory, error) {
	s := g.client
	state, err := catalog.Read(ctx, s, g.server)
	if err != nil && !errors.Is(err, game.ErrNotFound) {
		return GraphHistory{}, err
	}
	var l *lease.Lease
	if synced := err == nil && !state.External; synced || then != nil {
		// Neo4j has no snapshots, so syncs must wait.
		if l, err = lease.Acquire(ctx, s, g.server, lease.Write, true); err != nil {
			return GraphHistory{}, err
		}
		defer l.Release()
	}
	if err := g.open(ctx, l, options); err != nil {
		return GraphHistory{}, err
	}
	h, err := g.history(ctx, options.Before)
	if err == nil && then != nil {
		err = then(ctx, l)
	}
	if err != nil {
		return GraphHistory{}, err
	}
	return GraphHistory{History: h, Revision: g.state.Revision, Off: g.graph.Off(h, options.Before == nil), Warnings: g.warnings()}, nil
}

// open reads the server's state and settings, and its graph. l is nil for an external server that is only read.
func (g *graphLoad) open(ctx context.Context, l *lease.Lease, options GraphOptions) (err error) {
	s := g.client
	switch g.state, err = catalog.Read(ctx, s, g.server); {
	case errors.Is(err, game.ErrNotFound):
		if err := catalog.CheckName(g.server); err != nil {
			return err
		}
		g.state = catalog.State{Server: game.Server{Name: g.server, Rules: game.DefaultRules(), External: true}}
	case err != nil:
		return err
	case (g.state.Syncing || g.state.TiesDeferred) && l != nil:
		if err := graphwrite.RepairLockedWithTies(ctx, l); err != nil {
			return err
		}
	}
	if g.state.External {
		if err := g.resolveCalendar(ctx, options.Rules); err != nil {
			return err
		}
	}
	if g.calendar, err = g.state.Rules.Calendar(); err != nil {
		return game.Errorf(game.ErrInvalid, "server %q: %w", g.server, err)
	}
	forgotten, err := tombstone.Read(ctx, s, g.server)
	if err != nil {
		return err
	}
	g.skip = func(id string) bool { return !forgotten.Empty() && forgotten.Has(id) }
	return g.read(ctx)
}

// resolveCalendar takes an external server's days from its own node, or else from the user's settings.
// The node may also say where the graph is complete.
func (g *graphLoad) resolveCalendar(ctx context.Context, settings func(*game.Rules)) error {
	rules := &g.state.Rules
	g.state.CompleteUntil = time.Time{}
	if settings != nil {
		settings(rules)
	}
	node, err := neo.First[struct{ TimeZone, DayStartHour, CompleteUntil any }](g.client.Read(ctx, g.server, "graph/settings", nil))
	if node == nil {
		return err
	}
	zone, hour, end := node.TimeZone, node.DayStartHour, node.CompleteUntil
	if t, ok := end.(time.Time); ok {
		g.state.CompleteUntil = t.UTC()
	} else if end != nil {
		g.problems.Add("a Server's complete_until must be a datetime with a zone", fmt.Sprintf("(:Server {complete_until: %s})", literal(end)))
	}
	if zone != nil {
		rules.TimeZone = fmt.Sprint(zone)
	}
	if n, ok := hour.(int64); ok {
		rules.DayStartHour = int(n)
	} else if hour != nil {
		g.problems.Add("a Server's day_start_hour must be a whole number", fmt.Sprintf("(:Server {day_start_hour: %s})", literal(hour)))
	}
	return nil
}

func (g *graphLoad) history(ctx context.Context, before *game.Day) (*game.History, error) {
	if g.state.External && g.state.CompleteUntil.IsZero() {
		g.state.CompleteUntil = g.graph.End(g.calendar, game.TimeOf(time.Now())).UTC()
	}
	switch problems := g.problems.Err(); {
	case len(g.graph.Stints) > 0:
	case problems != nil:
		return nil, fmt.Errorf("server %q: %w", g.server, problems)
	case len(g.ends["Player"]) == 0:
		return nil, game.Errorf(game.ErrNotFound, "the graph has no (:Player {server: %q}); every node needs the property server, and --server names it", g.server)
	default:
		return nil, game.Errorf(game.ErrInvalid, "the graph of server %q has no (:Player)-[:MEMBER_OF]->(:Guild), so there is nothing to learn from", g.server)
	}
	cutoff, err := catalog.CutoffOf(g.state.Server, before)
	if err != nil {
		return nil, err
	}
	h, err := g.graph.History(ctx, fromgraph.Options{Rules: g.state.Rules, Cutoff: cutoff, Today: before == nil}, &g.problems)
	if err != nil {
		return nil, fmt.Errorf("server %q: %w", g.server, err)
	}
	if len(h.Players) == 0 {
		return nil, game.Errorf(game.ErrInvalid, "the graph of server %q shows nothing before %s", g.server, cutoff)
	}
	return h, nil
}

func (g *graphLoad) warnings() []string {
	if n := len(g.ends["Player"]) - len(g.graph.Players); n > 0 {
		return []string{fmt.Sprintf("the graph again has players who were forgotten (%d); they were left out, and the program that writes it must stop writing them", n)}
	}
	return nil
}

// prepareToPublish gives the server a new revision if its graph may have changed, so that serve reads it again.
func (g *graphLoad) prepareToPublish(ctx context.Context, l *lease.Lease) error {
	changed, err := g.fill(ctx, l)
	if err != nil || !changed && !g.state.External {
		return err
	}
	g.state.Revision = catalog.NextRevision(g.state.Revision)
	if !g.state.External {
		return l.Exec(ctx, "sync/set_state", neo.Params{"state": neo.Params{"revision": g.state.Revision}})
	}
	return l.Exec(ctx, "graph/register", neo.Params{"format": catalog.Format, "state": neo.Params{
		"revision": g.state.Revision, "rows": g.graph.Size(), "complete_until": neo.Datetime(g.state.CompleteUntil),
		"time_zone": g.state.Rules.TimeZone, "day_start_hour": g.state.Rules.DayStartHour,
	}})
}

func (g *graphLoad) fill(ctx context.Context, l *lease.Lease) (changed bool, err error) {
	p := FillParams(g.state.Server)
	p["first_day"] = neo.Date(g.firstStintDay)
	write := func(statement string) error {
		return l.Write(ctx, func(t neo.Tx) error {
			counters, err := t.Count(statement, p)
			changed = changed || err == nil && counters.PropertiesSet() > 0
			return err
		})
	}
	for ids := range slices.Chunk(g.playerIDs(), neo.NodeBatch) {
		p["ids"] = ids
		for _, statement := range []string{"graph/fill_stints", "graph/fill_players"} {
			if err := write(statement); err != nil {
				return false, err
			}
		}
	}
	err = write("graph/fill_guilds")
	return changed, err
}

// FillParams returns the parameters of the statements that fill in a graph's derived properties.
func FillParams(server game.Server) neo.Params {
	calendar, _ := server.Rules.Calendar() // Checked when the graph was read.
	return neo.Params{
		"synced": !server.External, "time_zone": server.Rules.TimeZone, "day_start_hour": server.Rules.DayStartHour,
		// Logs may be dated after the clock, as simulated ones are.
		"today": neo.Date(max(calendar.Day(game.TimeOf(time.Now())), server.LastDay())),
	}
}
