// Package neo talks to Neo4j: connections, transactions, retries, migrations and values.
// No other package imports the driver.
package neo

import (
	"context"
	"errors"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
)

// Connection says how to reach Neo4j. An empty Database is the user's default one.
type Connection struct{ URI, User, Password, Database string }

// Client is a main database, and any others that Assign has added. It is safe for concurrent use.
type Client struct {
	// Main holds the API keys, and every server that is not assigned to another database.
	Main *Database
	// Assigned maps a server to its database, unless that is main.
	Assigned map[string]*Database
	// Databases starts with main.
	Databases []*Database
	upgrade   Upgrade
}

// Upgrade brings a database's data up to date, after its schema. It is called before the database's first use.
type Upgrade func(context.Context, *Client, *Database) error

// Open connects, checks Neo4j's version, and brings the schema up to date.
func Open(ctx context.Context, c Connection, upgrade Upgrade) (*Client, error) {
	s, err := New(c, upgrade)
	if err != nil {
		return nil, err
	}
	if err := s.Main.open(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// New is Open without connecting: each database is opened when a call first
// needs it. Servers in other databases then work while the main one is down.
func New(c Connection, upgrade Upgrade) (*Client, error) {
	main := newDatabase(c)
	if main.invalid != nil {
		return nil, main.invalid
	}
	main.client = &Client{Main: main, Assigned: map[string]*Database{}, Databases: []*Database{main}, upgrade: upgrade}
	return main.client, nil
}

// Ping reports, without waiting out an outage, whether the main database answers.
func (client *Client) Ping(ctx context.Context) error { return client.Main.ping(ctx) }

// PingServer is Ping for the database that holds a server.
func (client *Client) PingServer(ctx context.Context, server string) error {
	return client.DatabaseOf(server).ping(ctx)
}

// CheckWritable reports whether the main database takes writes now, by making a
// small one. It neither waits out an outage nor migrates the schema.
func (client *Client) CheckWritable(ctx context.Context) error {
	if err := client.Ping(ctx); err != nil {
		return err
	}
	return client.Main.execute(WithRetryTime(ctx, BriefRetryTime), neo4j.AccessModeWrite, func(t Tx) error { return t.Exec("store/check_writable", nil) })
}

// Close releases the connections.
func (client *Client) Close() error {
	var failures []error
	for _, db := range client.Databases {
		failures = append(failures, db.close())
	}
	return errors.Join(failures...)
}
