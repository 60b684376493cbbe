package outbox

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/tombstone"
)

// A server's outbox has a record for each delivery, named outbox/WEBHOOK/STATE/TIME/ID. Names
// alone tell what is due, and sort in the order of sending. Whoever changes a record first
// calls tombstone.Lock, so that no change brings back a player who has been erased.
const outboxPrefix = "outbox/"

// deliveryRetention is how long a delivery is kept after it failed, or was due and never tried.
const deliveryRetention = 30 * 24 * time.Hour

func deliveryName(d game.Delivery) string {
	return fmt.Sprintf("%s%s/%s/%013d/%s", outboxPrefix, d.Webhook, d.State, d.At.UnixMilli(), d.ID)
}

// parseDeliveryName returns as much of a delivery as its name holds.
func parseDeliveryName(name string) (d game.Delivery) {
	if parts := strings.Split(name, "/"); len(parts) == 5 {
		millis, _ := strconv.ParseInt(parts[3], 10, 64) // With 0, the record is pruned.
		d.Webhook, d.State, d.At, d.ID = parts[1], game.DeliveryState(parts[2]), time.UnixMilli(millis).UTC(), parts[4]
	}
	return d
}

// decodeDelivery returns a damaged record as a failed delivery with no events, so that it holds up no other.
func decodeDelivery(server, name string, data []byte) game.Delivery {
	d, err := blob.DecodeRecord[game.Delivery](name, data)
	if err != nil || len(d.Events) == 0 {
		d = parseDeliveryName(name)
		d.State, d.Error = game.DeliveryFailed, "its stored record cannot be read"
	}
	d.Server = server
	return d
}

func addDeliveries(b blob.Set, deliveries ...game.Delivery) (err error) {
	for _, d := range deliveries {
		if b[deliveryName(d)], err = blob.EncodeRecord(d); err != nil {
			return err
		}
	}
	return nil
}

// deliveries returns the server's outbox, by the records' names.
func deliveries(t neo.Tx) (map[string]game.Delivery, error) {
	names, err := blob.NamesIn(t, outboxPrefix)
	if err != nil || len(names) == 0 {
		return nil, err
	}
	stored, err := blob.GetIn(t, names...)
	all := make(map[string]game.Delivery, len(stored))
	for name, data := range stored {
		all[name] = decodeDelivery(t.Server, name, data)
	}
	return all, err
}

// editDeliveries stores the deliveries that edit reports as changed, and deletes those of them that have no events.
func editDeliveries(t neo.Tx, edit func(*game.Delivery) bool) (changed int, _ error) {
	all, err := deliveries(t)
	if err != nil {
		return 0, err
	}
	changes := blob.Set{}
	for name, d := range all {
		if !edit(&d) {
			continue
		}
		changed++
		changes[name] = nil
		if len(d.Events) > 0 {
			if err := addDeliveries(changes, d); err != nil {
				return 0, err
			}
		}
	}
	return changed, blob.Put(t, changes)
}

func pruneOutbox(t neo.Tx, now time.Time) error {
	names, err := blob.NamesIn(t, outboxPrefix)
	if err != nil {
		return err
	}
	return blob.Put(t, blob.Deletions(slices.DeleteFunc(names, func(name string) bool { return now.Sub(parseDeliveryName(name).At) < deliveryRetention })))
}

// List lists a server's pending and failed webhook deliveries, oldest first.
func (s *Store) List(ctx context.Context, server string) (list []game.Delivery, err error) {
	err = s.client.Transact(ctx, neo.Read, server, func(t neo.Tx) error {
		all, err := deliveries(t)
		list = slices.SortedFunc(maps.Values(all), func(a, b game.Delivery) int { return cmp.Compare(a.ID, b.ID) })
		return err
	})
	return list, err
}

// Retry makes the chosen deliveries pending and due now, as if they were new, and counts them.
func (s *Store) Retry(ctx context.Context, server string, chosen func(game.Delivery) bool) (int, error) {
	now := time.Now().UTC().Truncate(time.Millisecond)
	return editOutbox(ctx, s.client, server, func(d *game.Delivery) bool {
		if !chosen(*d) || len(d.Events) == 0 {
			return false
		}
		d.State, d.Attempts, d.QueuedAt, d.At = game.DeliveryPending, 0, now, now
		return true
	})
}

// Discard deletes the chosen deliveries, and counts them.
func (s *Store) Discard(ctx context.Context, server string, chosen func(game.Delivery) bool) (int, error) {
	return editOutbox(ctx, s.client, server, func(d *game.Delivery) bool {
		discard := chosen(*d)
		d.Events = nil
		return discard
	})
}

func editOutbox(ctx context.Context, client *neo.Client, server string, edit func(*game.Delivery) bool) (changed int, err error) {
	err = client.Transact(ctx, neo.Write, server, func(t neo.Tx) (err error) {
		if _, err = tombstone.Lock(t); err == nil {
			changed, err = editDeliveries(t, edit)
		}
		return err
	})
	return changed, err
}

// Queues counts the deliveries of some servers, or with none of all, in one statement for
// each database. If some databases fail, it returns the others' queues beside the error.
func (s *Store) Queues(ctx context.Context, servers []string) ([]game.DeliveryQueue, error) {
	type row struct {
		game.DeliveryQueue
		Due int64 // In milliseconds.
	}
	rows, err := neo.ReadByServer[row](ctx, s.client, servers, "webhooks/queues", neo.Params{})
	return lists.Map(rows, func(r row) game.DeliveryQueue {
		r.DeliveryQueue.Due = time.UnixMilli(r.Due)
		return r.DeliveryQueue
	}), err
}
