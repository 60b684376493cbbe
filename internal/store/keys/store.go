// Package keys stores the API keys, in the main database.
package keys

import "guildgraph/internal/store/neo"

// Store lists, adds and revokes keys. It is safe for concurrent use.
type Store struct{ client *neo.Client }

// New returns a Store on a client's databases.
func New(client *neo.Client) *Store { return &Store{client} }
