// Package predictions reads another model's predictions, from files like those that a backtest writes.
package predictions

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"

	"guildgraph/game"
)

// The files of a folder of predictions.
const (
	RisksFile  = "quit.csv"
	LapsesFile = "lapse.csv"
	GuildsFile = "guilds.csv"
)

// Read reads a folder that holds one or more of the files. It stops at the first bad row.
func Read(ctx context.Context, dir string) (*game.Predictions, error) {
	if info, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("cannot read the predictions: %w", err)
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s is a file; give the folder that holds %s, %s or %s", dir, RisksFile, LapsesFile, GuildsFile)
	}
	var p game.Predictions
	var err error
	if p.Risks, err = readRisks(ctx, filepath.Join(dir, RisksFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if p.Guilds, err = readGuilds(ctx, filepath.Join(dir, GuildsFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if p.Lapses, err = readLapses(ctx, filepath.Join(dir, LapsesFile)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if p.Risks == nil && p.Lapses == nil && p.Guilds == nil {
		return nil, fmt.Errorf("%s holds none of %s, %s and %s", dir, RisksFile, LapsesFile, GuildsFile)
	}
	return &p, nil
}

type playerAt struct {
	cutoff game.Day
	player string
}

// readProbabilities reads a file with one row for each player and cutoff, and a probability in a column.
func readProbabilities[T any](ctx context.Context, path, column string, read func(r *row, player string, chance float64) (T, error)) (map[game.Day][]T, error) {
	all, lines := map[game.Day][]T{}, map[playerAt]int64{}
	err := eachRow(ctx, path, []string{column}, func(key playerAt, r *row) error {
		if earlier, ok := lines[key]; ok {
			return fmt.Errorf("player %.100q already has a row at %s, on line %d", key.player, key.cutoff, earlier)
		}
		lines[key] = r.Line
		chance, err := r.number(column, "a probability from 0 to 1", func(x float64) bool { return x >= 0 && x <= 1 })
		if err != nil {
			return err
		}
		item, err := read(r, key.player, chance)
		all[key.cutoff] = append(all[key.cutoff], item)
		return err
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

func readRisks(ctx context.Context, path string) (map[game.Day][]game.PredictedRisk, error) {
	return readProbabilities(ctx, path, "quit_risk", func(r *row, player string, chance float64) (risk game.PredictedRisk, err error) {
		risk = game.PredictedRisk{Player: player, QuitRisk: chance, DamageIfQuit: math.NaN()}
		if !r.isNull("damage_if_quit") {
			risk.DamageIfQuit, err = r.number("damage_if_quit", "a number", func(x float64) bool { return math.Abs(x) <= math.MaxFloat32 })
		}
		return risk, err
	})
}

func readLapses(ctx context.Context, path string) (map[game.Day][]game.PredictedLapse, error) {
	return readProbabilities(ctx, path, "lapse_risk", func(_ *row, player string, chance float64) (game.PredictedLapse, error) {
		return game.PredictedLapse{Player: player, LapseRisk: chance}, nil
	})
}

// maxRank bounds a list. Only its first five guilds are scored.
const maxRank = 10_000

func readGuilds(ctx context.Context, path string) (map[game.Day][]game.PredictedGuilds, error) {
	ranked := map[playerAt]map[int]string{}
	var order []playerAt
	err := eachRow(ctx, path, []string{"rank", "guild"}, func(key playerAt, r *row) error {
		rank, err := r.number("rank", fmt.Sprintf("a whole number from 1 to %d", maxRank), func(x float64) bool { return x >= 1 && x <= maxRank && x == math.Trunc(x) })
		if err != nil {
			return err
		}
		guild, err := r.id("guild")
		if err != nil {
			return err
		}
		if ranked[key] == nil {
			ranked[key], order = map[int]string{}, append(order, key)
		}
		if _, taken := ranked[key][int(rank)]; taken {
			return fmt.Errorf("player %.100q already has a guild of rank %g at %s", key.player, rank, key.cutoff)
		}
		ranked[key][int(rank)] = guild
		return nil
	})
	if err != nil {
		return nil, err
	}
	lists := map[game.Day][]game.PredictedGuilds{}
	for _, key := range order {
		guilds, err := inOrder(ranked[key])
		if err != nil {
			return nil, fmt.Errorf("%s: the list of player %.100q at %s %w", path, key.player, key.cutoff, err)
		}
		lists[key.cutoff] = append(lists[key.cutoff], game.PredictedGuilds{Player: key.player, Guilds: guilds})
	}
	return lists, nil
}

func inOrder(byRank map[int]string) (guilds []string, err error) {
	for i, rank := range slices.Sorted(maps.Keys(byRank)) {
		if rank != i+1 {
			return nil, fmt.Errorf("has rank %d, but no rank %d", rank, i+1)
		}
		if slices.Contains(guilds, byRank[rank]) {
			return nil, fmt.Errorf("has guild %.100q twice", byRank[rank])
		}
		guilds = append(guilds, byRank[rank])
	}
	return guilds, nil
}
