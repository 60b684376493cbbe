package main

import (
	"context"
	"io"
	"os"

	"golang.org/x/term"

	"guildgraph/internal/output/table"
	"guildgraph/internal/output/target"
)

// tableFormat picks a table's format from --format, then --json, then the file's name.
func (t *terminal) tableFormat(named, file string, otherwise table.Format) (table.Format, error) {
	if named != "" {
		format, err := table.ParseFormat(named)
		if err != nil {
			return "", usageError{err}
		}
		return format, nil
	}
	if t.json {
		return table.JSONLines, nil
	}
	if target.IsURL(file) {
		return target.FormatOf(file), nil
	}
	if format, ok := table.FormatOf(file); ok {
		return format, nil
	}
	return otherwise, nil
}

// writeTo writes to standard output, or to a file that appears only once it is whole.
func (t *terminal) writeTo(file string, write func(io.Writer) error) error {
	return t.writeFile(file, 0o666, write)
}

func (t *terminal) writeFile(file string, mode os.FileMode, write func(io.Writer) error) error {
	if file == "" || file == "-" {
		return target.Buffered(t.stdout, write)
	}
	if target.IsURL(file) {
		return usagef("only `guildgraph export` writes to a URL; give a file")
	}
	// A pipe or a device must be written to, not replaced.
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		out, err := os.OpenFile(file, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		defer out.Close()
		return target.Buffered(escapeIfTerminal(out), write)
	}
	return target.ReplaceFile(file, mode, write)
}

// writeTable writes to standard output, a file, a bucket or a database.
func (t *terminal) writeTable(ctx context.Context, location string, what target.Table) error {
	if target.IsURL(location) {
		return target.Replace(ctx, location, what)
	}
	return t.writeTo(location, what.Encode)
}

// escapeIfTerminal keeps ids and names, which come from players, from controlling a terminal. Files and pipes get them unchanged.
func escapeIfTerminal(w io.Writer) io.Writer {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return table.ForTerminal(w)
	}
	return w
}
