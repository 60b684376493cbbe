package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"guildgraph/cmd/guildgraph/internal/console"
	"guildgraph/game"
	"guildgraph/internal/plan"
)

func planCommand(a *app) *cobra.Command {
	var by string
	var size int
	var all bool
	cmd := &cobra.Command{
		Use:   "plan",
		Short: "Choose whom to contact: the players whose staying is worth most together",
		Long: `Choose whom to contact. Each pick is the playing player who adds most to the value at
stake, given those before: followers whom two picks share count once. By return, it is
the away player most worth winning back. Those who are held out or marked are left out.`,
		Example: "  guildgraph plan --size 50\n  guildgraph plan --size 200 --by lapse --all-servers --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return printPlan(cmd.Context(), a, game.PlanGoal(by), size, all)
		},
	}
	cmd.Flags().IntVar(&size, "size", 50, "how many players to choose")
	cmd.Flags().StringVar(&by, "by", "quit", "the `GOAL`: quit, lapse or return")
	cmd.Flags().BoolVar(&all, "all-servers", false, "choose among the whole game's players")
	return cmd
}

func printPlan(ctx context.Context, a *app, by game.PlanGoal, size int, all bool) error {
	if err := plan.Check(by, size); err != nil {
		return usageError{err}
	}
	servers, err := a.servers(ctx, all)
	if err != nil {
		return err
	}
	chosen, err := a.pipeline.Plan(ctx, by, size, servers)
	if err != nil {
		return err
	}
	for _, note := range chosen.Notes {
		a.note("%s", note)
	}
	if !a.json {
		return console.List(a.stdout, []string{"server", "player", "guild", "chance", "gain", "total", "why"}, chosen.Picks, func(p game.Pick) []any {
			guild := cmp.Or(p.GuildName, *cmp.Or(p.Guild, new("")))
			return []any{p.Server, strings.TrimSpace(p.Player + " " + p.Name), guild, p.Chance, p.Gain, p.Total, cmp.Or(p.Reasons...)}
		})
	}
	for _, pick := range chosen.Picks {
		if err := a.print(pick, nil); err != nil {
			return err
		}
	}
	return nil
}
