// Package outbox stores webhook deliveries until they are sent.
package outbox

import "guildgraph/internal/store/neo"

// Store lists, edits and leases deliveries. It is safe for concurrent use.
type Store struct{ client *neo.Client }

// New returns a Store on a client's databases.
func New(client *neo.Client) *Store { return &Store{client} }
