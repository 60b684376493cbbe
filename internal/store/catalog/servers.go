package catalog

import (
	"context"
	"fmt"
	"strings"
	"time"

	"guildgraph/game"
	"guildgraph/internal/store/neo"
)

// CutoffOf returns the start of a day, or with a nil day the time up to which the server's logs are complete.
func CutoffOf(server game.Server, before *game.Day) (game.Time, error) {
	calendar, err := server.Rules.Calendar()
	if err != nil {
		return 0, err
	}
	if server.CompleteUntil.IsZero() {
		return 0, game.Errorf(game.ErrInvalid, "server %q has no census, sessions, events or rosters yet; sync one of those first", server.Name)
	}
	if before == nil {
		return game.TimeOf(server.CompleteUntil), nil
	}
	// Past the end of the logs, everyone would seem to have stopped playing.
	if latest := calendar.Day(game.TimeOf(server.CompleteUntil)-1) + 1; *before > latest {
		return 0, game.Errorf(game.ErrInvalid, "the logs of server %q end before %s; the latest cutoff is %s", server.Name, *before, latest)
	}
	return calendar.Start(*before), nil
}

// NextRevision returns a revision above the last. It follows the clock, so that
// no value comes back after a server is dropped or restored from a backup.
func NextRevision(last int64) int64 { return max(last+1, time.Now().UnixMicro()) }

// Format is the version of a server's stored data. Package upgrade brings older ones up to it.
const Format = 3

// State is a server with the bookkeeping that only storage reads.
type State struct {
	game.Server
	// Format is 0 for a server that release 1 or 2 stored.
	Format int
	// IntervalSure is false while more readings may yet show another interval.
	IntervalSure  bool
	CheckpointDay game.Day
	// CopiedRun is the run whose scores the nodes hold in full.
	CopiedRun string
	RunCount  int
	// TiesDeferred says that the graph lacks ties. There is then no checkpoint, so the next sync finds which.
	TiesDeferred bool
}

// Get returns one server, which exists once something has been synced to it, or a run has read its graph.
func (s *Store) Get(ctx context.Context, name string) (game.Server, error) {
	state, err := Read(ctx, s.client, name)
	return state.Server, err
}

// Read returns a server's state, or game.ErrNotFound.
func Read(ctx context.Context, client *neo.Client, name string) (state State, err error) {
	err = client.Transact(ctx, neo.Read, name, func(t neo.Tx) (err error) {
		state, err = ReadIn(t)
		return err
	})
	return state, err
}

// ReadIn is Read within a transaction.
func ReadIn(t neo.Tx) (State, error) {
	states, err := statesOf(t.Query("load/servers", neo.Params{"all": false}))
	if err != nil {
		return State{}, err
	}
	if len(states) == 0 {
		return State{}, game.Errorf(game.ErrNotFound, "server %q has no logs; `guildgraph sync` brings them in, and `guildgraph servers list` shows the servers that have. "+
			"For a graph that another program wrote, start with `guildgraph run --from-graph`; each of its nodes needs the property server", t.Server)
	}
	return states[0], nil
}

// serverRow is a row of load/servers.
type serverRow struct {
	// Settings are the Server node's properties. An external server's belong to another program.
	Settings        neo.Params
	Server, Run     string
	ResultsRevision int64
	State           struct {
		Revision, Rows, OutreachRevision              int64
		Syncing, External, IntervalSure, TiesDeferred bool
		CheckpointDay                                 game.Day
		CopiedRun                                     string
		RunCount, Format                              int
		// These are set for an external server only.
		CompleteUntil time.Time
		TimeZone      string
		DayStartHour  int
	}
}

func statesOf(records []*neo.Record, err error) ([]State, error) {
	rows, err := neo.Rows[serverRow](records, err)
	states := make([]State, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		states[i], err = rows[i].state()
	}
	return states, err
}

func (row serverRow) state() (State, error) {
	s := row.State
	state := State{
		Server: game.Server{
			Name: row.Server, External: s.External, Revision: s.Revision, Rows: s.Rows, Syncing: s.Syncing,
			CurrentRun: row.Run, ResultsRevision: row.ResultsRevision, OutreachRevision: s.OutreachRevision,
		},
		Format: s.Format, IntervalSure: s.IntervalSure, CheckpointDay: s.CheckpointDay, CopiedRun: s.CopiedRun, RunCount: s.RunCount, TiesDeferred: s.TiesDeferred,
	}
	if s.External {
		state.Rules, state.CompleteUntil = game.DefaultRules(), s.CompleteUntil
		state.Rules.TimeZone, state.Rules.DayStartHour = s.TimeZone, s.DayStartHour
		return state, nil
	}
	settings, err := neo.Decode[struct {
		game.Rules
		CompleteUntil time.Time
	}](row.Settings)
	if err != nil {
		return state, fmt.Errorf("the Server node of %q: %w", row.Server, err)
	}
	state.Rules, state.CompleteUntil = settings.Rules, settings.CompleteUntil
	return state, nil
}

// SettingsOf returns rules as the properties of a server's node.
func SettingsOf(r game.Rules) neo.Params {
	settings := neo.Params{
		"interval_minutes": nil,
		"time_zone":        r.TimeZone,
		"day_start_hour":   r.DayStartHour,
		"idle_zones":       append([]string{}, r.IdleZones...),
		"tie_minutes":      r.TieMinutes,
		"blanks_to_quit":   r.BlanksToQuit,
		"partial_rosters":  r.PartialRosters,
	}
	if r.IntervalMinutes > 0 {
		settings["interval_minutes"] = r.IntervalMinutes
	}
	if r.PrunedBefore != 0 {
		settings["pruned_before"] = neo.Date(r.PrunedBefore)
	}
	return settings
}

const maxServerName = 100

// CheckName says why a text cannot name a server, if it cannot.
func CheckName(name string) error {
	if name == "" || len(name) > maxServerName || name != strings.ToValidUTF8(name, "") ||
		strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == '/' }) {
		return game.Errorf(game.ErrInvalid, "%q cannot name a server: a name has 1 to %d bytes of text, and no slash", name, maxServerName)
	}
	return nil
}
