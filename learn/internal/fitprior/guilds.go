package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/simulate"
	"guildgraph/internal/testkit/reallogs"
	"guildgraph/learn/internal/eval/metrics"
	"guildgraph/learn/internal/recommend"
	"guildgraph/learn/internal/timeline"
)

// priorDays is how much of each log is used: the prior is for young servers.
const priorDays = 27

// guildSimulations are servers of several ages. Each seed also draws a strategy game's rules.
func guildSimulations() []simulate.Options {
	all := []simulate.Options{{Genre: simulate.RolePlaying, Seed: 101, Players: 2000, Days: priorDays}}
	for i, age := range []int{0, 0, 10, 40, 40, 120, 300, 300} {
		all = append(all, simulate.Options{Genre: simulate.Strategy, Seed: uint64(102 + i), Players: 2000, Days: priorDays, Age: age})
	}
	return all
}

// joinsByGame holds each game's examples for the recommender's prior.
type joinsByGame map[string]*recommend.PriorData

func loadJoins(ctx context.Context) (model, error) {
	games := joinsByGame{}
	err := eachServer(ctx, guildSimulations(), func(s server) error {
		if games[s.game] == nil {
			games[s.game] = &recommend.PriorData{}
		}
		examples := 1000
		if s.simulated {
			examples = 300
		}
		return games[s.game].Add(ctx, s.Before(s.Days[0].Day+priorDays), config(nil), examples)
	})
	return games, err
}

func config(prior *recommend.Prior) recommend.Config {
	return recommend.Config{Options: recommend.DefaultOptions(), Timeline: timeline.DefaultSettings(), Seed: 1, Prior: prior}
}

func (games joinsByGame) fit(ctx context.Context) ([]byte, error) {
	prior, err := recommend.FitPrior(ctx, games)
	if err != nil {
		return nil, err
	}
	return json.MarshalIndent(prior, "", " ")
}

var compared = []string{recommend.Default, "recent_joins", "active_members", "time_together"}

// measure prints a Markdown table of NDCG@5 in the week after a log's first days.
func (games joinsByGame) measure(ctx context.Context, out io.Writer) error {
	table := "| log | days | joins | " + strings.Join(compared, " | ") + " |\n|" + strings.Repeat(" --- |", 3+len(compared)) + "\n"
	sums, rows := make([]float64, len(compared)), 0.0
	for _, l := range realLogs {
		others := maps.Clone(games)
		delete(others, l.game)
		prior, err := recommend.FitPrior(ctx, others)
		if err != nil {
			return err
		}
		h, err := reallogs.Load(ctx, l.files...)
		if err != nil {
			return err
		}
		for _, days := range cuts {
			week, err := recommend.RankJoiners(ctx, h, h.Days[0].Day+game.Day(days), config(prior))
			if err != nil {
				return err
			}
			joins := len(ranksOf(week, recommend.Default))
			if joins == 0 {
				continue
			}
			table += fmt.Sprintf("| %s | %d | %d |", l.name, days, joins)
			for i, model := range compared {
				ndcg := metrics.NDCG(ranksOf(week, model), 5)
				table, sums[i] = table+fmt.Sprintf(" %.3f |", ndcg), sums[i]+ndcg
			}
			table, rows = table+"\n", rows+1
		}
	}
	table += "| mean | | |"
	for _, sum := range sums {
		table += fmt.Sprintf(" %.3f |", sum/rows)
	}
	_, err := fmt.Fprintln(out, table)
	return err
}

// ranksOf leaves out newcomers, as the backtest's main row does. Without ties, time_together is active_members.
func ranksOf(week *recommend.Week, model string) (ranks []int) {
	all, ok := week.Ranks[model]
	if !ok {
		all = week.Ranks["active_members"]
	}
	for i, rank := range all {
		if !week.Joiners[i].Newcomer {
			ranks = append(ranks, rank)
		}
	}
	return ranks
}
