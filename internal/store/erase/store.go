// Package erase removes a player from everything that is stored about a server.
package erase

import "guildgraph/internal/store/neo"

// Store begins erasures. It is safe for concurrent use.
type Store struct{ client *neo.Client }

// New returns a Store on a client's databases.
func New(client *neo.Client) *Store { return &Store{client} }
