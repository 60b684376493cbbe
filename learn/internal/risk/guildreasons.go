package risk

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"guildgraph/game"
	"guildgraph/learn/internal/features"
)

// minGuildEffect is the smallest effect that is given as a guild's reason: it moves the odds of a quit by 2%.
const minGuildEffect = 0.02

// explainGuilds says why a guild's expected quits for each active member are above the server's, or why they are below.
// quits and traits have a row for each member, in the order of the outlooks. ruleEffect is that of the rule alone.
func (f *Forecast) explainGuilds(sc *features.Scene, guilds []game.GuildScore, quits effects, traits []features.Traits, modelShare float64, ruleEffect func(game.Guild) float64) {
	scores := map[string]*game.GuildScore{}
	for i := range guilds {
		scores[guilds[i].ID] = &guilds[i]
	}
	// Expected quits may have a share of the rule of their own, on top of that in each member's risk.
	ownShare := 1 - f.RuleShares[quitsOutput]
	usual, server, first := floats.Sum(f.guildQuits)/float64(len(traits)), features.CountTraits(traits), 0
	for i, o := range f.Outlooks {
		// A member moves the guild's sum in proportion to their own risk.
		mean := make([]float64, len(quits.set))
		total := 0.0
		for _, row := range o.rows {
			total += f.quit[row]
		}
		for n, row := range o.rows {
			floats.AddScaled(mean, ownShare*f.quit[row]/max(total, math.SmallestNonzeroFloat64), quits.row(first+n))
		}
		direction := math.Copysign(1, f.guildQuits[i]/float64(len(o.rows))-usual)
		var list []game.Reason
		for _, fact := range sc.GuildFacts(o.Guild, features.CountTraits(traits[first:first+len(o.rows)]), server, direction > 0) {
			reason := game.Reason{Code: fact.Code, Value: fact.Value, Text: fact.Text}
			for j, feature := range quits.set {
				if slices.Contains(fact.Topics, feature.Topic) || slices.Contains(fact.Topics, feature.Name) {
					reason.Effect += mean[j]
				}
			}
			if fact.Code == features.RecentLosses {
				reason.Effect += (1 - ownShare*modelShare) * ruleEffect(o.Guild)
			}
			if direction*reason.Effect >= minGuildEffect {
				list = append(list, reason)
			}
		}
		scores[sc.Names.Guilds[o.Guild]].Reasons = strongest(list, guildReasonCount)
		first += len(o.rows)
	}
}
