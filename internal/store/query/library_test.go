package query_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/neo4j/neo4j-go-driver/v5/neo4j"

	"guildgraph/cypher"
	"guildgraph/internal/store/storetest"
	"guildgraph/internal/testkit/neotest"
)

// A plan's leaves are scans, seeks and arguments. A relationship index would span all servers.
var wideStart = regexp.MustCompile(`\+(\w*Scan|\w*RelationshipIndexSeek\w*)`)

func TestSavedQueriesStartFromAnIndexAndDeclareTheirParameters(t *testing.T) {
	f, c := storetest.New(t), neotest.Connection(t)
	server := f.Server(storetest.SmallWorld(t))
	driver, err := neo4j.NewDriverWithContext(c.URI, neo4j.BasicAuth(c.User, c.Password, ""))
	if err != nil {
		t.Fatal(err)
	}
	defer driver.Close(t.Context())
	for _, saved := range cypher.Queries() {
		q, err := prepare(f, server, saved.Name)
		if err != nil {
			t.Fatal(err)
		}
		result, err := neo4j.ExecuteQuery(t.Context(), driver, "EXPLAIN "+q.Cypher, q.Parameters, neo4j.EagerResultTransformer, neo4j.ExecuteQueryWithDatabase(c.Database))
		if err != nil {
			t.Fatal(err)
		}
		plan := result.Summary.Plan().Arguments()["string-representation"].(string)
		if !strings.Contains(plan, "IndexSeek") || wideStart.MatchString(plan) {
			t.Errorf("%s does not start from a node index alone:\n%s", saved.Name, plan)
		}
		for name := range q.Parameters {
			if !regexp.MustCompile(`(?m)^[^/\n].*\$` + name + `\b`).MatchString(q.Cypher) {
				t.Errorf("%s does not use $%s", saved.Name, name)
			}
		}
	}
}

func TestTheManualsExamplesGiveRowsAndItsTableIsComplete(t *testing.T) {
	f := storetest.New(t)
	server := f.Server(storetest.SmallWorld(t))
	f.Publish(server, 0, smallWorldScores)
	manual, err := os.ReadFile("../../../docs/cypher.md")
	if err != nil {
		t.Fatal(err)
	}
	examples := regexp.MustCompile("(?s)```cypher\n(.*?)```").FindAllSubmatch(manual, -1)
	if len(examples) == 0 {
		t.Error("the manual has no examples")
	}
	for _, example := range examples {
		if got := f.Typed(server, string(example[1]), map[string]string{"player": "ann", "guild": "red", "day": "2024-03-05"}); got == "null" {
			t.Errorf("no rows from %s", example[1])
		}
	}
	for _, q := range cypher.Queries() {
		var names []string
		for _, p := range q.Parameters {
			names = append(names, "`"+p.Name+"`")
		}
		if !regexp.MustCompile("\\| `" + q.Name + "` .*\\| " + strings.Join(names, ", ") + " \\|").Match(manual) {
			t.Errorf("the manual does not list %s with %s", q.Name, names)
		}
	}
}
