package feeds

import (
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/lists"
)

// need is what some scores need of the logs.
type need struct {
	scores []string
	// met reports whether a feed that runs use gives it, and lacking says what holds if none does.
	met     func(*feed) bool
	lacking string
	// additions are what a server that lacks it would gain from each kind.
	additions []game.Addition
}

func showsZones(f *feed) bool {
	return (f.kind == game.Census || f.kind == game.Sessions) && f.has(zoneColumn)
}

func showsHours(f *feed) bool { return f.kind == game.Census || f.kind == game.Sessions }

func showsPlay(f *feed) bool {
	if f.kind != game.PlayerPortraits || len(f.days) < 2 {
		return showsHours(f) || f.kind == game.Interactions && f.period == 1 && f.last().rows >= minRows
	}
	for name, c := range f.last().columns {
		if c.numbers != nil && f.has(name) {
			return true
		}
	}
	return false
}

var needs = []need{
	{
		scores:    []string{"quit_risk", "collapse_risk", "recommended"},
		met:       func(f *feed) bool { return f.statesGuilds() && !f.doubtsGuilds() },
		lacking:   "no sound log says who is in which guild",
		additions: []game.Addition{{Kind: game.Rosters, Adds: "quit risk, damage and guild recommendations"}},
	},
	{
		scores:  []string{"stage", "lapse_risk", "return_chance"},
		met:     showsPlay,
		lacking: "no sound log says who plays",
		additions: []game.Addition{
			{Kind: game.PlayerPortraits, Adds: "stages, lapse risk and return chance, given a number that rises with play, such as points, each day"},
		},
	},
	{
		scores:  []string{"damage_if_quit", "clustering", "weighted_degree"},
		met:     func(f *feed) bool { return showsZones(f) || f.kind == game.Interactions || f.kind == game.Friends },
		lacking: "no sound log says who plays with whom, so damage can only be inferred from shared moves",
		additions: []game.Addition{
			{Kind: game.Interactions, Adds: "observed friends, for damage, whom to ask and recommendations"},
			{Kind: game.Friends, Adds: "the same, from the game's friend lists"},
		},
	},
	{
		scores:    []string{"usual_hours"},
		met:       showsHours,
		lacking:   "no sound log says when players are online",
		additions: []game.Addition{{Kind: game.Sessions, Adds: "exact days and hours of play and, with zones, who plays with whom"}},
	},
	{
		scores:    []string{"spend"},
		met:       func(f *feed) bool { return f.kind == game.Purchases },
		lacking:   "no sound log of purchases, so each player is worth 1 unless model.value_column is set",
		additions: []game.Addition{{Kind: game.Purchases, Adds: "value at risk in money, and not in players"}},
	},
}

// Support says which scores the feeds support, and what each kind that the server lacks would add.
func (v *Verdict) Support() (scores []game.ScoreSupport, additions []game.Addition) {
	additions = []game.Addition{}
	for _, n := range needs {
		used := slices.DeleteFunc(slices.Clone(v.feeds), func(f *feed) bool { return v.dropsAll(f) || !n.met(f) })
		if len(used) > 0 {
			kinds := lists.Map(used, func(f *feed) string { return f.kind.String() })
			scores = append(scores, game.ScoreSupport{Scores: n.scores, Supported: true, Basis: "from " + strings.Join(kinds, ", ")})
			continue
		}
		scores = append(scores, game.ScoreSupport{Scores: n.scores, Basis: n.lacking})
		for _, a := range n.additions {
			if !slices.ContainsFunc(v.feeds, func(f *feed) bool { return f.kind == a.Kind && f.state == game.FeedFailing }) {
				additions = append(additions, a)
			}
		}
	}
	return scores, additions
}
