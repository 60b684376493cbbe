package graphread

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"guildgraph/game"
	"guildgraph/internal/history/fromgraph"
	"guildgraph/internal/lists"
	"guildgraph/internal/progress"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/query"
	"guildgraph/internal/store/rowstore"
)

const (
	// recentDays is how lately two friends must have met to count in clustering.
	recentDays = 28
	// sampleSize is how many members show whether a server without ties has enough friendships for blame.
	sampleSize = 2000
	// contactBatch is how many players' ties one transaction returns.
	contactBatch = 2000
)

// Selection chooses a subgraph: one Guild's members, past and present, or else some Players.
type Selection struct {
	Guild   string
	Players []string
	// Day is the last that counts. By default it is the last of the logs.
	Day *game.Day
}

// Subgraph reads from the graph what the chosen players' clustering, weighted degree and blame
// depend on: their ties and stints, the recent ties among their friends, and the quits from the guilds they left.
func (s *Store) Subgraph(ctx context.Context, name string, chosen Selection) (*game.Subgraph, error) {
	server, err := catalog.New(s.client).Get(ctx, name)
	if err != nil {
		return nil, err
	}
	r, err := newSubgraphReader(s.client, server, chosen.Day)
	if err != nil {
		return nil, err
	}
	progress.Report(ctx, "reading the subgraph", 0, 0)
	players := slices.Compact(slices.Sorted(slices.Values(chosen.Players)))
	if chosen.Guild != "" {
		if _, err := query.ResolveID(ctx, s.client, name, "guild", chosen.Guild); err != nil {
			return nil, err
		}
		if players, err = r.members(ctx, []string{chosen.Guild}, false); err != nil {
			return nil, err
		}
	}
	g := &game.Subgraph{Guild: chosen.Guild, Players: lists.Map(players, func(id string) game.Player { return game.Player(r.part.player(id)) })}
	if err := r.read(ctx, players, chosen.Guild == ""); err != nil {
		return nil, err
	}
	if len(r.part.Ties) == 0 {
		if g.Sample, err = r.readWithoutTies(ctx); err != nil {
			return nil, err
		}
	}
	g.History, err = r.part.history(ctx, server.Rules, r.cutoff)
	return g, err
}

// subgraphReader reads one subgraph into a history.
type subgraphReader struct {
	client   *neo.Client
	server   game.Server
	calendar game.Calendar
	cutoff   game.Time
	day      game.Day
	part     *part
	// guilds holds those of the stints read so far, and whether one of them ended.
	guilds map[string]bool
}

func newSubgraphReader(client *neo.Client, server game.Server, day *game.Day) (*subgraphReader, error) {
	calendar, err := server.Rules.Calendar()
	if err != nil {
		return nil, err
	}
	cutoff, err := catalog.CutoffOf(server, nil)
	switch {
	case err != nil:
		return nil, err
	case day == nil:
	case *day > server.LastDay():
		return nil, game.Errorf(game.ErrInvalid, "the logs of server %q end on %s, before %s", server.Name, server.LastDay(), *day)
	case server.Rules.PrunedBefore != 0 && *day < server.Rules.PrunedBefore:
		return nil, game.Errorf(game.ErrInvalid, "server %q has pruned the days before %s", server.Name, server.Rules.PrunedBefore)
	default:
		cutoff = min(cutoff, calendar.Start(*day+1))
	}
	return &subgraphReader{
		client: client, server: server, calendar: calendar, cutoff: cutoff, day: calendar.Day(cutoff - 1),
		part: newPart(calendar.Day(cutoff - 1)), guilds: map[string]bool{},
	}, nil
}

func (r *subgraphReader) query(ctx context.Context, statement string, p neo.Params) ([]*neo.Record, error) {
	p["cutoff"], p["day"] = r.cutoff.UTC().In(neo.OffsetZero), neo.Date(r.day)
	return r.client.Read(ctx, r.server.Name, "analyze/"+statement, p)
}

// read takes sorted players. With otherLeavers it also reads all who left the guilds that they left.
func (r *subgraphReader) read(ctx context.Context, players []string, otherLeavers bool) error {
	if err := r.readStints(ctx, players); err != nil {
		return err
	}
	leavers := players
	if otherLeavers {
		left := slices.DeleteFunc(slices.Sorted(maps.Keys(r.guilds)), func(guild string) bool { return !r.guilds[guild] })
		var err error
		if leavers, err = r.members(ctx, left, true); err != nil {
			return err
		}
		if err := r.readStints(ctx, leavers); err != nil {
			return err
		}
		// A follower's blame is shared among all friends who left before, chosen or not.
		if err := r.readMeetings(ctx, leavers, math.MinInt16); err != nil {
			return err
		}
	}
	if err := r.readFriendships(ctx, slices.Compact(slices.Sorted(slices.Values(slices.Concat(players, leavers))))); err != nil {
		return err
	}
	friends, err := r.readContacts(ctx, players)
	if err != nil {
		return err
	}
	return r.readMeetings(ctx, friends, r.day-recentDays+1)
}

// members lists, sorted, all who have been in some guilds, or only those who left one.
func (r *subgraphReader) members(ctx context.Context, guilds []string, left bool) ([]string, error) {
	rows, err := neo.Rows[stintsRow](r.query(ctx, "guild_stints", neo.Params{"guilds": append([]string{}, guilds...), "ended": left}))
	return sortedIDs(rows), err
}

