// Package backup writes servers to a backup file and restores them from one.
package backup

import "guildgraph/internal/store/neo"

// Store writes and restores backups. It is safe for concurrent use.
type Store struct{ client *neo.Client }

// New returns a Store on a client's databases.
func New(client *neo.Client) *Store { return &Store{client} }
