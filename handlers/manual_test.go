package handlers_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"guildgraph/internal/testkit/neotest"
)

func TestTheManualListsEveryRoute(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../docs/api.md")
	if err != nil {
		t.Fatal(err)
	}
	_, routes, _ := strings.Cut(string(manual), "## Routes")
	routes, _, _ = strings.Cut(routes, "\n## ")
	paths := newTestService(t, neotest.Connection(t)).start().get("/openapi.json").at("paths").(map[string]any)
	if len(paths) < 40 {
		t.Fatalf("found only %d paths", len(paths))
	}
	for path := range paths {
		path = strings.TrimPrefix(path, "/v1/servers/{server}")
		// The table may give a route's subject once, and then only the ends of the routes under it.
		subject, end, _ := strings.Cut(path, "{id}")
		if !strings.Contains(routes, path+"`") && !regexp.MustCompile(regexp.QuoteMeta(subject+"{id}")+".*`"+regexp.QuoteMeta(end)+"`").MatchString(routes) {
			t.Errorf("docs/api.md does not list %s", path)
		}
	}
}
