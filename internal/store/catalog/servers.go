package catalog

import (
	"context"
	"strings"
	"time"

	"guildgraph/game"
	"guildgraph/internal/store/neo"
)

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

// State is a server with the bookkeeping that only this package reads.
type State struct {
	game.Server
	// IntervalSure is false while more readings may yet show another interval.
	IntervalSure  bool
	CheckpointDay game.Day
	// CopiedRun is the run whose scores the nodes hold in full.
	CopiedRun string
	RunCount  int
	// TiesDeferred says that the graph lacks ties. There is then no checkpoint, so the next sync finds which.
	TiesDeferred bool
	// CampaignsMoved says that the main database holds none of its campaigns.
	CampaignsMoved bool
}

// Get returns one server, which exists once something has been synced to it, or a run has read its graph.
func (s *Store) Get(ctx context.Context, name string) (game.Server, error) {
	state, err := Read(ctx, s.client, name)
	return state.Server, err
}

func Read(ctx context.Context, client *neo.Client, name string) (state State, err error) {
	err = client.Transact(ctx, neo.Read, name, func(t neo.Tx) (err error) {
		state, err = ReadIn(t)
		return err
	})
	return state, err
}

func ReadIn(t neo.Tx) (State, error) {
	records, err := t.Query("load/servers", neo.Params{"all": false})
	if err != nil {
		return State{}, err
	}
	if len(records) == 0 {
		return State{}, game.Errorf(game.ErrNotFound, "server %q has no logs; `guildgraph sync` brings them in, and `guildgraph servers list` shows the servers that have. "+
			"For a graph that another program wrote, start with `guildgraph run --from-graph`; each of its nodes needs the property server", t.Server)
	}
	return stateOf(records[0]), nil
}

func stateOf(record *neo.Record) State {
	node, state := neo.As[neo.Params](record.Values[0]), neo.As[neo.Params](record.Values[1])
	found := State{
		Server: game.Server{
			Name: neo.As[string](node["server"]),
			Rules: game.Rules{
				IntervalMinutes: neo.AsInt(node["interval_minutes"]),
				TimeZone:        neo.As[string](node["time_zone"]),
				DayStartHour:    neo.AsInt(node["day_start_hour"]),
				IdleZones:       neo.AsTexts(node["idle_zones"]),
				TieMinutes:      neo.AsInt(node["tie_minutes"]),
				BlanksToQuit:    neo.AsInt(node["blanks_to_quit"]),
				PartialRosters:  neo.As[bool](node["partial_rosters"]),
				PrunedBefore:    neo.AsDay(node["pruned_before"]),
			},
			CompleteUntil: neo.AsTime(node["complete_until"]),
			Revision:      neo.As[int64](state["revision"]),
			Rows:          neo.As[int64](state["rows"]),
			Syncing:       neo.As[bool](state["syncing"]),
			CurrentRun:    neo.As[string](record.Values[2]),

			ResultsRevision:  neo.As[int64](record.Values[3]),
			OutreachRevision: neo.As[int64](state["outreach_revision"]),
		},
		IntervalSure:   neo.As[bool](state["interval_sure"]),
		CheckpointDay:  game.Day(neo.AsInt(state["checkpoint_day"])),
		CopiedRun:      neo.As[string](state["copied_run"]),
		RunCount:       neo.AsInt(state["run_count"]),
		TiesDeferred:   neo.As[bool](state["ties_deferred"]),
		CampaignsMoved: neo.As[bool](state["campaigns_moved"]),
	}
	if found.External = neo.As[bool](state["external"]); found.External {
		// Its own node belongs to another program, and may say nothing.
		found.Rules, found.CompleteUntil = game.DefaultRules(), neo.AsTime(state["complete_until"])
		found.Rules.TimeZone, found.Rules.DayStartHour = neo.As[string](state["time_zone"]), neo.AsInt(state["day_start_hour"])
	}
	return found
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

func CheckName(name string) error {
	if name == "" || len(name) > maxServerName || name != strings.ToValidUTF8(name, "") ||
		strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == '/' }) {
		return game.Errorf(game.ErrInvalid, "%q cannot name a server: a name has 1 to %d bytes of text, and no slash", name, maxServerName)
	}
	return nil
}
