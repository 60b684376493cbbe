// Package graphwrite syncs log rows into a server, and brings its graph up to date with them.
package graphwrite

import (
	"sync"

	"guildgraph/internal/store/neo"
)

// Store syncs and repairs servers. It is safe for concurrent use.
type Store struct {
	client *neo.Client
	// appendQueues maps a server to its *appendQueue.
	appendQueues sync.Map
	// A journal of journalLimit entries is folded. The newest third stay, since a service may not have read them yet.
	journalLimit int
}

// New returns a Store on a client's databases.
func New(client *neo.Client) *Store { return &Store{client: client, journalLimit: 3000} }
