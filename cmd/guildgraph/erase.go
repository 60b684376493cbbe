package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

func (a *app) forgetCommand() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:   "forget PLAYER",
		Short: "Erase a player",
		Long: `Erase a player from a server's graph, stored logs, runs, experiments and
campaigns. Later syncs leave out their rows. It cannot be undone.`,
		Example: "  guildgraph forget --server eu1 --yes 9007199254740993",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.forget(cmd.Context(), args[0], yes) },
	}
	cmd.Flags().BoolVar(&yes, "yes", false, "do not ask first")
	return cmd
}

func (a *app) forget(ctx context.Context, player string, yes bool) error {
	server := a.config.Server
	if err := a.confirm(ctx, yes, fmt.Sprintf("Erase player %q from server %q for good?", player, server)); err != nil {
		return err
	}
	p, err := a.connect(ctx)
	if err != nil {
		return err
	}
	found, err := p.Forget(ctx, server, player)
	if err != nil {
		return err
	}
	return a.print(map[string]any{"server": server, "player": player, "found": found}, func(w io.Writer) error {
		if found {
			fmt.Fprintf(w, "Erased player %q from server %q.\n", player, server)
		} else {
			fmt.Fprintf(w, "Server %q has no player %q. Later syncs will leave out their rows.\n", server, player)
		}
		return nil
	})
}

func (a *app) dropCommand() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:     "drop SERVER",
		Short:   "Delete a server with its logs, graph and runs",
		Example: "  guildgraph servers drop --yes demo",
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return a.drop(cmd.Context(), args[0], yes) },
	}
	cmd.Flags().BoolVar(&yes, "yes", false, "do not ask first")
	return cmd
}

func (a *app) drop(ctx context.Context, server string, yes bool) error {
	if err := a.confirm(ctx, yes, fmt.Sprintf("Delete server %q for good?", server)); err != nil {
		return err
	}
	if _, err := a.connect(ctx); err != nil {
		return err
	}
	if err := a.store.Drop(ctx, server); err != nil {
		return err
	}
	return a.print(map[string]string{"dropped": server}, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "Dropped server %q.\n", server)
		return err
	})
}

// confirm asks before something that cannot be undone.
func (a *app) confirm(ctx context.Context, yes bool, question string) error {
	if yes {
		return nil
	}
	if file, ok := a.stdin.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return usagef("this cannot be undone, and there is no terminal to ask on; add --yes")
	}
	fmt.Fprintf(a.stderr, "%s [y/N] ", question)
	answered := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(a.stdin).ReadString('\n') // No answer is a no.
		answered <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case <-ctx.Done():
	case answer := <-answered:
		if answer == "y" || answer == "yes" {
			return nil
		}
	}
	return errors.New("nothing was changed")
}
