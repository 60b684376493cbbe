package e2e_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/testkit/hooktest"
)

// withWebhook gives the user a webhook named crm, for the outcomes of runs, and returns its receiver.
func (u *user) withWebhook() *hooktest.Receiver {
	receiver := hooktest.Start(u.t)
	u.env = append(u.env, "CRM_SECRET="+hooktest.Secret)
	u.write("guildgraph.yaml", fmt.Sprintf("webhooks: [{name: crm, url: %q, secret_env: CRM_SECRET, timeout: 1m, events: [run.published, run.failed], servers: [%s]}]", receiver.URL, u.server))
	return receiver
}

func (u *user) deliveries() []game.Delivery {
	return decode[[]game.Delivery](u.t, u.ok("webhooks", "list", "--json", "--server", u.server))
}

func expectNoSecret(t *testing.T, processes ...*process) {
	t.Helper()
	for _, p := range processes {
		if said := p.stdout.String() + p.stderr.String(); strings.Contains(said, hooktest.Token) || strings.Contains(said, hooktest.Secret[6:]) {
			t.Errorf("%v gives a secret away:\n%s", p.cmd.Args, said)
		}
	}
}

func TestWebhooksWorkFromCronAlone(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	receiver := u.withWebhook()
	contains(t, u.ok("webhooks", "test"), "crm took the test event")
	u.fails(2, "[crm]", "webhooks", "test", "other")
	u.with("CRM_SECRET=").fails(1, "secret_env names is not set", "serve", "--listen", "127.0.0.1:0")
	u.ok("sync", u.simulate())
	u.ok("run")

	receiver.Answer(hooktest.Status(http.StatusGone))
	refused := u.start("run")
	if refused.wait() != 0 {
		t.Fatalf("a webhook's trouble fails the run: %s", &refused.stderr)
	}
	contains(t, refused.stderr.String(), "Warning: webhook crm: the receiver answered 410 Gone, so it is sent nothing until `guildgraph webhooks retry` (0 pending, 1 failed")
	contains(t, u.ok("webhooks", "list", "--server", u.server), "run.published", "failed", "410 Gone")
	u.fails(1, "410 Gone", "webhooks", "retry", "--server", u.server)
	u.fails(1, "no webhook or delivery", "webhooks", "discard", "msg_none", "--server", u.server)
	contains(t, u.ok("webhooks", "discard", u.deliveries()[0].ID, "--server", u.server), "discarded: 1")
	expectNoSecret(t, refused)

	receiver.Answer(nil)
	u.with("GUILDGRAPH_NEO4J_DATABASE=no-such-database").fails(1, "Neo4j", "run")
	var got []string
	for _, r := range receiver.Requests() {
		got = append(got, string(r.Event.Type)+" "+r.Event.Data.Run+r.Event.Data.Reason)
	}
	want := []string{"webhook.test ", "run.published 1", "run.published 2", "run.published 2", "run.failed its database cannot be reached"}
	if !slices.Equal(got, want) || len(u.deliveries()) > 0 {
		t.Errorf("got %q", got)
	}
}

func TestWebhooksOutliveKillsAndOneReplicaSendsEach(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	receiver := u.withWebhook()
	u.ok("sync", u.simulate())

	// The first run is killed while it waits to publish, and the second while it sends.
	u.graph.Rows(u.server, `MATCH (l:_Lease {server: $s, name: 'write'}) SET l.holder = 'far away', l.expires = timestamp() + 3600000`)
	first := u.start("run")
	eventually(t, "the run was under way", func() bool {
		return len(u.graph.Rows(u.server, `MATCH (l:_Lease {server: $s, name: 'run'}) WHERE l.unannounced IS NOT NULL RETURN l`)) > 0
	})
	first.kill()
	u.graph.Rows(u.server, `MATCH (l:_Lease {server: $s, name: 'write'}) REMOVE l.holder`)
	receiver.Answer(func(w http.ResponseWriter, r *http.Request) {
		if len(receiver.Requests()) > 1 {
			hooktest.Hang(w, r)
		}
	})
	second := u.start("run")
	eventually(t, "the second request arrived", func() bool { return len(receiver.Requests()) == 2 })
	second.kill()
	before := receiver.Take()
	if before[0].Event.Type != game.EventRunFailed || before[1].Event.Type != game.EventRunPublished {
		t.Fatalf("got %+v", before)
	}

	// The answer waits until both replicas have seen the delivery pending.
	release := make(chan struct{})
	receiver.Answer(func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
		case <-r.Context().Done():
		}
	})
	a, urlA := u.serve()
	b, urlB := u.serve()
	metrics := func() (text string) {
		for _, url := range []string{urlA, urlB} {
			_, body := get(t, strings.Split(url, "/v1/")[0]+"/metrics")
			text += body
		}
		return text
	}
	eventually(t, "both saw it", func() bool {
		return strings.Count(metrics(), `webhook_deliveries{state="pending",webhook="crm"} 1`) == 2
	})
	close(release)
	eventually(t, "both saw it go", func() bool {
		return strings.Count(metrics(), `webhook_deliveries{state="pending",webhook="crm"} 0`) == 2
	})
	if after := receiver.Take(); len(after) != 1 || after[0].ID != before[1].ID {
		t.Errorf("got %+v, want only %s", after, before[1].ID)
	}
	contains(t, metrics(), `webhook_attempts_total{outcome="success",webhook="crm"} 1`, `webhook_attempts_total{outcome="success",webhook="crm"} 0`)
	expectNoSecret(t, first, second, a, b)
}
