// Package query prepares analysts' Cypher, saved or typed, and its parameters.
package query

import "guildgraph/internal/store/neo"

// Store prepares queries that need a server's data. It is safe for concurrent use.
type Store struct{ client *neo.Client }

// New returns a Store on a client's databases.
func New(client *neo.Client) *Store { return &Store{client} }
