package learn

import (
	"errors"

	"guildgraph/game"
	"guildgraph/internal/identity"
	"guildgraph/learn/internal/risk"
)

// cascadesModel is the key of the cascades in Results.Models.
const cascadesModel = "cascades"

// Cascades says who would follow whom out of their guild, as of one run's
// cutoff. It is safe for concurrent use.
type Cascades struct {
	cascades *risk.Cascades
}

// OpenCascades reads a run's stored cascades.
func OpenCascades(results *game.Results) (*Cascades, error) {
	data, ok := results.Models[cascadesModel]
	if !ok {
		return nil, errors.New("the run holds no cascades")
	}
	c, err := risk.UnmarshalCascades(data, identity.Moves{Players: results.PresentPlayers, Guilds: results.PresentGuilds})
	if err != nil {
		return nil, err
	}
	return &Cascades{c}, nil
}

// Of returns what is expected if the players all leave. For one player, ExpectedLoss times
// their quit risk is their value at risk. It ignores repeats, and players who were not active
// members at the cutoff. If stays is not nil, it also ignores the leavers and followers for
// whom that is false, such as those who have changed guild since the run.
func (c *Cascades) Of(players []string, stays func(id string) bool) game.Cascade {
	return c.cascades.Of(players, stays)
}

// Choose picks at most size of the members in quitRisks, each time the one whose staying adds most
// value to those picked before. The first one's gain is their value at risk. stays is as in Of.
func (c *Cascades) Choose(quitRisks map[string]float64, size int, stays func(id string) bool) (players []string, gains []float64) {
	return c.cascades.Choose(quitRisks, size, stays)
}

// Values returns what each player who was active at the cutoff is worth.
func (c *Cascades) Values() map[string]float64 { return c.cascades.ValuesByPlayer() }
