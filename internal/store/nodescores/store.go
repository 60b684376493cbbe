// Package nodescores copies a run's scores and the score history onto the graph's nodes, for analysts.
package nodescores

import "guildgraph/internal/store/neo"

// Store reads score histories and writes analyses. It is safe for concurrent use.
type Store struct{ client *neo.Client }

// New returns a Store on a client's databases.
func New(client *neo.Client) *Store { return &Store{client} }
