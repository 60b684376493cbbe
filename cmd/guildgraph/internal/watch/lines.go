package watch

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"guildgraph/internal/ingest/source"
)

const (
	// lastLineWait is how long a file must have been left alone for a last line with no end to be whole.
	lastLineWait = time.Minute
	// longestLine is how far back from a file's end a line's end is looked for.
	longestLine = 1 << 20
)

// hasLines reports whether a file is one that a writer appends rows to.
func hasLines(f source.File) bool {
	return filepath.IsAbs(f.Name) && slices.Contains([]string{".csv", ".tsv", ".jsonl", ".ndjson", ".log", ".txt"}, strings.ToLower(filepath.Ext(f.Name)))
}

// wholeLines returns a file that may be growing as far as its last whole line.
func wholeLines(f source.File) source.File {
	if !hasLines(f) || time.Since(f.Modified) >= lastLineWait {
		return f
	}
	file, err := os.Open(f.Name)
	if err != nil {
		return f // The sync reports it.
	}
	defer file.Close()
	from := max(0, f.Size-longestLine)
	tail, _ := io.ReadAll(io.NewSectionReader(file, from, f.Size-from)) // A short read only leaves more out.
	end := bytes.LastIndexByte(tail, '\n') + 1
	if end < len(tail) && tail[end] == 0 {
		end++ // The rest of a line feed in UTF-16.
	}
	size, open := from+int64(end), f.Open
	f.Open = func(ctx context.Context) (io.ReadCloser, error) {
		whole, err := open(ctx)
		return struct {
			io.Reader
			io.Closer
		}{io.LimitReader(whole, size), whole}, err
	}
	if size < f.Size {
		f.Version += "-lines"
	}
	return f
}
