package graphread

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"guildgraph/game"
	"guildgraph/internal/history/fromgraph"
	"guildgraph/internal/lists"
	"guildgraph/internal/progress"
	"guildgraph/internal/store/lookup"
	"guildgraph/internal/store/neo"
)

const (
	// readBatch is how many players' relationships one transaction returns, and readers how many run at once.
	readBatch = 200
	readers   = 4
)

// graphReader reads a server's public graph, whoever wrote it, and records what does not follow the schema.
type graphReader struct {
	client   *neo.Client
	server   string
	calendar game.Calendar
	// skip reports whether to leave out a player, and all that links to them.
	skip func(id string) bool

	graph    fromgraph.Graph
	problems fromgraph.Problems
	// ends holds the valid nodes by label and then by element id, which Neo4j gives far sooner than a relationship's other end's properties.
	ends map[string]map[string]end
	// mu guards the graph's relationships, and unstated.
	mu sync.Mutex
	// unstated indexes the stints that do not say whether they began with a join.
	unstated []int
	// firstStintDay is the day of the earliest stint. Those that begin on it are first sightings by default.
	firstStintDay game.Day
}

// end is a node that a relationship can lead to.
type end struct {
	// key is its id or its date.
	key any
	// index is a player's or a guild's in graph, or skipped.
	index int32
}

const skipped = -1

func (r *graphReader) read(ctx context.Context) (err error) {
	progress.Report(ctx, "reading the graph", 0, 0)
	r.ends = map[string]map[string]end{}
	if r.graph.Players, err = r.readNodes(ctx, "Player", "graph/players", fromgraph.PlayerColumns(), r.skip); err != nil {
		return err
	}
	if r.graph.Guilds, err = r.readNodes(ctx, "Guild", "graph/guilds", fromgraph.GuildColumns(), func(string) bool { return false }); err != nil {
		return err
	}
	if err := r.readDays(ctx); err != nil {
		return err
	}
	return r.readRelationships(ctx)
}

func (r *graphReader) playerIDs() []string {
	return lists.Map(r.graph.Players, func(p fromgraph.Node) string { return p.ID })
}

func (r *graphReader) readNodes(ctx context.Context, label, statement string, columns []string, skip func(string) bool) ([]fromgraph.Node, error) {
	type row struct {
		ID          any
		Element     string
		Portrait    []any
		Transferred bool
	}
	records, err := neo.Rows[row](r.client.Read(ctx, r.server, statement, neo.Params{"columns": columns}))
	slices.SortFunc(records, func(a, b row) int { return cmp.Compare(neo.As[string](a.ID), neo.As[string](b.ID)) })
	nodes, ends := make([]fromgraph.Node, 0, len(records)), make(map[string]end, len(records))
	for _, v := range records {
		switch id := neo.As[string](v.ID); {
		case id == "":
			r.problems.Add(fmt.Sprintf("a %s's id must be text that is not empty; toString() converts a number", label), fmt.Sprintf("(:%s {id: %s})", label, literal(v.ID)))
		case skip(id):
			ends[v.Element] = end{id, skipped}
		default:
			ends[v.Element] = end{id, int32(len(nodes))}
			nodes = append(nodes, fromgraph.Node{ID: id, Portrait: lookup.AsPortrait(v.Portrait), Transferred: v.Transferred})
		}
	}
	r.ends[label] = ends
	return nodes, err
}

func (r *graphReader) readDays(ctx context.Context) error {
	records, err := neo.Rows[struct {
		Date, Coverage any
		Element        string
	}](r.client.Read(ctx, r.server, "graph/days", nil))
	r.graph.Coverage = make(map[game.Day]float32, len(records))
	r.ends["Day"] = make(map[string]end, len(records))
	for _, record := range records {
		day, coverage := record.Date, record.Coverage
		_, isDate := day.(neo.DateValue)
		if isDate {
			r.ends["Day"][record.Element] = end{key: day}
		}
		share, isNumber := neo.AsNumber(coverage)
		if coverage == nil {
			share, isNumber = 1, true
		}
		switch {
		case !isDate:
			r.problems.Add("a Day's date "+mustBeDate, fmt.Sprintf("(:Day {date: %s})", literal(day)))
		case !isNumber || share < 0 || share > 1:
			r.problems.Add("a Day's coverage must be a number from 0 to 1", fmt.Sprintf("(:Day {date: %s, coverage: %s})", literal(day), literal(coverage)))
		default:
			r.graph.Coverage[neo.AsDay(day)] = float32(share)
		}
	}
	return err
}

// readRelationships reads those that start at the graph's players.
func (r *graphReader) readRelationships(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(readers)
	all := r.playerIDs()
	for ids := range slices.Chunk(all, readBatch) {
		group.Go(func() error {
			players, err := neo.Value[[][]any](r.client.Read(ctx, r.server, "graph/relationships", neo.Params{"ids": ids}))
			if err != nil {
				return err
			}
			r.mu.Lock()
			defer r.mu.Unlock()
			for _, player := range players {
				from, _ := slices.BinarySearch(all, neo.As[string](player[0]))
				r.addRelationships(int32(from), player[1:])
			}
			return nil
		})
	}
	err := group.Wait()
	first := game.Never
	for _, s := range r.graph.Stints {
		first = min(first, s.Since)
	}
	if first != game.Never {
		r.firstStintDay = r.calendar.Day(first)
	}
	for _, i := range r.unstated {
		r.graph.Stints[i].Joined = r.calendar.Day(r.graph.Stints[i].Since) > r.firstStintDay
	}
	return err
}

func (r *graphReader) addRelationships(from int32, byType []any) {
	for i, kind := range relationshipTypes {
		row := relationshipRow{graphReader: r, relationshipType: kind, from: from, ends: r.ends[kind.label]}
		for row.lists = lists.Map(neo.As[[]any](byType[i]), neo.As[[]any]); row.i < len(row.lists[0]); row.i++ {
			kind.add(&row)
		}
	}
}

// literal writes a property's value as Cypher would, for a message.
func literal(value any) string {
	switch v := value.(type) {
	case nil:
		return "null"
	case string:
		return fmt.Sprintf("%.100q", v)
	case time.Time:
		return "datetime('" + v.Format(time.RFC3339Nano) + "')"
	case neo.DateValue:
		return "date('" + v.String() + "')"
	case neo.LocalDateTime:
		return "localdatetime('" + v.String() + "')"
	case []any:
		return "[" + strings.Join(lists.Map(v[:min(len(v), 3)], literal), ", ") + "]"
	}
	return fmt.Sprintf("%.100s", fmt.Sprint(value))
}
