package graphread_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"guildgraph/game"
	"guildgraph/internal/scores"
	"guildgraph/internal/simulate"
	"guildgraph/internal/store/graphread"
	"guildgraph/internal/store/query"
	"guildgraph/internal/store/storetest"
	"guildgraph/learn"
)

func analyze(f *storetest.Fixture, server string, chosen graphread.Selection) *game.Analysis {
	f.T.Helper()
	subgraph, err := f.Store.Histories.Subgraph(f.T.Context(), server, chosen)
	if err != nil {
		f.T.Fatal(err)
	}
	analysis, err := learn.Analyze(f.T.Context(), subgraph, learn.DefaultOptions())
	if err != nil {
		f.T.Fatal(err)
	}
	return analysis
}

func TestAnAnalysisEqualsTheRun(t *testing.T) {
	var none game.KindSet
	for name, options := range map[string]simulate.Options{
		"a census":      {Seed: 3, Players: 90, Guilds: 6, Days: 40, Kinds: none.With(game.Census).With(game.Interactions).With(game.Friends)},
		"interactions":  {Seed: 3, Players: 200, Guilds: 10, Days: 40, Kinds: none.With(game.Events).With(game.Interactions).With(game.Friends)},
		"rosters alone": {Seed: 3, Players: 150, Days: 40, Genre: simulate.Strategy},
	} {
		t.Run(name, func(t *testing.T) {
			log, err := simulate.Log(t.Context(), options)
			if err != nil {
				t.Fatal(err)
			}
			f := storetest.New(t)
			server := f.Server(log)
			known, err := f.Store.Servers.Get(t.Context(), server)
			if err != nil {
				t.Fatal(err)
			}
			// An earlier day shows that nothing after it counts.
			day := known.LastDay() - 4
			results := runBefore(f, server, day+1)
			damage := 0.0
			for _, g := range results.Guilds {
				damage += expectFiguresOf(t, results, analyze(f, server, graphread.Selection{Guild: g.ID, Day: &day}))
			}
			var some []string
			for i := 0; i < len(results.Quits); i += 3 {
				some = append(some, results.Quits[i].Player)
			}
			analysis := analyze(f, server, graphread.Selection{Players: some, Day: &day})
			if expectFiguresOf(t, results, analysis) == 0 || damage == 0 || analysis.Inferred != (options.Genre == simulate.Strategy) {
				t.Errorf("the guilds have a damage of %g, and inferred is %t", damage, analysis.Inferred)
			}
		})
	}
}

func runBefore(f *storetest.Fixture, server string, cutoff game.Day) *game.Results {
	f.T.Helper()
	history, _, err := f.Store.Histories.Load(f.T.Context(), server, &cutoff)
	if err != nil {
		f.T.Fatal(err)
	}
	options := learn.DefaultOptions()
	options.Name, options.Recommend.GuildNet.Steps = "rules", 1
	results, err := learn.Run(f.T.Context(), history, options)
	if err != nil {
		f.T.Fatal(err)
	}
	return results
}

// expectFiguresOf returns the damage that it has compared.
func expectFiguresOf(t *testing.T, run *game.Results, a *game.Analysis) (total float64) {
	t.Helper()
	want, got := map[string]any{}, map[string]any{}
	for _, g := range run.Guilds {
		if g.ID == a.Guild {
			want["guild"], got["guild"] = scores.GuildClustering.Number(&g), a.Clustering
		}
	}
	for _, p := range a.Players {
		if score := run.Player(p.Player); score != nil {
			want[p.Player] = []*float64{scores.Clustering.Number(score), scores.WeightedDegree.Number(score)}
			got[p.Player] = []*float64{p.Clustering, p.WeightedDegree}
		}
		blame, found := map[string]float64{"collected": 0}, map[string]float64{"collected": p.Damage}
		for _, q := range run.Quits {
			if q.Player == p.Player && (a.Guild == "" || a.Guild == q.Guild) {
				blame["collected"] += q.Damage
				for _, b := range q.Followed {
					blame[b.Player] += b.Share
				}
			}
		}
		for _, b := range p.Followed {
			found[b.Player] = b.Share
		}
		want[p.Player+"'s blame"], got[p.Player+"'s blame"] = blame, found
		total += p.Damage
	}
	// Weighted degree is summed in 32-bit floats.
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-5, 1e-9)); diff != "" {
		t.Errorf("guild %q: %s", a.Guild, diff)
	}
	return total
}

func TestAQueryChoosesPlayersAndTheirFiguresAreStoredUnderAName(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(storetest.SmallWorld(t))
	choose := func(statement string) ([]string, error) {
		return f.Store.Queries.SelectPlayers(t.Context(), server, query.Typed(server, statement, nil))
	}
	for statement, want := range map[string]string{
		`MATCH (p:Player {server: $server, guild: 'red'}) RETURN p`:       "[dan gus]",
		`UNWIND ['bob', null, 'ann', 'bob'] AS id RETURN 1, id AS player`: "[ann bob]",
		`RETURN ['cat', 'ann']`: "[ann cat]",
	} {
		if got, err := choose(statement); fmt.Sprint(got) != want || err != nil {
			t.Errorf("%s: got %v, %v", statement, got, err)
		}
	}
	for _, wrong := range []string{
		`RETURN 1`, `RETRUN 1`, `MATCH (g:Guild {server: $server}) RETURN g`, `MATCH (p:Player {server: $server}) SET p.x = 1 RETURN p`,
		`UNWIND range(0, 20000) AS i RETURN toString(i)`, `MATCH (p:Player {server: '` + f.Server(storetest.SmallWorld(t)) + `'}) RETURN p`,
	} {
		if _, err := choose(wrong); !errors.Is(err, game.ErrInvalid) {
			t.Errorf("%s: got %v", wrong, err)
		}
	}
	if _, err := f.Store.Histories.Subgraph(t.Context(), server, graphread.Selection{Players: []string{"ann", "nobody"}}); !errors.Is(err, game.ErrNotFound) {
		t.Errorf("an unknown player gives %v", err)
	}
	if a := analyze(f, server, graphread.Selection{}); len(a.Players) > 0 {
		t.Errorf("choosing nobody gives %v", a.Players)
	}

	// Bob follows ann. Cat follows bob by 1 / (1 + 1/e) and ann by the rest, so all of both quits trace back to ann.
	if err := f.Store.Scores.WriteAnalysis(t.Context(), server, "mine", analyze(f, server, graphread.Selection{Players: []string{"ann", "bob"}})); err != nil {
		t.Fatal(err)
	}
	f.Expect(server, `MATCH (p:Player {server: $s}) WHERE p.analysis_mine_day IS NOT NULL
		RETURN p.id, p.analysis_mine_day, round(p.analysis_mine_clustering, 3), round(p.analysis_mine_damage, 3), round(p.analysis_mine_chain_damage, 3)`,
		"ann 2024-03-12 0.333 1.269 2", "bob 2024-03-12 1 0.731 0.731")
}
