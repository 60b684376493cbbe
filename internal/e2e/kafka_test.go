package e2e_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"guildgraph/internal/testkit/kafkatest"
)

// guildEvents returns three days of them, in order of time. The last is a disbanding, which names no player.
func guildEvents(count int) (rows []string) {
	r, start := rand.New(rand.NewPCG(1, 1)), time.Date(2025, 3, 1, 0, 0, 0, 0, time.UTC)
	for i := range count {
		at := start.Add(time.Duration(i) * 72 * time.Hour / time.Duration(count))
		what := fmt.Sprintf(`"event": %q, "hero": {"tag": "p%d"}`, []string{"join", "leave"}[i%2], r.IntN(60))
		if i == count-1 {
			what = `"event": "disband"`
		}
		rows = append(rows, fmt.Sprintf(`{"time": %q, "guild": "g%d", %s}`, at.Format(time.RFC3339), r.IntN(4), what))
	}
	return rows
}

func TestATopicGivesTheGraphOfAFileThroughKills(t *testing.T) {
	t.Parallel()
	broker, file := kafkatest.Start(t), newUser(t)
	rows, read := guildEvents(600), []string{"--column", "player=hero.tag"}
	file.ok(append([]string{"sync", file.write("events.jsonl", strings.Join(rows, "\n"))}, read...)...)

	u := file.elsewhere().with("GUILDGRAPH_KAFKA_CA_FILE="+broker.CAFile, "GUILDGRAPH_KAFKA_USER="+kafkatest.User, "GUILDGRAPH_KAFKA_PASSWORD="+kafkatest.Password)
	url := "kafka://" + broker.Secure + "/"
	watch := append([]string{"sync", "--watch", url + "events", "--bad-rows", "bad.csv"}, read...)
	stored := func(least int) {
		eventually(t, fmt.Sprint(least, " rows were stored"), func() bool {
			if bad, _ := os.ReadFile(filepath.Join(u.dir, "bad.csv")); strings.Contains(string(bad), "2025-03") {
				t.Fatalf("a good message was set aside:\n%s", bad)
			}
			return slices.Equal(u.graph.Lines(u.server, fmt.Sprintf(`MATCH (s:_State {server: $s}) RETURN s.rows >= %d`, least)), []string{"true"})
		})
	}
	send := func(from, to int) {
		for some := range slices.Chunk(rows[from:to], 5) {
			broker.Send("events", some...)
		}
	}

	broker.Send("events", "not JSON", `{"time": "soon", "guild": "g1", "event": "disband"}`, `{"colour": "red"}`, "")
	send(0, 100)
	consumer := u.start(watch...)
	stored(100)
	send(100, 250)
	consumer.kill()

	consumer = u.with("GUILDGRAPH_KAFKA_MECHANISM=scram-sha-512").start(watch...)
	stored(250)
	send(250, 400)
	broker.Kill()
	broker.Restart()
	send(400, 598)
	stored(598)
	// Alone in their batches: one as a schema registry frames it, over several lines, and the disbanding.
	broker.Send("events", "\x00\x00\x00\x00\x07"+strings.ReplaceAll(rows[598], ", ", ",\n"))
	stored(599)
	send(599, 600)
	stored(600)
	u.awaitGraph()
	expectSame(t, "the topic's graph", file.graph.Dump(file.server), u.graph.Dump(u.server))
	contains(t, u.read("bad.csv"), url+"events/", ",0,it is not JSON", `""soon""`, `""colour""`)
	// The offsets go with the rows, so the consumer starts again at the oldest message.
	u.ok("servers", "drop", u.server, "--yes")
	broker.Send("events", rows[599], rows[599], rows[599])
	stored(600)
	if consumer.signal(syscall.SIGTERM); consumer.wait() != 0 || strings.Contains(consumer.stderr.String()+u.ok("sync", "--history"), kafkatest.Password) {
		t.Errorf("it ended with\n%s", &consumer.stderr)
	}

	u.with("GUILDGRAPH_KAFKA_PASSWORD=wrong").fails(1, "SASL_AUTHENTICATION_FAILED", watch...)
	u.fails(1, "UNKNOWN_TOPIC", "sync", "--watch", url+"evnets")
	u.fails(2, "needs --watch", "sync", url+"events")
	broker.Send("other", slices.Repeat([]string{`{"colour": "red"}`}, 90)...)
	u.fails(1, "no offset was committed", "sync", "--watch", url+"other")
}
