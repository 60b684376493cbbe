// Package rowstore keeps a server's log rows, as pages and a journal, and the records of the syncs that brought them.
package rowstore

import "guildgraph/internal/store/neo"

// Store answers questions about the stored rows and where they came from. It is safe for concurrent use.
type Store struct{ client *neo.Client }

// New returns a Store on a client's databases.
func New(client *neo.Client) *Store { return &Store{client} }
