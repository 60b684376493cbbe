package blob_test

import (
	"errors"
	"strings"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/store/storetest"
	"guildgraph/internal/testkit/logtest"
)

const (
	chunkMegabytes = `MATCH (c:_Chunk {server: $s}) WHERE c.id IS NOT NULL RETURN sum(c.bytes) / 1048576`
	anythingLeft   = `MATCH (n:Server|Run|Player|Guild|Day|_State|_Blob|_Chunk|_File|_Lease|_Feedback|_Campaign|_Enrolment {server: $s}) RETURN labels(n)`
)

func TestALargeRunLeavesNoBytesBehindWhenRewrittenPrunedOrDropped(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(logtest.Parse(t, storetest.SmallCensus))
	f.Publish(server, 1, storetest.Giving(storetest.LargeResults(1, 9), ""))
	f.Publish(server, 1, storetest.Giving(storetest.LargeResults(2, 10), ""))
	f.ExpectModel(server, "2", storetest.Noise(2, 10))
	f.Expect(server, chunkMegabytes, "10")

	f.Forget(server, "9", func(r *game.Results) { r.Models["large"] = []byte("small") })
	f.ExpectModel(server, "2", []byte("small"))
	f.Expect(server, chunkMegabytes, "0")

	f.Publish(server, 0, storetest.Giving(storetest.LargeResults(3, 9), ""))
	f.Rows(server, `MATCH (c:_Chunk {server: $s, blob: 'run/3/model/large'}) WHERE c.id IS NOT NULL WITH c LIMIT 1 DELETE c`)
	if _, err := f.Store.Runs.Results(t.Context(), server, "3"); err == nil || !strings.Contains(err.Error(), "has lost part of") {
		t.Errorf("a run that lacks a chunk gave %v", err)
	}
	if err := f.Store.Upkeep.Drop(t.Context(), server); err != nil {
		t.Fatal(err)
	}
	f.Expect(server, anythingLeft)
}

func TestALargeRunThatLosesItsLeaseIsNotStoredInPart(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(logtest.Parse(t, storetest.SmallCensus))
	lease, err := f.Store.Publisher.AcquireRunLease(t.Context(), server)
	if err != nil {
		t.Fatal(err)
	}
	defer lease.Release()
	f.Rows(server, `MATCH (l:_Lease {server: $s, name: 'run'}) REMOVE l.holder`)
	if _, err := lease.Publish(t.Context(), game.Run{}, storetest.LargeResults(1, 9), 0); !errors.Is(err, game.ErrUnavailable) {
		t.Fatal(err)
	}
	f.Expect(server, `MATCH (b:_Blob {server: $s}) WHERE b.name STARTS WITH 'run/' RETURN b.name`)
	f.Expect(server, chunkMegabytes, "9")

	f.Publish(server, 0, storetest.Giving(storetest.SampleResults("10"), ""))
	f.Expect(server, chunkMegabytes, "0")
}

func TestBlobsOfRelease1AreReplacedThoughOneTransactionCannotFreeThem(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(logtest.Parse(t, storetest.SmallCensus))
	// Each commit is small, so both models are on their own nodes. Release 1 recorded no sizes.
	f.Publish(server, 0, storetest.Giving(storetest.LargeResults(1, 5), ""))
	f.Forget(server, "a", func(r *game.Results) { r.Models["other"] = storetest.Noise(2, 5) })
	f.Rows(server, `MATCH (b:_Blob {server: $s}) WHERE b.name IS NOT NULL REMOVE b.bytes`)
	f.Expect(server, chunkMegabytes, "0")

	f.Forget(server, "b", func(r *game.Results) {
		r.Models["large"], r.Models["other"] = storetest.Noise(3, 1), storetest.Noise(4, 1)
	})
	f.ExpectModel(server, "1", storetest.Noise(3, 1))
	f.Expect(server, chunkMegabytes, "0")
	f.Expect(server, `MATCH (b:_Blob {server: $s}) WHERE b.name STARTS WITH 'run/' RETURN sum(size(b.data)) / 1048576`, "2")
}
