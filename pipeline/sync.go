package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/graphsync"
	"guildgraph/internal/ingest/gamelog"
	"guildgraph/internal/store"
	"guildgraph/internal/store/erase"
	"guildgraph/internal/store/graphwrite"
)

// Input is a log file or a stream that the caller opens.
type Input struct {
	// Name appears in messages and in the sync history.
	Name string
	// Version identifies the file and its current content among all files. An
	// input whose version has been synced is skipped. Empty means always read.
	Version string
	// Named is true if the user asked for this file, and not for its folder.
	Named bool
	// Kind, if set, overrides the request's Source.Kind.
	Kind string
	// Time, if set, is when a snapshot was taken. It dates rosters and
	// portraits that have no time column.
	Time time.Time
	Open func(context.Context) (io.ReadCloser, error)
}

// SyncRequest says what to sync, and how to read it.
type SyncRequest struct {
	// Paths are files, folders, patterns such as logs/*.csv, or "-" for standard
	// input. For s3:// and gs:// URLs, import guildgraph/pipeline/buckets. For
	// postgres:// and mysql:// URLs, import guildgraph/pipeline/databases and set Source.Query.
	Paths []string
	// Inputs are read in addition to Paths.
	Inputs []Input
	// Server is the game server of rows that name none. Empty means Config.Server.
	Server string
	// OnlyServer makes it an error for a row to name another server.
	OnlyServer bool
	// MayTransfer says, with OnlyServer, which other servers may get their half of a transfer. Nil is none.
	MayTransfer func(server string) bool
	// MayErase says on which servers the rows may erase a player whom they show to be an erased one. Nil is all.
	MayErase func(server string) bool
	// Source says how to read what the headers leave open.
	Source config.Source
	// Strict makes any bad row an error.
	Strict bool
	// AllowEmpty lets a call with no rows succeed. A query that has been synced before always may.
	AllowEmpty bool
	// Partial says that the inputs are a few rows of a stream, which may all lack a column that Source names.
	Partial bool
	// DailySnapshots skips a query that has already given a snapshot, such as a roster, on this UTC day.
	DailySnapshots bool
	// SkipRecount makes a query with a cursor cheaper, for frequent polls. Only a call without it
	// finds a row that was committed after more than Source.Overlap later ones.
	SkipRecount bool
	// OnBadRow is called for each row that is rejected. Without it they are kept in a file under the data folder.
	OnBadRow func(BadRow) error

	// DryRun reports what would change, and writes nothing.
	DryRun bool
	// OnlyAppend makes a call fail with graphsync.ErrNeedsReplay, unless it costs only what its own rows cost.
	OnlyAppend bool
	// DeferTies makes a first sync return sooner. A service, or the next sync, then writes the graph's ties.
	DeferTies bool
	// Rebuild derives the graph again from the stored rows.
	Rebuild bool
	// Reread also reads the files and the database rows that have been synced before.
	Reread bool
	// Replace, if set, deletes stored rows in favour of the new ones.
	Replace *Replace
}

// FileReport describes how one input was read.
type FileReport = gamelog.Report

// BadRow is a rejected row, with its file, line and cause.
type BadRow = gamelog.BadRow

// SyncResult reports what a sync read and what it changed.
type SyncResult struct {
	Files []FileReport `json:"files"`
	// Skipped counts the files that had been synced before and were not read.
	Skipped int               `json:"skipped_files"`
	Servers []game.SyncReport `json:"servers"`
	// Warnings name the queries of a preset that could not run.
	Warnings []string `json:"warnings,omitempty"`
	// BadRowsFile is the file to which the bad rows were written.
	BadRowsFile string `json:"bad_rows_file,omitempty"`
}

// Sync stores the rows of the request's logs and updates the graph. It reads
// every input before it writes, so a bad file changes nothing. Each server's
// rows are then committed in one transaction.
func (p *Pipeline) Sync(ctx context.Context, request SyncRequest) (result SyncResult, err error) {
	request.Server = cmp.Or(request.Server, p.Config.Server)
	if request.OnBadRow == nil && !request.DryRun && !request.OnlyAppend {
		kept := NewBadRows("", p.Config.DataDir)
		request.OnBadRow = kept.Add
		defer func() {
			var closing error
			result.BadRowsFile, closing = kept.Close()
			err = cmp.Or(err, closing)
		}()
	} else if request.OnBadRow == nil && request.OnlyAppend {
		// The call may be made again in full, which must not keep a row twice.
		request.OnBadRow = func(BadRow) error { return graphsync.ErrNeedsReplay }
	}
	return p.sync(ctx, request)
}

