// Package publish stores a new run, makes it current and queues its webhook events, in one transaction.
package publish

import "guildgraph/internal/store/neo"

// Store publishes runs. It is safe for concurrent use.
type Store struct{ client *neo.Client }

// New returns a Store on a client's databases.
func New(client *neo.Client) *Store { return &Store{client} }
