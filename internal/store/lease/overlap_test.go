package lease

import (
	"context"
	"errors"
	"slices"
	"testing"

	"guildgraph/internal/store/neo"
	"guildgraph/internal/testkit/neotest"
)

func newLease(t *testing.T) *Lease {
	t.Helper()
	store, err := neo.Open(t.Context(), neo.Connection(neotest.Connection(t)), func(context.Context, *neo.Client, *neo.Database) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { store.Close() })
	l, err := Acquire(t.Context(), store, neotest.Server(t), Write, true)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(l.Release)
	return l
}

func putBlob(name string) func(neo.Tx) error {
	return func(t neo.Tx) error {
		return t.Exec("store/put_blobs", neo.Params{"names": []string{name}, "data": [][]byte{{1}}})
	}
}

func expectBlobs(t *testing.T, l *Lease, want ...string) {
	t.Helper()
	records, err := l.Client.Read(t.Context(), l.Server, "store/blob_names", neo.Params{"prefix": ""})
	got, err := neo.Rows[string](records, err)
	if slices.Sort(got); !slices.Equal(got, want) || err != nil {
		t.Errorf("the blobs are %q, want %q; %v", got, want, err)
	}
}

func TestOverlappingWritesStopAtTheFirstFailure(t *testing.T) {
	l, broken := newLease(t), errors.New("broken")
	works := []func(neo.Tx) error{putBlob("a"), putBlob("b"), func(t neo.Tx) error { return errors.Join(putBlob("c")(t), broken) }, putBlob("d")}
	if err := l.WriteAll(t.Context(), slices.Values(works)); !errors.Is(err, broken) {
		t.Fatalf("the error is %v", err)
	}
	if err := l.Write(t.Context(), putBlob("later")); err != nil {
		t.Fatal(err)
	}
	expectBlobs(t, l, "a", "b", "later")
}

// A write that overtook the one before would raise the count of steps, and that one's retry would take itself for committed.
func TestAnOverlappingWriteWaitsForTheRetryOfTheOneBefore(t *testing.T) {
	l := newLease(t)
	first := &overlappingWrite{lease: l, step: 1, work: putBlob("first"), committing: make(chan struct{}), ended: make(chan struct{})}
	second := &overlappingWrite{lease: l, step: 2, committing: make(chan struct{}), ended: make(chan struct{})}
	locked := make(chan struct{}, 2)
	second.work = func(t neo.Tx) error {
		_, err := l.Check(t, nil)
		locked <- struct{}{}
		return errors.Join(err, putBlob("second")(t))
	}
	go func() { _ = second.run(t.Context(), first) }()
	<-locked
	// This waits for the second's transaction to end.
	if err := l.Client.Transact(t.Context(), neo.Write, l.Server, func(t neo.Tx) error { _, err := l.Check(t, nil); return err }); err != nil {
		t.Fatal(err)
	}
	expectBlobs(t, l)
	err := first.run(t.Context(), nil)
	if <-second.ended; err != nil || second.err != nil {
		t.Fatal(err, second.err)
	}
	expectBlobs(t, l, "first", "second")
}
