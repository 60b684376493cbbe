package exports

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/internal/store/neo"
)

// written is the record of one export of one server.
type written struct {
	// Version is that of what was last written whole, from Run, At that time.
	Version string    `json:"version"`
	Run     string    `json:"run"`
	At      time.Time `json:"at"`
	// Error is that of a later attempt.
	Error string `json:"error"`
}

var passwords = regexp.MustCompile(`:[^/@]*@|password=[^&]*`)

func leaseOf(e config.Export) string { return "export " + e.Name }

func (s *Store) written(ctx context.Context, e config.Export, server string) (w written, _ error) {
	stored, err := neo.First[struct{ Written string }](s.client.Read(ctx, server, "exports/written", neo.Params{"name": leaseOf(e)}))
	if stored == nil {
		return w, err
	}
	return w, json.Unmarshal([]byte(stored.Written), &w)
}

func (s *Store) record(ctx context.Context, e config.Export, server string, w written) error {
	text, err := json.Marshal(w)
	if err == nil {
		_, err = s.client.Write(ctx, server, "exports/record", neo.Params{"name": leaseOf(e), "written": string(text)})
	}
	return err
}

// version changes with whatever would change a server's rows in an export: the run, an erasure, who is held out, or the settings.
func (s *Store) version(ctx context.Context, e config.Export, server game.Server) (string, error) {
	outreach, err := s.outreach.Get(ctx, server)
	if err != nil {
		return "", err
	}
	// No hash of a password is stored. A variable's value is left out, since a process that only checks need not have it.
	e.Out = passwords.ReplaceAllString(e.Out, "")
	text, err := json.Marshal([]any{e, server.CurrentRun, server.ResultsRevision, slices.Sorted(maps.Keys(outreach.HeldOut)), slices.Sorted(maps.Keys(outreach.HeldOutGuilds))})
	return fmt.Sprintf("%x", sha256.Sum256(text)), err
}

// Statuses says how each export that covers a server stands.
func (s *Store) Statuses(ctx context.Context, all config.Exports, server game.Server) ([]game.ExportStatus, error) {
	statuses := []game.ExportStatus{}
	for _, e := range all {
		if !e.Covers(server.Name) {
			continue
		}
		w, err := s.written(ctx, e, server.Name)
		if err != nil {
			return nil, err
		}
		version, err := s.version(ctx, e, server)
		if err != nil {
			return nil, err
		}
		status := game.ExportStatus{Name: e.Name, Table: e.Table, State: game.ExportBehind, Run: w.Run, WrittenAt: w.At, Error: w.Error}
		if w.Error != "" {
			status.State = game.ExportFailing
		} else if w.Version == version {
			status.State = game.ExportCurrent
		}
		statuses = append(statuses, status)
	}
	return statuses, nil
}
