package neo

import (
	"context"
	"errors"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"github.com/neo4j/neo4j-go-driver/v5/neo4j/config"

	"guildgraph/game"
)

// Database is one Neo4j database.
type Database struct {
	// invalid says what is wrong with its Connection. There is then no driver.
	invalid   error
	driver    neo4j.DriverWithContext
	bookmarks neo4j.BookmarkManager
	name      string
	address   string // For messages: the URI's host, never its credentials.
	user      string
	client    *Client
	// opened is set once its version has been checked, its schema migrated and its data upgraded.
	opened atomic.Bool
	// LastListed holds its servers as they were last seen.
	LastListed atomic.Pointer[[]game.Server]
}

const connectTimeout = 5 * time.Second

// newDatabase does not connect.
func newDatabase(c Connection) *Database {
	uri, err := url.Parse(c.URI)
	if err != nil || uri.Host == "" || uri.User != nil {
		return &Database{invalid: game.Errorf(game.ErrInvalid,
			"the Neo4j URI must look like bolt://host:7687 or neo4j+s://host, with the user and password in settings of their own")}
	}
	auth := neo4j.BasicAuth(c.User, c.Password, "")
	if c.Password == "" {
		auth = neo4j.NoAuth()
	}
	driver, err := neo4j.NewDriverWithContext(c.URI, auth, func(cfg *config.Config) {
		cfg.SocketConnectTimeout = connectTimeout
		cfg.MaxTransactionRetryTime = 0 // See retry.
		cfg.FetchSize, cfg.TelemetryDisabled, cfg.UserAgent = neo4j.FetchAll, true, "guildgraph"
	})
	if err != nil {
		return &Database{invalid: game.Errorf(game.ErrInvalid, "cannot use the Neo4j URI (it starts with bolt:// or neo4j://, or either with +s): %w", err)}
	}
	return &Database{
		driver: driver, name: c.Database, address: uri.Host, user: c.User,
		bookmarks: neo4j.NewBookmarkManager(neo4j.BookmarkManagerConfig{}),
	}
}

// open makes the database ready for use, if it is not yet. It starts with a
// ping, so that a wrong address fails at once and is not taken for an outage.
func (db *Database) open(ctx context.Context) error {
	if db.opened.Load() || ctx.Value(upgradeKey{db}) != nil {
		return nil
	}
	if err := db.ping(ctx); err != nil {
		return err
	}
	if err := db.migrate(ctx); err != nil {
		return err
	}
	if err := db.client.upgrade(context.WithValue(ctx, upgradeKey{db}, true), db.client, db); err != nil {
		return err
	}
	db.opened.Store(true)
	return nil
}

// upgradeKey marks the context of a database's upgrade, which uses the database before it is open.
type upgradeKey struct{ db *Database }

// ping runs a statement, since the driver's own check asks the user's home database and not this one.
func (db *Database) ping(ctx context.Context) error {
	if db.invalid != nil {
		return db.invalid
	}
	limited, cancel := context.WithTimeout(ctx, 6*connectTimeout)
	defer cancel()
	for start := time.Now(); ; time.Sleep(retryDelays.First) {
		err := db.attempt(limited, neo4j.AccessModeRead, func(t Tx) error { return t.Exec("store/ping", nil) })
		// The pool may still hold connections from before a restart.
		if _, broken := errors.AsType[*neo4j.ConnectivityError](err); !broken || time.Since(start) > BriefRetryTime {
			return db.explain(ctx, err)
		}
	}
}

func (db *Database) session(ctx context.Context, mode neo4j.AccessMode, fetchSize int) neo4j.SessionWithContext {
	return db.driver.NewSession(ctx, neo4j.SessionConfig{AccessMode: mode, DatabaseName: db.name, BookmarkManager: db.bookmarks, FetchSize: fetchSize})
}

func (db *Database) close() error {
	if db.driver == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), connectTimeout)
	defer cancel()
	return db.driver.Close(ctx)
}
