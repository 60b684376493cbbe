// Package plan chooses whom to contact: the players whose staying, or coming back, is worth most together.
package plan

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/scores"
)

// MaxSize bounds a plan.
const MaxSize = 10_000

// Check says what is wrong with a request, if anything.
func Check(by game.PlanGoal, size int) error {
	if !slices.Contains([]game.PlanGoal{game.PlanByQuit, game.PlanByLapse, game.PlanByReturn}, by) {
		return game.Errorf(game.ErrInvalid, "a plan is by quit, lapse or return, not by %.40q", by)
	} else if size < 1 || size > MaxSize {
		return game.Errorf(game.ErrInvalid, "a plan's size must be from 1 to %d, not %d", MaxSize, size)
	}
	return nil
}

// Player is a player as they stand now, with what the run said of them.
type Player struct {
	ID string
	*game.PlayerStanding
	// Score is nil unless they were active at the cutoff.
	Score *game.PlayerScore
	game.Play
}

// Cascades is the model that what-if uses.
type Cascades interface {
	// Choose picks by marginal gain. follows says who can still follow a leaver out.
	Choose(chances map[string]float64, size int, follows func(id string) bool) (ids []string, gains []float64)
	Values() map[string]float64
}

// Server is what a plan is made from.
type Server struct {
	Name      string
	Run       game.Run
	Players   iter.Seq[Player]
	Cascades  Cascades
	Outreach  game.Outreach
	GuildName func(id string) string
}

// Make returns one server's plan. It leaves out those who are held out, marked or transferred.
func (s Server) Make(by game.PlanGoal, size int, now time.Time) game.Plan {
	stages, note := s.Run.Quality.ToContact()
	chances, players, moved := map[string]float64{}, map[string]Player{}, map[string]bool{}
	for p := range s.Players {
		if p.Score != nil && p.Score.Guild != p.Guild {
			moved[p.ID] = true
		}
		open := !s.Outreach.LeavesAlone(p.ID, p.Guild) && s.Outreach.PlayerMark(p.ID, now) == nil && p.TransferredTo == ""
		if chance := s.chance(p, by); chance != nil && open && (by == game.PlanByReturn || stages.Accepts(p.Stage)) {
			chances[p.ID], players[p.ID] = *chance, p
		}
	}
	var ids []string
	var gains []float64
	if by == game.PlanByQuit {
		ids, gains = s.Cascades.Choose(chances, size, func(id string) bool { return !moved[id] })
	} else {
		ids, gains = largest(chances, s.Cascades.Values(), size)
	}
	plan := game.Plan{Picks: make([]game.Pick, len(ids))}
	for i, id := range ids {
		p := players[id]
		plan.Picks[i] = game.Pick{Server: s.Name, Player: id, Name: p.Portrait[game.AttrName], Chance: chances[id], Gain: gains[i], Reasons: s.reasons(p, by)}
		if p.Guild != "" {
			plan.Picks[i].Guild, plan.Picks[i].GuildName = &p.Guild, s.GuildName(p.Guild)
		}
	}
	if note != "" && by != game.PlanByQuit {
		note = "Nobody can be picked for lapses or returns, since the run cannot tell who plays."
	}
	if note != "" {
		plan.Notes = []string{"On " + s.Name + ": " + note}
	}
	return Join(size, plan)
}

// chance returns nil for a player whom the goal does not concern.
func (s Server) chance(p Player, by game.PlanGoal) *float64 {
	switch {
	case by == game.PlanByReturn && p.PlayerStanding.LastPlayed.Before(s.Run.Cutoff):
		return p.ReturnChance
	// The run's risks are out of date for someone who has moved since, and a campaign would leave them out.
	case p.Score == nil || by == game.PlanByReturn || p.Score.Guild != p.Guild:
		return nil
	case by == game.PlanByLapse:
		return scores.LapseRisk.Number(p.Score)
	}
	return scores.QuitRisk.Number(p.Score)
}

// largest picks by chance times value, since such gains simply add. One whom the run gave no value has the median.
func largest(chances, values map[string]float64, size int) (ids []string, gains []float64) {
	usual := 1.0
	if len(values) > 0 {
		usual = slices.Sorted(maps.Values(values))[len(values)/2]
	}
	all := make(map[string]float64, len(chances))
	for id, chance := range chances {
		value, known := values[id]
		if !known {
			value = usual
		}
		all[id] = chance * value
	}
	ids = slices.SortedFunc(maps.Keys(all), func(a, b string) int {
		return cmp.Or(cmp.Compare(all[b], all[a]), cmp.Compare(chances[b], chances[a]), cmp.Compare(a, b))
	})
	ids = ids[:min(size, len(ids))]
	return ids, lists.Map(ids, func(id string) float64 { return all[id] })
}

func (s Server) reasons(p Player, by game.PlanGoal) []string {
	switch by {
	case game.PlanByQuit:
		return append([]string{}, lists.Map(p.Score.Reasons, scores.ReasonText)...)
	case game.PlanByLapse:
		return append([]string{}, lists.Map(p.Score.LapseReasons, scores.ReasonText)...)
	default:
		reasons := []string{"They last played on " + p.PlayerStanding.LastPlayed.UTC().Format(time.DateOnly)}
		if p.BestContact != "" && !s.Outreach.HeldOut[p.BestContact] {
			reasons = append(reasons, "Player "+p.BestContact+" is the closest to them who still plays")
		}
		return reasons
	}
}

// Join makes one plan of several servers' own. No player follows another across servers, so their gains stand.
func Join(size int, plans ...game.Plan) game.Plan {
	joined := game.Plan{Picks: []game.Pick{}, Notes: []string{}}
	for _, p := range plans {
		joined.Picks, joined.Notes = append(joined.Picks, p.Picks...), append(joined.Notes, p.Notes...)
	}
	slices.SortStableFunc(joined.Picks, func(a, b game.Pick) int { return cmp.Compare(b.Gain, a.Gain) })
	joined.Picks = joined.Picks[:min(size, len(joined.Picks))]
	total := 0.0
	for i := range joined.Picks {
		total += joined.Picks[i].Gain
		joined.Picks[i].Total = total
	}
	return joined
}
