package main

import (
	"io"

	"github.com/spf13/cobra"

	"guildgraph/internal/ingame"
)

func templatesCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "templates",
		Short:   "Print the sentences that players see with recommendations, to translate",
		Example: "  guildgraph templates > templates/de.yaml",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := io.WriteString(a.stdout, ingame.English)
			return err
		},
	}
}
