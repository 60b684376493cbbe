// Package reallogs gives tests and benchmarks the public game logs behind the
// measured figures. They are not part of the project: without them, it skips.
package reallogs

import (
	"compress/gzip"
	"context"
	"encoding/csv"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"guildgraph/internal/derive"
	"guildgraph/internal/game"
)

// The files. Travian's two make one server.
const (
	Summer              = "wowah-2008-summer.csv.gz"
	Winter              = "wowah-2007-winter.csv.gz"
	OneDay              = "wowah-2008-01-01-original-layout.csv"
	TravianRosters      = "travian-rosters.csv.gz"
	TravianInteractions = "travian-interactions.csv.gz"
)

// Find returns where a file is: in GUILDGRAPH_TEST_LOGS, or else in
// shared/data beside the working directory or one above it.
func Find(name string) (string, error) {
	if dir := os.Getenv("GUILDGRAPH_TEST_LOGS"); dir != "" {
		return filepath.Join(dir, name), nil
	}
	dir, err := os.Getwd()
	for ; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		path := filepath.Join(filepath.Dir(dir), "shared", "data", name)
		if _, err := os.Stat(path); err == nil {
			return path, nil
		}
	}
	return "", errors.New("the real log " + name + " is not here; set GUILDGRAPH_TEST_LOGS to its folder")
}

// Path is Find for a test, which it skips if the file is absent.
func Path(t testing.TB, name string) string {
	t.Helper()
	path, err := Find(name)
	if err != nil {
		t.Skip(err)
	}
	return path
}

// History is Load for a test, which it skips if a file is absent.
func History(t testing.TB, names ...string) *game.History {
	t.Helper()
	for _, name := range names {
		Path(t, name)
	}
	h, err := Load(t.Context(), names...)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

// Load derives one server's history from the files, by the default rules.
func Load(ctx context.Context, names ...string) (*game.History, error) {
	log, err := Read(ctx, names...)
	if err != nil {
		return nil, err
	}
	return derive.FromLog(ctx, log, game.DefaultRules())
}

// Read reads the files as one server's log.
func Read(_ context.Context, names ...string) (*game.Log, error) {
	log := &game.Log{}
	for _, name := range names {
		path, err := Find(name)
		if err != nil {
			return nil, err
		}
		f, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		z, err := gzip.NewReader(f)
		if err != nil {
			return nil, err
		}
		in := csv.NewReader(z)
		in.ReuseRecord = true
		in.Read()
		last, t := "", time.Time{}
		for {
			r, err := in.Read()
			if err == io.EOF {
				break
			} else if err != nil {
				return nil, err
			}
			if name == TravianInteractions {
				s, _ := strconv.Atoi(r[0])
				log.Add(game.Interactions, game.Row{Time: game.Time(s) * game.Second, Player: log.Word(r[1]), Other: log.Word(r[2]), Label: log.Word(r[3]), Amount: 1})
				continue
			}
			if r[0] != last {
				last = r[0]
				t, _ = time.Parse(time.DateTime, r[0])
			}
			if name == TravianRosters {
				log.Add(game.Rosters, game.Row{Time: game.TimeOf(t), Guild: log.Word(r[1]), Player: log.Word(r[2])})
			} else {
				log.Add(game.Census, game.Row{Time: game.TimeOf(t), Player: log.Word(r[1]), Guild: log.Word(r[2]), Zone: log.Word(r[3])})
			}
		}
	}
	return log, nil
}
