package handlers_test

import (
	"context"
	"io"
	"strings"
	"time"

	"guildgraph/game"
	"guildgraph/internal/store"
	"guildgraph/internal/store/publish"
	"guildgraph/pipeline"
)

// The sample is a server small enough to work out on paper. 2024-03-04 is a Monday.
// oddID plays with ann and bob, and the log misses the 6th.
const (
	oddID     = "a/b +%2F?é"
	oddInPath = "a%2Fb%20+%252F%3F%C3%A9"

	sampleSessions = `player,start,end,zone,activity
ann,2024-03-04T20:00:00Z,2024-03-04T21:00:00Z,Cave,raid
bob,2024-03-04T20:00:00Z,2024-03-04T21:00:00Z,Cave,raid
` + oddID + `,2024-03-04T20:30:00Z,2024-03-04T21:00:00Z,Cave,raid
old,2024-03-04T08:00:00Z,2024-03-04T08:30:00Z,Lake,fishing
ann,2024-03-05T09:00:00Z,2024-03-05T09:45:00Z,Lake,fishing
cat,2024-03-05T09:00:00Z,2024-03-05T09:45:00Z,Lake,fishing
dan,2024-03-07T12:00:00Z,2024-03-07T13:00:00Z,Hill,raid
`
	sampleEvents = `time,player,guild,event
2024-03-04T01:00:00Z,ann,red,join
2024-03-04T01:00:00Z,bob,red,join
2024-03-04T01:00:00Z,` + oddID + `,red,join
2024-03-04T01:00:00Z,cat,red,join
2024-03-04T01:00:00Z,dan,red,join
2024-03-04T01:00:00Z,old,blue,join
2024-03-05T10:00:00Z,cat,red,leave
2024-03-05T11:00:00Z,cat,blue,join
2024-03-07T10:00:00Z,dan,red,kick
`
	samplePlayers = "player,name,level,class,faction\nann,Ann the Bold,60,mage,north\nbob,<script>,12,rogue,south\n"
	annMoves      = "time,player,guild,event\n2024-03-08T01:00:00Z,ann,red,leave\n2024-03-08T02:00:00Z,ann,blue,join\n"
	sampleGuilds  = "guild,name,capacity,open\nred,Red Hand,40,true\nblue,Blue Moon,10,true\n"
)

func (s *testService) sync(logs ...string) *testService {
	s.t.Helper()
	request := pipeline.SyncRequest{Server: s.server, Strict: true}
	for _, log := range logs {
		request.Inputs = append(request.Inputs, pipeline.Input{Name: "log", Open: func(context.Context) (io.ReadCloser, error) {
			return io.NopCloser(strings.NewReader(log)), nil
		}})
	}
	if _, err := s.pipeline.Sync(s.t.Context(), request); err != nil {
		s.t.Fatal(err)
	}
	return s
}

func (s *testService) withSample() *testService {
	s.t.Helper()
	return s.sync(sampleSessions, sampleEvents, samplePlayers, sampleGuilds).publish(0.5)
}

// publish stores made-up results for the sample, in which ann's risk is the one given.
func (s *testService) publish(risk float64, changes ...func(*game.Results)) *testService {
	s.t.Helper()
	member := func(id, guild string, risk, damage float64, embedding ...float32) game.PlayerScore {
		return game.PlayerScore{
			ID: id, Guild: guild, QuitRisk: &risk, DamageIfQuit: &damage, ExpectedDamage: new(risk * damage),
			ValueAtRisk: new(risk * (1 + damage)), LapseRisk: 0.1, Embedding: embedding,
		}
	}
	ann := member("ann", "red", risk, 2, 1, 0)
	ann.Reasons, ann.Tags = []game.Reason{{Code: "friends_left", Value: 1, Text: "A friend left", Effect: 0.7}}, []string{"raider"}
	ann.Recommended = []game.Recommendation{{Guild: "blue", Score: 0.9, StayChance: 0.8, Tags: []string{"small"}}}
	left, kicked := time.Date(2024, 3, 5, 10, 0, 0, 0, time.UTC), time.Date(2024, 3, 7, 10, 0, 0, 0, time.UTC)
	results := &game.Results{
		Summary: game.Summary{ActivePlayers: 5, ActiveMembers: 4, Borrowed: []game.Borrowed{{Output: "quit_risk", Servers: []string{"old"}, Weight: 0.4}}, Models: []game.ModelQuality{
			{
				Output: "quit_risk", Cases: 900, Positives: 30, Metrics: []game.Comparison{{Metric: "roc_auc", Model: 0.75, Rule: 0.6}},
				Calibration: []game.CurvePoint{{X: 0.2, Y: 0.25}}, Gain: []game.CurvePoint{{X: 0.5, Y: 0.8}, {X: 1, Y: 1}},
				Importance: []game.Importance{{Feature: "friends_left", Share: 0.6}},
			},
			{Output: "collapse_risk", Cases: 9, Positives: 2, Metrics: []game.Comparison{{Metric: "roc_auc", Model: 0.34, Rule: 0.3}}},
		}},
		Players: []game.PlayerScore{
			member(oddID, "red", 0.2, 0, -1, 0), ann, member("bob", "red", 0.6, 0, 3, 4), member("cat", "blue", 0.2, 0, 0, 1),
			{ID: "dan", LapseRisk: 0.9},
		},
		Guilds: []game.GuildScore{
			{ID: "blue", Size: 2, ActiveMembers: 1, ExpectedQuits: 0.2, CollapseRisk: 0.1},
			{ID: "red", Size: 3, ActiveMembers: 3, ExpectedQuits: 1.3, CollapseRisk: 0.4},
		},
		Quits: []game.Quit{
			{Player: "cat", Guild: "red", To: "blue", At: left, KnownAt: left, Reason: game.Left, Damage: 1},
			{Player: "dan", Guild: "red", At: kicked, KnownAt: kicked, Reason: game.Kicked, Followed: []game.Blame{{Player: "cat", Share: 1}}},
		},
	}
	for _, change := range changes {
		change(results)
	}
	server, err := s.pipeline.Store.Server(s.t.Context(), s.server)
	if err != nil {
		s.t.Fatal(err)
	}
	run := game.Run{Cutoff: time.Date(2024, 3, 8, 0, 0, 0, 0, time.UTC), Revision: server.Revision, Settings: []byte("{}"), Quality: results.Summary}
	lease := s.holdRuns()
	defer lease.Release()
	if _, err := lease.Publish(s.t.Context(), run, results, 0); err != nil {
		s.t.Fatal(err)
	}
	return s
}

// holdRuns keeps every other run of the server waiting until the lease is released.
func (s *testService) holdRuns() *publish.RunLease {
	s.t.Helper()
	lease, err := store.Of(s.pipeline.Store).Publisher.AcquireRunLease(s.t.Context(), s.server)
	if err != nil {
		s.t.Fatal(err)
	}
	return lease
}
