package risk

import (
	"context"
	"errors"
	"slices"

	"guildgraph/game"
	"guildgraph/learn/internal/borrow"
	"guildgraph/learn/internal/features"
	"guildgraph/learn/internal/ml/linear"
	"guildgraph/learn/internal/timeline"
)

// priorEvidence is how many of a server's own cases the built-in prior is worth.
const priorEvidence = 100

// source is a server's examples as of a cutoff.
type source struct {
	*Learner
	name  string
	state *timeline.State
}

// advance reads the days that had ended by an instant. It never goes back.
func (src source) advance(ctx context.Context, now game.Time) (err error) {
	for s := src.state; !s.Done() && src.history.Days[s.Days].End <= now; {
		s.Advance()
		if err := src.Observe(ctx, s); err != nil {
			return err
		}
	}
	src.gaps, err = src.play.Fit(ctx)
	return err
}

// newSource prepares to read another server's history for cutoffs from first on.
func newSource(name string, h *game.History, settings Settings, graph timeline.Settings, first game.Day) source {
	if n := len(h.Days); n > 0 {
		first = min(first, h.Days[n-1].Day+1) // A server that has closed lends its last days.
	}
	settings.Peers = nil
	l := NewLearner(h, settings, first)
	l.budget = borrowedPlayersPerDay
	return source{l, name, timeline.New(h, graph)}
}

// past returns the history that the source has read.
func (src source) past() *game.History { return src.history.Before(src.state.Today.Day + 1) }

// columnsFor picks another server's features. Those that this one had no data for are missing.
func (src source) columnsFor(set features.Set) columns {
	past := src.past()
	c, on := src.columns(set), features.All(past.Names).On(past).Names()
	for j, f := range set {
		if !slices.Contains(on, f.Name) {
			c.at[j] = absent
		}
	}
	return c
}

// peers returns the other servers as they were at the forecast's cutoff. It reads them only when first asked.
func (f *forecaster) peers(ctx context.Context) (ready []source, err error) {
	if f.sources == nil {
		for _, p := range f.settings.Peers {
			f.sources = append(f.sources, newSource(p.Server, p.History, f.settings, f.state.Settings, f.from+MemoryDays))
		}
	}
	for _, src := range f.sources {
		if err := src.advance(ctx, f.state.Now); err != nil {
			return nil, err
		}
		if len(src.examples) > 0 {
			ready = append(ready, src)
		}
	}
	return ready, nil
}

// task is a kind of event to learn.
type task struct {
	// positives and negatives name its cases in messages.
	positives, negatives string
	table                func(source, columns) table
	hyperparameters      func(table) hyperparameters
	prior                *linear.Stored // Or nil.
}

// fit learns a task from the server's own table. While that is thin, it builds on the peers, and they on the prior.
func (f *forecaster) fit(ctx context.Context, output string, job task, own table) (*ensemble, error) {
	if own.cases >= borrow.Enough && own.check("", "") == nil {
		return job.extend(ctx, nil, own)
	}
	var borrowed *ensemble
	if job.prior != nil {
		ridge := job.prior.Bind(portableNames(f.set, f.state))
		borrowed = &ensemble{Members: []member{{Weight: 1, Ridge: ridge, RidgeShare: 1, prior: true}}, Evidence: priorEvidence}
	}
	peers, err := f.peers(ctx)
	if err != nil {
		return nil, err
	}
	var tables []table
	var servers []string
	for _, src := range peers {
		if t := job.table(src, src.columnsFor(f.set)); t.cases > 0 {
			tables, servers = append(tables, t), append(servers, src.name)
		}
	}
	if pooled := poolTables(tables); pooled.check("", "") == nil {
		lent, err := job.extend(ctx, borrowed, pooled)
		if err != nil {
			return nil, err
		}
		lent.Members[len(lent.Members)-1].peers = true
		if harms, err := job.harms(ctx, lent, borrowed, own); err != nil {
			return nil, err
		} else if !harms {
			borrowed = lent
		}
	}
	model, err := job.extend(ctx, borrowed, own)
	if err == nil {
		f.recordBorrowed(output, model, servers)
	}
	return model, err
}

// harms reports whether the server's latest rows speak against its peers: a model
// of its earlier rows predicts them worse with what the peers lent than with the prior alone.
func (job task) harms(ctx context.Context, lent, prior *ensemble, own table) (bool, error) {
	earlier, latest := own.split(len(own.labels) * 2 / 3)
	if latest.cases < minHeldOutPositives {
		return false, nil
	}
	var losses [2]float64
	for i, borrowed := range []*ensemble{lent, prior} {
		model, err := job.extend(ctx, borrowed, earlier)
		if _, thin := errors.AsType[thinDataError](err); thin {
			model = &ensemble{} // It knows only the base rate.
		} else if err != nil {
			return false, err
		}
		losses[i] = latest.loss(model)
	}
	return losses[0] > losses[1], nil
}

// extend fits a table, and averages that with a borrowed model, which may be nil.
// The borrowed model's weight is its share of the evidence, fading to 0 at borrow.Enough.
func (job task) extend(ctx context.Context, borrowed *ensemble, t table) (*ensemble, error) {
	shifted := func(share float64) *ensemble { return borrowed.scaled(levelShift(borrowed.raw(t.x), t), share) }
	if tooThin := t.check(job.positives, job.negatives); tooThin != nil {
		if borrowed == nil {
			return nil, tooThin
		}
		return shifted(1), nil
	}
	cases, share, model := float64(t.cases), 0.0, &ensemble{}
	if borrowed != nil {
		share = borrowed.Evidence / (borrowed.Evidence + cases) * max(0, 1-cases/borrow.Enough)
	}
	if share > 0 {
		model = shifted(share)
	}
	own, err := job.hyperparameters(t).fit(ctx, t)
	if err != nil {
		return nil, err
	}
	own.Weight = 1 - share
	model.Members, model.Evidence = append(model.Members, own), model.Evidence+cases
	if share > 0 {
		// The mean of two different models' log-odds predicts fewer rare events than either does.
		model.Intercept += levelShift(model.raw(t.x), t)
	}
	return model, nil
}

func (f *forecaster) recordBorrowed(output string, model *ensemble, servers []string) {
	b := game.Borrowed{Output: output}
	for _, m := range model.Members {
		if m.peers {
			b.Servers = servers
		}
		if m.peers || m.prior {
			b.Prior, b.Weight = b.Prior || m.prior, b.Weight+m.Weight
		}
	}
	if b.Weight > 0 {
		b.Weight = linear.Round(b.Weight)
		f.Borrowed = append(f.Borrowed, b)
	}
}

// scaleBorrowed records that a model makes up only a share of an output.
func (f *Forecast) scaleBorrowed(output string, share float64) {
	for i := range f.Borrowed {
		if b := &f.Borrowed[i]; b.Output == output {
			b.Weight = linear.Round(b.Weight * share)
		}
	}
	f.Borrowed = slices.DeleteFunc(f.Borrowed, func(b game.Borrowed) bool { return b.Weight == 0 })
}
