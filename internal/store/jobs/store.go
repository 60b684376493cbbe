// Package jobs records the one job that the service may run at a time on each server.
package jobs

import "guildgraph/internal/store/neo"

// Store starts and finds jobs. It is safe for concurrent use.
type Store struct{ client *neo.Client }

// New returns a Store on a client's databases.
func New(client *neo.Client) *Store { return &Store{client} }
