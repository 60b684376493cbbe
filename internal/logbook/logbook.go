// Package logbook is the service's structured log. It writes lines in batches,
// since a system call for each would cost more than answering a score does.
package logbook

import (
	"bufio"
	"io"
	"log/slog"
	"sync"
	"time"
)

// delay is the longest that a line waits.
const delay = 50 * time.Millisecond

// Open returns a log in format json or text, and a function that writes out what is waiting.
func Open(w io.Writer, format string) (log *slog.Logger, flush func()) {
	b := &batcher{out: bufio.NewWriterSize(w, 64<<10)}
	if format == "text" {
		return slog.New(slog.NewTextHandler(b, nil)), b.flush
	}
	return slog.New(slog.NewJSONHandler(b, nil)), b.flush
}

type batcher struct {
	mu  sync.Mutex
	out *bufio.Writer
	due bool
}

func (b *batcher) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.due {
		b.due = true
		time.AfterFunc(delay, b.flush)
	}
	if len(line) > b.out.Available() {
		_ = b.out.Flush() // Whole lines only. If it fails, so does the write.
	}
	return b.out.Write(line)
}

func (b *batcher) flush() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.due = false
	_ = b.out.Flush() // There is nowhere left to say that the log has failed.
}
