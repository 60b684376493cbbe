package pipeline

import (
	"context"

	"guildgraph/internal/store"
)

// updateExports is for a job that succeeds without them: Checks shows a failure, and the next update tries again.
func (p *Pipeline) updateExports(ctx context.Context, server string) {
	_ = store.Of(p.Store).Exports.Update(ctx, p.Config.Exports, server)
}
