package query_test

import (
	"testing"

	"guildgraph/internal/store/storetest"
)

func TestTypedParametersKeepIdsAsText(t *testing.T) {
	f := storetest.New(t)
	for _, c := range []struct{ statement, name, value, want string }{
		{`RETURN $x`, "x", "007", `"007"`},
		{`RETURN $x`, "x", "7", `7`},
		{`RETURN $x`, "x", `"7"`, `"7"`},
		{`RETURN $x`, "x", "0.5", `0.5`},
		{`RETURN $x`, "x", "true", `true`},
		{`RETURN $x`, "x", "", `""`},
		{`RETURN $x`, "x", "12345678901234567890123", `"12345678901234567890123"`},
		{`RETURN $x`, "x", `' OR 1=1 //`, `"' OR 1=1 //"`},
		{`RETURN $player`, "player", "7", `"7"`},
		{`RETURN $ids`, "ids", `[7, "08"]`, `["7","08"]`},
		{`RETURN {id: $x}`, "x", "7", `{"id":"7"}`},
		{`WITH {id: '7'} AS p RETURN $x = p.id`, "x", "7", `true`},
		{`RETURN $x = date('2024-03-01')`, "x", "2024-03-01", `true`},
		{`RETURN $x = datetime('2024-03-01T10:00:00Z')`, "x", "2024-03-01T12:00:00+02:00", `true`},
	} {
		if got := f.Typed("any", c.statement, map[string]string{c.name: c.value}); got != "[["+c.want+"]]" {
			t.Errorf("%s with %s=%s: got %s, want %s", c.statement, c.name, c.value, got, c.want)
		}
	}
}
