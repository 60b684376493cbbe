// Package outreach stores what a community team has done: marks, campaigns, and feedback on recommendations.
package outreach

import "guildgraph/internal/store/neo"

// Store reads and writes marks, campaigns and feedback. It is safe for concurrent use.
type Store struct{ client *neo.Client }

// New returns a Store on a client's databases.
func New(client *neo.Client) *Store { return &Store{client} }