func (p *Pipeline) sync(ctx context.Context, request SyncRequest) (result SyncResult, err error) {
	result = SyncResult{Files: []FileReport{}, Servers: []game.SyncReport{}}
	sources, feeds, err := p.openPaths(ctx, &request)
	if err != nil {
		return result, err
	}
	defer sources.Close()
	defer feeds.hideUnchanged(&result)
	inputs, err := p.unsynced(ctx, request)
	if err != nil {
		return result, err
	}
	result.Skipped = len(request.Inputs) - len(inputs)
	logs, err := p.read(ctx, request, inputs, &result)
	if errors.Is(err, gamelog.ErrNoRows) {
		needsNoRows := len(inputs) == 0 && (request.Rebuild || request.Replace != nil)
		mayBeEmpty := request.Replace == nil && (request.AllowEmpty || result.Skipped > 0 || feeds.resumed())
		if needsNoRows || mayBeEmpty {
			feeds.finish(&result)
			return result, p.syncNothing(ctx, request, &result)
		}
	}
	if err != nil {
		return result, err
	}
	feeds.finish(&result)

	if err := request.keepWithinReach(logs, result.Files); err != nil {
		return result, err
	}
	servers := slices.Sorted(maps.Keys(logs))
	// A replacement that is refused on one server must not have been made on another.
	options := map[string]graphwrite.Options{}
	for _, server := range servers {
		if options[server], err = p.syncOptions(ctx, server, logs[server], request, result.Files); err != nil {
			return result, err
		}
	}
	var failures []error
	for _, server := range servers {
		o := options[server]
		o.Warnings = badRowWarnings(server, result.Files)
		o.Files = feeds.attach(filesOf(server, inputs, request, result.Files))
		failures = append(failures, p.syncServer(ctx, server, logs[server], o, request.MayErase, &result))
		if ctx.Err() != nil {
			return result, context.Cause(ctx)
		}
		delete(logs, server)
	}
	return result, errors.Join(failures...)
}

// keepWithinReach drops the other halves of the transfers that a request may not make.
func (r SyncRequest) keepWithinReach(logs map[string]*game.Log, reports []FileReport) error {
	for _, server := range slices.Sorted(maps.Keys(logs)) {
		switch {
		case !r.OnlyServer || server == r.Server:
		case hasOwnRows(server, reports):
			return game.Errorf(game.ErrInvalid, "some rows are for server %q, and this call is for %q", server, r.Server)
		case r.MayTransfer == nil || !r.MayTransfer(server):
			delete(logs, server)
		}
	}
	return nil
}

func badRowWarnings(server string, reports []FileReport) (warnings []string) {
	var bad, files int64
	for _, r := range reports {
		if r.Bad > 0 && r.Servers[server] > 0 {
			bad, files = bad+r.Bad, files+1
		}
	}
	if bad > 0 {
		warnings = []string{fmt.Sprintf("rows that could not be read were set aside (%d, in %d of the files)", bad, files)}
	}
	return warnings
}

// hasOwnRows is false for a server that got only the other half of a transfer.
func hasOwnRows(server string, reports []FileReport) bool {
	return slices.ContainsFunc(reports, func(r FileReport) bool { return r.Servers[server] > 0 })
}

// syncNothing handles a call with no new rows. It may still rebuild, remove
// rows, or finish the graph of a call that was killed after its commit.
func (p *Pipeline) syncNothing(ctx context.Context, request SyncRequest, result *SyncResult) error {
	syncEmpty := func() error {
		options, err := p.syncOptions(ctx, request.Server, &game.Log{}, request, nil)
		if err != nil {
			return err
		}
		return p.syncServer(ctx, request.Server, &game.Log{}, options, request.MayErase, result)
	}
	if request.Rebuild || request.Replace != nil {
		return syncEmpty()
	}
	servers, err := p.Store.Servers(ctx)
	if err != nil {
		return err
	}
	for _, server := range servers {
		switch {
		case server.Name == request.Server && result.Skipped > 0:
			err = syncEmpty()
		case server.Syncing && !request.DryRun:
			err = store.Of(p.Store).Writer.Repair(ctx, server.Name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Pipeline) syncOptions(ctx context.Context, server string, log *game.Log, request SyncRequest, reports []FileReport) (graphwrite.Options, error) {
	replace, err := p.replacement(ctx, server, log, request, reports)
	return graphwrite.Options{
		Rules:   func(rules *game.Rules) { setRules(rules, p.Config.Graph) },
		Rebuild: request.Rebuild, Replace: replace,
		KeepDays: p.Config.Sync.KeepDays, Strict: request.Strict || p.Config.Sync.Strict,
		MaxCrowd: p.Config.Sync.MaxCrowd, DryRun: request.DryRun, OnlyAppend: request.OnlyAppend, DeferTies: request.DeferTies,
	}, err
}

func (p *Pipeline) syncServer(ctx context.Context, server string, log *game.Log, options graphwrite.Options, mayErase func(string) bool, result *SyncResult) error {
	report, err := store.Of(p.Store).Writer.Sync(ctx, server, log, options)
	if errors.Is(err, graphwrite.ErrErases) && (mayErase == nil || mayErase(server)) {
		if _, err = p.erase(ctx, server, erase.Request{Log: log}, mayErase); err == nil {
			report, err = store.Of(p.Store).Writer.Sync(ctx, server, log, options)
		}
	}
	if err != nil && report.Server != "" {
		return fmt.Errorf("the rows of server %q are stored, and the next command will finish its graph: %w", server, err)
	} else if err != nil {
		return err
	}
	result.Servers = append(result.Servers, report)
	return nil
}
