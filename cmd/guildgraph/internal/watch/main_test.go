package watch_test

import (
	"testing"

	"guildgraph/internal/testkit/leaktest"
)

func TestMain(m *testing.M) { leaktest.Main(m) }
