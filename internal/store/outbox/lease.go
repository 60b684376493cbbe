package outbox

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"guildgraph/game"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/tombstone"
)

// Lease is the right to send one server's deliveries to one webhook. One
// process has it at a time. It is not safe for concurrent use.
type Lease struct {
	lease *lease.Lease
	// due names the records that Next has yet to return, and current the last that it did.
	due     []string
	current string
}

// AcquireLease returns nil if another process is sending. The lease is renewed until Release is called or ctx ends.
func (s *Store) AcquireLease(ctx context.Context, server, webhook string) (*Lease, error) {
	l, err := lease.Acquire(ctx, s.client, server, outboxPrefix+webhook, false)
	if errors.Is(err, lease.ErrBusy) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	names, err := blob.Names(ctx, s.client, server, fmt.Sprintf("%s%s/%s/", outboxPrefix, webhook, game.DeliveryPending))
	if err != nil {
		l.Release()
		return nil, err
	}
	now := time.Now()
	return &Lease{lease: l, due: slices.DeleteFunc(names, func(name string) bool { return parseDeliveryName(name).At.After(now) })}, nil
}

// Release lets another process send.
func (d *Lease) Release() { d.lease.Release() }

// HasNext is false once Next is sure to return nil.
func (d *Lease) HasNext() bool { return len(d.due) > 0 }

// Next returns the next delivery that was due when the lease was taken, or nil. It reads the
// record afresh and checks the lease, so an erasure or a takeover counts up to the moment of sending.
func (d *Lease) Next(ctx context.Context) (next *game.Delivery, _ error) {
	for next == nil && d.HasNext() {
		d.current, d.due = d.due[0], d.due[1:]
		err := d.lease.Write(ctx, func(t neo.Tx) (err error) {
			if next, err = d.read(t); err != nil || next == nil || next.State == game.DeliveryPending {
				return err
			}
			damaged := *next
			next = nil
			return d.replace(t, damaged)
		})
		if err != nil {
			return nil, err
		}
	}
	return next, nil
}

// Delivered deletes the delivery that Next returned.
func (d *Lease) Delivered(ctx context.Context) error {
	return d.lease.Write(ctx, func(t neo.Tx) error {
		if _, err := tombstone.Lock(t); err != nil {
			return err
		}
		return d.replace(t)
	})
}

// Update stores the new state of the delivery that Next returned. Its events stay as they are stored.
func (d *Lease) Update(ctx context.Context, updated game.Delivery) error {
	return d.lease.Write(ctx, func(t neo.Tx) error {
		if _, err := tombstone.Lock(t); err != nil {
			return err
		}
		stored, err := d.read(t)
		if err != nil || stored == nil {
			return err
		}
		updated.Events = stored.Events
		return d.replace(t, updated)
	})
}

// read returns the current delivery, or nil if it has been erased, discarded or rescheduled.
func (d *Lease) read(t neo.Tx) (*game.Delivery, error) {
	stored, err := blob.GetIn(t, d.current)
	if err != nil || stored[d.current] == nil {
		return nil, err
	}
	return new(decodeDelivery(t.Server, d.current, stored[d.current])), nil
}

func (d *Lease) replace(t neo.Tx, with ...game.Delivery) error {
	changes := blob.Set{d.current: nil}
	if err := addDeliveries(changes, with...); err != nil {
		return err
	}
	return blob.Put(t, changes)
}
