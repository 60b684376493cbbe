package handlers

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/url"

	"github.com/danielgtaylor/huma/v2"

	"guildgraph/cypher"
	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/handlers/internal/wire"
	"guildgraph/internal/output/table"
	"guildgraph/internal/store"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/query"
)

// maxQueryRows bounds an answer, which is held in memory so that a failure is never half a table.
const maxQueryRows = 100_000

type queryCall struct {
	wire.ServerPath
	Name   string `path:"name" example:"keep_first"`
	Format string `query:"format" enum:"json,csv" default:"json"`
	given  url.Values
}

// Resolve keeps the query's own parameters, whose names differ from one query to the next.
func (c *queryCall) Resolve(ctx huma.Context) []error {
	address := ctx.URL()
	var err error
	if c.given, err = url.ParseQuery(address.RawQuery); err != nil {
		return []error{errors.New("the parameters are not percent-encoded")}
	}
	c.given.Del("format")
	return nil
}

type queryAnswer struct {
	wire.Provenance
	Name       string            `json:"name"`
	Parameters map[string]any    `json:"parameters" doc:"Those used, with the ones left out filled in."`
	Columns    []string          `json:"columns"`
	Items      []json.RawMessage `json:"items" doc:"An object for each row."`
}

type queryRoutes struct {
	hub   *live.Hub
	store *store.Store
}

func (h *queryRoutes) addTo(api *router) {
	register(api, route{
		id: "list-queries", path: underServer + "/queries", tag: "Queries", summary: "The saved queries, with their parameters and Cypher",
	}, func(_ context.Context, in *wire.ServerPath) (list[cypher.Query], error) {
		return list[cypher.Query]{cypher.Queries()}, h.hub.Exists(in.Server)
	})

	registerFormats[queryAnswer](api, route{
		id: "run-query", path: underServer + "/queries/{name}", tag: "Queries", needs: readsGraph, summary: "Run a saved query",
		details: "An answer of more than 100,000 rows is a 422.", formats: []string{"text/csv"},
		freeParameters: &huma.Param{
			Name: "parameters", In: "query", Style: "form", Explode: new(true), Description: "The query's own, each under its name.",
			Schema: &huma.Schema{Type: huma.TypeObject, AdditionalProperties: &huma.Schema{Type: huma.TypeString}},
		},
	}, h.runQuery)
}

func (h *queryRoutes) runQuery(ctx context.Context, in *queryCall) (*formatted, error) {
	snap, err := h.hub.Snapshot(in.Server)
	if err != nil {
		return nil, err
	}
	saved, err := query.Find(in.Name)
	if err != nil {
		return nil, err
	}
	given := map[string]string{}
	for name, values := range in.given {
		if given[name] = values[0]; len(values) > 1 {
			return nil, game.Errorf(game.ErrInvalid, "%.200q is given twice", name)
		}
	}
	q, err := h.store.Queries.Saved(ctx, in.Server, saved, given)
	if err != nil {
		return nil, err
	}
	if in.Format == "csv" {
		_, text, err := h.tabulate(ctx, q, table.CSV)
		return &formatted{"text/csv; charset=utf-8", text}, err
	}
	columns, text, err := h.tabulate(ctx, q, table.JSONLines)
	answer := queryAnswer{wire.ProvenanceOf(snap), saved.Name, q.Parameters, columns, []json.RawMessage{}}
	for line := range bytes.Lines(text) {
		answer.Items = append(answer.Items, line)
	}
	return &formatted{"application/json", answer}, err
}

// tabulate writes a query's rows just as the query command does.
func (h *queryRoutes) tabulate(ctx context.Context, q neo.Query, format table.Format) (columns []string, text []byte, err error) {
	var out bytes.Buffer
	var rows boundedRows
	_, err = h.store.DB.Stream(ctx, q, func(names []string) (_ neo.RowWriter, err error) {
		columns = names
		rows.Writer, err = table.New(&out, format, table.Untyped(names))
		return &rows, err
	})
	if err == nil {
		err = rows.Close()
	}
	return columns, out.Bytes(), err
}

type boundedRows struct {
	*table.Writer
	count int
}

func (b *boundedRows) Write(values ...any) error {
	if b.count++; b.count > maxQueryRows {
		return game.Errorf(game.ErrInvalid, "the answer has more than %d rows; ask for less, or use `guildgraph query`", maxQueryRows)
	}
	return b.Writer.Write(values...)
}
