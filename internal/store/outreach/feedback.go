package outreach

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"time"

	"guildgraph/game"
	"guildgraph/internal/identity"
	"guildgraph/internal/lists"
	"guildgraph/internal/store/catalog"
	"guildgraph/internal/store/lookup"
	"guildgraph/internal/store/neo"
	"guildgraph/internal/store/tombstone"
)

// AddFeedback stores responses to a server's recommendations, and counts those that
// were new. It leaves out those of players who have been forgotten.
func (s *Store) AddFeedback(ctx context.Context, server string, feedback []game.Feedback) (added int, err error) {
	row := func(f game.Feedback, players, guilds identity.Tenures) neo.Params {
		id, at := feedbackID(f), game.TimeOf(f.At)
		f.Player, f.Guild = players.Holder(f.Player, at), guilds.Holder(f.Guild, at)
		return neo.Params{
			"id": id, "recommendation": f.Recommendation, "event": string(f.Event),
			"guild": neo.OrNull(f.Guild), "at": neo.Datetime(f.At), "player": neo.OrNull(f.Player),
			"experiment": neo.OrNull(f.Experiment), "arm": neo.OrNull(f.Arm), "model": f.Model,
		}
	}
	err = s.client.Transact(ctx, neo.Write, server, func(t neo.Tx) error {
		forgotten, err := tombstone.Lock(t)
		if err != nil {
			return err
		}
		// While a server is dropped or being restored, it has no tombstones to go by.
		if _, err := catalog.ReadIn(t); err != nil {
			return err
		}
		table, _, err := lookup.IdentitiesIn(t)
		if err != nil {
			return err
		}
		kept, players, guilds := []neo.Params{}, table.Players.Tenures(), table.Guilds.Tenures()
		for _, f := range feedback {
			// An id that only the erased have had leads to nobody.
			if _, known := players[f.Player]; !forgotten.Has(f.Player) && (known || !forgotten.Covers(f.Player, game.Undated)) {
				kept = append(kept, row(f, players, guilds))
			}
		}
		changed, err := t.Count("serve/add_feedback", neo.Params{"rows": kept})
		if err != nil {
			return err
		}
		added = changed.NodesCreated()
		if slices.ContainsFunc(feedback, func(f game.Feedback) bool { return f.Event.Excludes() }) {
			return reviseOutreach(t)
		}
		return nil
	})
	return added, err
}

// rejectionPrefix starts the id of a rejection or a dismissal, so that the index of ids finds them among the far commoner other events.
const rejectionPrefix = "rejected:"

func feedbackID(f game.Feedback) string {
	hash := sha256.Sum256([]byte(f.Recommendation + " " + string(f.Event) + " " + f.Guild))
	id := base64.RawURLEncoding.EncodeToString(hash[:18])
	if f.Event.Excludes() {
		return rejectionPrefix + id
	}
	return id
}

// Rejections returns the latest rejection of each player by each guild since some time.
func (s *Store) Rejections(ctx context.Context, server string, since time.Time) ([]game.Rejection, error) {
	return neo.Rows[game.Rejection](s.client.Read(ctx, server, "serve/rejections", neo.Params{"prefix": rejectionPrefix, "since": neo.Datetime(since)}))
}

type feedbackRow struct {
	Server   string
	Feedback game.Feedback
}

// Feedback returns an experiment's feedback, by server. If a database fails, it
// returns what the others hold and the error.
func (s *Store) Feedback(ctx context.Context, experiment string) (map[string][]game.Feedback, error) {
	rows, err := neo.ReadByServer[feedbackRow](ctx, s.client, nil, "serve/feedback", neo.Params{"experiment": experiment})
	feedback := map[string][]game.Feedback{}
	for _, row := range rows {
		feedback[row.Server] = append(feedback[row.Server], row.Feedback)
	}
	return feedback, err
}

// FeedbackIn returns a server's feedback within a span.
func (s *Store) FeedbackIn(ctx context.Context, server string, from, to time.Time) ([]game.Feedback, error) {
	rows, err := neo.Rows[feedbackRow](s.client.Read(ctx, server, "load/feedback", neo.Params{"from": neo.Datetime(from), "to": neo.Datetime(to)}))
	return lists.Map(rows, func(row feedbackRow) game.Feedback { return row.Feedback }), err
}
