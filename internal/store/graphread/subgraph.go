package graphread

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/progress"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/graphread/subgraph"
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
	g := &game.Subgraph{Guild: chosen.Guild, Players: lists.Map(players, r.history.Player)}
	if err := r.read(ctx, players, chosen.Guild == ""); err != nil {
		return nil, err
	}
	if !r.history.HasTies() {
		if g.Sample, err = r.readWithoutTies(ctx); err != nil {
			return nil, err
		}
	}
	g.History = r.history.History()
	return g, nil
}

// subgraphReader reads one subgraph into a history.
type subgraphReader struct {
	client   *neo.Client
	server   game.Server
	calendar game.Calendar
	cutoff   game.Time
	day      game.Day
	history  *subgraph.Builder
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
		history: subgraph.New(server.Rules, calendar, cutoff), guilds: map[string]bool{},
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
	records, err := r.query(ctx, "guild_stints", neo.Params{"guilds": append([]string{}, guilds...), "ended": left})
	return slices.Sorted(slices.Values(neo.FirstColumn(records))), err
}

func (r *subgraphReader) readStints(ctx context.Context, players []string) error {
	records, err := r.query(ctx, "stints", neo.Params{"ids": append([]string{}, players...)})
	if err != nil {
		return err
	}
	if found := slices.Sorted(slices.Values(neo.FirstColumn(records))); len(found) < len(players) {
		i := slices.IndexFunc(players, func(id string) bool { _, ok := slices.BinarySearch(found, id); return !ok })
		return game.Errorf(game.ErrNotFound, "server %q has no player %.200q", r.server.Name, players[i])
	}
	r.addStints(records)
	return nil
}

func (r *subgraphReader) addStints(records []*neo.Record) {
	for _, record := range records {
		stints := lists.Map(neo.As[[]any](record.Values[2]), func(value any) subgraph.Stint {
			m := neo.As[neo.Params](value)
			stint := subgraph.Stint{Guild: neo.As[string](m["guild"]), Joined: m["joined"] != false, Since: game.TimeOf(neo.AsTime(m["since"]))}
			if m["until"] != nil {
				stint.Until, stint.Reason = game.TimeOf(neo.AsTime(m["until"])), cmp.Or(game.QuitReason(neo.As[string](m["reason"])), game.Left)
				stint.Known = max(stint.Until, game.TimeOf(neo.AsTime(m["known_at"])))
			}
			if m["since"] == nil {
				stint.Since = r.cutoff // An undated stint cannot be placed, so it is left out.
			}
			r.guilds[stint.Guild] = r.guilds[stint.Guild] || stint.Reason.IsQuit()
			return stint
		})
		r.history.SetStints(neo.As[string](record.Values[0]), neo.CellText(record.Values[1]), stints)
	}
}

// readContacts reads all ties and interactions of sorted players, and returns the others whom they met lately.
func (r *subgraphReader) readContacts(ctx context.Context, players []string) (friends []string, err error) {
	recent := map[string]bool{}
	for batch := range slices.Chunk(players, contactBatch) {
		records, err := r.query(ctx, "contacts", neo.Params{"ids": batch})
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			id := neo.As[string](record.Values[0])
			for _, contact := range neo.As[[]any](record.Values[1]) {
				v := neo.As[[]any](contact)
				other, amounts := neo.As[string](v[0]), neo.As[[]any](v[3])
				_, chosen := slices.BinarySearch(players, other)
				if chosen && other <= id {
					continue // It comes from the other end too.
				}
				for i, day := range neo.As[[]any](v[2]) {
					r.addContact(id, other, v[1], neo.AsDay(day), neo.As[float64](amounts[i]))
					if !chosen && r.day-neo.AsDay(day) < recentDays {
						recent[other] = true
					}
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(recent)), nil
}

// readMeetings reads which of some players have met since a day, but not for how long.
func (r *subgraphReader) readMeetings(ctx context.Context, players []string, from game.Day) error {
	records, err := r.query(ctx, "meetings", neo.Params{"ids": append([]string{}, players...), "from": neo.Date(from)})
	for _, record := range records {
		for _, meeting := range neo.As[[]any](record.Values[1]) {
			v := neo.As[[]any](meeting)
			r.addContact(neo.As[string](record.Values[0]), neo.As[string](v[0]), v[1], neo.AsDay(v[2]), 0)
		}
	}
	return err
}

// addContact adds a tie if kind is nil, and otherwise an interaction.
func (r *subgraphReader) addContact(id, other string, kind any, day game.Day, amount float64) {
	switch p, q := r.history.Player(id), r.history.Player(other); {
	case p == q:
	case kind == nil:
		r.history.AddTie(p, q, day, amount)
	default:
		r.history.AddInteraction(p, q, day, neo.As[string](kind), amount)
	}
}

func (r *subgraphReader) readFriendships(ctx context.Context, players []string) error {
	records, err := r.query(ctx, "friendships", neo.Params{"ids": append([]string{}, players...)})
	for _, record := range records {
		v, since := record.Values, game.Undated
		if v[2] != nil {
			since = game.TimeOf(neo.AsTime(v[2]))
		}
		r.history.AddFriendship(r.history.Player(neo.As[string](v[0])), r.history.Player(neo.As[string](v[1])), since)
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
	records, err := r.query(ctx, "guild_stints", neo.Params{"guilds": append([]string{}, slices.Sorted(maps.Keys(r.guilds))...), "ended": false})
	if err != nil {
		return nil, err
	}
	r.addStints(records)
	if records, err = r.query(ctx, "sample", neo.Params{"limit": sampleSize}); err != nil {
		return nil, err
	}
	sample := subgraph.New(r.server.Rules, r.calendar, r.cutoff)
	someone := sample.Player("") // Who the contact was with makes no difference.
	for _, record := range records {
		v := record.Values
		if neo.As[bool](v[2]) {
			return nil, nil
		}
		p := sample.Player(neo.As[string](v[0]))
		sample.SetStints(neo.As[string](v[0]), "", []subgraph.Stint{{Since: r.cutoff - 1}})
		sample.See(p, game.TimeOf(neo.AsTime(v[1])))
		if neo.As[bool](v[3]) {
			sample.AddFriendship(p, someone, game.Undated)
		}
		for _, kind := range neo.AsTexts(v[4]) {
			sample.AddInteraction(p, someone, r.day, kind, 0)
		}
	}
	return sample.History(), nil
}
