package learn

import (
	"crypto/sha256"
	"encoding/json"
	"errors"

	"github.com/fxamacker/cbor/v2"

	"guildgraph/game"
	"guildgraph/internal/packed"
	"guildgraph/learn/internal/recommend"
	"guildgraph/learn/internal/risk"
)

// FittedModels is the key, in a run's Results.Models, of what a later run takes as Options.Fitted.
const FittedModels = "fitted"

const (
	// fittedFormat must go up with any change to features or training, so that no run takes over the models of other code.
	fittedFormat = 1
	// settledDays is the age of a log from which one more day teaches the models little. From then on they are fitted weekly.
	settledDays = 8 * week
)

// fitDay returns the cutoff at which the models for a cutoff are fitted, or 0 if they are fitted anew every day.
// The weeks count from the log's first day, so a game's servers do not all train on one morning.
func (o Options) fitDay(h *game.History, cutoff game.Day) game.Day {
	age := int(cutoff - h.Days[0].Day)
	if age < settledDays || o.Name != string(risk.Default) {
		return 0
	}
	day := cutoff - game.Day(age%week)
	then, now := h.Before(day), h.Before(cutoff)
	if then.Kinds() != now.Kinds() || len(then.Columns) != len(now.Columns) {
		return 0 // A new kind of log, or a new column, counts from its first day.
	}
	return day
}

// guildFitDay returns the fit day of the recommender, or 0 on a server with so few joins that it learns from each day's.
func guildFitDay(h *game.History, fitDay game.Day) game.Day {
	if fitDay == 0 || !recommend.HasEnoughJoins(h.Before(fitDay)) {
		return 0
	}
	return fitDay
}

// fitted is what the runs of one week share.
type fitted struct {
	// Digest is that of everything that went into it.
	Digest [sha256.Size]byte
	Risk   *riskModels
	Guilds *recommend.Fit
}

// riskModels are the models of risk, with how they did on the weeks before they were fitted.
type riskModels struct {
	risk.Models
	Quality  []game.ModelQuality
	Warnings []string
}

// earlierFit returns Options.Fitted if it is just what training on the fit day would give. Otherwise it returns only the digest.
func (o Options) earlierFit(h *game.History, day game.Day) (fitted, error) {
	settings, err := json.Marshal(o)
	if err != nil {
		return fitted{}, err
	}
	hash := sha256.New()
	out := cbor.NewEncoder(hash)
	err = out.Encode(settings)
	for _, p := range append([]Peer{{History: h}}, o.Peers...) {
		past := *p.History.Before(day)
		days := past.Days
		past.Days = nil // They go one by one, since the encoder holds what it is given in memory.
		err = errors.Join(err, out.Encode(p.Server), out.Encode(past))
		for i := range days {
			err = errors.Join(err, out.Encode(&days[i]))
		}
	}
	var earlier fitted
	digest := [sha256.Size]byte(hash.Sum(nil))
	if packed.Unmarshal(fittedFormat, o.Fitted, &earlier) != nil || earlier.Digest != digest {
		return fitted{Digest: digest}, err
	}
	return earlier, err
}
