package handlers

import (
	"cmp"
	"context"
	"net/http"
	"reflect"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"

	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/internal/store/neo"
)

// need is what a route requires besides the runs in memory.
type need int

const (
	// readsGraph answers 503 as soon as the server's database is down, and 504 past serve.timeout_seconds.
	readsGraph need = iota + 1
	// syncsGraph allows serve.sync_timeout_seconds for the upload and the sync. The handler must pass through an intake.Queue.
	syncsGraph
)

// route describes an operation. By default it is a GET for the read scope.
type route struct {
	id, method, path string
	summary, details string
	tag              string
	scope            game.Scope
	needs            need
	// status is the code of success, and errors are the codes that it adds to those of every route.
	status int
	errors []int
	// body documents a request body that the handler reads itself.
	body     *huma.RequestBody
	shortcut fastPath
	// formats are the content types that the route can answer in, besides JSON. See registerFormats.
	formats []string
	// freeParameters documents query parameters whose names only the handler knows, and which it must check itself.
	freeParameters *huma.Param
}

// register adds a route whose input is In, as huma binds it, and whose answer is Out, as JSON.
// The handler's errors become problems by their class: game.ErrNotFound and the others.
func register[In, Out any](api *router, r route, handle func(context.Context, *In) (Out, error)) {
	type answer struct{ Body Out }
	huma.Register(api.huma, api.operation(r), func(ctx context.Context, in *In) (*answer, error) {
		var out answer
		err := api.call(ctx, r.needs, func(ctx context.Context) (err error) {
			out.Body, err = handle(ctx, in)
			return err
		})
		if err != nil {
			return nil, api.problem(ctx, err)
		}
		return &out, nil
	})
}

// formatted is an answer whose Body is a value to encode as JSON, or bytes of another ContentType.
type formatted struct {
	ContentType string `header:"Content-Type"`
	Body        any
}

// registerFormats is register for a route that answers with JSON of type Out, or in one of r.formats.
func registerFormats[Out, In any](api *router, r route, handle func(context.Context, *In) (*formatted, error)) {
	content := map[string]*huma.MediaType{"application/json": {Schema: api.schemas().Schema(reflect.TypeFor[Out](), true, "")}}
	for _, format := range r.formats {
		content[format] = &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString}}
	}
	op := api.operation(r)
	op.Responses = map[string]*huma.Response{"200": {Content: content}}
	huma.Register(api.huma, op, func(ctx context.Context, in *In) (reply *formatted, _ error) {
		err := api.call(ctx, r.needs, func(ctx context.Context) (err error) {
			reply, err = handle(ctx, in)
			return err
		})
		if err != nil {
			return nil, api.problem(ctx, err)
		}
		return reply, nil
	})
}

func (api *router) operation(r route) huma.Operation {
	scope := cmp.Or(r.scope, game.ReadScope)
	op := huma.Operation{
		OperationID: r.id, Method: cmp.Or(r.method, http.MethodGet), Path: r.path, DefaultStatus: r.status,
		Summary: r.summary, Description: r.details, Tags: []string{r.tag}, RequestBody: r.body,
		Security:     []map[string][]string{{keyScheme: {string(scope)}}, {}},
		MaxBodyBytes: api.settings.MaxBodyBytes, BodyReadTimeout: seconds(api.settings.TimeoutSeconds),
		Errors: append([]int{
			http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusTooManyRequests, http.StatusServiceUnavailable,
		}, r.errors...),
	}
	if op.Method == http.MethodPost {
		op.Errors = append(op.Errors, http.StatusBadRequest, http.StatusRequestTimeout, http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType)
	}
	if r.needs != 0 {
		op.Errors = append(op.Errors, http.StatusGatewayTimeout)
		op.Description = strings.TrimSpace(op.Description + " Needs Neo4j.")
	}
	// A filter that is misspelt must not be silently left out.
	op.RejectUnknownQueryParameters = r.freeParameters == nil
	if r.freeParameters != nil {
		op.Parameters = []*huma.Param{r.freeParameters}
	}
	// Routes that answer for one server from memory are the busiest, and skip this allocation.
	withCaller := r.needs != 0 || !strings.HasPrefix(r.path, underServer)
	op.Middlewares = huma.Middlewares{func(ctx huma.Context, next func(huma.Context)) {
		c := humagin.Unwrap(ctx)
		key, ok := api.guard.authorize(c, scope)
		if !ok || api.tryFastPath(c, r.shortcut) {
			return
		}
		if r.needs == syncsGraph {
			extendDeadlines(c.Writer, seconds(api.settings.SyncTimeoutSeconds))
		}
		if withCaller {
			ctx = huma.WithValue(ctx, callerKey{}, caller{key: key, request: c.Writer.Header().Get(requestIDHeader), server: c.Param("server")})
		}
		next(ctx)
	}}
	return op
}

func extendDeadlines(w http.ResponseWriter, by time.Duration) {
	control := http.NewResponseController(w)
	// These fail only on a connection that has closed, as the next read will.
	_ = control.SetReadDeadline(time.Now().Add(by))
	_ = control.SetWriteDeadline(time.Now().Add(by + drainTime))
}

// call runs a handler under the timeout and the concurrency limit of its route.
func (api *router) call(ctx context.Context, needs need, handle func(context.Context) error) error {
	if needs == 0 {
		return handle(ctx)
	}
	database := api.hub.MainConnection()
	if server := callerOf(ctx).server; server != "" {
		database = api.hub.Connection(server)
	}
	if needs == syncsGraph {
		if err := database.CheckSometimes(ctx); err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(ctx, seconds(api.settings.SyncTimeoutSeconds))
		defer cancel()
		return handle(ctx)
	}
	if err := database.Check(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, seconds(api.settings.TimeoutSeconds))
	defer cancel()
	ctx, release := database.WhileUp(neo.WithRetryTime(ctx, live.RetryTime))
	defer release()
	return withSemaphore(ctx, api.queries, handle)
}

func withSemaphore(ctx context.Context, semaphore chan struct{}, handle func(context.Context) error) error {
	select {
	case semaphore <- struct{}{}:
		defer func() { <-semaphore }()
		return handle(ctx)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
