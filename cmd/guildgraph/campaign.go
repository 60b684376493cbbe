package main

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"guildgraph/cmd/guildgraph/internal/console"
	"guildgraph/game"
	"guildgraph/internal/abtest/campaign"
	"guildgraph/internal/output/table"
	"guildgraph/internal/output/table/parquet"
	"guildgraph/pipeline"
)

func campaignCommand(a *app) *cobra.Command {
	return group("campaign", "Pick players to look after, hold some out, and see later whether it helped",
		createCampaignCommand(a), exportCampaignCommand(a), &cobra.Command{
			Use: "list", Short: "List the campaigns", Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error { return listCampaigns(cmd.Context(), a) },
		}, campaignResultCommand(a))
}

// campaignOutput is where the players to look after are written.
type campaignOutput struct {
	file, format string
	heldOut      bool
}

func (o *campaignOutput) flags(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&o.file, "out", "o", "", "the `FILE` to write (default: standard output)")
	cmd.Flags().StringVar(&o.format, "format", "", "the `FORMAT`: csv, jsonl, parquet or table (default: by --out, or else csv)")
}

func createCampaignCommand(a *app) *cobra.Command {
	var plan campaign.Plan
	var out campaignOutput
	var all bool
	var by string
	cmd := &cobra.Command{
		Use:   "create NAME",
		Short: "Pick the players most worth keeping, hold out a share of their guilds, and export the rest",
		Example: `  guildgraph campaign create june-gifts --size 500 > gifts.csv
  guildgraph campaign create come-back --by lapse > mails.csv
  guildgraph campaign create june-gifts --all-servers --holdout 0.5 --out gifts.parquet`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if plan.Name = args[0]; !cmd.Flags().Changed("seed") {
				plan.Seed = rand.Int64N(1 << 31)
			}
			if plan.ByLapse = by == "lapse"; !plan.ByLapse && by != "quit" {
				return usagef("--by must be quit or lapse, not %q", by)
			}
			return createCampaign(cmd.Context(), a, plan, all, out)
		},
	}
	cmd.Flags().IntVar(&plan.Size, "size", 500, "how many players to pick on each server, those held out included")
	cmd.Flags().StringVar(&by, "by", "quit", "the `RISK` to pick by: quit for value_at_risk, or lapse for lapse_value_at_risk")
	addStageFlag(cmd.Flags(), &plan.Stages, "playing")
	cmd.Flags().BoolVar(&plan.FromPlan, "from-plan", false, "take the players whom the plan command chooses together")
	cmd.Flags().Float64Var(&plan.Holdout, "holdout", 0.3, "the `SHARE` of their guilds to hold out")
	cmd.Flags().IntVar(&plan.Days, "days", 28, "how long outcomes count for, from where the logs are complete now")
	cmd.Flags().Int64Var(&plan.Seed, "seed", 0, "the seed of the draw (default: a random one)")
	cmd.Flags().BoolVar(&all, "all-servers", false, "pick on every server that has a published run")
	out.flags(cmd)
	return cmd
}

func createCampaign(ctx context.Context, a *app, plan campaign.Plan, all bool, out campaignOutput) error {
	if err := plan.Check(); err != nil {
		return usageError{err}
	}
	return writeCampaign(a, out, func() ([]game.Campaign, error) {
		servers, err := a.servers(ctx, all)
		if err != nil {
			return nil, err
		}
		parts, err := a.pipeline.CreateCampaign(ctx, pipeline.CampaignPlan(plan), servers)
		if err == nil {
			made := campaign.Overviews(parts)[0]
			a.note("Campaign %s has %d players to look after, and holds out %d. Once more logs are synced, see `guildgraph campaign result %[1]s`.",
				made.Name, made.Treated, made.HeldOut)
			for _, part := range parts {
				if part.Note != "" {
					a.note("On %s: %s", part.Server, part.Note)
				}
			}
			for _, sentence := range campaign.Sensitivity(parts, a.pipeline.Model.HorizonDays) {
				a.note("%s", sentence)
			}
		}
		return parts, err
	})
}

func exportCampaignCommand(a *app) *cobra.Command {
	var out campaignOutput
	var pool bool
	cmd := &cobra.Command{
		Use: "export NAME", Short: "Write a campaign's players to look after, again", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return writeCampaign(a, out, func() ([]game.Campaign, error) { return findCampaign(cmd.Context(), a, args[0], pool) })
		},
	}
	out.flags(cmd)
	poolFlag(cmd, &pool)
	cmd.Flags().BoolVar(&out.heldOut, "held-out", false, "write those who were held out instead")
	return cmd
}

// writeCampaign opens the output first, so that no campaign is made whose file cannot be written.
func writeCampaign(a *app, o campaignOutput, get func() ([]game.Campaign, error)) error {
	format, err := a.tableFormat(o.format, o.file, table.CSV)
	if err != nil {
		return err
	}
	return a.writeTo(o.file, func(w io.Writer) error {
		parts, err := get()
		if err != nil {
			return err
		}
		out, err := parquet.New(w, format, campaign.Columns)
		if err != nil {
			return err
		}
		return campaign.Write(out, parts, o.heldOut)
	})
}

func poolFlag(cmd *cobra.Command, pool *bool) {
	cmd.Flags().BoolVar(pool, "all-servers", false, "pool the campaigns of this name that were created separately (default: the one on --server)")
}

func findCampaign(ctx context.Context, a *app, name string, pool bool) ([]game.Campaign, error) {
	if _, err := a.connect(ctx); err != nil {
		return nil, err
	}
	all, err := a.store.Outreach.Campaigns(ctx, name)
	if err != nil {
		return nil, err
	}
	parts, err := campaign.Selector{Name: name, Server: a.config.Server, AllServers: pool}.Select(all)
	if errors.Is(err, campaign.ErrAmbiguous) {
		return nil, usagef("%w; --server picks one, and --all-servers pools them", err)
	}
	if err == nil && len(parts) < len(all) {
		a.note("Other servers have a separate campaign of this name; --all-servers pools them.")
	}
	return parts, err
}

func listCampaigns(ctx context.Context, a *app) error {
	if _, err := a.connect(ctx); err != nil {
		return err
	}
	parts, err := a.store.Outreach.Campaigns(ctx, "")
	if err != nil {
		return err
	}
	all := campaign.Overviews(parts)
	return a.print(all, func(w io.Writer) error {
		return console.List(w, []string{"name", "created_at", "servers", "treated", "held_out"}, all, func(o campaign.Overview) []any {
			return []any{o.Name, o.CreatedAt.Truncate(time.Second), strings.Join(o.Servers, ", "), o.Treated, o.HeldOut}
		})
	})
}

func campaignResultCommand(a *app) *cobra.Command {
	var pool bool
	cmd := &cobra.Command{
		Use: "result NAME", Short: "Compare quits and lapses between the treated and those held out", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			parts, err := findCampaign(cmd.Context(), a, args[0], pool)
			if err != nil {
				return err
			}
			found, err := campaign.Analyse(cmd.Context(), parts, a.store.Histories.FollowUp)
			if err != nil {
				return err
			}
			return a.print(found, found.Print)
		},
	}
	poolFlag(cmd, &pool)
	return cmd
}
