package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"guildgraph/cmd/guildgraph/internal/console"
	"guildgraph/cypher"
	"guildgraph/game"
	"guildgraph/internal/output/table"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/query"
)

// querier is the query command, with its flags.
type querier struct {
	*app
	params      []string
	format, out string
	write, show bool
}

func queryCommand(a *app) *cobra.Command {
	c := &querier{app: a}
	cmd := &cobra.Command{
		Use:   "query [NAME|CYPHER|-]",
		Short: "Run a saved query or typed Cypher; alone, list the saved ones",
		Long: `Run a saved query, typed Cypher, or with - the Cypher on standard input.
Alone, it lists the saved queries. $server is supplied, and nothing can be changed without --write.`,
		Example: `  guildgraph query keep_first --param limit=10
  guildgraph query guild_roster --param guild=103 --param day=2025-02-01 --format csv
  guildgraph query retention --show
  guildgraph query 'MATCH (p:Player {server: $server, id: $id}) RETURN p' --param id=007 --json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listQueries(a)
			}
			return c.query(cmd.Context(), args[0])
		},
	}
	cmd.Flags().StringArrayVarP(&c.params, "param", "p", nil, "a parameter, as `NAME=VALUE`; repeat it for more")
	cmd.Flags().StringVar(&c.format, "format", "", "the `FORMAT`: table, csv or jsonl (default: by --out, or else table)")
	cmd.Flags().StringVarP(&c.out, "out", "o", "", "the `FILE` to write (default: standard output)")
	cmd.Flags().BoolVar(&c.write, "write", false, "allow typed Cypher to change the database")
	cmd.Flags().BoolVar(&c.show, "show", false, "print a saved query with its parameters, ready to paste, and do not run it")
	return cmd
}

func listQueries(a *app) error {
	if !a.json {
		return console.Queries(a.stdout, cypher.Queries())
	}
	for _, q := range cypher.Queries() {
		if err := a.print(q, nil); err != nil {
			return err
		}
	}
	return nil
}

func (c *querier) query(ctx context.Context, text string) error {
	format, err := c.tableFormat(c.format, c.out, table.Aligned)
	if err != nil {
		return err
	}
	if format == table.Parquet {
		return usagef("a query's columns have no fixed types, so it cannot be written as Parquet; use csv or jsonl")
	}
	q, err := c.prepareQuery(ctx, text)
	if err != nil {
		return err
	}
	return c.writeTo(c.out, func(w io.Writer) error {
		if c.show {
			return console.Pasteable(w, q.Cypher, q.Parameters)
		}
		return c.stream(ctx, q, w, format)
	})
}

// queryName is one word, which no Cypher statement is.
var queryName = regexp.MustCompile(`^[\w-]+$`)

func (c *querier) prepareQuery(ctx context.Context, text string) (q neo.Query, err error) {
	given, err := queryParameters(c.app, c.params)
	if err != nil {
		return q, err
	}
	if text == "-" {
		typed, err := io.ReadAll(c.stdin)
		if err != nil {
			return q, fmt.Errorf("cannot read standard input: %w", err)
		}
		text = string(typed)
	}
	switch {
	case strings.TrimSpace(text) == "":
		return q, usagef("the query is empty")
	case queryName.MatchString(text):
		return c.savedQuery(ctx, text, given)
	case c.show:
		return q, usagef("--show takes the name of a saved query")
	}
	q = query.Typed(c.config.Server, text, given)
	q.Write = c.write
	// Typed Cypher need not be about a server at all.
	if err = c.repair(ctx); !errors.Is(err, game.ErrNotFound) || c.store == nil {
		return q, err
	}
	if strings.Contains(text, "$server") {
		c.note("Server %q has no logs.", c.config.Server)
	}
	return q, nil
}

// queryParameters takes server=NAME for --server.
func queryParameters(a *app, pairs []string) (map[string]string, error) {
	given := map[string]string{}
	for _, pair := range pairs {
		name, value, ok := strings.Cut(pair, "=")
		name = strings.TrimPrefix(name, "$")
		if !ok || name == "" {
			return nil, usagef("--param takes NAME=VALUE, not %q", pair)
		}
		if _, twice := given[name]; twice {
			return nil, usagef("--param %s is given twice", name)
		}
		given[name] = value
	}
	if server, ok := given["server"]; ok {
		a.config.Server = server
		delete(given, "server")
	}
	return given, nil
}

func (c *querier) savedQuery(ctx context.Context, name string, given map[string]string) (neo.Query, error) {
	saved, err := query.Find(name)
	if err != nil {
		return neo.Query{}, usageError{err}
	}
	if err := c.repair(ctx); err != nil {
		return neo.Query{}, err
	}
	q, err := c.store.Queries.Saved(ctx, c.config.Server, saved, given)
	if errors.Is(err, game.ErrInvalid) {
		return q, usageError{err}
	}
	for _, p := range saved.Parameters {
		if picked := q.Parameters[p.Name]; picked != nil && p.Default == "" && given[p.Name] == "" && !c.quiet {
			c.note("Using %s %s; --param %s=... picks another.", p.Name, table.EscapeControls(fmt.Sprint(picked)), p.Name)
		}
	}
	return q, err
}

func (c *querier) repair(ctx context.Context) error {
	if _, err := c.connect(ctx); err != nil {
		return err
	}
	return c.store.Writer.Repair(ctx, c.config.Server)
}

func (c *querier) stream(ctx context.Context, q neo.Query, w io.Writer, format table.Format) error {
	var out *table.Writer
	changes, err := c.store.DB.Stream(ctx, q, func(names []string) (_ neo.RowWriter, err error) {
		if len(names) > 0 {
			out, err = table.New(w, format, table.Untyped(names))
		}
		return out, err
	})
	if changes != "" {
		c.note("Changed the database (%s).", changes)
	}
	if err != nil || out == nil {
		return err
	}
	return out.Close()
}
