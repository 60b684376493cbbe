package pipeline_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"guildgraph/game"
	"guildgraph/graphsync"
	"guildgraph/internal/store"
	"guildgraph/internal/store/graphwrite"
	"guildgraph/internal/testkit/graphtest"
	"guildgraph/internal/testkit/logtest"
	"guildgraph/internal/testkit/neotest"
	"guildgraph/pipeline"
)

// graphServer is a server whose graph a test writes by plain Cypher.
type graphServer struct {
	rosterServer
	*graphtest.Graph
}

func newGraphServer(t *testing.T, statements ...string) graphServer {
	s := graphServer{newRosterServer(t), graphtest.Open(t, neotest.Connection(t))}
	s.Config.Runs.Borrow = false
	for _, statement := range statements {
		s.Rows(s.name, statement)
	}
	return s
}

func (s graphServer) expect(statement string, want ...string) {
	s.t.Helper()
	if got := s.Lines(s.name, statement); !slices.Equal(got, want) {
		s.t.Errorf("%s\ngot  %q\nwant %q", statement, got, want)
	}
}

func (s graphServer) runFromGraph(cutoff *game.Day) (game.Run, *game.Results) {
	s.t.Helper()
	run, err := s.Run(s.t.Context(), pipeline.RunRequest{FromGraph: true, Cutoff: cutoff})
	if err != nil {
		s.t.Fatal(err)
	}
	results, err := s.Store.Results(s.t.Context(), s.name, run.ID)
	if err != nil {
		s.t.Fatal(err)
	}
	return run, results
}

func (s graphServer) refused(err error, words ...string) {
	s.t.Helper()
	for _, word := range words {
		if !errors.Is(err, game.ErrInvalid) || !strings.Contains(err.Error(), word) {
			s.t.Errorf("got %v, want a refusal with %q", err, word)
		}
	}
}

// In smallestGraph ann leaves red on 10 March, and her friend bob on the 12th, which is known on the 15th.
const smallestGraph = `
	CREATE (red:Guild {server: $s, id: 'red'}), (blue:Guild {server: $s, id: 'blue'}),
	  (ann:Player {server: $s, id: 'ann'})-[:MEMBER_OF {since: date('2025-03-01'), until: date('2025-03-10')}]->(red),
	  (bob:Player {server: $s, id: 'bob'})-[:MEMBER_OF {since: datetime('2025-03-01T10:00:00Z'),
	    until: datetime('2025-03-12T21:00:00.123456789+02:00'), known_at: datetime('2025-03-15T08:00:00Z')}]->(red),
	  (cat:Player {server: $s, id: 'cat', account: 7})-[:MEMBER_OF {since_day: date('2025-03-01')}]->(red),
	  (dan:Player {server: $s, id: 'dan', account: 7})-[:MEMBER_OF {since: datetime('2025-03-02T00:00:00Z')}]->(red),
	  (ann)-[:MEMBER_OF {since: datetime('2025-03-11T00:00:00Z')}]->(blue),
	  (bob)-[:PLAYED_WITH {day: date('2025-03-05'), minutes: 60}]->(ann),
	  (cat)-[:INTERACTED {day: date('2025-03-20')}]->(ann),
	  (dan)-[:FRIEND_OF]->(bob)`

const (
	followed = `MATCH (p:Player {server: $s})-[f:FOLLOWED]->(q) RETURN p.id, q.id, f.blame`
	scored   = `MATCH (p:Scored {server: $s}) WHERE p.quit_risk IS NOT NULL RETURN p.id, p.guild`
	links    = `MATCH (p:Player {server: $s})-[r:MEMBER_OF|PLAYED_WITH|INTERACTED|FRIEND_OF]->() RETURN count(r)`
)

func TestAGraphThatPlainCypherWroteIsScoredAndStaysItsWriters(t *testing.T) {
	t.Parallel()
	s, ctx := newGraphServer(t, smallestGraph), t.Context()
	trySync := func() error {
		_, err := store.Of(s.Store).Writer.Sync(ctx, s.name, logtest.Random(rand.New(rand.NewPCG(1, 1)), 2, 9, game.Census), graphwrite.Options{})
		return err
	}
	s.refused(trySync(), "another program")
	s.refused(store.Of(s.Store).Upkeep.Drop(ctx, s.name), "nothing was deleted")

	if _, early := s.runFromGraph(new(game.DayOf(logtest.At("2025-03-14 00:00").UTC()))); len(early.Quits) != 1 {
		t.Errorf("on 14 March only ann's quit was known, but the run has %v", early.Quits)
	}
	run, _ := s.runFromGraph(nil)
	if off := strings.Join(run.Quality.FeaturesOff, "\n"); game.TimeOf(run.Cutoff) != logtest.At("2025-03-21 00:00") || !strings.Contains(off, "no ACTIVE_ON") {
		t.Errorf("the run has the cutoff %v, and these are off:\n%s", run.Cutoff, off)
	}
	s.expect(followed, "bob ann 1")
	s.expect(scored, "ann blue", "cat red", "dan red")
	s.expect(`MATCH (p:Player {server: $s})-[m:MEMBER_OF]->() WHERE m.until IS NOT NULL RETURN p.id, m.until_day, m.reason, m.damage_caused`,
		"ann 2025-03-10 left 1", "bob 2025-03-12 left 0")
	s.refused(trySync(), "another program")

	// What was filled in follows a correction, and a plain run reads the graph too.
	s.Rows(s.name, `MATCH (:Player {server: $s, id: 'bob'})-[m:MEMBER_OF]->() REMOVE m.until, m.known_at, m.reason`)
	s.run()
	s.expect(followed)
	s.expect(`MATCH (g:Guild {server: $s}) RETURN g.id, g.size`, "blue 1", "red 3")

	if _, err := s.ForgetEverywhere(ctx, s.name, graphsync.Subject{Account: "7"}); err != nil {
		t.Fatal(err)
	}
	s.expect(`MATCH (p:Player {server: $s}) RETURN p.id`, "ann", "bob")
	s.Rows(s.name, `MATCH (g:Guild {server: $s, id: 'red'}) CREATE (:Player {server: $s, id: 'cat'})-[:MEMBER_OF {since: date('2025-03-01')}]->(g)`)
	if warnings := strings.Join(s.run().Quality.Warnings, "\n"); !strings.Contains(warnings, "forgotten") {
		t.Errorf("no warning of the forgotten player in:\n%s", warnings)
	}
	s.expect(scored, "ann blue", "bob red")

	var backup bytes.Buffer
	if err := errors.Join(store.Of(s.Store).Backups.Write(ctx, &backup, []string{s.name}), store.Of(s.Store).Upkeep.Drop(ctx, s.name)); err != nil {
		t.Fatal(err)
	}
	s.expect(scored)
	s.expect(`MATCH (n:Server|Run|_State|_Blob {server: $s}) RETURN labels(n)`)
	s.expect(links, "5")
	if _, err := s.Restore(ctx, bytes.NewReader(backup.Bytes()), nil, false); err != nil {
		t.Fatal(err)
	}
	s.expect(scored, "ann blue", "bob red")
	s.expect(links, "5")
}

