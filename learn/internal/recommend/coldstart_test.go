package recommend

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/simulate"
	"guildgraph/learn/internal/borrow"
	"guildgraph/learn/internal/eval/metrics"
)

// strategy simulates a server that logs only rosters and points. The built-in prior saw no seed below 100.
func strategy(seed uint64, players, days int) *game.History {
	return historyFrom(simulate.Options{Genre: simulate.Strategy, Seed: seed, Players: players, Days: days, Age: 20})
}

var (
	strategyHistory = sync.OnceValue(func() *game.History { return strategy(3, 1200, 24) })
	strategyWorld   = sync.OnceValue(func() world { return runOn(strategyHistory().Before(strategyHistory().Days[17].Day), quick()) })
)

func ndcg(w *Week, model string) float64 { return metrics.NDCG(w.Ranks[model], 5) }

func TestThePriorBeatsTheRulesInAServersFirstDays(t *testing.T) {
	pooled := &Week{Ranks: map[string][]int{}}
	for seed := range uint64(4) {
		h := strategy(seed, 2000, 9)
		w := must(RankJoiners(t.Context(), h, h.Days[2].Day, configOf(quick())))
		for model, ranks := range w.Ranks {
			pooled.Ranks[model] = append(pooled.Ranks[model], ranks...)
		}
	}
	if ours, rule := ndcg(pooled, Default), max(ndcg(pooled, byJoins.name), ndcg(pooled, byMembers.name)); ours <= rule {
		t.Errorf("NDCG@5 is %.3f, and by the best rule %.3f", ours, rule)
	}
}

func TestAYoungServerLearnsFromItsPeersUpToItsCutoff(t *testing.T) {
	// One seed gives one game's rules.
	peer := historyFrom(simulate.Options{Genre: simulate.Strategy, Seed: 2, Players: 1500, Days: 24})
	h := historyFrom(simulate.Options{Genre: simulate.Strategy, Seed: 2, Players: 2200, Days: 10, Start: peer.Days[14].Day})
	cutoff, config := h.Days[3].Day, configOf(quick())
	config.Prior = &Prior{}
	alone := must(RankJoiners(t.Context(), h, cutoff, config))
	config.Peers = []borrow.Peer{{Server: "older", History: peer}, {Server: "not yet open", History: peer.Before(peer.Days[0].Day)}}
	helped := must(RankJoiners(t.Context(), h, cutoff, config))
	if ndcg(helped, Default) < ndcg(alone, Default)+0.03 {
		t.Errorf("NDCG@5 is %.3f with a peer, and %.3f alone", ndcg(helped, Default), ndcg(alone, Default))
	}
	config.Peers[0].History = peer.Before(cutoff)
	f := must(fit(t.Context(), h.Before(cutoff), config, false))
	if cut := must(f.judge(t.Context(), h)); !reflect.DeepEqual(cut, helped) {
		t.Error("the peer's days after the cutoff changed the answers")
	}
	if got := f.models.Summary.Borrowed[0]; got.Output != Recommended || !slices.Equal(got.Servers, []string{"older"}) || got.Weight < 0.3 {
		t.Errorf("a server of three days borrowed %+v", got)
	}
}

func TestARankerThatLosesToItsRuleIsBlendedOrReplaced(t *testing.T) {
	// This prior favours small guilds far more strongly than the joins can undo.
	config := configOf(quick())
	config.Prior = &Prior{WithoutTies: map[string]Term{"size": {Weight: -300}}}
	h := strategy(5, 1200, 16)
	f := must(fit(t.Context(), h, config, false))
	q := f.ranking.Quality()
	if q.Cases < minHeldOut {
		t.Fatalf("only %d joins were held out", q.Cases)
	}
	if f.Ranker != nil || q.Model != q.Rule || !strings.Contains(q.Fallback, "did worse") {
		t.Errorf("got %+v", q)
	}
	if got := must(f.Recommend(game.GuildSearch{}, nil)); got.Model != q.Rule || got.Fallback != q.Fallback {
		t.Errorf("answered by %s, because %q", got.Model, got.Fallback)
	}
}

func TestBeforeAnyRunThePresentGuildsAreRanked(t *testing.T) {
	now := village(quick()).later()
	now.describeGuild("mid", game.AttrMinLevel, "31")
	a := must(BeforeRun(t.Context(), now.standing, configOf(quick())))
	for player, want := range map[string]string{"ann": "big past small", "stranger": "big home mid past small"} {
		got := must(a.Recommend(game.GuildSearch{Player: player}, nil))
		if !slices.Equal(slices.Sorted(slices.Values(guildsOf(got.Guilds))), strings.Fields(want)) || got.Fallback != beforeRunReason {
			t.Errorf("%s got %+v, want %s", player, got, want)
		}
		for _, r := range got.Guilds {
			if slices.ContainsFunc(r.Reasons, func(r game.Reason) bool { return strings.Contains(r.Code, "new") }) {
				t.Errorf("%s is taken for a new guild", r.Guild)
			}
		}
	}
	if got := a.Recruits(game.RecruitSearch{Guild: "big", Limit: 0}, nil); len(got) != 2 || got[0].Score <= 0 {
		t.Errorf("the recruits are %+v, want loner and pal", got)
	}
	empty := must(BeforeRun(t.Context(), &game.Standing{}, configOf(quick())))
	if got := must(empty.Recommend(game.GuildSearch{Player: "ann"}, nil)); len(got.Guilds) > 0 {
		t.Errorf("an empty server has the guilds %+v", got)
	}
}
