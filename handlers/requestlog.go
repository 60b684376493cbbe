package handlers

import (
	"context"
	"log/slog"
	"sync"
	"time"
)

const (
	// logDelay is the longest that a line waits to be formatted.
	logDelay = 10 * time.Millisecond
	// logBacklog bounds the lines that wait. Past it, requests wait for the log.
	logBacklog = 1024
)

// requestLine gives the route and not the path, so that the log holds no player's id and no stray secret.
type requestLine struct {
	began                          time.Time
	took                           time.Duration
	status                         int
	id, method, route, server, key string
}

// requestLog formats lines in batches, after their requests are answered. With
// the processor's caches warm, a line costs a fraction of what it does alone.
type requestLog struct {
	handler slog.Handler

	mu      sync.Mutex
	waiting []requestLine

	// writing keeps batches in order, and guards spare.
	writing sync.Mutex
	spare   []requestLine
}

func (l *requestLog) add(line *requestLine) {
	l.mu.Lock()
	l.waiting = append(l.waiting, *line)
	waiting := len(l.waiting)
	l.mu.Unlock()
	switch {
	case waiting == 1:
		time.AfterFunc(logDelay, l.flush)
	case waiting >= logBacklog:
		l.flush()
	}
}

// flush returns once every line that was added before it is written.
func (l *requestLog) flush() {
	l.writing.Lock()
	defer l.writing.Unlock()
	l.mu.Lock()
	batch := l.waiting
	l.waiting = l.spare
	l.mu.Unlock()
	if ctx := context.Background(); l.handler.Enabled(ctx, slog.LevelInfo) {
		for i := range batch {
			_ = l.handler.Handle(ctx, batch[i].record()) // A log that cannot be written must not fail requests.
		}
	}
	clear(batch)
	l.spare = batch[:0]
}

func (line *requestLine) record() slog.Record {
	attrs := append(make([]slog.Attr, 0, 7),
		slog.String("request_id", line.id), slog.String("method", line.method), slog.String("route", line.route),
		slog.Int("status", line.status), slog.Int64("micros", line.took.Microseconds()),
	)
	if line.server != "" {
		attrs = append(attrs, slog.String("server", line.server))
	}
	if line.key != "" {
		attrs = append(attrs, slog.String("key", line.key))
	}
	record := slog.NewRecord(line.began, slog.LevelInfo, "request", 0)
	record.AddAttrs(attrs...)
	return record
}
