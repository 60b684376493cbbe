package live

import (
	"context"
	"errors"

	"guildgraph/game"
	"guildgraph/internal/failures"
	"guildgraph/internal/lists"
	"guildgraph/learn"
)

// Run is a published run, ready to answer.
type Run struct {
	game.Run
	Results *game.Results

	// A model is nil if it cannot be read.
	advisor  *learn.Advisor
	cascades *learn.Cascades
	// storedAdvice names what made the stored recommendations.
	storedAdvice game.Advice
	// trimmed says that the stored recommendations have lost their reasons, so that requests are ranked afresh.
	trimmed bool
	// prepared runs parallel to Results.Players.
	prepared [][]byte
	// plays are by id.
	plays []Play
}

// Play is the part of a player's activity that routes read.
type Play struct {
	ID string
	game.Play
	// WhyNoStage is empty if they have one.
	WhyNoStage string
}

func playOf(a *game.Activity) *Play {
	if a == nil {
		return nil
	}
	return &Play{a.ID, a.Play, a.Unknown[game.UnknownStage]}
}

// Prepare encodes a player's score ahead of time. It is called as a run is
// loaded, so that no request pays for it and memory does not grow with use.
type Prepare func(*Run, *game.PlayerScore, *Play) []byte

// maxPrepared is the largest run whose answers are prepared, at about a kilobyte each.
const maxPrepared = 200_000

// maxWholeLists is the largest run whose lists are kept with their reasons, which take 2 kB a player.
const maxWholeLists = 100_000

func keepOnlyGuilds(p *game.PlayerScore) {
	for i := range p.Recommended {
		p.Recommended[i].Reasons, p.Recommended[i].Tags = nil, nil
	}
}

func (h *Hub) loadRun(ctx context.Context, record game.Run) (*Run, error) {
	var trim func(*game.PlayerScore)
	if record.Quality.ActivePlayers > maxWholeLists {
		trim = keepOnlyGuilds
	}
	results, err := h.store.Runs.Trimmed(ctx, record.Server, record.ID, trim)
	if err != nil {
		return nil, err
	}
	run := &Run{Run: record, Results: results, storedAdvice: sourceOf(results.Summary), trimmed: trim != nil}

	run.prepared = make([][]byte, len(results.Players))
	for i := 0; i < len(results.Players) && len(results.Players) <= maxPrepared; i++ {
		run.prepared[i] = h.prepare(run, &results.Players[i], playOf(results.ActivityOf(results.Players[i].ID)))
	}
	run.plays, results.Activity = lists.Map(results.Activity, func(a game.Activity) Play { return *playOf(&a) }), nil
	if err := run.openModels(); err != nil {
		failures.Report(h.log, "models", "a run's models cannot be read, so only what it stored is served", "server", record.Server, "run", record.ID, "error", err)
	}
	return run, nil
}

func (r *Run) openModels() (err error) {
	var second error
	r.advisor, err = learn.OpenAdvisor(r.Results)
	r.cascades, second = learn.OpenCascades(r.Results)
	if r.Results.Brief == nil {
		learn.AddExpectedLosses(r.Results)
	}
	r.Results.Models = nil // Their bytes are not needed again.
	return errors.Join(err, second)
}

func sourceOf(summary game.Summary) game.Advice {
	for _, q := range summary.Models {
		if q.Output == "recommended" && q.Fallback != "" {
			return game.Advice{Model: q.Model, Fallback: q.Fallback}
		}
	}
	return game.Advice{Model: game.DefaultModel}
}

// Cascade says what is expected, as of the run's cutoff, if some players leave.
// Those who have moved since count neither as leavers nor as followers.
func (r *Index) Cascade(players []string) (game.Cascade, error) {
	switch {
	case r.Run == nil:
		return game.Cascade{}, nil
	case r.Run.cascades == nil:
		return game.Cascade{}, ErrNoModels
	}
	return r.Run.cascades.Of(players, func(id string) bool {
		p := r.Player(id)
		return p != nil && !p.Moved()
	}), nil
}
