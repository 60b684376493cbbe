package localdb_test

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"
)

// BenchmarkFirstSync starts a new database and fills it, as a user's first command does.
// It reports the server's CPU time. To try other flags for Java, set _JAVA_OPTIONS.
func BenchmarkFirstSync(b *testing.B) {
	if runtime.GOOS != "linux" {
		b.Skip("it reads the server's CPU time from /proc")
	}
	const players, batch, batches = 10_000, 20_000, 35
	from, to := make([]int, batch), make([]int, batch)
	for b.Loop() {
		options := smallIn(b.TempDir())
		options.Heap, options.PageCache = "", ""
		db := open(b, options)
		status, _, err := db.Start(b.Context())
		check(b, err)
		b.ReportMetric(cpuSeconds(status.PID), "start-cpu-s")

		driver := connect(b, db, must(db.Password()))
		run := func(query string, parameters map[string]any) {
			must(neo4j.ExecuteQuery(b.Context(), driver, query, parameters, neo4j.EagerResultTransformer))
		}
		run("CREATE CONSTRAINT FOR (p:Player) REQUIRE p.id IS UNIQUE", nil)
		run("UNWIND range(0, $last) AS id CREATE (:Player {id: id})", map[string]any{"last": players - 1})
		for day := range batches {
			for i := range from {
				from[i], to[i] = i/10, (i*7919+day)%(batch/10)
			}
			run(`UNWIND range($first, $first + $count - 1) AS id MATCH (p:Player {id: id}) WITH collect(p) AS players
				UNWIND range(0, size($from) - 1) AS i WITH players[$from[i]] AS a, players[$to[i]] AS b
				CREATE (a)-[:PLAYED_WITH {day: $day, minutes: 30.0}]->(b)`,
				map[string]any{"first": day * 200, "count": batch / 10, "from": from, "to": to, "day": day})
			if day == 9 {
				b.ReportMetric(cpuSeconds(status.PID), "200k-ties-cpu-s")
			}
		}
		b.ReportMetric(cpuSeconds(status.PID), "700k-ties-cpu-s")
		must(db.Kill(b.Context()))
	}
}

func cpuSeconds(pid int) float64 {
	stat := strings.Fields(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)))))
	return float64(must(strconv.Atoi(stat[13]))+must(strconv.Atoi(stat[14]))) / 100
}
