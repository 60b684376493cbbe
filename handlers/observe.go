package handlers

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"runtime/debug"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gin-gonic/gin"

	"guildgraph/internal/failures"
)

const (
	requestIDHeader = "X-Request-Id"
	// keyIDHeader tells the caller, and the log, which key was used.
	keyIDHeader  = "X-Key-Id"
	maxRequestID = 128
)

var (
	processID    = strings.ToLower(rand.Text()[:10]) + "-"
	requestCount atomic.Uint64
	noSniff      = []string{"nosniff"}
)

// requestID keeps the caller's own id, if it is safe in a header and a log.
func requestID(r *http.Request) string {
	id := r.Header.Get(requestIDHeader)
	if id == "" || len(id) > maxRequestID || strings.ContainsFunc(id, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return processID + strconv.FormatUint(requestCount.Add(1), 36)
	}
	return id
}

// observer logs and counts requests.
type observer struct {
	log         *slog.Logger
	metrics     *metrics
	logRequests bool
}

// observe gives a request its id, recovers from its panic, and counts and logs it.
func (o *observer) observe(c *gin.Context) {
	began, id, header := time.Now(), requestID(c.Request), c.Writer.Header()
	header[requestIDHeader], header["X-Content-Type-Options"] = []string{id}, noSniff
	defer func() {
		if cause := recover(); cause != nil {
			failures.Report(o.log, "panic", "a request panicked", "request_id", id, "error", fmt.Sprint(cause), "stack", string(debug.Stack()))
			if !c.Writer.Written() {
				refuse(c, http.StatusInternalServerError, internalError)
			}
		}
		took := time.Since(began)
		o.metrics.count(c.Request.Method, c.FullPath(), c.Writer.Status(), took)
		if o.logRequests {
			o.logRequest(c, id, began, took)
		}
	}()
	c.Next()
}

// logRequest logs the route and not the path, so that the log holds no player's id and no stray secret.
// It builds the record itself because Logger's methods also look up the calling line, which is slow.
func (o *observer) logRequest(c *gin.Context, id string, began time.Time, took time.Duration) {
	ctx, handler := context.Background(), o.log.Handler()
	if !handler.Enabled(ctx, slog.LevelInfo) {
		return
	}
	attrs := append(make([]slog.Attr, 0, 7),
		slog.String("request_id", id), slog.String("method", c.Request.Method), slog.String("route", c.FullPath()),
		slog.Int("status", c.Writer.Status()), slog.Int64("micros", took.Microseconds()),
	)
	if server := c.Param("server"); server != "" {
		attrs = append(attrs, slog.String("server", server))
	}
	if key := c.Writer.Header().Get(keyIDHeader); key != "" {
		attrs = append(attrs, slog.String("key", key))
	}
	record := slog.NewRecord(began, slog.LevelInfo, "request", 0)
	record.AddAttrs(attrs...)
	_ = handler.Handle(ctx, record) // A log that cannot be written must not fail requests.
}

// unescapeParams percent-decodes path parameters, which Gin does not do when it routes by the raw path.
func unescapeParams(c *gin.Context) {
	if c.Request.URL.RawPath == "" {
		return
	}
	for i, param := range c.Params {
		if value, err := url.PathUnescape(param.Value); err == nil {
			c.Params[i].Value = value
		}
	}
}
