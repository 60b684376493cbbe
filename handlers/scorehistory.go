package handlers

import (
	"context"
	"slices"
	"time"

	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/handlers/internal/wire"
	"guildgraph/internal/lists"
	"guildgraph/internal/scores"
	"guildgraph/internal/store"
	"guildgraph/internal/store/scorehistory"
)

type pastPlayerScores struct {
	Run          string    `json:"run"`
	Cutoff       time.Time `json:"cutoff"`
	QuitRisk     *float64  `json:"quit_risk"`
	DamageIfQuit *float64  `json:"damage_if_quit"`
	ValueAtRisk  *float64  `json:"value_at_risk"`
	LapseRisk    *float64  `json:"lapse_risk"`
	LapseFromDay int       `json:"lapse_from_day" doc:"The first of the 14 days that lapse_risk is about: 8, or 1 in a run of release 1 or 2. Do not compare across the two."`
}

type pastGuildScores struct {
	Run           string    `json:"run"`
	Cutoff        time.Time `json:"cutoff"`
	Size          int       `json:"size"`
	ActiveMembers int       `json:"active_members"`
	ExpectedQuits *float64  `json:"expected_quits"`
	CollapseRisk  *float64  `json:"collapse_risk"`
}

type playerHistory struct {
	wire.Provenance
	Items []pastPlayerScores `json:"items" doc:"Oldest cutoff first. A score is null where it did not apply or was unknown."`
}

type guildHistory struct {
	wire.Provenance
	Items []pastGuildScores `json:"items" doc:"Oldest cutoff first. A score is null where it was unknown."`
}

type scoreHistoryRoutes struct {
	hub   *live.Hub
	store *store.Store
}

func (h *scoreHistoryRoutes) addTo(api *router) {
	const kept = "It has the last 10 runs, and the last run of each of 30 days and of 26 weeks, and follows renames."
	register(api, route{id: "get-player-history", path: underServer + "/players/{id}/history", tag: "Players", needs: readsGraph,
		summary: "A player's scores by run", details: kept}, h.playerHistory)
	register(api, route{id: "get-guild-history", path: underServer + "/guilds/{id}/history", tag: "Guilds", needs: readsGraph,
		summary: "A guild's scores by run", details: kept}, h.guildHistory)
}

func (h *scoreHistoryRoutes) playerHistory(ctx context.Context, in *wire.IDPath) (playerHistory, error) {
	snap, p, err := h.hub.Player(in.Server, in.ID)
	if err != nil {
		return playerHistory{}, err
	}
	history, err := h.store.Scores.PlayerHistory(ctx, in.Server, p.ID)
	if p.Score != nil {
		published := knownNumbers(scores.Players, p.Score)
		published[scorehistory.LapseFromDay] = float64(snap.Run.Quality.LapseFromDay)
		history = withPublished(history, snap.Run, published)
	}
	return playerHistory{wire.ProvenanceOf(snap), lists.Map(history, func(past game.PastScores) pastPlayerScores {
		return pastPlayerScores{
			Run: past.Run, Cutoff: past.Cutoff, QuitRisk: pastScore(past, scores.QuitRisk.Name), DamageIfQuit: pastScore(past, scores.DamageIfQuit.Name),
			ValueAtRisk: pastScore(past, scores.ValueAtRisk.Name), LapseRisk: pastScore(past, scores.LapseRisk.Name),
			LapseFromDay: max(1, int(past.Scores[scorehistory.LapseFromDay])),
		}
	})}, err
}

func (h *scoreHistoryRoutes) guildHistory(ctx context.Context, in *wire.IDPath) (guildHistory, error) {
	snap, g, err := h.hub.Guild(in.Server, in.ID)
	if err != nil {
		return guildHistory{}, err
	}
	history, err := h.store.Scores.GuildHistory(ctx, in.Server, g.ID)
	if g.Score != nil {
		published := knownNumbers(scores.Guilds, g.Score)
		published["size"] = float64(g.Score.Size)
		history = withPublished(history, snap.Run, published)
	}
	return guildHistory{wire.ProvenanceOf(snap), lists.Map(history, func(past game.PastScores) pastGuildScores {
		return pastGuildScores{
			Run: past.Run, Cutoff: past.Cutoff, Size: int(past.Scores["size"]), ActiveMembers: int(past.Scores["active_members"]),
			ExpectedQuits: pastScore(past, scores.ExpectedQuits.Name), CollapseRisk: pastScore(past, scores.CollapseRisk.Name),
		}
	})}, err
}

// withPublished adds the published run to a history that lacks it. The nodes get their
// copy a few seconds after a run is published, and a run of release 1 left none.
func withPublished(history []game.PastScores, run *live.Run, published map[string]float64) []game.PastScores {
	if slices.ContainsFunc(history, func(past game.PastScores) bool { return past.Run == run.ID }) {
		return history
	}
	history = append(history, game.PastScores{Run: run.ID, Cutoff: run.Cutoff, Scores: published})
	slices.SortStableFunc(history, func(a, b game.PastScores) int { return a.Cutoff.Compare(b.Cutoff) })
	return history
}

func knownNumbers[T any](table scores.Table[T], item *T) map[string]float64 {
	known := map[string]float64{}
	for _, score := range table {
		if score.Number != nil && score.Number(item) != nil {
			known[score.Name] = *score.Number(item)
		}
	}
	return known
}

func pastScore(past game.PastScores, name string) *float64 {
	if value, ok := past.Scores[name]; ok {
		return &value
	}
	return nil
}
