// Package upkeep drops and merges whole servers.
package upkeep

import "guildgraph/internal/store/neo"

// Store drops and merges servers. It is safe for concurrent use.
type Store struct{ client *neo.Client }

// New returns a Store on a client's databases.
func New(client *neo.Client) *Store { return &Store{client} }
