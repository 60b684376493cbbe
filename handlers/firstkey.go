package handlers

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/access"
	"guildgraph/internal/store"
	"guildgraph/pipeline"
)

// ensureKey stores the key in serve.key_file or, if there has never been a key, a first one. A revoked key stays revoked.
func ensureKey(ctx context.Context, p *pipeline.Pipeline) error {
	keys := store.Of(p.Store).Keys
	stored, err := keys.List(ctx)
	if err != nil {
		return err
	}
	var key game.Key
	switch settings := p.Config.Serve; {
	case settings.KeyFile != "":
		if key, _, err = access.ReadKeyFile(settings.KeyFile); err != nil {
			return fmt.Errorf("serve.key_file: %w", err)
		}
	case settings.AllowUnauthenticated || len(stored) > 0:
		return nil
	default:
		if key, err = access.FirstKey(p.Config.FirstKeyFile()); err != nil {
			return fmt.Errorf("there is no API key, and a new one cannot be saved; `guildgraph keys create` prints one instead: %w", err)
		}
	}
	isKey := func(other game.Key) bool { return bytes.Equal(other.Hash, key.Hash) }
	if slices.ContainsFunc(stored, isKey) {
		return nil
	}
	if err = keys.Add(ctx, key); err != nil {
		// A replica that started at the same time may have stored it.
		if stored, _ = keys.List(ctx); slices.ContainsFunc(stored, isKey) {
			return nil
		}
	}
	return err
}
