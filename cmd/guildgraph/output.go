package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"golang.org/x/term"

	"guildgraph/internal/output/table"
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
		return buffered(t.stdout, write)
	}
	// A pipe or a device must be written to, not replaced.
	if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
		out, err := os.OpenFile(file, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		defer out.Close()
		return buffered(escapeIfTerminal(out), write)
	}
	pending, err := renameio.NewPendingFile(file, renameio.WithTempDir(filepath.Dir(file)), renameio.WithPermissions(mode), renameio.WithExistingPermissions())
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", file, err)
	}
	defer func() { _ = pending.Cleanup() }() // Does nothing once the file is in place.
	if err := buffered(pending, write); err != nil {
		return err
	}
	return pending.CloseAtomicallyReplace()
}

func buffered(w io.Writer, write func(io.Writer) error) error {
	out := bufio.NewWriter(w)
	if err := write(out); err != nil {
		return err
	}
	return out.Flush()
}

// escapeIfTerminal keeps ids and names, which come from players, from controlling a terminal. Files and pipes get them unchanged.
func escapeIfTerminal(w io.Writer) io.Writer {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return table.ForTerminal(w)
	}
	return w
}
