package main

import (
	"context"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/simulate"
	"guildgraph/internal/testkit/reallogs"
)

// realLog is one server's public log.
type realLog struct {
	name, game string
	files      []string
	// licensed says that what is fitted to it may be shipped. The others are only measured on.
	licensed bool
}

var realLogs = []realLog{
	{"summer census", "wow", []string{reallogs.Summer}, true},
	{"winter census", "wow", []string{reallogs.Winter}, true},
	{"Travian 2009", "travian", []string{reallogs.TravianRosters, reallogs.TravianInteractions}, true},
	{"Travian 2025", "travian", reallogs.Travian2025, false},
	{"Grepolis 2026", "grepolis", reallogs.Grepolis, false},
}

// server is a history that a prior may be fitted to.
type server struct {
	*game.History
	game      string
	simulated bool
}

// eachServer visits the licensed real logs and then the simulations, with one in memory at a time.
func eachServer(ctx context.Context, simulations []simulate.Options, visit func(server) error) error {
	for _, log := range realLogs {
		if !log.licensed {
			continue
		}
		h, err := reallogs.Load(ctx, log.files...)
		if err != nil {
			return err
		}
		if err := visit(server{History: h, game: log.game}); err != nil {
			return err
		}
	}
	for _, options := range simulations {
		log, err := simulate.Log(ctx, options)
		if err != nil {
			return err
		}
		h, err := derive.FromLog(ctx, log, game.DefaultRules())
		if err != nil {
			return err
		}
		if err := visit(server{h, "simulated " + string(options.Genre), true}); err != nil {
			return err
		}
	}
	return nil
}
