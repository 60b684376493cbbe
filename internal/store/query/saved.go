package query

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"guildgraph/cypher"
	"guildgraph/game"
	"guildgraph/internal/fold"
	"guildgraph/internal/lists"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/neo"
)

// maxCount keeps a number of days within Cypher's dates.
const maxCount = 10_000_000

// Find returns a saved query. A hyphen in its name stands for an underscore.
func Find(name string) (cypher.Query, error) {
	queries := cypher.Queries()
	i := slices.IndexFunc(queries, func(q cypher.Query) bool { return q.Name == strings.ReplaceAll(name, "-", "_") })
	if i < 0 {
		names := lists.Map(queries, func(q cypher.Query) string { return q.Name })
		return cypher.Query{}, game.Errorf(game.ErrNotFound, "there is no saved query %.200q; there are %s", name, strings.Join(names, ", "))
	}
	return queries[i], nil
}

// Saved reads a saved query's parameters by their declared types, and fills in those left out.
func (s *Store) Saved(ctx context.Context, server string, saved cypher.Query, given map[string]string) (neo.Query, error) {
	names := lists.Map(saved.Parameters, func(p cypher.Parameter) string { return p.Name })
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			return neo.Query{}, game.Errorf(game.ErrInvalid, "%s has no parameter %.200q; it has %s", saved.Name, name, strings.Join(names, ", "))
		}
	}
	known, err := catalog.New(s.client).Get(ctx, server)
	if err != nil {
		return neo.Query{}, err
	}
	q := neo.Query{Cypher: saved.Cypher, Parameters: neo.Params{"server": server}}
	for _, p := range saved.Parameters {
		if q.Parameters[p.Name], err = argument(ctx, s.client, known, p, given[p.Name]); err != nil {
			return neo.Query{}, err
		}
	}
	return q, nil
}

func argument(ctx context.Context, client *neo.Client, server game.Server, p cypher.Parameter, given string) (any, error) {
	if given == "" && p.Default == "null" {
		return nil, nil
	}
	text, want := cmp.Or(given, p.Default), ""
	switch p.Type {
	case "guild", "player":
		return ResolveID(ctx, client, server.Name, p.Type, text)
	case "list":
		return lists.Map(strings.Split(strings.ToLower(text), ","), strings.TrimSpace), nil
	case "stages":
		stages, err := game.ParseStageFilter(text)
		return neo.ListOrNull(lists.Map(stages, func(s game.Stage) string { return string(s) })), err
	case "boolean":
		if yes, err := strconv.ParseBool(text); err == nil {
			return yes, nil
		}
		want = "true or false"
	case "date":
		if day, err := game.ParseDay(cmp.Or(text, server.LastDay().String())); err == nil {
			return day.String(), nil
		}
		want = "a date such as 2025-01-31"
	case "integer":
		if n, err := strconv.ParseInt(text, 10, 64); err == nil && n >= 0 && n <= maxCount {
			return n, nil
		}
		want = "a whole number from 0 to " + strconv.Itoa(maxCount)
	case "number":
		if x, err := strconv.ParseFloat(text, 64); err == nil && x >= 0 && !math.IsInf(x, 0) {
			return x, nil
		}
		want = "a number, 0 or more"
	}
	return nil, game.Errorf(game.ErrInvalid, "%s must be %s, not %.200q", p.Name, want, text)
}

// ResolveID checks a guild's or a player's id, so that a misspelt one is not taken for an empty result, or picks a default.
func ResolveID(ctx context.Context, client *neo.Client, server, what, id string) (any, error) {
	found, err := neo.First[string](client.Read(ctx, server, "load/query_"+what, neo.Params{"id": neo.OrNull(id)}))
	switch {
	case err != nil:
		return nil, err
	case found != nil:
		return *found, nil
	case id != "":
		return resolveName(ctx, client, server, what, id)
	}
	return nil, nil
}

// resolveName finds the one guild or player whom the pages call so, in any case and with or without accents.
func resolveName(ctx context.Context, client *neo.Client, server, what, name string) (any, error) {
	all, err := neo.Rows[struct{ ID, Name string }](client.Read(ctx, server, "load/"+what+"_names", nil))
	var ids []string
	wanted := fold.Text(name)
	for _, one := range all {
		if id := fold.Text(one.ID); fold.Text(one.Name) == wanted || id == wanted || what+" "+id == wanted {
			ids = append(ids, one.ID)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case len(ids) == 0:
		return nil, game.Errorf(game.ErrNotFound, "server %q has no %s %.200q", server, what, name)
	case len(ids) > 1:
		return nil, game.Errorf(game.ErrInvalid, "several %ss are called %.200q; give one of the ids %.100q", what, name, ids[:min(len(ids), 10)])
	}
	return ids[0], nil
}
