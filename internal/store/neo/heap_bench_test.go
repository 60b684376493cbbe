package neo_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/internal/store/storetest"
	"guildgraph/internal/testkit/logtest"
	"guildgraph/internal/testkit/neotest"
)

// BenchmarkLeastHeap takes a server as wide as the largest in docs/sizing.md
// through every job that writes, on the least heap that the manual allows. It
// fails if a transaction does not fit.
func BenchmarkLeastHeap(b *testing.B) {
	const players, perGuild, server = 100_000, 25, "wide"
	var census strings.Builder
	census.WriteString("time,player,guild,zone\n")
	for _, at := range []string{"10:00", "10:10"} {
		for p := range players {
			fmt.Fprintf(&census, "2024-03-01 %s,%d,g%d,z%d\n", at, p, p/perGuild, p/3)
		}
	}
	random, large := rand.New(rand.NewPCG(1, 2)), storetest.LargeResults(1, 80)
	large.Players, large.Guilds, large.Quits = nil, nil, nil
	for p := range players {
		score := storetest.SampleResults(fmt.Sprint(p)).Players[0]
		score.Embedding = make([]float32, 128)
		for i := range score.Embedding {
			score.Embedding[i] = random.Float32()
		}
		large.Players = append(large.Players, score)
	}
	for b.Loop() {
		f := storetest.On(b, neotest.PrivateWithHeap(b, "256m").Conn)
		f.Sync(server, logtest.Parse(b, census.String()), graphwrite.Options{})
		f.Publish(server, 1, storetest.Giving(large, ""))
		f.Forget(server, "0", func(r *game.Results) { r.Players = r.Players[1:] })
		f.Restore(f.Backup(server))
		f.Publish(server, 1, storetest.Giving(storetest.SampleResults("10"), ""))
		if err := f.Store.Upkeep.Drop(b.Context(), server); err != nil {
			b.Fatal(err)
		}
	}
}
