package pipeline

import (
	"context"
	"log/slog"
	"time"

	"guildgraph/game"
	"guildgraph/internal/failures"
	"guildgraph/internal/identity"
	"guildgraph/internal/store"
	"guildgraph/learn"
)

const day = 24 * time.Hour

// briefSource makes a server's briefs from its stored runs.
type briefSource struct {
	p    *Pipeline
	runs []game.Run // Newest first.
	// standing is read once, if a run has no stored brief.
	standing *game.Standing
}

// addBrief gives a new run's results their brief. Its cutoff need not be the latest. moves lead from present ids to the run's.
func (p *Pipeline) addBrief(ctx context.Context, server string, results *game.Results, history *game.History, moves identity.Moves) error {
	runs, err := p.Store.Runs(ctx, server)
	if err != nil {
		return err
	}
	in := learn.BriefInput{Server: server, Cutoff: history.Cutoff.UTC(), RiskThreshold: p.Config.Brief.RiskThreshold, History: history}
	// A new run is the cure for a damaged one, so it must not depend on reading the old.
	earlierErr := (&briefSource{p: p, runs: runs}).addEarlier(ctx, &in)
	if moves.ApplyToBrief(in.Previous); in.WeekAgo != nil {
		moves.Apply(in.WeekAgo)
	}
	if err := learn.AddBrief(ctx, results, in, p.Model); err != nil {
		return err
	}
	if earlierErr != nil {
		failures.Report(slog.Default(), "brief", "the brief cannot use an earlier run", "server", server, "error", earlierErr)
		addNote(results.Brief, "An earlier run could not be read, so changes or the scorecard are missing.")
		results.Summary.Warnings = append(results.Summary.Warnings, "The brief could not use an earlier run: "+earlierErr.Error())
	}
	return nil
}

func addNote(brief *game.Brief, note string) {
	brief.Servers[0].Notes = append(brief.Servers[0].Notes, note)
}

// addEarlier sets the input's Previous and WeekAgo.
func (s *briefSource) addEarlier(ctx context.Context, in *learn.BriefInput) (err error) {
	if run := previousRun(s.runs, in.Cutoff); run != nil {
		// With a history, this is a new run. It takes over the incidents' ids from the brief that users have seen.
		if in.Previous, err = s.brief(ctx, *run, in.History != nil); err != nil {
			return err
		}
	}
	if run := weekAgoRun(s.runs, in.Cutoff); run != nil {
		if in.WeekAgo, err = store.Of(s.p.Store).Runs.BriefAndMembers(ctx, *run); in.WeekAgo == nil && err == nil {
			in.WeekAgo, err = s.results(ctx, *run, false)
		}
	}
	return err
}

// brief returns a run's stored brief, or makes one as results does.
func (s *briefSource) brief(ctx context.Context, run game.Run, withEarlier bool) (*game.Brief, error) {
	if stored, err := store.Of(s.p.Store).Runs.Brief(ctx, run); stored != nil || err != nil {
		return stored, err
	}
	results, err := s.results(ctx, run, withEarlier)
	if err != nil {
		return nil, err
	}
	return results.Brief, nil
}

// results returns a run's results with their Brief. If the run stored none, it is
// made from the scores, and compared with earlier runs only if withEarlier is set.
func (s *briefSource) results(ctx context.Context, run game.Run, withEarlier bool) (*game.Results, error) {
	results, err := s.p.Store.Results(ctx, run.Server, run.ID)
	if err != nil || results.Brief != nil {
		return results, err
	}
	if s.standing == nil {
		if s.standing, err = store.Of(s.p.Store).Graph.Standing(ctx, run.Server); err != nil {
			return nil, err
		}
	}
	in := learn.BriefInput{Server: run.Server, Cutoff: run.Cutoff, RiskThreshold: s.p.Config.Brief.RiskThreshold, Standing: s.standing}
	if withEarlier {
		if err := s.addEarlier(ctx, &in); err != nil {
			return nil, err
		}
	}
	if err := learn.AddBrief(ctx, results, in, s.p.Model); err != nil {
		return nil, err
	}
	addNote(results.Brief, "An earlier release made this run, so only drains and cascades are found. The next run adds the other incidents.")
	return results, nil
}

// previousRun returns the run that a brief at a cutoff is compared with, or nil. A run
// at the same cutoff is passed over, so that running twice does not erase the day's news.
func previousRun(runs []game.Run, cutoff time.Time) (previous *game.Run) {
	for i, run := range runs {
		switch {
		case run.State == game.Held || !run.Cutoff.Before(cutoff):
		case run.State == game.Published: // Any later ones were rolled back.
			return &runs[i]
		case previous == nil || run.Cutoff.After(previous.Cutoff):
			previous = &runs[i]
		}
	}
	return previous
}

// weekAgoRun returns the once-published run that is nearest to a week before a cutoff, from one day to two weeks before, or nil.
func weekAgoRun(runs []game.Run, cutoff time.Time) (nearest *game.Run) {
	miss := func(run *game.Run) time.Duration { return (cutoff.Sub(run.Cutoff) - 7*day).Abs() }
	for i := range runs {
		// The hour of slack is for days on which the clocks change.
		run, age := &runs[i], cutoff.Sub(runs[i].Cutoff)
		if run.State != game.Held && age >= day-time.Hour && age <= 14*day+time.Hour && (nearest == nil || miss(run) < miss(nearest)) {
			nearest = run
		}
	}
	return nearest
}
