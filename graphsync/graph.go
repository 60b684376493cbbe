package graphsync

import (
	"context"

	"guildgraph/game"
	"guildgraph/internal/store"
	"guildgraph/internal/store/graphread"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/query"
)

// Load returns a server's history before the start of a day, or with a nil day
// up to where its logs are complete, and the revision of the logs that it shows.
func (s *Store) Load(ctx context.Context, server string, before *game.Day) (h *game.History, revision int64, err error) {
	return store.Of(s).Histories.Load(ctx, server, before)
}

// GraphOptions control LoadGraph.
type GraphOptions struct {
	// Before is the first day that the history may not show; nil for all that is complete.
	Before *game.Day
	// Rules sets the time zone and the day's start of a graph whose Server node does not give them.
	Rules func(*game.Rules)
}

// GraphHistory is a history that was read from the graph.
type GraphHistory struct {
	*game.History
	// Revision is the server's, or 0 if it has never been run.
	Revision int64
	// Off says what the graph could not give the models, and Warnings what else the user should know.
	Off, Warnings []string
}

// LoadGraph returns a server's history as its nodes and relationships show it, whoever wrote
// them. If they do not follow the schema, the error names each problem with examples.
func (s *Store) LoadGraph(ctx context.Context, server string, options GraphOptions) (GraphHistory, error) {
	loaded, err := store.Of(s).Histories.LoadGraph(ctx, server, graphread.GraphOptions(options))
	return GraphHistory{History: loaded.History, Revision: loaded.Revision, Off: loaded.Off, Warnings: loaded.Warnings}, err
}

// Stints returns each player's stints in guilds, oldest first.
func (s *Store) Stints(ctx context.Context, server string, players []string) (map[string][]game.Stint, error) {
	return store.Of(s).Graph.Stints(ctx, server, players)
}

// Query is a Cypher statement with its parameters.
type Query struct {
	Cypher     string
	Parameters map[string]any
	// Write allows it to change the database.
	Write bool
}

// TypedQuery gives a statement $server and the other parameters, whose types are inferred as by `guildgraph query --param`.
func TypedQuery(server, statement string, given map[string]string) Query {
	return Query(query.Typed(server, statement, given))
}

// RowWriter takes a query's rows. Values are nil, bool, int64, float64, string,
// []byte, time.Time, and []any and map[string]any of those.
type RowWriter interface {
	Write(values ...any) error
}

// Stream runs a query once, in the database that holds $server, and sends its rows as they
// come to the writer that start returns. It says what the query changed, if anything.
func (s *Store) Stream(ctx context.Context, q Query, start func(columns []string) (RowWriter, error)) (changes string, err error) {
	return store.Of(s).DB.Stream(ctx, neo.Query(q), func(columns []string) (neo.RowWriter, error) { return start(columns) })
}
