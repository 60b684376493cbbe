// Package runstore encodes, reads and prunes stored runs and their results.
package runstore

import "guildgraph/internal/store/neo"

// Store reads stored runs. It is safe for concurrent use.
type Store struct{ client *neo.Client }

// New returns a Store on a client's databases.
func New(client *neo.Client) *Store { return &Store{client} }
