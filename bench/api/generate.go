package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/spf13/pflag"

	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/internal/store"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/pipeline"
)

// Every player is an active guild member, which is the most that a run can hold.
const (
	server          = "default"
	players, guilds = 85_000, 2_900
)

var cutoff = time.Date(2025, 1, 6, 0, 0, 0, 0, time.UTC)

func playerID(i int) string { return fmt.Sprintf("player-%05d", i) }
func guildID(i int) string  { return fmt.Sprintf("guild-%04d", i%guilds) }

func withStore(ctx context.Context, work func(context.Context, *store.Store) error) error {
	settings, err := config.Load("", &pflag.FlagSet{}, &struct{}{})
	if err != nil {
		return err
	}
	p, err := pipeline.Open(ctx, settings)
	if err != nil {
		return err
	}
	defer p.Store.Close()
	return work(ctx, store.Of(p.Store))
}

func seed(ctx context.Context, server, size string) error {
	n, err := strconv.Atoi(size)
	if err != nil {
		return err
	}
	log, groups := &game.Log{}, n*guilds/players
	for i := range n {
		log.Add(game.Rosters, game.Row{Time: game.TimeOf(cutoff) - game.Minute, Player: log.Word(playerID(i)), Guild: log.Word(guildID(i % groups))})
	}
	for i := range groups {
		log.Add(game.GuildPortraits, game.Row{
			Time: game.Undated, Guild: log.Word(guildID(i)), Label: log.Word(game.AttrName), Value: log.Word(fmt.Sprint("The Company of ", i)),
		})
	}
	return withStore(ctx, func(ctx context.Context, store *store.Store) error {
		_, err := store.Writer.Sync(ctx, server, log, graphwrite.Options{})
		return err
	})
}

func publish(ctx context.Context, store *store.Store) error {
	now, err := store.Servers.Get(ctx, server)
	if err != nil {
		return err
	}
	lease, err := store.Publisher.AcquireRunLease(ctx, server)
	if err != nil {
		return err
	}
	defer lease.Release()
	_, err = lease.Publish(ctx, game.Run{Cutoff: cutoff, Revision: now.Revision, Settings: []byte("{}")}, generate(), 2)
	return err
}

// generate makes results of a trained run's shape: three reasons for each risk,
// and ten guilds with three reasons each. They have no embeddings and no models.
func generate() *game.Results {
	random, results := rand.New(rand.NewPCG(1, 1)), &game.Results{}
	brief := func() float64 { return math.Round(random.Float64()*1e6) / 1e6 }
	reasons := func(number func() float64) (all []game.Reason) {
		for _, r := range [][2]string{
			{"active_members", "It has %d active members"}, {"friends", "They know %d of its members"},
			{"close_share", "It holds %d%% of their close ties to other guilds"},
		} {
			all = append(all, game.Reason{Code: r[0], Text: fmt.Sprintf(r[1], random.IntN(100)), Value: number(), Effect: number()})
		}
		return all
	}
	for i := range players {
		p := game.PlayerScore{
			ID: playerID(i), Guild: guildID(i), QuitRisk: new(random.Float64()), DamageIfQuit: new(random.Float64()),
			ExpectedDamage: new(random.Float64()), ValueAtRisk: new(random.Float64()), LapseRisk: random.Float64(), Reasons: reasons(random.Float64),
		}
		for range 10 {
			p.Recommended = append(p.Recommended, game.Recommendation{
				Guild: guildID(random.IntN(guilds)), Score: brief(), StayChance: brief(), Tags: []string{"many_members"}, Reasons: reasons(brief),
			})
		}
		results.Players = append(results.Players, p)
	}
	return results
}
