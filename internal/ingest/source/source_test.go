package source_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"guildgraph/internal/ingest/source"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func put(t *testing.T, dir, name, content string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644), os.Chtimes(path, time.Now(), time.Now())); err != nil {
		t.Fatal(err)
	}
}

func names(dir string, files []source.File) (out []string) {
	for _, f := range files {
		out = append(out, filepath.ToSlash(must(filepath.Rel(dir, f.Name))))
	}
	return out
}

func TestAWarehouseExportIsListedWithoutItsSideFiles(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "_export")
	want := []string{"_shard=1/000000_0", "server=eu1/dt=2024-03-05/part-0.csv.gz", "server=us1/part-0.parquet"}
	for _, name := range append([]string{"_SUCCESS", "server=us1/.part-0.parquet.crc", "_temporary/0/part-1.csv", "README.md", "a.csv.tmp", "manifest", ".git/HEAD"}, want...) {
		put(t, dir, name, "x")
	}
	put(t, dir, "server=us1/part-1.parquet", "")
	if err := errors.Join(os.Symlink("server=us1", filepath.Join(dir, "latest")), os.Symlink(".", filepath.Join(dir, "loop"))); err != nil {
		t.Fatal(err)
	}
	files := must(must(source.OpenAll(t.Context(), []string{dir, filepath.Join(dir, want[2])}, nil)).List(t.Context()))
	if got := names(dir, files); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	files = must(must(source.Open(t.Context(), filepath.Join(dir, "server=e*"), nil)).List(t.Context()))
	if got := names(dir, files); !slices.Equal(got, want[1:2]) {
		t.Errorf("the pattern gives %q", got)
	}
}

func TestAVersionChangesOnlyWithTheFile(t *testing.T) {
	dir := t.TempDir()
	put(t, dir, "_named.tmp", "one")
	p := must(source.Open(t.Context(), filepath.Join(dir, "_named.tmp"), nil))
	first, again := must(p.List(t.Context()))[0], must(p.List(t.Context()))[0]
	put(t, dir, "_named.tmp", "three")
	changed := must(p.List(t.Context()))[0]
	if first.Version != again.Version || first.Version == changed.Version || changed.Size != 5 {
		t.Errorf("versions %q, %q, %q", first.Version, again.Version, changed.Version)
	}
}

func TestAMissingFileOrUnknownSchemeIsAnError(t *testing.T) {
	if _, err := source.Open(t.Context(), filepath.Join(t.TempDir(), "nope.csv"), nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
	if _, err := source.Open(t.Context(), "ftp://127.0.0.1/log.csv", nil); err == nil || !strings.Contains(err.Error(), "ftp://") {
		t.Errorf("an unknown scheme: %v", err)
	}
}

func TestStandardInputIsReadUntilCancelled(t *testing.T) {
	silent, w := io.Pipe()
	defer w.Close()
	ctx, cancel := context.WithCancel(t.Context())
	file := must(must(source.Open(ctx, "-", io.MultiReader(strings.NewReader("row"), silent))).List(ctx))[0]
	r, got := must(file.Open(ctx)), make([]byte, 3)
	must(io.ReadFull(r, got))
	cancel()
	if _, err := r.Read(got[:1]); !errors.Is(err, context.Canceled) || string(got) != "row" || file.Version != "" {
		t.Errorf("read %q, then %v; version %q", got, err, file.Version)
	}
}

func TestAMistypedDatabaseAddressIsNotRepeated(t *testing.T) {
	for _, address := range []string{
		"postgres:/me:hunter2@db/game", "me:hunter2@tcp(db:3306)/game", "host=db password=hunter2", "Server=db;Pwd=hunter2",
		"jdbc:postgresql://db/game?password=hunter2", "postgresql+psycopg2://me:hunter2@db/game", " mysql://me:hunter2@db/game",
	} {
		if _, err := source.Open(t.Context(), address, nil); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v", address, err)
		}
	}
}

func TestSQLFilesAreLogsUnlessNamedAsSchemas(t *testing.T) {
	for name, want := range map[string]bool{
		"map.sql": true, "ts1/map_2025-03-01.sql": true, "2025-03-01.sql": true, "schema.sql": false, "0001_init.sql": false, "world_ts1.sql": true,
	} {
		if source.IsLog(name) != want {
			t.Errorf("IsLog(%q) is %v", name, !want)
		}
	}
}
