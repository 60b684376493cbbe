package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"guildgraph/cmd/guildgraph/internal/console"
	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/store/outbox"
	"guildgraph/internal/webhook"
	"guildgraph/pipeline"
)

func webhooksCommand(a *app) *cobra.Command {
	cmd := group("webhooks", "Test the webhooks, and see what is pending or has failed", &cobra.Command{
		Use: "test [WEBHOOK...]", Short: "Send a test event now, to all webhooks or to those named",
		RunE: func(cmd *cobra.Command, names []string) error { return testWebhooks(cmd.Context(), a, names) },
	}, &cobra.Command{
		Use: "list [WEBHOOK|ID...]", Short: "List the deliveries that are pending or have failed, oldest first",
		RunE: func(cmd *cobra.Command, args []string) error { return listDeliveries(a, cmd, args) },
	}, &cobra.Command{
		Use: "send", Short: "Send the deliveries that are due", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return sendDeliveries(a, cmd) },
	}, &cobra.Command{
		Use: "retry [WEBHOOK|ID...]", Short: "Send pending and failed deliveries now, and count their attempts from zero",
		RunE: func(cmd *cobra.Command, args []string) error { return retryDeliveries(a, cmd, args) },
	}, &cobra.Command{
		Use: "discard WEBHOOK|ID...", Short: "Delete deliveries without sending them", Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return discardDeliveries(a, cmd, args) },
	})
	cmd.Long = `Runs queue events for the webhooks in the settings, and run, serve and worker send them.
These commands cover every server, unless --server names one.`
	cmd.Example = `  guildgraph webhooks test
  guildgraph webhooks list
  guildgraph webhooks retry crm`
	return cmd
}

var errNoWebhooks = errors.New("the settings have no webhooks; guildgraph.example.yaml shows how to add one")

func isWebhook(a *app, name string) bool {
	return slices.ContainsFunc(a.config.Webhooks, func(w config.Webhook) bool { return w.Name == name })
}

type webhookTest struct {
	Webhook   string `json:"webhook"`
	Delivered bool   `json:"delivered"`
	Error     string `json:"error,omitempty"`
}

// testWebhooks needs no database.
func testWebhooks(ctx context.Context, a *app, names []string) error {
	if len(a.config.Webhooks) == 0 {
		return errNoWebhooks
	}
	if slices.ContainsFunc(names, func(name string) bool { return !isWebhook(a, name) }) {
		return usagef("name webhooks from the settings, which have %v", lists.Map(a.config.Webhooks, func(w config.Webhook) string { return w.Name }))
	}
	var results []webhookTest
	var failures []error
	for _, w := range a.config.Webhooks {
		if len(names) > 0 && !slices.Contains(names, w.Name) {
			continue
		}
		result := webhookTest{Webhook: w.Name, Delivered: true}
		if err := sendNow(ctx, w, webhook.TestEvent(a.config.Server, time.Now().UTC().Truncate(time.Millisecond))); err != nil {
			result.Delivered, result.Error, failures = false, err.Error(), append(failures, err)
		}
		results = append(results, result)
	}
	return errors.Join(append(failures, a.print(results, func(w io.Writer) error {
		for _, r := range results {
			if r.Delivered {
				fmt.Fprintf(w, "Webhook %s took the test event.\n", r.Webhook)
			}
		}
		return nil
	}))...)
}

// outboxServers returns the server that --server names, or else all.
func outboxServers(a *app, cmd *cobra.Command) ([]string, error) {
	servers, err := a.servers(cmd.Context(), !cmd.Flags().Changed("server"))
	servers = slices.DeleteFunc(servers, func(s game.Server) bool {
		if s.Unreachable != "" {
			a.note("Warning: server %q is left out: %s", s.Name, s.Unreachable)
		}
		return s.Unreachable != ""
	})
	return serverNames(servers), err
}

func serverNames(servers []game.Server) []string {
	return lists.Map(servers, func(s game.Server) string { return s.Name })
}

// byWebhookOrID chooses every delivery if there are no arguments.
func byWebhookOrID(args []string) func(game.Delivery) bool {
	return func(d game.Delivery) bool {
		return len(args) == 0 || slices.Contains(args, d.Webhook) || slices.Contains(args, d.ID)
	}
}

// findDeliveries returns the deliveries that the arguments choose. It refuses an argument that names nothing.
func findDeliveries(a *app, cmd *cobra.Command, args []string) ([]game.Delivery, error) {
	servers, err := outboxServers(a, cmd)
	if err != nil {
		return nil, err
	}
	found, chosen := []game.Delivery{}, byWebhookOrID(args)
	for _, server := range servers {
		all, err := a.store.Outbox.List(cmd.Context(), server)
		if err != nil {
			return nil, err
		}
		found = append(found, slices.DeleteFunc(all, func(d game.Delivery) bool { return !chosen(d) })...)
	}
	for _, arg := range args {
		if !isWebhook(a, arg) && !slices.ContainsFunc(found, byWebhookOrID([]string{arg})) {
			return nil, fmt.Errorf("there is no webhook or delivery %.64q; `guildgraph webhooks list` shows the deliveries", arg)
		}
	}
	return found, nil
}

func listDeliveries(a *app, cmd *cobra.Command, args []string) error {
	found, err := findDeliveries(a, cmd, args)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(found, func(d game.Delivery) bool { return !isWebhook(a, d.Webhook) }) {
		a.note("Warning: some deliveries are for a webhook that these settings do not have; `guildgraph webhooks discard` deletes them.")
	}
	return a.print(found, func(w io.Writer) error { return console.Deliveries(w, found) })
}

// editDeliveries applies a store's method to the deliveries that the arguments choose, and counts them.
func editDeliveries(a *app, cmd *cobra.Command, args []string, edit editOutbox) (total int, _ error) {
	found, err := findDeliveries(a, cmd, args)
	if err != nil {
		return 0, err
	}
	for _, server := range slices.Compact(lists.Map(found, func(d game.Delivery) string { return d.Server })) {
		changed, err := edit(a.store.Outbox, cmd.Context(), server, byWebhookOrID(args))
		if total += changed; err != nil {
			return total, err
		}
	}
	return total, nil
}

type editOutbox func(*outbox.Store, context.Context, string, func(game.Delivery) bool) (int, error)

func retryDeliveries(a *app, cmd *cobra.Command, args []string) error {
	if _, err := editDeliveries(a, cmd, args, (*outbox.Store).Retry); err != nil {
		return err
	}
	return sendDeliveries(a, cmd)
}

func discardDeliveries(a *app, cmd *cobra.Command, args []string) error {
	count, err := editDeliveries(a, cmd, args, (*outbox.Store).Discard)
	if err != nil {
		return err
	}
	return a.print(map[string]int{"discarded": count}, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "Deliveries discarded: %d.\n", count)
		return err
	})
}

func sendDeliveries(a *app, cmd *cobra.Command) error {
	if len(a.config.Webhooks) == 0 {
		return errNoWebhooks
	}
	var servers []string
	if cmd.Flags().Changed("server") {
		servers = []string{a.config.Server}
		if _, err := a.servers(cmd.Context(), false); err != nil {
			return err
		}
	} else if _, err := a.connect(cmd.Context()); err != nil {
		return err
	}
	statuses, err := flushWebhooks(cmd.Context(), a, servers, retryPatience)
	return errors.Join(err, a.print(statuses, func(w io.Writer) error {
		return console.List(w, []string{"webhook", "delivered", "pending", "failed"}, statuses, func(s pipeline.WebhookStatus) []any {
			return []any{s.Webhook, s.Delivered, s.Pending, s.Failed}
		})
	}))
}
