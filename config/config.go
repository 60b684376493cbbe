// Package config gathers settings from flags, then GUILDGRAPH_* variables, then
// guildgraph.yaml. A setting's name is the path of its json tags, such as
// neo4j.uri, and its variable is GUILDGRAPH_NEO4J_URI.
package config

import (
	"errors"
	"os"
	"path/filepath"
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
	Kafka       Kafka             `json:"kafka"`
	Runs        Runs              `json:"runs"`
	Brief       Brief             `json:"brief"`
	Schedule    Schedule          `json:"schedule"`
	Temporal    Temporal          `json:"temporal"`
	Serve       Serve             `json:"serve"`
	Experiments Experiments       `json:"experiments"`
	Webhooks    Webhooks          `json:"webhooks"`
	Exports     Exports           `json:"exports"`
}

// Runs holds the settings of runs that are not the models'.
type Runs struct {
	// Keep is how many stay stored on each server; 0 keeps all.
	Keep int `json:"keep"`
	// MemoryMB is what the runs of one process may take together; 0 is half the machine's.
	MemoryMB int64 `json:"memory_mb"`
	// Borrow lets a server with little history of its own learn from the other servers.
	Borrow bool `json:"borrow"`
	// BorrowFrom limits that to some servers; empty allows all.
	BorrowFrom []string `json:"borrow_from"`
}

// Brief holds the settings of the morning brief. They apply from the next run on.
type Brief struct {
	// RiskThreshold is the quit risk at which a member is at risk. With 0 it is 0.1, or twice the members' mean if that is more.
	RiskThreshold float64 `json:"risk_threshold"`
}

// Default returns the settings before anything is read.
func Default() Config {
	return Config{
		Server:   "default",
		DataDir:  defaultDataDir(),
		Neo4j:    Neo4j{User: "neo4j"},
		Sync:     Sync{MaxCrowd: 2000},
		Runs:     Runs{Keep: 30, Borrow: true},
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
	case !(c.Brief.RiskThreshold >= 0 && c.Brief.RiskThreshold <= 1):
		return errors.New("brief.risk_threshold must be from 0 to 1")
	case c.Runs.MemoryMB < 0:
		return errors.New("runs.memory_mb cannot be negative")
	}
	return errors.Join(validateDatabases(c.Databases), c.Schedule.validate(), c.Serve.validate(), c.Experiments.validate(), c.Webhooks.validate(), c.Exports.validate())
}

// FirstKeyFile is where a service keeps the API key that it makes when there is none.
func (c *Config) FirstKeyFile() string { return filepath.Join(c.DataDir, "api-key") }
