package pipeline_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"guildgraph/game"
	"guildgraph/internal/store"
	"guildgraph/internal/testkit/graphtest"
	"guildgraph/internal/testkit/neotest"
	"guildgraph/pipeline"
)

// person is the simple model of who is who. Each has a guild of their own, whose id marks their node and their scores.
type person struct {
	guild  string
	server string
	// id is empty once another has taken it, which ends their time in the game.
	id string
	// on holds the servers that they have been on, and markedOn and scoredOn those that should have a mark and a score of theirs.
	on, markedOn, scoredOn map[string]bool
	erased, renamedLate    bool
}

// world plays out one day for each step, on two servers.
type world struct {
	rosterServer
	graph   *graphtest.Graph
	random  *rand.Rand
	servers []string
	people  []*person
	// freed holds, by server, the ids that renames have given up, and used all that it has ever had.
	freed, used map[string][]string
	day, ids    int
	// late holds the events that are synced a step after they happened.
	events, late []string
	story        []string
}

func (w *world) freshID(server string) string {
	w.ids++
	w.used[server] = append(w.used[server], fmt.Sprint("id", w.ids))
	return fmt.Sprint("id", w.ids)
}

func (w *world) date() string {
	return time.Date(2025, 3, w.day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

func (w *world) rename(p *person, id string) string {
	row := fmt.Sprintf("%s 10:00,%s,%s,player_rename,%s", w.date(), p.server, p.id, id)
	w.freed[p.server] = slices.DeleteFunc(append(w.freed[p.server], p.id), func(free string) bool { return free == id })
	p.id = id
	return row
}

func (w *world) add(server, id string) {
	w.people = append(w.people, &person{
		guild: fmt.Sprint("g", len(w.people)), server: server, id: id, on: map[string]bool{server: true}, markedOn: map[string]bool{}, scoredOn: map[string]bool{},
	})
}

func (w *world) pick(ok func(*person) bool) *person {
	some := slices.DeleteFunc(slices.Clone(w.people), func(p *person) bool { return !ok(p) })
	if len(some) == 0 {
		return nil
	}
	return some[w.random.IntN(len(some))]
}

// nodes returns the ids of the nodes that have been in a person's guild.
func (w *world) nodes(server string, p *person) []string {
	return w.graph.Lines(server,
		fmt.Sprintf("MATCH (p:Player {server: $s})-[:MEMBER_OF]->(g) WHERE g.id = '%s' OR g.id STARTS WITH '%[1]s@' RETURN DISTINCT p.id", p.guild))
}

// play draws what happens in the game on one day.
func (w *world) play() {
	p := w.pick(func(p *person) bool { return p.id != "" && !p.renamedLate })
	other := w.pick(func(q *person) bool { return q != p && q.id != "" && q.server == p.server && !q.renamedLate })
	free, elsewhere := w.freed[p.server], w.servers[1-slices.Index(w.servers, p.server)]
	switch n := w.random.IntN(7); {
	case n == 0 && other != nil:
		mine, theirs := p.id, other.id
		w.events = append(w.events, w.rename(p, theirs), w.rename(other, mine))
		w.freed[p.server] = slices.DeleteFunc(w.freed[p.server], func(id string) bool { return id == mine || id == theirs })
	case n == 1 && other != nil && len(w.people) < 9:
		w.events, other.id = append(w.events, w.rename(p, other.id)), ""
		w.add(p.server, w.freshID(p.server))
	case n == 2 && len(free) > 0:
		w.events = append(w.events, w.rename(p, free[0]))
	case n == 3 && len(free) > 0:
		w.add(p.server, free[0])
		w.freed[p.server] = free[1:]
	case n == 4 && other != nil && !p.on[elsewhere] && !slices.Contains(w.used[elsewhere], p.id):
		w.events = append(w.events, fmt.Sprintf("%s 10:00,%s,%s,transfer,%s", w.date(), p.server, p.id, elsewhere))
		p.server, p.on[elsewhere], w.used[elsewhere] = elsewhere, true, append(w.used[elsewhere], p.id)
	case n == 5:
		w.late, p.renamedLate = append(w.late, w.rename(p, w.freshID(p.server))), true
		w.freed[p.server] = w.freed[p.server][:len(w.freed[p.server])-1]
	default:
		w.events = append(w.events, w.rename(p, w.freshID(p.server)))
	}
}

// syncDay syncs the day's events, and the roster that follows them.
func (w *world) syncDay() {
	w.story = append(w.story, w.events...)
	if len(w.events) > 0 {
		w.sync("time,server,player,event,to\n" + strings.Join(w.events, "\n"))
	}
	w.events, w.day = nil, w.day+1
	rows := []string{"date,server,guild,player"}
	for _, p := range w.people {
		if p.id != "" {
			rows = append(rows, strings.Join([]string{w.date(), p.server, p.guild, p.id}, ","))
		}
	}
	w.sync(strings.Join(rows, "\n"))
}

// act draws what the studio does.
func (w *world) act() {
	p := w.pick(func(p *person) bool { return !p.erased })
	servers := slices.Sorted(maps.Keys(p.on))
	server := servers[w.random.IntN(len(servers))]
	ids := w.nodes(server, p)
	if len(ids) == 0 {
		w.t.Fatalf("%s has no node on %s after\n%s", p.guild, server, strings.Join(w.story, "\n"))
	}
	id := ids[w.random.IntN(len(ids))]
	var err error
	switch n := w.random.IntN(5); {
	case n == 0 && slices.ContainsFunc(w.people, func(q *person) bool { return q != p && !q.erased && q.on[server] }):
		_, err = w.Forget(w.t.Context(), server, id)
		p.erased, w.story = true, append(w.story, fmt.Sprintf("forget %s (%s) on %s", id, p.guild, server))
	case n == 1:
		var run game.Run
		if run, err = w.Run(w.t.Context(), pipeline.RunRequest{Server: server, Force: true}); err == nil {
			results := w.resultsOn(server, run.ID)
			for _, q := range w.people {
				q.scoredOn[server] = slices.ContainsFunc(results.Players, func(s game.PlayerScore) bool { return s.Guild == q.guild })
			}
		}
		w.story = append(w.story, "run "+server)
	default:
		_, err = w.Mark(w.t.Context(), pipeline.MarkRequest{Server: server, Player: id, State: game.Contacted, Note: p.guild})
		p.markedOn[server], w.story = true, append(w.story, fmt.Sprintf("mark %s (%s) on %s", id, p.guild, server))
	}
	if err != nil {
		w.t.Fatalf("%v after\n%s", err, strings.Join(w.story, "\n"))
	}
}

func (w *world) resultsOn(server, run string) *game.Results {
	results, err := w.Store.Results(w.t.Context(), server, run)
	if errors.Is(err, game.ErrNotFound) {
		return &game.Results{}
	} else if err != nil {
		w.t.Fatal(err)
	}
	return results
}

func (w *world) check(server string) {
	marks, err := w.Marks(w.t.Context(), server)
	if err != nil {
		w.t.Fatal(err)
	}
	results := w.resultsOn(server, "")
	for _, p := range w.people {
		ids := w.nodes(server, p)
		var marked, scored []string
		for _, mark := range marks {
			if mark.Note == p.guild {
				marked = append(marked, mark.Player)
			}
		}
		for _, score := range results.Players {
			if score.Guild == p.guild {
				scored = append(scored, score.ID)
			}
		}
		leadsToThem := func(found []string, wanted bool) bool {
			return len(found) == 1 && !p.erased && slices.Contains(ids, found[0]) || len(found) == 0 && (!wanted || p.erased)
		}
		if (len(ids) > 0) != (p.on[server] && !p.erased) || !leadsToThem(marked, p.markedOn[server]) || !leadsToThem(scored, p.scoredOn[server]) {
			w.t.Fatalf("on %s, %+v has the nodes %q, marks on %q and scores on %q after\n%s", server, *p, ids, marked, scored, strings.Join(w.story, "\n"))
		}
	}
}

// merge moves the second server's rows into the first. Its runs and marks go with it.
func (w *world) merge() {
	if _, err := store.Of(w.Store).Upkeep.MergeServers(w.t.Context(), w.servers[1], w.servers[0]); err != nil {
		w.t.Fatal(err)
	}
	for _, p := range w.people {
		p.on = map[string]bool{w.servers[0]: true}
	}
	w.story = append(w.story, "merge")
}

var identitySeeds = flag.Int("identity-seeds", 3, "how many histories of renames, transfers and erasures to draw")

func TestWhatIsStoredFollowsThePerson(t *testing.T) {
	for seed := range uint64(*identitySeeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			w := &world{rosterServer: newRosterServer(t), graph: graphtest.Open(t, neotest.Connection(t)), random: rand.New(rand.NewPCG(seed, 1)), freed: map[string][]string{}, used: map[string][]string{}}
			w.servers, w.Config.Runs.Borrow = []string{w.name, neotest.Server(t)}, false
			for i := range 6 {
				w.add(w.servers[i%2], w.freshID(w.servers[i%2]))
			}
			w.syncDay()
			for range 8 {
				w.play()
				w.syncDay()
				w.act()
				if len(w.late) > 0 {
					w.story = append(w.story, "late: "+w.late[0])
					w.sync("time,server,player,event,to\n" + w.late[0])
					w.pick(func(p *person) bool { return p.renamedLate }).renamedLate, w.late = false, nil
				}
			}
			w.check(w.servers[0])
			w.check(w.servers[1])
			w.merge()
			w.act()
			if _, err := w.Sync(t.Context(), pipeline.SyncRequest{Rebuild: true}); err != nil {
				t.Fatal(err)
			}
			w.check(w.servers[0])
		})
	}
}
