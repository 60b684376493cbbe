// Package rowfeed makes a database query a feed: it streams the rows that are new since the last sync, as a JSON array.
package rowfeed

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"net/url"
	"strings"

	"guildgraph/internal/ingest/source"
)

// Rows is a query on an open connection.
type Rows struct {
	Scan Scanner
	// CountBelow counts the rows whose cursor is less than a value.
	CountBelow func(cursor string) (int, error)
	Close      func()
}

// Connector connects.
type Connector func(context.Context) (Rows, error)

// Open starts to read what has changed since a stored position.
func Open(ctx context.Context, stored []byte, query source.Query, connect Connector) (source.Increment, error) {
	last, err := decodePosition(stored)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	rows, err := connect(ctx)
	if err == nil && !query.SkipRecount {
		if last, err = last.recount(rows); err != nil {
			rows.Close()
		}
	}
	if err != nil {
		cancel()
		return nil, err
	}
	pipe, w := io.Pipe()
	in := &increment{PipeReader: pipe, cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(in.done)
		defer rows.Close()
		out := arrayWriter{Writer: bufio.NewWriterSize(w, 64<<10)}
		next, err := changes(last, cmp.Or(query.Overlap, defaultOverlap), rows.Scan, out.add)
		if err == nil {
			in.position, err = next.encode()
		}
		if err == nil {
			err = out.finish()
		}
		w.CloseWithError(err)
	}()
	return in, nil
}

type increment struct {
	*io.PipeReader
	cancel   context.CancelFunc
	done     chan struct{}
	position []byte
}

func (in *increment) Position() []byte { return in.position }

// Close stops the query if it is still running.
func (in *increment) Close() error {
	in.cancel()
	err := in.PipeReader.Close()
	<-in.done
	return err
}

// arrayWriter writes a JSON array with row n on line n. Unlike JSON Lines, an array shows when it is cut short.
type arrayWriter struct {
	*bufio.Writer
	started bool
}

func (w *arrayWriter) add(object []byte) error {
	separator := ",\n"
	if !w.started {
		separator, w.started = "[", true
	}
	_, _ = w.WriteString(separator) // The next write returns the same error.
	_, err := w.Write(object)
	return err
}

func (w *arrayWriter) finish() error {
	if w.started {
		_, _ = w.WriteString("]\n") // Flush returns the same error.
	}
	return w.Flush()
}

// ParseURL never repeats the URL in an error. It refuses a URL in which a part
// of the password would be parsed as something else, and then be shown.
func ParseURL(location string) (*url.URL, error) {
	u, err := url.Parse(location)
	if err == nil {
		_, err = url.ParseQuery(u.RawQuery)
	}
	if err != nil || strings.Contains(location, "#") || strings.Contains(u.EscapedPath()+u.RawQuery, "@") || strings.ContainsAny(u.Path, "=;") {
		return nil, errors.New("with any special character in a part percent-encoded (%40 for @, %2F for /, %23 for #, %3F for ?, %25 for %)")
	}
	return u, nil
}
