package pipeline

import (
	"bytes"
	"crypto/rand"
	"encoding/csv"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"guildgraph/internal/history/erasure"
	"guildgraph/internal/output/table"
)

// BadRows writes rejected rows to a CSV file, which it creates at the first one.
type BadRows struct {
	path, dataDir string
	file          *os.File
	out           *table.Writer
	saved         bool
}

// NewBadRows appends to the file at path, or else writes a new one under dataDir.
func NewBadRows(path, dataDir string) *BadRows { return &BadRows{path: path, dataDir: dataDir} }

// Add writes a row at once. As SyncRequest.OnBadRow, it thus stops a sync before
// anything is stored if the disk is full, and the file is read again next time.
func (b *BadRows) Add(row BadRow) error {
	if err := b.write(row); err != nil {
		return fmt.Errorf("cannot save the bad rows, so nothing was synced; make room, or name another file with --bad-rows: %w", err)
	}
	return nil
}

func (b *BadRows) write(row BadRow) error {
	if b.out == nil {
		if err := b.create(); err != nil {
			return err
		}
	}
	if err := b.out.Write(row.File, row.Line, row.Cause, row.Text); err != nil {
		return err
	}
	if err := b.out.Close(); err != nil { // For CSV, this only flushes.
		return err
	}
	b.saved = true
	return nil
}

func (b *BadRows) create() (err error) {
	if b.path != "" {
		b.file, err = os.OpenFile(b.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	} else {
		dir := filepath.Join(b.dataDir, badRowsDir)
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
		name := time.Now().UTC().Format("2006-01-02T150405") + "-" + rand.Text()[:8] + ".csv"
		b.file, err = os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600)
	}
	if err != nil {
		return err
	}
	b.out, err = table.New(b.file, table.CSV, []table.Column{
		{Name: "file", Type: table.Text}, {Name: "line", Type: table.Int}, {Name: "cause", Type: table.Text}, {Name: "row", Type: table.Text},
	})
	return err
}

// Path returns the file's path, or "" if it holds no row.
func (b *BadRows) Path() string {
	if !b.saved {
		return ""
	}
	return b.file.Name()
}

// Close returns Path.
func (b *BadRows) Close() (path string, err error) {
	if b.out == nil {
		return "", nil
	}
	return b.Path(), b.file.Close()
}

const badRowsDir = "bad-rows"

// forgetBadRows deletes the rows that name an erased player from the files under a data folder.
func forgetBadRows(dataDir string, mentions erasure.Redactor) error {
	paths, err := fs.Glob(os.DirFS(dataDir), badRowsDir+"/*.csv")
	for i := 0; i < len(paths) && err == nil; i++ {
		err = forgetBadRowsIn(filepath.Join(dataDir, paths[i]), mentions)
	}
	if err != nil {
		return fmt.Errorf("they are erased, but not from the files of bad rows: %w", err)
	}
	return nil
}

func forgetBadRowsIn(path string, mentions erasure.Redactor) error {
	text, err := os.ReadFile(path)
	if err != nil || !mentions.Finds(string(text)) {
		return err
	}
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	// The first row is the header, and the first two cells say where a row came from.
	kept := slices.DeleteFunc(rows[1:], func(row []string) bool { return slices.ContainsFunc(row[2:], mentions.Finds) })
	var out bytes.Buffer
	if err := csv.NewWriter(&out).WriteAll(append(rows[:1], kept...)); err != nil {
		return err
	}
	// It is written in place, since a sync may still be appending to it.
	return os.WriteFile(path, out.Bytes(), 0o600)
}