func TestEveryProblemOfAGraphIsNamedAndNothingIsWritten(t *testing.T) {
	t.Parallel()
	s := newGraphServer(t, `
		CREATE (red:Guild {server: $s, id: 'red'}), (:Player {server: $s, id: 42}), (:Day {server: $s, date: '2025-03-01'}),
		  (ann:Player {server: $s, id: 'ann'})-[:MEMBER_OF {since: '2025-03-01'}]->(red),
		  (bob:Player {server: $s, id: 'bob'})-[:MEMBER_OF {since: date('2025-03-01')}]->(red),
		  (bob)-[:MEMBER_OF {since: date('2025-03-02')}]->(red),
		  (bob)-[:MEMBER_OF {since: date('2025-02-01'), until: date('2025-02-02'), reason: 'bored'}]->(red),
		  (ann)-[:PLAYED_WITH {day: date('2025-03-01')}]->(bob),
		  (ann)-[:FRIEND_OF]->(:Player {server: $s + '-other', id: 'bob'})`)
	before := s.Dump(s.name)
	_, err := s.Run(t.Context(), pipeline.RunRequest{FromGraph: true})
	s.refused(err, "(:Player {id: 42})", `(:Day {date: "2025-03-01"})`, `(:Player {id: "ann"})-[:MEMBER_OF {since: "2025-03-01"}]->(:Guild {id: "red"})`,
		"stints overlap", `reason: "bored"`, "PLAYED_WITH.minutes must be", "FRIEND_OF must lead from a Player to a Player that has the same server")
	if diff := cmp.Diff(before, s.Dump(s.name)); diff != "" {
		t.Error(diff)
	}
}

func TestASyncedServersGraphGivesTheSameBlameAndTakesCorrections(t *testing.T) {
	t.Parallel()
	s := newGraphServer(t)
	// Twelve players keep each other company. Each day one moves to blue, or on odd days to no guild.
	rows := []string{"time,player,guild,zone"}
	for reading := range 10 * 4 {
		for p := range 12 {
			day, guild := reading/4, "red"
			if p < day {
				guild = []string{"blue", ""}[p%2]
			}
			rows = append(rows, fmt.Sprintf("2025-03-%02d 20:%d0:00,p%d,%s,cave%d", day+1, reading%4, p, guild, p%3))
		}
	}
	s.sync(strings.Join(rows, "\n"))
	usual, err := s.Store.Results(t.Context(), s.name, s.run().ID)
	if err != nil || math.Abs(usual.Summary.TotalDamage-6) > 1e-9 {
		t.Fatalf("six quits follow a friend's, but the usual run gives %v, %v", usual.Summary.TotalDamage, err)
	}
	before := s.Lines(s.name, `MATCH (p:Player {server: $s})-[m:MEMBER_OF]->() RETURN p.id, p.guild, m{.*, damage_caused: null}`)
	_, fromGraph := s.runFromGraph(nil)
	inOrder := cmpopts.SortSlices(func(a, b game.Blame) bool { return a.Player < b.Player })
	if diff := cmp.Diff(usual.Quits, fromGraph.Quits, cmpopts.EquateApprox(0, 1e-12), inOrder); diff != "" {
		t.Error(diff)
	}
	s.expect(`MATCH (p:Player {server: $s})-[m:MEMBER_OF]->() RETURN p.id, p.guild, m{.*, damage_caused: null}`, before...)

	s.Rows(s.name, `MATCH (:Player {server: $s, id: 'p8'})-[m:MEMBER_OF {reason: 'left'}]->() SET m.reason = 'kicked'`)
	if run, _ := s.runFromGraph(nil); math.Abs(run.Quality.TotalDamage-5) > 1e-9 {
		t.Errorf("a kick blames nobody, but the damage is %v", run.Quality.TotalDamage)
	}
}
