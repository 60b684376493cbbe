package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"guildgraph/cmd/guildgraph/internal/console"
	"guildgraph/config"
	"guildgraph/internal/ingest/source"
	"guildgraph/internal/ingest/source/kafka"
	"guildgraph/pipeline"
)

// syncer is the sync command, with its flags.
type syncer struct {
	*app
	request pipeline.SyncRequest
	span    pipeline.Replace
	source  string
	badRows string
	every   time.Duration

	replace, watch, history, everyGiven bool
}

// historyShown is how many calls sync --history lists.
const historyShown = 1000

func syncCommand(a *app) *cobra.Command {
	c := &syncer{app: a}
	cmd := &cobra.Command{
		Use:   "sync FILE|DIR|URL|-...",
		Short: "Bring logs into the graph",
		Long: `Bring logs into the graph: a census, sessions, events, rosters, memberships,
moves, interactions, purchases, friends, or player and guild portraits. Each
file's kind is detected from its header.

Files may be repeated, split or reordered, and give the same graph.`,
		Example: `  guildgraph sync census.csv.gz
  guildgraph sync --dry-run exports/
  guildgraph sync --watch s3://logs/guilds/
  guildgraph sync --watch postgres://reader@db/game --query 'SELECT * FROM guild_events' --cursor id
  guildgraph sync --watch kafka://broker:9092/guild-events
  guildgraph sync --column guild=params.alliance_id --value event:alliance_left=leave events.jsonl
  guildgraph sync --replace --from 2025-03-01 --to 2025-03-02 corrected.csv`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if c.history {
				return c.syncHistory(cmd.Context(), args)
			}
			c.everyGiven = cmd.Flags().Changed("every")
			return c.sync(cmd.Context(), args)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVar(&c.request.DryRun, "dry-run", false, "report what would change, and write nothing")
	flags.Bool("strict", false, "write nothing if any row is bad")
	config.Bind(flags, "strict", "sync.strict")
	flags.StringVar(&c.badRows, "bad-rows", "", "the CSV `FILE` for rejected rows (default: a new one in the data folder)")
	flags.BoolVar(&c.request.AllowEmpty, "allow-empty", false, "succeed even if the logs have no rows")
	flags.BoolVar(&c.request.Reread, "reread", false, "also read the files and database rows that have been synced before")
	flags.BoolVar(&c.watch, "watch", false, "keep syncing new files, database rows or Kafka messages as they appear")
	flags.DurationVar(&c.every, "every", 5*time.Second, "the polling interval of --watch; if given, also of tables that are otherwise read daily")
	flags.BoolVar(&c.history, "history", false, "list earlier syncs")
	flags.BoolVar(&c.replace, "replace", false, "replace the stored rows of the files' kind, over the time span of the files")
	flags.StringVar(&c.span.From, "from", "", "with --replace, the first `DATE` or time to replace")
	flags.StringVar(&c.span.To, "to", "", "with --replace, the last `DATE` to replace, or the time to stop before")
	flags.BoolVar(&c.span.Confirmed, "yes", false, "with --replace, go ahead even if far more rows are deleted than stored")
	flags.BoolVar(&c.request.Rebuild, "rebuild", false, "derive the graph again from the stored rows, to apply changed settings")
	flags.Int("keep-days", 0, "keep only the last `NUMBER` days of play, and delete older rows permanently (default: keep all)")
	config.Bind(flags, "keep-days", "sync.keep_days")
	flags.StringVar(&c.request.Source.Query, "query", "", "the `QUERY` to run: a SELECT on a postgres:// or mysql:// URL, or Cypher on a neo4j:// or bolt:// URL")
	flags.StringVar(&c.request.Source.Cursor, "cursor", "", "a `COLUMN` of the query whose values grow; each sync resumes where the last one stopped")
	flags.IntVar(&c.request.Source.Overlap, "overlap", 0, "the `NUMBER` of rows before the cursor that are checked again for late commits (default 10000)")
	addSourceFlags(flags, &c.source, &c.request.Source)
	addGraphFlags(flags)
	cmd.MarkFlagsMutuallyExclusive("watch", "replace", "history")
	cmd.MarkFlagsMutuallyExclusive("watch", "rebuild", "history")
	return cmd
}

func (c *syncer) sync(ctx context.Context, locations []string) error {
	request, err := c.syncRequest()
	if err != nil {
		return usageError{err}
	}
	if len(locations) == 0 {
		locations = request.Source.Paths
	}
	if len(locations) == 0 && !request.Rebuild && !c.replace {
		return usagef("name a file, a folder or a URL to sync, or - for standard input")
	}
	if slices.ContainsFunc(locations, kafka.IsURL) {
		return c.watchTopic(ctx, locations, request)
	}
	request.Paths = locations
	paths, databases, err := source.Split(locations, request.Source)
	if err != nil {
		return usageError{err}
	}
	// Opening the paths here reports a wrong one before Neo4j is started.
	sources, err := source.OpenAll(ctx, paths, c.stdin)
	if err != nil {
		return err
	}
	defer sources.Close()
	switch {
	case !c.watch:
		_, err = c.syncOnce(ctx, request)
		return err
	case len(databases) == 0:
		return c.watchFiles(ctx, sources, request)
	case len(paths) > 0 || request.DryRun:
		return usagef("--watch on a database goes with neither files nor --dry-run")
	}
	return c.watchDatabases(ctx, request)
}

func (c *syncer) syncRequest() (pipeline.SyncRequest, error) {
	request := c.request
	request.Server = c.config.Server
	if c.source != "" {
		named, ok := c.config.Sources[strings.ToLower(c.source)]
		if !ok {
			known := cmp.Or(strings.Join(slices.Sorted(maps.Keys(c.config.Sources)), ", "), "none")
			return request, errors.New("the settings have no source " + c.source + "; they have " + known)
		}
		request.Source = named.With(request.Source)
	}
	if c.replace {
		request.Replace = &c.span
	} else if c.span.From+c.span.To != "" {
		return request, errors.New("--from and --to go with --replace")
	}
	if c.every <= 0 {
		return request, errors.New("--every must be a time such as 30s")
	}
	return request, cmp.Or(c.span.Check(), pipeline.Check(request.Source, c.config.Graph))
}

// syncOnce makes one call, and prints what was stored even if some servers failed.
func (c *syncer) syncOnce(ctx context.Context, request pipeline.SyncRequest) (pipeline.SyncResult, error) {
	result, err := c.syncQuietly(ctx, request)
	if err != nil && len(result.Servers) == 0 {
		c.noteBadRows(result)
		return result, err
	}
	return result, errors.Join(err, c.printSync(result))
}

func (c *syncer) syncQuietly(ctx context.Context, request pipeline.SyncRequest) (pipeline.SyncResult, error) {
	p, err := c.connect(ctx)
	if err != nil {
		return pipeline.SyncResult{}, err
	}
	badRows := pipeline.NewBadRows(c.badRows, c.config.DataDir)
	if !request.DryRun || c.badRows != "" {
		request.OnBadRow = badRows.Add
	}
	result, err := p.Sync(ctx, request)
	path, notSaved := badRows.Close()
	result.BadRowsFile = path
	return result, errors.Join(err, notSaved)
}

func (c *syncer) printSync(result pipeline.SyncResult) error {
	defer c.noteBadRows(result)
	for _, warning := range result.Warnings {
		c.note("Warning: %s", warning)
	}
	return c.print(result, func(w io.Writer) error {
		console.Files(w, result.Files, result.Skipped)
		for _, report := range result.Servers {
			console.Synced(w, report)
		}
		if len(result.Servers) == 0 {
			fmt.Fprintln(w, "Nothing new.")
		}
		return nil
	})
}

func (c *syncer) noteBadRows(result pipeline.SyncResult) {
	if result.BadRowsFile != "" {
		c.note("The bad rows are in %s", result.BadRowsFile)
	}
}

func (c *syncer) syncHistory(ctx context.Context, args []string) error {
	if len(args) > 0 {
		return usagef("--history takes no files")
	}
	if _, err := c.connect(ctx); err != nil {
		return err
	}
	reports, err := c.store.Rows.SyncHistory(ctx, c.config.Server, historyShown)
	if err != nil {
		return err
	}
	return c.print(reports, func(w io.Writer) error { console.History(w, reports); return nil })
}
