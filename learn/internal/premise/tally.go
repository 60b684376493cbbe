package premise

import (
	"fmt"

	"guildgraph/game"
	"guildgraph/internal/estimate"
)

// tally holds one event's outcomes by guild or by friend, since those within one are not independent.
type tally struct{ met, matched []estimate.Group }

func withCase(g estimate.Group, outcome float64) estimate.Group {
	return estimate.Group{Sum: g.Sum + outcome, Cases: g.Cases + 1}
}

// add counts a player who met the event, beside the share of their matches who left the game.
func (t *tally) add(g int, gone bool, matchedRate float64) {
	for len(t.met) <= g {
		t.met, t.matched = append(t.met, estimate.Group{}), append(t.matched, estimate.Group{})
	}
	t.met[g], t.matched[g] = withCase(t.met[g], estimate.One(gone)), withCase(t.matched[g], matchedRate)
}

var wording = [events]struct{ name, met, others string }{
	join:        {"join", "joined a guild", "stayed in none"},
	quit:        {"quit", "left a guild", "stayed in theirs"},
	collapse:    {"collapse", "saw their guild collapse", "did not"},
	friendLapse: {"friend_lapse", "saw their closest friend stop playing", "saw theirs play on"},
}

// association treats each player's matches as one player, which errs towards a wide interval.
func (t *tally) association(e event) game.Association {
	met, matched := estimate.Sample{Groups: t.met, Share: true}, estimate.Sample{Groups: t.matched, Share: true}
	d, words := estimate.Compare(met, matched, estimate.Alpha/float64(events)), wording[e]
	a := game.Association{
		Event: words.name, Cases: met.Cases(), Rate: met.Range().Value, MatchedRate: matched.Range().Value,
		Low: d.Low, High: d.High, Verdict: string(d.Verdict),
	}
	if a.Cases == 0 {
		a.Summary = fmt.Sprintf("No player who %s can be compared yet: it takes three weeks of logs after the event.", words.met)
		return a
	}
	verdict := map[estimate.Verdict]string{
		estimate.Higher: "clearly more", estimate.Lower: "clearly fewer", estimate.Unclear: "no clear difference", estimate.TooFew: "too few to tell",
	}[d.Verdict]
	a.Summary = fmt.Sprintf("Of %d who %s, %.1f%% then left the game, against %.1f%% of equally active players who %s: %s.",
		a.Cases, words.met, 100**a.Rate, 100**a.MatchedRate, words.others, verdict)
	return a
}
