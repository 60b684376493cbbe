package pipeline

import (
	"context"
	"fmt"

	"guildgraph/config"
	"guildgraph/graphsync"
	"guildgraph/internal/localdb"
	"guildgraph/internal/store"
	"guildgraph/internal/store/neo"
	"guildgraph/learn"
)

// Open connects to the Neo4j that the settings name. If they name none, it
// uses a private one, which it sets up and starts if need be.
func Open(ctx context.Context, c *config.Config) (*Pipeline, error) {
	p := &Pipeline{Config: c, Model: learn.DefaultOptions()}
	var err error
	switch {
	case c.Neo4j.URI == "":
		err = p.openPrivateDB(ctx)
	case len(c.Databases) > 0:
		// Each is opened on first use, so that one that is down stops only its own servers.
		var parts *store.Store
		parts, err = store.New(neo.Connection(c.Neo4j))
		p.Store = (*graphsync.Store)(parts.Handle())
	default:
		p.Store, err = graphsync.Open(ctx, graphsync.Connection(c.Neo4j))
	}
	if err != nil {
		return nil, err
	}
	for _, other := range c.Databases {
		store.Of(p.Store).DB.Assign(neo.Connection(other.Connection(c.Neo4j)), other.Servers...)
	}
	return p, nil
}

func (p *Pipeline) openPrivateDB(ctx context.Context) error {
	db, err := localdb.FromConfig(p.Config)
	if err != nil {
		return err
	}
	status, started, err := db.Start(ctx)
	if err != nil {
		return err
	}
	if started {
		p.StartedDB = status.BoltURI
	}
	password, err := db.Password()
	if err != nil {
		return err
	}
	p.Store, err = graphsync.Open(ctx, graphsync.Connection{URI: status.BoltURI, User: status.User, Password: password})
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("%w\nThis is the private database: its password must be in %s, and its log is %s", err, status.PasswordFile, status.LogFile)
	}
	return err
}
