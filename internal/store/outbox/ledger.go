package outbox

import (
	"time"

	"guildgraph/game"
	"guildgraph/internal/store/blob"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/webhook"
)

// ledgerPrefix, followed by a webhook's name, names the record of its webhook.Ledger.
const ledgerPrefix = "ledger/"

// Enqueue adds each subscription's deliveries to the outbox, and stores its ledger.
func Enqueue(t neo.Tx, subscriptions []game.Subscription, deliveries func(*webhook.Ledger, game.Subscription, time.Time) []game.Delivery) error {
	now := time.Now().UTC().Truncate(time.Millisecond)
	if err := pruneOutbox(t, now); err != nil {
		return err
	}
	changes := blob.Set{}
	for _, s := range subscriptions {
		err := editLedger(t, ledgerPrefix+s.Webhook, func(l *webhook.Ledger) error { return addDeliveries(changes, deliveries(l, s, now)...) })
		if err != nil {
			return err
		}
	}
	return blob.Put(t, changes)
}

// editLedger starts afresh if the ledger is missing or damaged, which at worst repeats a day's events.
func editLedger(t neo.Tx, name string, edit func(*webhook.Ledger) error) error {
	stored, err := blob.GetIn(t, name)
	if err != nil {
		return err
	}
	ledger, err := blob.DecodeRecord[webhook.Ledger](name, stored[name])
	if err != nil {
		ledger = webhook.Ledger{}
	}
	if err := edit(&ledger); err != nil {
		return err
	}
	data, err := blob.EncodeRecord(ledger)
	if err != nil {
		return err
	}
	return blob.Put(t, blob.Set{name: data})
}

// Forget takes players out of the outbox and the ledgers. A damaged delivery may hold them, and is deleted.
func Forget(t neo.Tx, players []string) error {
	ledgers, err := blob.NamesIn(t, ledgerPrefix)
	if err != nil {
		return err
	}
	for _, name := range ledgers {
		err := editLedger(t, name, func(l *webhook.Ledger) error {
			for _, player := range players {
				l.Forget(player)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	_, err = editDeliveries(t, func(d *game.Delivery) bool {
		changed := len(d.Events) == 0
		for _, player := range players {
			changed = d.Forget(player) || changed
		}
		return changed
	})
	return err
}