func sortedIDs(rows []stintsRow) []string {
	return slices.Sorted(slices.Values(lists.Map(rows, func(row stintsRow) string { return row.ID })))
}

func (r *subgraphReader) readStints(ctx context.Context, players []string) error {
	records, err := neo.Rows[stintsRow](r.query(ctx, "stints", neo.Params{"ids": append([]string{}, players...)}))
	if err != nil {
		return err
	}
	if found := sortedIDs(records); len(found) < len(players) {
		i := slices.IndexFunc(players, func(id string) bool { _, ok := slices.BinarySearch(found, id); return !ok })
		return game.Errorf(game.ErrNotFound, "server %q has no player %.200q", r.server.Name, players[i])
	}
	r.addStints(records)
	return nil
}

func (r *subgraphReader) addStints(rows []stintsRow) {
	for _, row := range rows {
		r.part.addStints(row)
		for _, s := range row.Stints {
			r.guilds[s.Guild] = r.guilds[s.Guild] || !s.Until.IsZero() && cmp.Or(s.Reason, game.Left).IsQuit()
		}
	}
}

// contactsRow lists a player's ties, which have no kind, and interactions.
type contactsRow struct {
	ID       string
	Contacts []struct {
		Other   string
		Kind    *string
		Days    []game.Day
		Amounts []float64
	}
}

// readContacts reads all ties and interactions of sorted players, and returns the others whom they met lately.
func (r *subgraphReader) readContacts(ctx context.Context, players []string) (friends []string, err error) {
	recent := map[string]bool{}
	for batch := range slices.Chunk(players, contactBatch) {
		rows, err := neo.Rows[contactsRow](r.query(ctx, "contacts", neo.Params{"ids": batch}))
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			for _, c := range row.Contacts {
				_, chosen := slices.BinarySearch(players, c.Other)
				if chosen && c.Other <= row.ID {
					continue // It comes from the other end too.
				}
				for i, day := range c.Days {
					r.part.addContact(row.ID, c.Other, c.Kind, day, c.Amounts[i])
					if !chosen && r.day-day < recentDays {
						recent[c.Other] = true
					}
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(recent)), nil
}

// readMeetings reads which of some players have met since a day, but not for how long.
func (r *subgraphReader) readMeetings(ctx context.Context, players []string, from game.Day) error {
	rows, err := neo.Rows[contactsRow](r.query(ctx, "meetings", neo.Params{"ids": append([]string{}, players...), "from": neo.Date(from)}))
	for _, row := range rows {
		for _, c := range row.Contacts {
			r.part.addContact(row.ID, c.Other, c.Kind, c.Days[0], 0)
		}
	}
	return err
}

func (r *subgraphReader) readFriendships(ctx context.Context, players []string) error {
	rows, err := neo.Rows[struct {
		ID, Other string
		Since     time.Time
	}](r.query(ctx, "friendships", neo.Params{"ids": append([]string{}, players...)}))
	for _, row := range rows {
		since := game.Undated
		if !row.Since.IsZero() {
			since = game.TimeOf(row.Since)
		}
		r.part.addFriendship(row.ID, row.Other, since)
	}
	return err
}

// readWithoutTies reads what companions are inferred from: how many joined and left, on each day,
// the guilds that the players have been in. It returns the sample that says whether they are needed.
func (r *subgraphReader) readWithoutTies(ctx context.Context) (*game.History, error) {
	census, err := blob.Names(ctx, r.client, r.server.Name, rowstore.PagePrefix+game.Census.String()+"/")
	if err != nil || len(census) > 0 {
		return nil, err
	}
	stints, err := neo.Rows[stintsRow](r.query(ctx, "guild_stints", neo.Params{"guilds": append([]string{}, slices.Sorted(maps.Keys(r.guilds))...), "ended": false}))
	if err != nil {
		return nil, err
	}
	r.addStints(stints)
	return r.readSample(ctx)
}

// readSample returns a history of some members, as of when each was last seen, or nil if any has a tie.
func (r *subgraphReader) readSample(ctx context.Context) (*game.History, error) {
	members, err := neo.Rows[struct {
		ID           string
		LastSeen     any
		Tied, Listed bool
		Kinds        []string
	}](r.query(ctx, "sample", neo.Params{"limit": sampleSize}))
	if err != nil {
		return nil, err
	}
	// Which guild they are in, and whom the contact was with, make no difference.
	sample := newPart(r.day)
	sample.Guilds = []fromgraph.Node{{}}
	for _, m := range members {
		if m.Tied {
			return nil, nil
		}
		p, seen := sample.player(m.ID), min(max(game.TimeOf(neo.AsTime(m.LastSeen)), r.cutoff-365*game.FullDay), r.cutoff-1)
		sample.Stints = append(sample.Stints, fromgraph.Stint{Player: p, Since: seen, Until: game.Never, KnownAt: game.Never})
		sample.ActiveDays = append(sample.ActiveDays, fromgraph.ActiveDay{Player: p, Day: r.calendar.Day(seen)})
		if m.Listed {
			sample.addFriendship(m.ID, "", game.Undated)
		}
		for _, kind := range m.Kinds {
			sample.addContact(m.ID, "", &kind, r.calendar.Day(seen), 0)
		}
	}
	return sample.history(ctx, r.server.Rules, r.cutoff)
}
