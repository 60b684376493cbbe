package handlers

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"

	"guildgraph/game"
	"guildgraph/handlers/internal/intake"
	"guildgraph/handlers/internal/live"
)

// statusClientClosed is nginx's code for a caller who left. Only the log and the metrics see it.
const statusClientClosed = 499

const internalError = "the service failed; its log has the cause, under the id in this answer's X-Request-Id header"

// problem turns an error into an RFC 9457 document. The text of an internal
// error goes only to the log, since it may reveal internals.
func (api *router) problem(ctx context.Context, err error) error {
	if known, ok := errors.AsType[huma.StatusError](err); ok {
		return known
	}
	switch {
	case errors.Is(err, game.ErrNotFound):
		return huma.Error404NotFound(err.Error())
	case errors.Is(err, game.ErrInvalid):
		return huma.Error422UnprocessableEntity(err.Error())
	case errors.Is(err, intake.ErrServerFull):
		return huma.ErrorWithHeaders(huma.Error429TooManyRequests(err.Error()), queueFullHeaders())
	case errors.Is(err, intake.ErrServiceFull):
		return huma.ErrorWithHeaders(huma.Error503ServiceUnavailable(err.Error()), queueFullHeaders())
	case errors.Is(err, context.DeadlineExceeded):
		return huma.Error504GatewayTimeout("the request took longer than the service allows")
	case ctx.Err() != nil:
		return huma.NewError(statusClientClosed, "the client closed the connection")
	case errors.Is(err, game.ErrUnavailable):
		detail := "Neo4j cannot be reached, and this route needs it; scores are still served"
		if errors.Is(err, live.ErrNotLoaded) {
			detail = err.Error()
		}
		return huma.ErrorWithHeaders(huma.Error503ServiceUnavailable(detail), http.Header{"Retry-After": {"1"}})
	}
	api.log.Error("a request failed", "request_id", callerOf(ctx).request, "error", err)
	return huma.Error500InternalServerError(internalError)
}

// queueFullHeaders close the connection, or else net/http would wait for the rest of the body before it answered.
func queueFullHeaders() http.Header {
	return http.Header{"Retry-After": {"5"}, "Connection": {"close"}}
}

// refuse answers with a problem from outside a handler.
func refuse(c *gin.Context, status int, detail string) {
	body, _ := json.Marshal(huma.NewError(status, detail)) // Strings and a number always encode.
	c.Data(status, "application/problem+json", body)
	c.Abort()
}

// redactValues keeps a request's values out of its problem: one may be a whole
// body, a secret sent by mistake, or a number that JSON cannot hold.
func redactValues(_ huma.Context, _ string, answer any) (any, error) {
	if problem, ok := answer.(*huma.ErrorModel); ok {
		for _, detail := range problem.Errors {
			if detail != nil {
				detail.Value = nil
			}
		}
	}
	return answer, nil
}
