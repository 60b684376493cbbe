package handlers

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"guildgraph/config"
	"guildgraph/handlers/internal/intake"
)

// uploadLimits bound the memory that logs take: as they were sent by the bytes, and as rows by the workers.
func uploadLimits(settings config.Serve) intake.Limits {
	largest := min(max(settings.MaxLogBytes, 64<<20), 1<<50)
	return intake.Limits{Server: intake.Usage{Requests: 64, Bytes: 2 * largest}, Total: intake.Usage{Requests: 1024, Bytes: 8 * largest}, Workers: 8}
}

// upload is a request's body, which may not stall.
type upload struct {
	body    io.Reader
	control *http.ResponseController
}

// receive reads the whole body, so that a slow client never holds a worker. It must
// arrive by the deadline, and with no pause longer than serve.timeout_seconds.
func (h *logRoutes) receive(u upload, ticket *intake.Ticket, deadline time.Time) ([]byte, error) {
	limited := http.MaxBytesReader(nil, io.NopCloser(u.body), h.settings.MaxLogBytes)
	data, err := io.ReadAll(readerFunc(func(p []byte) (int, error) {
		u.setDeadline(time.Now().Add(min(seconds(h.settings.TimeoutSeconds), time.Until(deadline))))
		n, err := limited.Read(p)
		if full := ticket.AddBytes(n); full != nil {
			return 0, full
		}
		return n, err
	}))
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case err == nil:
		u.setDeadline(deadline.Add(drainTime))
		return data, nil
	case tooLarge:
		return nil, huma.Error413RequestEntityTooLarge(fmt.Sprintf("a log may have %d bytes; compress it, or send it in parts", h.settings.MaxLogBytes))
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, huma.Error408RequestTimeout("the log took too long to arrive")
	case errors.Is(err, intake.ErrServerFull) || errors.Is(err, intake.ErrServiceFull):
		return nil, err
	}
	return nil, huma.Error400BadRequest("the body was cut short, or its chunks are malformed; nothing was stored")
}

func (u upload) setDeadline(t time.Time) {
	_ = u.control.SetReadDeadline(t) // It fails only on a connection that has closed, as the next read will.
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
