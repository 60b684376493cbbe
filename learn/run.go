package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"guildgraph/game"
	"guildgraph/internal/intern"
	"guildgraph/internal/packed"
	"guildgraph/internal/panics"
	"guildgraph/internal/progress"
	"guildgraph/learn/internal/recommend"
	"guildgraph/learn/internal/timeline"
)

var errNoDays = errors.New("the logs have no dated row before the cutoff")

// Run trains on a history, and scores the players and guilds active at its cutoff.
func Run(ctx context.Context, whole *game.History, o Options) (*game.Results, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	whole = whole.WithoutHoles()
	h, o := o.withoutIgnored(whole)
	if len(h.Days) == 0 {
		return nil, errNoDays
	}
	day, models := o.fitDay(h, h.Calendar.Day(h.Cutoff)), fitted{}
	if day != 0 {
		var err error
		if models, err = o.earlierFit(h, day); err != nil {
			return nil, err
		}
	}
	results, trained, err := train(ctx, h, whole, o, day, &models)
	if err != nil {
		return nil, err
	}
	if day != 0 {
		if results.Models[FittedModels], err = packed.Marshal(fittedFormat, &models); err != nil {
			return nil, err
		}
	}
	addNewcomerRetention(h, results)
	if err := addRecommendations(ctx, trained, o, results); err != nil {
		return nil, err
	}
	results.Summary.Warnings = append(results.Summary.Warnings, o.ignoreWarnings(whole)...)
	return results, nil
}

// smallServer is the most players for which both sets of models train at once. There each
// leaves cores idle, and on a larger server their memory would add up.
const smallServer = 20_000

// train fits the models that are missing, at the fit day or with 0 at the cutoff, and scores the risks.
func train(ctx context.Context, h, whole *game.History, o Options, fitDay game.Day, models *fitted) (results *game.Results, trained recommend.Trained, _ error) {
	group, ctx := errgroup.WithContext(ctx)
	if len(h.Players) > smallServer {
		group.SetLimit(1)
	}
	// Only one of the two reports its progress at a time.
	var scored atomic.Bool
	afterRisk := progress.With(ctx, func(step string, done, total int64) {
		if scored.Load() {
			progress.Report(ctx, step, done, total)
		}
	})
	group.Go(func() error {
		defer scored.Store(true)
		return panics.Catch(func() error {
			end := h.Days[len(h.Days)-1].Day + 1
			r, err := newReplay(ctx, h, whole, o, replayPlan{cutoffs: []game.Day{end}, fitDays: []game.Day{cmp.Or(fitDay, end)}, models: models.Risk, explained: true})
			if err == nil {
				models.Risk = r.models
				results, err = r.results(ctx, h, o)
			}
			return err
		})
	})
	group.Go(func() error {
		return panics.Catch(func() (err error) {
			config := o.recommendConfig()
			config.FitDay, config.Models = guildFitDay(h, fitDay), models.Guilds
			if trained, err = recommend.Train(afterRisk, h, config); err == nil && config.FitDay != 0 {
				models.Guilds = trained.Models()
			}
			return err
		})
	})
	err := group.Wait()
	return results, trained, err
}

// results returns what a run's only forecast says.
func (r *replay) results(ctx context.Context, h *game.History, o Options) (*game.Results, error) {
	forecast := r.forecasts[0]
	players, guilds := r.learner.Scores(r.state, forecast), r.learner.GuildScores(r.state, forecast)
	importance, err := r.learner.Explain(ctx, r.state, forecast, players, guilds)
	if err != nil {
		return nil, err
	}
	texts, unknowns := intern.Strings{}, intern.Maps{}
	for i := range players {
		p := &players[i]
		p.Unknown = unknowns.Of(p.Unknown)
		for _, reasons := range [][]game.Reason{p.Reasons, p.LapseReasons} {
			for j := range reasons {
				texts.Share(&reasons[j].Text)
			}
		}
	}
	slices.SortFunc(players, func(a, b game.PlayerScore) int { return cmp.Compare(a.ID, b.ID) })
	slices.SortFunc(guilds, func(a, b game.GuildScore) int { return cmp.Compare(a.ID, b.ID) })
	cascades, err := forecast.MarshalCascades(r.state)
	if err != nil {
		return nil, err
	}
	results := &game.Results{
		Players: players, Guilds: guilds, Quits: quits(r.state), Activity: r.lapses.activities(h, r.state),
		Models: map[string][]byte{cascadesModel: cascades},
	}
	results.Summary = summarise(h, results)
	addStages(results, r.state, forecast)
	r.models.addQuality(importance, &results.Summary)
	if o.ValueColumn != "" && forecast.Valued() == 0 {
		results.Summary.Warnings = append(results.Summary.Warnings,
			fmt.Sprintf("no active player has a number in the value column %q, so each counts as 1", o.ValueColumn))
	}
	return results, nil
}

func quits(s *timeline.State) []game.Quit {
	ledger, all := s.Ledger(), make([]game.Quit, len(s.Quits))
	for n, i := range s.Quits {
		stint := &s.Stints[i]
		all[n] = game.Quit{
			Player: s.Names.Players[stint.Player], Guild: s.Names.Guilds[stint.Guild],
			At: stint.Until.UTC(), KnownAt: stint.Known.UTC(), Reason: stint.Reason, Damage: ledger.Damage[i],
			Followed: followed(s, ledger.Followed[i]),
		}
		if stint.To != game.NoGuild {
			all[n].To = s.Names.Guilds[stint.To]
		}
	}
	return all
}

// followed lists each friend once, though one may have quit twice, the largest share first.
func followed(s *timeline.State, blames []timeline.Blame) (list []game.Blame) {
	for _, b := range blames {
		name := s.Names.Players[s.Stints[b.Stint].Player]
		i := slices.IndexFunc(list, func(listed game.Blame) bool { return listed.Player == name })
		if i < 0 {
			i = len(list)
			list = append(list, game.Blame{Player: name, Inferred: b.Inferred})
		}
		list[i].Share += b.Share
	}
	slices.SortFunc(list, func(a, b game.Blame) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(a.Player, b.Player))
	})
	return list
}
