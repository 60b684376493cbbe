// Package graphread loads histories for the models, from a server's stored rows or from its graph.
package graphread

import "guildgraph/internal/store/neo"

// Store loads histories. It is safe for concurrent use.
type Store struct{ client *neo.Client }

// New returns a Store on a client's databases.
func New(client *neo.Client) *Store { return &Store{client} }
