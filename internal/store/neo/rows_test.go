package neo_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"guildgraph/game"
	"guildgraph/internal/store/neo"
)

type testRow struct {
	ID        string
	FormerIDs []string
	Risk      *float64
	Day       game.Day
	Stint     struct {
		Reason  game.QuitReason
		KnownAt time.Time
	}
}

func TestRowsAreReadByNameInAnyOrder(t *testing.T) {
	want := testRow{ID: "ann", FormerIDs: []string{"bob"}, Risk: new(1.0), Day: 3}
	want.Stint.Reason = game.Kicked
	record := &neo.Record{
		Keys:   []string{"stint", "day", "risk", "p.former_ids", "p.id"},
		Values: []any{neo.Params{"reason": "kicked"}, neo.Date(3), int64(1), []any{"bob"}, "ann"},
	}
	got, err := neo.Value[testRow]([]*neo.Record{record}, nil)
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(err, diff)
	}
}

func TestAMissingColumnOrAWrongTypeIsAnError(t *testing.T) {
	keys := []string{"id", "former_ids", "risk", "day", "stint"}
	for want, record := range map[string]*neo.Record{
		`and not "stint"`:      {Keys: keys[:4], Values: make([]any, 4)},
		`column "id"`:          {Keys: keys, Values: []any{int64(7), nil, nil, nil, nil}},
		`column "former_ids"`:  {Keys: keys, Values: []any{nil, []any{true}, nil, nil, nil}},
		`property "known_at":`: {Keys: keys, Values: []any{nil, nil, nil, nil, neo.Params{"known_at": "today"}}},
	} {
		if _, err := neo.Rows[testRow]([]*neo.Record{record}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %s", err, want)
		}
	}
}
