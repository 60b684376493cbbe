package nodescores

import (
	"context"
	"maps"
	"regexp"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/store/lease"
	"guildgraph/internal/store/neo"
)

var analysisName = regexp.MustCompile(`^[A-Za-z0-9_]{1,40}$`)

// CheckAnalysisName says why a name cannot be part of a property's, if it cannot.
func CheckAnalysisName(name string) error {
	if !analysisName.MatchString(name) {
		return game.Errorf(game.ErrInvalid, "an analysis is named by 1 to 40 letters, digits and underscores, not %.200q", name)
	}
	return nil
}

// WriteAnalysis stores each player's figures on their node, as analysis_NAME_clustering and so on.
// Other players keep what an earlier analysis of that name gave them.
func (s *Store) WriteAnalysis(ctx context.Context, server, name string, a *game.Analysis) error {
	if err := CheckAnalysisName(name); err != nil {
		return err
	}
	l, err := lease.Acquire(ctx, s.client, server, lease.Write, true)
	if err != nil {
		return err
	}
	defer l.Release()
	prefix, rows := "analysis_"+name+"_", map[string]neo.Params{}
	for _, p := range a.Players {
		rows[p.Player] = neo.Params{
			prefix + "day": neo.Date(a.Day), prefix + "clustering": p.Clustering, prefix + "weighted_degree": p.WeightedDegree,
			prefix + "damage": p.Damage, prefix + "chain_damage": p.ChainDamage, prefix + "inferred": a.Inferred,
			prefix + "cliques": p.Cliques, prefix + "betweenness": p.Betweenness, prefix + "bridge": p.Bridge,
		}
	}
	return setProperties(ctx, l, playerNodes, slices.Sorted(maps.Keys(rows)), func(id string) neo.Params { return rows[id] })
}
