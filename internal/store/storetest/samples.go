package storetest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"guildgraph/game"
	"guildgraph/internal/progress"
	"guildgraph/internal/testkit/logtest"
)

// Noise returns bytes that do not compress.
func Noise(seed byte, megabytes int) []byte {
	data := make([]byte, megabytes<<20)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data) // It never fails.
	return data
}

// LargeResults is SampleResults with a model of some megabytes.
func LargeResults(seed byte, megabytes int) *game.Results {
	r := SampleResults("9")
	r.Models["large"] = Noise(seed, megabytes)
	return r
}

// Statements about what a server stores.
const (
	PlayerIDs = `MATCH (p:Player {server: $s}) WHERE p.id IS NOT NULL RETURN p.id`
	AllStints = `MATCH (p:Player {server: $s})-[m:MEMBER_OF]->(g) WHERE p.id IS NOT NULL RETURN p.id, g.id, coalesce(m.reason, '-')`
)

// SampleResults scores player 9 or 10 alone, so that two runs leave different traces.
func SampleResults(player string) *game.Results {
	r := &game.Results{
		Players: []game.PlayerScore{{
			ID: player, QuitRisk: new(0.25), DamageIfQuit: new(2.0), ExpectedDamage: new(0.5), ValueAtRisk: new(0.75), LapseRisk: 0.125,
			Reasons: []game.Reason{{Code: "why", Text: "Because."}}, Embedding: []float32{0.5, -1},
			Recommended: []game.Recommendation{{Guild: "0"}},
		}},
		Models: map[string][]byte{"trees": {1, 2, 3}},
	}
	if player == "9" {
		at := logtest.At("2024-03-02 09:00").UTC()
		r.Guilds = []game.GuildScore{{ID: "0", ActiveMembers: 1, Embedding: []float32{0, 0}}}
		r.Quits = []game.Quit{{Player: "9", Guild: "0", At: at, KnownAt: at, Damage: 1.5, Followed: []game.Blame{{Player: "10", Share: 1}}}}
	}
	return r
}

// Giving returns a run with these results. With a reason, the run is held.
func Giving(r *game.Results, reason string) Compute {
	return func(context.Context) (game.Run, *game.Results, error) {
		return game.Run{Cutoff: logtest.At("2024-03-03 00:00").UTC(), Settings: []byte("{}"), Reason: reason}, r, nil
	}
}

// SmallWorld has the guilds red and 007. Ann, bob and cat leave red on days
// running, and the first two join 007. Dan and gus stay in red, gus alone.
func SmallWorld(t *testing.T) *game.Log {
	return logtest.Parse(t, `
		time,player,guild,event
		2024-03-01 08:00,ann,red,join
		2024-03-01 08:00,bob,red,join
		2024-03-01 08:00,cat,red,join
		2024-03-01 08:00,dan,red,join
		2024-03-01 08:00,eve,007,join
		2024-03-04 08:00,gus,red,join
		2024-03-05 08:00,ann,red,leave
		2024-03-05 09:00,ann,007,join
		2024-03-06 08:00,bob,red,leave
		2024-03-06 09:00,bob,007,join
		2024-03-07 08:00,cat,red,leave`, `
		start,end,player,zone
		2024-03-02 10:00,2024-03-02 11:00,ann,cave
		2024-03-02 10:00,2024-03-02 11:00,bob,cave
		2024-03-02 10:30,2024-03-02 11:00,cat,cave
		2024-03-11 10:00,2024-03-11 11:40,ann,cave
		2024-03-11 10:00,2024-03-11 11:40,bob,cave
		2024-03-11 12:00,2024-03-11 12:30,ann,hill
		2024-03-11 12:00,2024-03-11 12:30,dan,hill
		2024-03-12 10:00,2024-03-12 10:45,dan,hill
		2024-03-12 10:00,2024-03-12 10:45,eve,hill
		2024-03-12 14:00,2024-03-12 15:30,gus,cave`)
}

// RowFunc is a RowWriter.
type RowFunc func(values []any) error

func (f RowFunc) Write(values ...any) error { return f(values) }

// OneMoreRow is an event to sync after SmallCensus.
const OneMoreRow = "time,player,guild,event\n2024-03-02 12:00,newcomer,0,join"

// FeedbackOf returns a player's nth feedback.
func FeedbackOf(player string, n int) []game.Feedback {
	return []game.Feedback{{Recommendation: fmt.Sprint(player, "-", n), Event: game.Shown, At: time.Now(), Player: player, Model: "default"}}
}

// CampaignOf returns a campaign that starts now.
func CampaignOf(server, name string, players ...string) game.Campaign {
	c := game.Campaign{Name: name, Server: server, Run: "1", CreatedAt: time.Now().UTC(), Start: time.Now().UTC(), Days: 7}
	for _, player := range players {
		c.Players = append(c.Players, game.Enrolment{Player: player, Guild: "0"})
	}
	return c
}

// PlayersInExperiments lists the players in feedback and campaigns.
const PlayersInExperiments = `MATCH (n:_Feedback|_Enrolment {server: $s}) RETURN labels(n)[0], n.player`

// SmallCensus has players 9 and 10 in guild 0, which 9 leaves on the second day.
const SmallCensus = `time,player,guild,zone,level
	2024-03-01 10:00,9,0,cave,5
	2024-03-01 10:00,10,0,cave,7
	2024-03-01 10:10,9,0,cave,5
	2024-03-01 10:10,10,0,cave,7
	2024-03-01 10:20,9,0,cave,5
	2024-03-01 10:20,10,0,cave,7
	2024-03-02 09:00,9,,hill,6
	2024-03-02 09:10,9,'}) DELETE p //,hill,6`

// RandomLog returns twelve days of every kind of log, and the generator that drew them.
func RandomLog(seed uint64) (*rand.Rand, *game.Log) {
	r := rand.New(rand.NewPCG(seed, 0))
	kinds := append(game.Kinds(), game.Census, game.Census, game.Census, game.Census, game.Sessions, game.Sessions)
	return r, logtest.Random(r, 12, 500, kinds...)
}

// StopAt returns a context that ends at the nth report of a step.
func StopAt(t *testing.T, step string, n int) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	t.Cleanup(cancel)
	return progress.With(ctx, func(reported string, _, _ int64) {
		if reported != step {
			return
		}
		if n--; n == 0 {
			cancel()
		}
	})
}
