// Package catalog lists the game servers, and reads each one's settings and state.
package catalog

import "guildgraph/internal/store/neo"

// Store finds game servers. It is safe for concurrent use.
type Store struct{ client *neo.Client }

// New returns a Store on a client's databases.
func New(client *neo.Client) *Store { return &Store{client} }
