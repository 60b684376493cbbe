package handlers

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"runtime/debug"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gin-gonic/gin"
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

// requestID keeps the caller's own id, if it is fit for a header and a log.
func requestID(r *http.Request) string {
	id := r.Header.Get(requestIDHeader)
	if id == "" || len(id) > maxRequestID || strings.ContainsFunc(id, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return processID + strconv.FormatUint(requestCount.Add(1), 36)
	}
	return id
}

// observe gives a request its id, survives its panic, and counts and logs it.
func (s *service) observe(c *gin.Context) {
	began, id, header := time.Now(), requestID(c.Request), c.Writer.Header()
	header[requestIDHeader], header["X-Content-Type-Options"] = []string{id}, noSniff
	defer func() {
		if cause := recover(); cause != nil {
			s.log.Error("a request panicked", "request_id", id, "error", fmt.Sprint(cause), "stack", string(debug.Stack()))
			if !c.Writer.Written() {
				refuse(c, http.StatusInternalServerError, ownFault)
			}
		}
		took := time.Since(began)
		s.metrics.count(c.Request.Method, c.FullPath(), c.Writer.Status(), took)
		if s.settings.LogRequests {
			s.requests.add(&requestLine{
				began: began, took: took, status: c.Writer.Status(),
				id: id, method: c.Request.Method, route: c.FullPath(), server: c.Param("server"), key: header.Get(keyIDHeader),
			})
		}
	}()
	c.Next()
}

// unescapeParams finishes what Gin leaves undone when it routes by the raw path.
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
