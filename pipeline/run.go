package pipeline

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/identity"
	"guildgraph/internal/store"
	"guildgraph/internal/store/lookup"
	"guildgraph/internal/store/publish"
	"guildgraph/internal/store/runstore"
	"guildgraph/learn"
)

// RunRequest asks for one server's run.
type RunRequest struct {
	// Server is by default the one in the settings.
	Server string
	// Cutoff is the first day that the run may not see; nil for all that is complete.
	Cutoff *game.Day
	// Force publishes even if the last day looks wrong.
	Force bool
	// OnlyIfNew gives ErrNothingNew if the newest run had the same logs and settings.
	OnlyIfNew bool
	// FromGraph reads the graph's own nodes and relationships, whoever wrote them, and not
	// the stored logs. After its first such run, a server with no logs is always read so.
	FromGraph bool
}

// ErrNothingNew says that a run would only repeat the last.
var ErrNothingNew = errors.New("nothing is new since the last run")

// Run trains, scores and publishes. A run that is held is no error: its State
// and Reason say so. Its events are queued for the webhooks, and a Dispatcher sends them.
// The exports in the settings follow it, and Checks says if one failed.
func (p *Pipeline) Run(ctx context.Context, request RunRequest) (game.Run, error) {
	request.Server = cmp.Or(request.Server, p.Config.Server)
	defer p.updateExports(ctx, request.Server)
	settings, err := json.Marshal(p.Model)
	if err != nil {
		return game.Run{}, err
	}
	server, err := p.Store.Server(ctx, request.Server)
	// A graph that another program wrote is no server until its first run.
	if err != nil && (!request.FromGraph || !errors.Is(err, game.ErrNotFound)) {
		return game.Run{}, err
	}
	release, err := p.memory.reserve(ctx, p.Config.Runs.MemoryMB, server)
	if err != nil {
		return game.Run{}, err
	}
	defer release()
	lease, err := store.Of(p.Store).Publisher.AcquireRunLease(ctx, request.Server)
	if err != nil {
		return game.Run{}, err
	}
	defer lease.Release()
	// Checked under the lease, since the run that held it may have done the work.
	// Nothing records a change to the graph, so a run from it always counts as new.
	if request.OnlyIfNew && !request.FromGraph && !server.External {
		if err := p.checkNew(ctx, request.Server, settings); err != nil {
			return game.Run{}, err
		}
	}
	if err := lease.Subscribe(ctx, p.Config.Webhooks.Subscriptions(request.Server)); err != nil {
		return game.Run{}, err
	}
	run, results, err := p.compute(ctx, request, lease)
	if err == nil {
		run.Settings = settings
		run, err = lease.Publish(ctx, run, results, p.Config.Runs.Keep)
	}
	if err != nil {
		announceFailure(ctx, lease, err)
	}
	return run, err
}

// RestoreRun makes a stored run current again, or publishes one that was held, and queues
// its events for the webhooks. An empty server is the configured one.
func (p *Pipeline) RestoreRun(ctx context.Context, server, id string) (game.Run, error) {
	server = cmp.Or(server, p.Config.Server)
	defer p.updateExports(ctx, server)
	return store.Of(p.Store).Publisher.Republish(ctx, server, id, p.Config.Webhooks.Subscriptions(server))
}

// compute loads a history, trains and scores.
func (p *Pipeline) compute(ctx context.Context, request RunRequest, lease *publish.RunLease) (game.Run, *game.Results, error) {
	loaded, err := p.load(ctx, request.Server, request.Cutoff, nil, request.FromGraph, lease.LoadGraph)
	if err != nil {
		return game.Run{}, nil, err
	}
	history := loaded.History
	present, err := lookup.Identities(ctx, store.Of(p.Store).DB, request.Server)
	if err != nil {
		return game.Run{}, nil, err
	}
	atCutoff := identity.OfHistory(history)
	if history.FromGraph {
		atCutoff = present // The nodes have present ids, whatever the cutoff.
	}
	model, warnings, err := p.withPeers(ctx, request.Server, history, history)
	if err != nil {
		return game.Run{}, nil, err
	}
	run := game.Run{Cutoff: history.Cutoff.UTC(), Seed: int64(p.Model.Seed), Revision: loaded.Revision}
	anomaly, err := p.holdReason(ctx, request.Server, history)
	if err != nil {
		return game.Run{}, nil, err
	}
	if model.Feedback, model.Excluded, err = p.feedbackBefore(ctx, request.Server, run.Cutoff, atCutoff.Moves(present.Keys())); err != nil {
		return game.Run{}, nil, err
	}
	model.Fitted = p.lastFitted(ctx, request.Server)
	results, err := learn.Run(ctx, history, model)
	if err != nil {
		return game.Run{}, nil, err
	}
	runstore.SetKeys(results, atCutoff.Keys())
	if err := p.addBrief(ctx, request.Server, results, history, atCutoff.Moves(present.Keys())); err != nil {
		return game.Run{}, nil, err
	}
	findings, err := p.findings(ctx, request.Server)
	if err != nil {
		return game.Run{}, nil, err
	}
	for _, note := range slices.Concat(loaded.FeedNotes, findings) {
		addNote(results.Brief, note)
	}
	anomaly, warnings = cmp.Or(anomaly, loaded.Hold), append(warnings, findings...)
	dropPrunedQuits(results, history)
	if !request.Force {
		run.Reason = anomaly
	} else if anomaly != "" {
		warnings = append(warnings, "Published by force: "+anomaly)
	}
	results.Summary.Warnings = slices.Concat(results.Summary.Warnings, warnings, loaded.Warnings)
	results.Summary.FeaturesOff = append(results.Summary.FeaturesOff, loaded.Off...)
	run.Quality = results.Summary
	return run, results, nil
}

// lastFitted returns the models of the newest run, or nil. They only save time, so a run does without any that it cannot read.
func (p *Pipeline) lastFitted(ctx context.Context, server string) []byte {
	runs, err := p.Store.Runs(ctx, server)
	if err != nil || len(runs) == 0 {
		return nil
	}
	fitted, _ := store.Of(p.Store).Runs.Model(ctx, runs[0], learn.FittedModels)
	return fitted
}

// checkNew compares with the newest run and not the current one, so that it neither
// repeats a run that was held nor undoes a restore.
func (p *Pipeline) checkNew(ctx context.Context, name string, settings []byte) error {
	server, err := p.Store.Server(ctx, name)
	if err != nil {
		return err
	}
	runs, err := p.Store.Runs(ctx, name)
	if err != nil {
		return err
	}
	if server.CompleteUntil.IsZero() || len(runs) > 0 && runs[0].Revision == server.Revision &&
		!runs[0].Cutoff.Before(server.CompleteUntil) && bytes.Equal(runs[0].Settings, settings) {
		// The last attempt may have died between publishing and copying its scores.
		return cmp.Or(store.Of(p.Store).Writer.RepairAndWait(ctx, name), ErrNothingNew)
	}
	return nil
}

// dropPrunedQuits leaves out quits whose ties are gone, since their damage would read as 0.
func dropPrunedQuits(results *game.Results, h *game.History) {
	if first := h.Rules.PrunedBefore; first != 0 {
		horizon := h.Calendar.Start(first).UTC()
		results.Quits = slices.DeleteFunc(results.Quits, func(q game.Quit) bool { return q.At.Before(horizon) })
	}
}
