package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

func backupCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Write every server, or the one that --server names, to a file",
		Long: `Write every server's logs, settings, runs, feedback and campaigns to a file, with
the API keys. The database stays up. The file can be restored to any Neo4j.`,
		Example: "  guildgraph db backup guildgraph.backup",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return writeBackup(cmd.Context(), a, args[0], !cmd.Flags().Changed("server"))
		},
	}
}

func writeBackup(ctx context.Context, a *app, file string, all bool) error {
	servers, err := a.servers(ctx, all)
	if err != nil {
		return err
	}
	var names []string
	for _, server := range servers {
		names = append(names, server.Name)
		if server.External {
			a.note("Another program writes the graph of server %q. The backup holds its runs and records, and not that graph.", server.Name)
		}
	}
	// It holds all that is known of the players, so a new file is its owner's alone.
	err = a.writeFile(file, 0o600, func(w io.Writer) error { return a.store.Backups.Write(ctx, w, names) })
	if err != nil || file == "-" {
		return err
	}
	return printServers(a, "Backed up", names)
}

func restoreCommand(a *app) *cobra.Command {
	var overwrite bool
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Bring back a backup's servers, or the one that --server names",
		Example: `  guildgraph db restore guildgraph.backup
  GUILDGRAPH_NEO4J_URI=neo4j+s://graph.example.com guildgraph db restore guildgraph.backup`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var only []string
			if cmd.Flags().Changed("server") {
				only = []string{a.config.Server}
			}
			return restoreBackup(cmd.Context(), a, args[0], only, overwrite)
		},
	}
	cmd.Flags().BoolVar(&overwrite, "overwrite", false, "replace servers that exist already")
	return cmd
}

func restoreBackup(ctx context.Context, a *app, path string, only []string, overwrite bool) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := a.connect(ctx); err != nil {
		return err
	}
	names, err := a.pipeline.Restore(ctx, file, only, overwrite)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return printServers(a, "Restored", names)
}

func printServers(a *app, done string, names []string) error {
	return a.print(map[string][]string{"servers": names}, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "%s: %s\n", done, strings.Join(names, ", "))
		return err
	})
}
