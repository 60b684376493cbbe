package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"guildgraph/cmd/guildgraph/internal/console"
)

func checkCommand(a *app) *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Say whether each kind of log is sound, and which scores the logs support",
		Long: `Judge each kind of log against its own rhythm: its freshness, volume, columns and
distributions. Also say which scores the logs support, and what one more kind would add.
It exits with 1 if a feed or an export is failing.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return check(cmd.Context(), a, all) },
	}
	cmd.Flags().BoolVar(&all, "all", false, "check every server")
	return cmd
}

func check(ctx context.Context, a *app, all bool) error {
	servers, err := a.servers(ctx, all)
	if err != nil {
		return err
	}
	var failing []string
	for _, server := range servers {
		checks, err := a.pipeline.Checks(ctx, server.Name)
		if err == nil {
			err = a.print(checks, func(w io.Writer) error { return console.Checks(w, checks) })
		}
		if err != nil {
			return err
		} else if checks.Failing {
			failing = append(failing, server.Name)
		}
	}
	if len(failing) > 0 {
		return fmt.Errorf("a check is failing on %s", strings.Join(failing, ", "))
	}
	return nil
}
