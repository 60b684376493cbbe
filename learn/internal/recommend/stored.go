package recommend

import (
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/packed"
	"guildgraph/learn/internal/ml/gcn"
	"guildgraph/learn/internal/recommend/match"
)

// The key and format of the advisor's bytes in Results.Models. Features may be
// added or reordered freely; a feature whose meaning changes needs a new name.
const (
	storedName   = "recommend"
	storedFormat = 2
	// formatWithoutNames is the first release's, which implied its features by their order.
	formatWithoutNames = 1
)

// stored is the part of an advisor that a run saves. It is encoded as gob, so field names must not change.
type stored struct {
	Options Options
	Schema  match.Schema
	// FeatureNames lists the models' columns, in order.
	FeatureNames    []string
	Cutoff          game.Time
	Players, Guilds []string
	Board           *match.Board
	// Seekers holds each player's profile.
	Seekers   []match.PlayerProfile
	GuildTags [][]string

	// Ranker, Stayer and Net are nil if a rule stands in for them. NoRanker and NoNet say why.
	Ranker          *ranker
	Stayer          *stayModel
	Net             *gcn.Model
	NoRanker, NoNet string
	// Rule names the rule that stands in for a model.
	Rule string
	// GuildEmbeddings is a row-major matrix. Traces are by player, for those in GuildNet's graph.
	GuildEmbeddings []float32
	Traces          [][]float32

	// Totals hold the logarithm of each listed player's softmax denominator. UsualTotal is their mean.
	Totals     []float64
	UsualTotal float64
	// Bars hold, by guild, the priority that a player must exceed to be shown it; nil without a cap.
	Bars []float64
	// Penalties hold, by guild, what Spread takes off the logarithm of its chance; nil in a run of release 1.
	Penalties []float64
	// Boosts hold, by guild, what feedback adds to the logarithm of its chance; nil without feedback. Draw picks the players who do without.
	Boosts []float64
	Draw   string
	// Keeps hold, by guild, the chance that a joiner still plays two weeks on; nil unless that carried over from earlier joins to later ones.
	Keeps     []float64
	UsualKeep float64
	// Shortlists hold, by guild, the likeliest recruits at the cutoff.
	Shortlists [][]game.Player
}

// seekersPerMessage bounds gob's buffers. The profiles are most of the bytes, so they follow the rest in messages of their own.
const seekersPerMessage = 10_000

func (s *stored) marshal() ([]byte, error) {
	data, err := packed.PackStream(storedFormat, func(w io.Writer) error {
		out, rest := gob.NewEncoder(w), *s
		rest.Seekers = nil
		err := errors.Join(out.Encode(&rest), out.Encode(len(s.Seekers)))
		for some := range slices.Chunk(s.Seekers, seekersPerMessage) {
			err = errors.Join(err, out.Encode(some))
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("storing the recommendation model: %w", err)
	}
	return data, nil
}

func (s *stored) unmarshal(data []byte) (err error) {
	if len(data) > 0 && data[0] == formatWithoutNames {
		err = s.unmarshalFirstRelease(data)
	} else {
		err = packed.UnpackStream(storedFormat, data, func(r io.Reader) error { return s.decode(gob.NewDecoder(r)) })
	}
	if err != nil {
		return fmt.Errorf("reading the run's recommendation model: %w", err)
	}
	return nil
}

func (s *stored) decode(in *gob.Decoder) error {
	var count int
	if err := cmp.Or(in.Decode(s), in.Decode(&count)); err != nil {
		return err
	}
	s.Seekers = make([]match.PlayerProfile, 0, len(s.Players))
	for len(s.Seekers) < count {
		var some []match.PlayerProfile
		if err := in.Decode(&some); err != nil {
			return err
		}
		s.Seekers = append(s.Seekers, some...)
	}
	return nil
}

func (s *stored) unmarshalFirstRelease(data []byte) error {
	if err := packed.Unmarshal(formatWithoutNames, data, s); err != nil {
		return err
	}
	s.FeatureNames, s.Rule = s.Schema.FirstReleaseNames(), byMembers.name
	if s.Schema.Ties {
		s.Rule = byTogether.name
	}
	return nil
}
