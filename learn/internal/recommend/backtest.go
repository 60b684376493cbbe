package recommend

import (
	"context"
	"slices"

	"guildgraph/game"
	"guildgraph/learn/internal/recommend/match"
)

// Week is one cutoff of a backtest.
type Week struct {
	// Lists hold the chosen model's guilds for each player who might join one.
	// They depend on nothing after the cutoff.
	Lists []List
	// Joiners are those who joined a guild in the week after. Ranks holds, for each
	// model that the logs can feed, that guild's rank in their list, or 0.
	Joiners []Joiner
	Ranks   map[string][]int
	// Fallbacks says, by model, why a rule stood in for it.
	Fallbacks map[string]string
	Stays     []StayCase
	// FirstPlaces holds, for the chosen model, the default and Spread, the first guild
	// of each active player in no guild. Chosen holds the guilds that such players joined.
	FirstPlaces map[string][]Placement
	Chosen      []Placement
}

// Placement pairs a player with a guild.
type Placement struct {
	Player game.Player
	Guild  string
}

// Joiner is a player who joined a guild, as they stood at the cutoff.
type Joiner struct {
	Player game.Player
	// Newcomer says that the logs had not named them yet, and NoGuild that they had, in no guild.
	Newcomer, NoGuild bool
}

// List is a player's guilds, best first.
type List struct {
	Player string
	Guilds []string
}

// StayCase is a join whose outcome is known, with the stay chances predicted before it.
type StayCase struct {
	Player      game.Player
	Lasted      bool
	Model, Rule float64
}

// Backtest trains on a history before a cutoff, and judges every model on the week after.
// The chosen model, one of Models, also gives a list to everyone who might join a guild.
func Backtest(ctx context.Context, h *game.History, cutoff game.Day, config Config, model string) (*Week, error) {
	if err := check(game.GuildSearch{Model: model}); err != nil {
		return nil, err
	}
	f, err := fit(ctx, h.Before(cutoff), config, true)
	if err != nil {
		return nil, err
	}
	if f.Options.MaxShare > 0 {
		scored, err := f.scoreAll(ctx, f.state.Active, Default)
		if err != nil {
			return nil, err
		}
		if err := f.setCapThresholds(ctx, f.state.Active, scored); err != nil {
			return nil, err
		}
	}
	guildless := f.activeGuildless()
	scored, err := f.scoreAll(ctx, guildless, Default)
	if err != nil {
		return nil, err
	}
	f.setPenalties(guildless, scored)
	w, err := f.judge(ctx, h)
	if err != nil {
		return nil, err
	}
	if w.Lists, err = f.lists(ctx, slices.Concat(f.state.Active, f.inactiveProspects()), model); err != nil {
		return nil, err
	}
	w.FirstPlaces = map[string][]Placement{Default: f.firstPlaces(guildless, scored, Default), Spread: f.firstPlaces(guildless, scored, Spread)}
	if model == Default || model == Spread {
		return w, nil
	}
	for n, p := range f.state.Active {
		if list := w.Lists[n].Guilds; len(list) > 0 && f.state.GuildOf(p) == game.NoGuild {
			w.FirstPlaces[model] = append(w.FirstPlaces[model], Placement{p, list[0]})
		}
	}
	return w, nil
}

// firstPlaces orders the default model's candidates as the model Default or Spread does.
func (f *fitted) firstPlaces(players []game.Player, scored []candidates, model string) (firsts []Placement) {
	for n, s := range scored {
		q := &query{GuildSearch: game.GuildSearch{Player: f.Players[players[n]]}, now: f.cutoff, spread: model == Spread}
		if order := f.order(q.GuildSearch, s, f.sortKeys(q, s)); len(order) > 0 {
			firsts = append(firsts, Placement{players[n], f.Guilds[s.guilds[order[0]]]})
		}
	}
	return firsts
}

// RankJoiners is Backtest without the lists and without GuildNet, which take most of its time.
func RankJoiners(ctx context.Context, h *game.History, cutoff game.Day, config Config) (*Week, error) {
	f, err := fit(ctx, h.Before(cutoff), config, false)
	if err != nil {
		return nil, err
	}
	return f.judge(ctx, h)
}

func (f *fitted) lists(ctx context.Context, players []game.Player, model string) ([]List, error) {
	lists := make([]List, len(players))
	return lists, f.each(ctx, "ranking guilds", len(players), func(n int) error {
		return f.withPlainQuery(players[n], model, func(q *query, v *match.Matcher) error {
			s, err := f.score(q, v)
			if err != nil {
				return err
			}
			lists[n].Player = q.Player
			order := f.order(q.GuildSearch, s, f.sortKeys(q, s))
			for _, i := range order[:min(len(order), f.Options.Count)] {
				lists[n].Guilds = append(lists[n].Guilds, f.Guilds[s.guilds[i]])
			}
			return nil
		})
	})
}

// judge ranks the guilds that were joined in the week after the cutoff. h is the whole history.
func (f *fitted) judge(ctx context.Context, h *game.History) (*Week, error) {
	w := &Week{Ranks: map[string][]int{}, Fallbacks: map[string]string{}}
	for name, why := range map[string]string{Default: f.NoRanker, Spread: f.NoRanker, Network: f.noNetworkReason(), NoNetwork: f.NoRanker, GuildNet: f.NoNet} {
		if why != "" {
			w.Fallbacks[name] = why
		}
	}
	joined := findJoins(h).after(f.state)
	var players []game.Player
	for _, j := range joined {
		newcomer := int(j.player) >= len(f.Players)
		players = append(players, j.player)
		w.Joiners = append(w.Joiners, Joiner{j.player, newcomer, !newcomer && f.state.GuildOf(j.player) == game.NoGuild})
		if !newcomer && f.state.GuildOf(j.player) == game.NoGuild {
			w.Chosen = append(w.Chosen, Placement{j.player, f.Guilds[j.guild]})
		}
		if err := f.judgeStay(w, j, h.Cutoff); err != nil {
			return nil, err
		}
	}
	for _, model := range Models() {
		if model == byLevel.name && !f.Schema.Levels() || model == byTogether.name && !f.Schema.Ties || model == Spread && f.Penalties == nil {
			continue
		}
		lists, err := f.lists(ctx, players, model)
		if err != nil {
			return nil, err
		}
		w.Ranks[model] = make([]int, len(joined))
		for n, j := range joined {
			w.Ranks[model][n] = slices.Index(lists[n].Guilds, f.Guilds[j.guild]) + 1
		}
	}
	return w, nil
}

func (f *fitted) judgeStay(w *Week, j join, end game.Time) error {
	lasted, known := j.outcome(end)
	if !known {
		return nil
	}
	return f.withPlainQuery(j.player, Default, func(q *query, v *match.Matcher) error {
		net, err := f.scorer.scores(q.embedding, []game.Guild{j.guild})
		if err != nil {
			return err
		}
		row := f.features.Append(nil, v.SetGuild(j.guild, net[0]))
		w.Stays = append(w.Stays, StayCase{j.player, lasted, f.stayChance(v, j.guild, row), float64(v.Guilds[j.guild].Stays)})
		return nil
	})
}
