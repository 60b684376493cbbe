package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"guildgraph/cmd/guildgraph/internal/console"
	"guildgraph/game"
	"guildgraph/internal/access"
)

func keysCommand(a *app) *cobra.Command {
	return group("keys", "Create, list or revoke API keys", createKeyCommand(a), &cobra.Command{
		Use: "list", Short: "List the keys, without their secrets", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return listKeys(cmd.Context(), a) },
	}, &cobra.Command{
		Use: "revoke ID", Short: "Revoke a key; running services refuse it within a second", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return revokeKey(cmd.Context(), a, args[0]) },
	})
}

func createKeyCommand(a *app) *cobra.Command {
	var scope string
	var servers []string
	cmd := &cobra.Command{
		Use:   "create [NAME]",
		Short: "Make a key, and print it this once",
		Long: `Make a key, and print it this once: only its hash is stored.
A key is for all servers unless --server names some.`,
		Example: `  guildgraph keys create dashboard
  guildgraph keys create eu-backend --scope write --server eu1 --server eu2`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return createKey(cmd.Context(), a, cmp.Or(strings.Join(args, ""), scope), game.Scope(scope), servers)
		},
	}
	cmd.Flags().StringVar(&scope, "scope", "read", "the `SCOPE`: read; write, to send logs and feedback too; or admin, to run and erase too")
	cmd.Flags().StringArrayVar(&servers, "server", nil, "the `NAME` of a server that it is for; may be repeated")
	return cmd
}

func createKey(ctx context.Context, a *app, name string, scope game.Scope, servers []string) error {
	key, token, err := access.NewKey(name, scope, servers)
	if err != nil {
		return usageError{err}
	}
	if _, err := a.connect(ctx); err != nil {
		return err
	}
	if err := a.store.Keys.Add(ctx, key); err != nil {
		return err
	}
	warnOfUnknownServers(ctx, a, key)
	a.note("Made key %s. Send it as `Authorization: Bearer KEY`. It cannot be shown again.", key.ID)
	return a.print(struct {
		game.Key
		Token string `json:"key"`
	}{key, token}, func(w io.Writer) error {
		_, err := fmt.Fprintln(w, token)
		return err
	})
}

// warnOfUnknownServers does not refuse, because a write key may be meant to send a server's first logs.
func warnOfUnknownServers(ctx context.Context, a *app, key game.Key) {
	for _, name := range key.Servers {
		if _, err := a.store.Servers.Get(ctx, name); errors.Is(err, game.ErrNotFound) {
			a.note("Warning: there is no server %q yet; `guildgraph servers list` shows the names. If it is misspelt, run `guildgraph keys revoke %s`.", name, key.ID)
		}
	}
}

func listKeys(ctx context.Context, a *app) error {
	if _, err := a.connect(ctx); err != nil {
		return err
	}
	keys, err := a.store.Keys.List(ctx)
	if err != nil {
		return err
	}
	return a.print(keys, func(w io.Writer) error {
		return console.List(w, []string{"id", "name", "scope", "servers", "created_at", "revoked_at"}, keys, func(k game.Key) []any {
			return []any{k.ID, k.Name, string(k.Scope), cmp.Or(strings.Join(k.Servers, ", "), "all"), k.CreatedAt, k.RevokedAt}
		})
	})
}

func revokeKey(ctx context.Context, a *app, id string) error {
	if _, err := a.connect(ctx); err != nil {
		return err
	}
	key, err := a.store.Keys.Revoke(ctx, access.KeyID(id))
	if err != nil {
		return err
	}
	return a.print(key, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "Key %s (%s) is revoked.\n", key.ID, key.Name)
		return err
	})
}
