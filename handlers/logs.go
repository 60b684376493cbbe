package handlers

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"

	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/graphsync"
	"guildgraph/handlers/internal/intake"
	"guildgraph/handlers/internal/live"
	"guildgraph/handlers/internal/wire"
	"guildgraph/internal/ingest/gamelog"
	"guildgraph/pipeline"
)

type logRequest struct {
	wire.ServerPath
	Source  string   `query:"source" doc:"The name of a way to read logs, under sources in the settings."`
	Kind    string   `query:"kind" enum:"census,sessions,events,rosters,memberships,moves,interactions,friends,players,guilds,purchases" doc:"By default it is detected from the header."`
	Columns []string `query:"column,explode" doc:"FIELD=COLUMN, as for sync."`
	Values  []string `query:"value,explode" doc:"FIELD:CELL=MEANING, as for sync."`
	Strict  bool     `query:"strict" doc:"Refuse the whole log if any row is bad."`
	DryRun  bool     `query:"dry_run" doc:"Report, and store nothing."`

	upload upload
}

// Resolve leaves the body unread, until the request has been admitted.
func (r *logRequest) Resolve(ctx huma.Context) []error {
	r.upload = upload{ctx.BodyReader(), http.NewResponseController(humagin.Unwrap(ctx).Writer)}
	return nil
}

type logAnswer struct {
	File gamelog.Report  `json:"file" doc:"What was understood, with the first of the rows that were set aside."`
	Sync game.SyncReport `json:"sync" doc:"What was new."`
}

type logRoutes struct {
	hub      *live.Hub
	pipeline *pipeline.Pipeline
	settings config.Serve
	uploads  *intake.Queue
}

func (h *logRoutes) addTo(api *router) {
	file := &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}
	register(api, route{
		id: "sync-log", method: http.MethodPost, path: underServer + "/logs", tag: "Logs", scope: game.WriteScope, needs: syncsGraph,
		summary: "Sync one log", details: "The body is a file as `guildgraph sync` reads them, in any of its formats, compressed or not. " +
			"The format is found from the bytes, so any Content-Type is accepted, such as text/csv or application/x-ndjson. " +
			"It is safe to send again. The answers that follow take it into account.",
		// Client generators send bytes only for this type, and warn of any other.
		body: &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{"application/octet-stream": file}},
	}, h.syncLog)
}

func (h *logRoutes) syncLog(ctx context.Context, in *logRequest) (*logAnswer, error) {
	if !h.hub.Serves(in.Server) {
		return nil, game.Errorf(game.ErrNotFound, "serve.servers does not list server %.200q", in.Server)
	}
	source, err := h.source(in)
	if err != nil {
		return nil, err
	}
	ticket, err := h.uploads.Admit(in.Server)
	if err != nil {
		// The connection is not kept open for the rest of a body that nobody will read.
		in.upload.setDeadline(time.Now().Add(time.Second))
		return nil, err
	}
	defer ticket.Release()
	deadline, _ := ctx.Deadline()
	body, err := h.receive(in.upload, ticket, deadline)
	if err != nil {
		return nil, err
	}
	request := pipeline.SyncRequest{
		Server: in.Server, OnlyServer: true, Source: source, Strict: in.Strict, DryRun: in.DryRun,
		Inputs: []pipeline.Input{{Name: "body", Open: func(context.Context) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }}},
	}
	request.MayTransfer = func(server string) bool { return h.hub.Serves(server) && keyCovers(ctx, server) }
	request.MayErase = func(server string) bool { return request.MayTransfer(server) && keyGrants(ctx, game.AdminScope) }
	result, err := h.appendLog(ctx, request, body)
	if errors.Is(err, graphsync.ErrNeedsReplay) {
		err = ticket.Do(ctx, func() (err error) {
			result, err = h.pipeline.Sync(ctx, request)
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	answer := &logAnswer{File: result.Files[0]}
	for _, report := range result.Servers {
		if report.Server == in.Server {
			answer.Sync = report
		}
		if !in.DryRun {
			h.hub.RefreshAfter(ctx, report)
		}
	}
	return answer, nil
}

// maxAppendBytes is the largest body that is read without a worker.
const maxAppendBytes = 16 << 10

// appendLog lets a few events skip the server's turn, so that concurrent posts are committed together.
func (h *logRoutes) appendLog(ctx context.Context, request pipeline.SyncRequest, body []byte) (pipeline.SyncResult, error) {
	// A compressed body may be far larger than it looks.
	if len(body) > maxAppendBytes || !utf8.Valid(body) || bytes.IndexByte(body, 0) >= 0 {
		return pipeline.SyncResult{}, graphsync.ErrNeedsReplay
	}
	request.OnlyAppend = true
	return h.pipeline.Sync(ctx, request)
}

func (h *logRoutes) source(in *logRequest) (config.Source, error) {
	source, ok := h.pipeline.Config.Sources[strings.ToLower(in.Source)]
	if !ok && in.Source != "" {
		return source, game.Errorf(game.ErrInvalid, "the settings have no source %.200q", in.Source)
	}
	source.Kind = cmp.Or(in.Kind, source.Kind)
	source.Columns, source.Values = slices.Concat(source.Columns, in.Columns), slices.Concat(source.Values, in.Values)
	return source, nil
}
