package watch_test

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
	"testing/synctest"
	"time"

	"guildgraph/cmd/guildgraph/internal/watch"
	"guildgraph/game"
	"guildgraph/internal/ingest/source"
	"guildgraph/internal/lists"
	"guildgraph/pipeline"
)

func put(dir, name, content string) {
	path := filepath.Join(dir, name)
	must(0, errors.Join(os.WriteFile(path, []byte(content), 0o644), os.Chtimes(path, time.Now(), time.Now())))
}

// watchFolder polls each minute for a time, and returns when each call came, and with which files.
func watchFolder(t *testing.T, dir string, duration time.Duration, result func(names string) error) (calls []string) {
	start := time.Now()
	ctx, cancel := context.WithTimeout(t.Context(), duration)
	defer cancel()
	must(0, watch.Files(ctx, must(source.OpenAll(ctx, []string{dir}, nil)), time.Minute, func(inputs []pipeline.Input) error {
		names := " " + strings.Join(lists.Map(inputs, func(input pipeline.Input) string { return filepath.Base(input.Name) }), " ")
		calls = append(calls, time.Since(start).String()+names)
		return result(names)
	}, func(error) {}))
	return calls
}

func TestOnlyWholeLinesOfAGrowingFileAreRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		go func() {
			for i := range 4 {
				time.Sleep(time.Second + time.Millisecond)
				put(dir, "log.csv", strings.Repeat("row\n", i+1)+"ro")
			}
		}()
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
		defer cancel()
		var read []string
		must(0, watch.Files(ctx, must(source.OpenAll(ctx, []string{dir}, nil)), time.Second, func(inputs []pipeline.Input) error {
			in := must(inputs[0].Open(ctx))
			read = append(read, string(must(io.ReadAll(in))))
			return in.Close()
		}, func(error) {}))
		// A last line with no end counts once the file has been left alone.
		if whole := "row\nrow\nrow\nrow\n"; !slices.Equal(read, []string{"row\nrow\n", whole, whole + "ro"}) {
			t.Errorf("got %q", read)
		}
	})
}

func TestAFileWithoutLinesIsSyncedOnceItStopsGrowing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		put(dir, "old.gz", "x")
		time.Sleep(time.Hour)
		go func() {
			time.Sleep(30 * time.Second)
			for size := 1; size <= 3; size++ { // at 0:30, 1:30 and 2:30
				put(dir, "growing.gz", strings.Repeat("x", size))
				time.Sleep(time.Minute)
			}
			time.Sleep(2 * time.Minute)
			put(dir, "old.gz", "changed") // at 5:30
		}()
		got := watchFolder(t, dir, 10*time.Minute, func(string) error { return nil })
		if want := []string{"0s old.gz", "4m0s growing.gz", "7m0s old.gz"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestABadFileIsTriedOnceAndAnUnreadableOneLessAndLessOften(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		put(dir, "bad", "x")
		put(dir, "unreadable", "x")
		time.Sleep(time.Hour)
		got := watchFolder(t, dir, 18*time.Minute, func(names string) error {
			if strings.Contains(names, "bad") {
				return game.ErrInvalid
			}
			return game.Errorf(game.ErrInvalid, "%w", &fs.PathError{Op: "read", Err: fs.ErrPermission})
		})
		want := []string{"0s bad unreadable", "0s bad", "0s unreadable", "1m0s unreadable", "3m0s unreadable", "7m0s unreadable", "12m0s unreadable", "17m0s unreadable"}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestFilesStayInOneCallWhileNeo4jIsDown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		put(dir, "a", "x")
		put(dir, "b", "x")
		time.Sleep(time.Hour)
		up := time.Now().Add(90 * time.Second)
		got := watchFolder(t, dir, time.Hour, func(string) error {
			if time.Now().Before(up) {
				return game.ErrUnavailable
			}
			return nil
		})
		if want := []string{"0s a b", "1m0s a b", "2m0s a b"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestAStreamCannotBeWatched(t *testing.T) {
	err := watch.Files(t.Context(), must(source.OpenAll(t.Context(), []string{"-"}, nil)), time.Millisecond, nil, nil)
	if err == nil || !strings.Contains(err.Error(), "a stream cannot be watched") {
		t.Errorf("got %v", err)
	}
}

func TestAFeedIsPolledLessOftenAfterFailuresAndSlowEmptyPolls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		start := time.Now()
		var got []float64
		must(0, watch.Feeds(ctx, 5*time.Second, func() (bool, error) {
			switch got = append(got, time.Since(start).Seconds()); len(got) {
			case 1, 2:
				return false, game.ErrUnavailable
			case 3:
				return false, game.ErrInvalid
			case 4, 5:
				time.Sleep(2 * time.Second)
				return len(got) == 4, nil
			}
			cancel()
			return false, nil
		}, func(error) {}))
		if want := []float64{0, 5, 15, 35, 42, 62}; !slices.Equal(got, want) {
			t.Errorf("polled at %v, want %v", got, want)
		}
	})
}

func TestAWrongQueryEndsTheWatchAtOnce(t *testing.T) {
	if err := watch.Feeds(t.Context(), time.Hour, func() (bool, error) { return false, game.ErrInvalid }, nil); !errors.Is(err, game.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}
