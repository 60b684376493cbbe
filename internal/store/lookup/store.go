// Package lookup reads single facts from the graph: stints, bonds, turnover, memberships and renames.
package lookup

import "guildgraph/internal/store/neo"

// Store reads facts from the graph. It is safe for concurrent use.
type Store struct{ client *neo.Client }

// New returns a Store on a client's databases.
func New(client *neo.Client) *Store { return &Store{client} }
