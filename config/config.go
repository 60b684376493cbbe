// Package config gathers settings from flags, then GUILDGRAPH_* variables, then
// guildgraph.yaml. A setting's name is the path of its json tags, such as
// neo4j.uri, and its variable is GUILDGRAPH_NEO4J_URI.
package config

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Config holds every setting but the models', which Load fills in separately.
type Config struct {
	// Server is the game server that a command is about.
	Server string `json:"server"`
	// DataDir holds the private database and the rows that sync sets aside.
	DataDir string `json:"data_dir"`
	// CacheDir holds the private database's program.
	CacheDir string `json:"cache_dir"`

	Neo4j Neo4j `json:"neo4j"`
	// Databases hold the servers that they list, in place of Neo4j.
	Databases []Database `json:"databases"`
	DB        DB         `json:"db"`
	Graph     Graph      `json:"graph"`
	Sync      Sync       `json:"sync"`
	// Sources are ways to read logs, which sync --source picks by name.
	Sources     map[string]Source `json:"sources"`
	Runs        Runs              `json:"runs"`
	Schedule    Schedule          `json:"schedule"`
	Temporal    Temporal          `json:"temporal"`
	Serve       Serve             `json:"serve"`
	Experiments Experiments       `json:"experiments"`
}

// Neo4j names the user's own database. With no URI, the private one is used.
type Neo4j struct {
	URI      string `json:"uri"`
	User     string `json:"user"`
	Password string `json:"password"`
	Database string `json:"database"`
}

// DB shapes the private database. Zero values are chosen to suit the machine.
type DB struct {
	BoltPort  int    `json:"bolt_port"`
	HTTPPort  int    `json:"http_port"`
	Heap      string `json:"heap"`
	PageCache string `json:"page_cache"`
}

// Graph holds the settings that a server pins at its first sync. One that is
// nil stays as the server has it.
type Graph struct {
	IntervalMinutes *int      `json:"interval_minutes"`
	TimeZone        *string   `json:"time_zone"`
	DayStartHour    *int      `json:"day_start_hour"`
	IdleZones       *[]string `json:"idle_zones"`
	TieMinutes      *int      `json:"tie_minutes"`
	BlanksToQuit    *int      `json:"blanks_to_quit"`
	PartialRosters  *bool     `json:"partial_rosters"`
}

// Sync holds the limits on what is read. A zero limit on text is the reader's own.
type Sync struct {
	Strict bool `json:"strict"`
	// KeepDays prunes all but so many of the last days of play; 0 keeps all.
	KeepDays      int   `json:"keep_days"`
	MaxCrowd      int   `json:"max_crowd"`
	MaxLineBytes  int   `json:"max_line_bytes"`
	MaxFieldBytes int   `json:"max_field_bytes"`
	MaxFileBytes  int64 `json:"max_file_bytes"`
	MaxRows       int64 `json:"max_rows"`
}

// Source settles what a log's header cannot, in the words of sync's flags.
type Source struct {
	// Paths are read when sync is given none.
	Paths       []string `json:"paths"`
	Kind        string   `json:"kind"`
	Columns     []string `json:"columns"`
	Values      []string `json:"values"`
	Header      string   `json:"header"`
	DateOrder   string   `json:"date_order"`
	DecimalMark string   `json:"decimal_mark"`
	Encoding    string   `json:"encoding"`
	TimeZone    string   `json:"time_zone"`
}

// With returns the source with what top says laid over it.
func (s Source) With(top Source) Source {
	replaced := func(column string) bool {
		field, _, _ := strings.Cut(column, "=")
		return slices.ContainsFunc(top.Columns, func(other string) bool { return strings.HasPrefix(other, field+"=") })
	}
	return Source{
		Paths:       s.Paths,
		Kind:        cmp.Or(top.Kind, s.Kind),
		Columns:     slices.Concat(slices.DeleteFunc(slices.Clone(s.Columns), replaced), top.Columns),
		Values:      slices.Concat(s.Values, top.Values),
		Header:      cmp.Or(top.Header, s.Header),
		DateOrder:   cmp.Or(top.DateOrder, s.DateOrder),
		DecimalMark: cmp.Or(top.DecimalMark, s.DecimalMark),
		Encoding:    cmp.Or(top.Encoding, s.Encoding),
		TimeZone:    cmp.Or(top.TimeZone, s.TimeZone),
	}
}

// Runs bounds what runs take.
type Runs struct {
	// Keep is how many stay stored on each server; 0 keeps all.
	Keep int `json:"keep"`
	// MemoryMB is what the runs of one process may take together; 0 is half the machine's.
	MemoryMB int64 `json:"memory_mb"`
}

// Default returns the settings before anything is read.
func Default() Config {
	return Config{
		Server:   "default",
		DataDir:  defaultDataDir(),
		Neo4j:    Neo4j{User: "neo4j"},
		Sync:     Sync{MaxCrowd: 2000},
		Runs:     Runs{Keep: 30},
		Temporal: Temporal{Namespace: "default", TaskQueue: "guildgraph"},
		Serve:    defaultServe(),
	}
}

func defaultDataDir() string {
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "guildgraph")
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "" // Whatever needs the folder says how to set it.
	}
	return filepath.Join(home, ".local", "share", "guildgraph")
}

func (c *Config) validate() error {
	switch {
	case c.Server == "":
		return errors.New("server cannot be empty")
	case c.Sync.MaxCrowd < 2:
		return errors.New("sync.max_crowd must be at least 2")
	case c.Sync.KeepDays < 0:
		return errors.New("sync.keep_days cannot be negative")
	case c.Runs.Keep < 0:
		return errors.New("runs.keep cannot be negative")
	case c.Runs.MemoryMB < 0:
		return errors.New("runs.memory_mb cannot be negative")
	}
	return errors.Join(validateDatabases(c.Databases), c.Schedule.validate(), c.Serve.validate(), c.Experiments.validate())
}
