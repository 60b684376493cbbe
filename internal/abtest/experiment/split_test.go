package experiment_test

import (
	"reflect"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"guildgraph/config"
	"guildgraph/internal/abtest/experiment"
)

func TestPlayersAreSplitByWeightAndAfreshForEachExperiment(t *testing.T) {
	arms := []config.Arm{{Name: "a", Weight: 3}, {Name: "b"}}
	counts := map[string]int{}
	for i := range 16_000 {
		_, one := experiment.Assign(config.Experiments{{Name: "one", Arms: arms}}, "eu", strconv.Itoa(i))
		_, two := experiment.Assign(config.Experiments{{Name: "two", Arms: arms}}, "eu", strconv.Itoa(i))
		counts[one.Name+two.Name]++
	}
	for pair, want := range map[string]int{"aa": 9000, "ab": 3000, "ba": 3000, "bb": 1000} {
		if off := counts[pair] - want; off < -200 || off > 200 {
			t.Errorf("%d players are in %s, want about %d", counts[pair], pair, want)
		}
	}
}

func TestTheSplitNeverChanges(t *testing.T) {
	// An arm is b where `printf 'one\0eu\0PLAYER' | sha256sum` starts with 8 or more.
	e := config.Experiments{{Name: "one", Arms: []config.Arm{{Name: "a"}, {Name: "b"}}}}
	var got []byte
	for i := range 12 {
		_, arm := experiment.Assign(e, "eu", strconv.Itoa(i))
		got = append(got, arm.Name...)
	}
	if want := "aaababbbabba"; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestOnlyARunningExperimentSplitsItsServers(t *testing.T) {
	arms := []config.Arm{{Name: "a"}, {Name: "b"}}
	all := config.Experiments{{Name: "old", Arms: arms, Stopped: true}, {Name: "new", Arms: arms, Servers: []string{"eu"}}}
	for server, want := range map[string]string{"eu": "new", "us": ""} {
		if got, _ := experiment.Assign(all, server, "ann"); got != want {
			t.Errorf("on %s: got %q, want %q", server, got, want)
		}
	}
}

func TestATicketComesBackOnlyWholeAndOnItsOwnServer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ticket := experiment.Ticket{Model: "level", Experiment: "one", Arm: "b", Player: rapid.String().Draw(t, "player")}
		id := ticket.Issue("eu")
		if got, ok := experiment.ReadTicket("eu", id); !ok || !reflect.DeepEqual(got, ticket) {
			t.Fatalf("got %+v, %v", got, ok)
		}
		cut := rapid.IntRange(0, len(id)-1).Draw(t, "cut")
		for server, other := range map[string]string{"us": id, "eu": id[:cut] + id[cut+1:]} {
			if _, ok := experiment.ReadTicket(server, other); ok {
				t.Fatalf("%s passed on %s", other, server)
			}
		}
		if ticket.Issue("eu") == id {
			t.Fatal("two answers have one id")
		}
	})
}
