// Package campaign picks the players most worth keeping, holds some out, and
// later tells whether looking after the rest made a difference.
package campaign

import (
	"cmp"
	"hash/fnv"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"time"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/scores"
)

// Plan says whom to pick.
type Plan struct {
	Name string
	// Size is how many to pick on each server, those held out included.
	Size int
	// Holdout is each guild's chance of being held out.
	Holdout float64
	// Days is how long outcomes count for.
	Days int
	Seed int64
	// ByLapse picks by lapse value at risk, among members and players in no guild alike.
	ByLapse bool
	// Stages says among whom to pick. If it is nil, that is those who are playing.
	Stages *game.StageFilter
	// FromPlan says that the results hold only the players whom a plan chose.
	FromPlan bool
}

var plainName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$`)

// Check says what is wrong with the plan, if anything.
func (p Plan) Check() error {
	switch {
	case !plainName.MatchString(p.Name):
		return game.Errorf(game.ErrInvalid, "a campaign's name has 1 to 64 letters, digits, dots, hyphens and underscores, unlike %q", p.Name)
	case p.FromPlan && p.Stages != nil:
		return game.Errorf(game.ErrInvalid, "a plan has only those who are playing, so --from-plan takes no --stage")
	case p.Size < 1:
		return game.Errorf(game.ErrInvalid, "--size must be at least 1")
	case !(p.Holdout > 0 && p.Holdout < 1):
		return game.Errorf(game.ErrInvalid, "--holdout must be a share between 0 and 1, such as 0.3")
	case p.Days < lapseDays || p.Days > 366:
		return game.Errorf(game.ErrInvalid, "--days must be from %d to 366", lapseDays)
	}
	return nil
}

// Pick takes those with most value at risk, or lapse value at risk, who have not moved since the run and whom no other campaign holds out.
//
// Whole guilds are held out, since keeping one player keeps their friends too:
// a split within a guild would help those held out, and hide the effect.
// A player in no guild is drawn alone.
func (p Plan) Pick(server game.Server, results *game.Results, now *game.Standing, controls game.Outreach) game.Campaign {
	var picked []game.Enrolment
	stages, note := results.Summary.ToContact()
	if p.Stages != nil {
		stages, note = *p.Stages, ""
	}
	for _, s := range results.Players {
		e := game.Enrolment{Player: s.ID, Guild: s.Guild, LapseRisk: scores.LapseRisk.Number(&s), LapseValueAtRisk: scores.LapseValueAtRisk.Number(&s)}
		member := s.ValueAtRisk != nil && s.QuitRisk != nil
		if member {
			e.QuitRisk, e.ValueAtRisk = *s.QuitRisk, *s.ValueAtRisk
		}
		scored := (member && !p.ByLapse || e.LapseValueAtRisk != nil && p.ByLapse) && !controls.LeavesAlone(s.ID, s.Guild)
		if standing, present := now.Players[s.ID]; scored && present && standing.Guild == s.Guild && stages.Accepts(results.StageOf(s.ID)) {
			e.Notes = notesOn(&s, now)
			picked = append(picked, e)
		}
	}
	slices.SortFunc(picked, func(a, b game.Enrolment) int {
		return cmp.Or(cmp.Compare(p.atRisk(b), p.atRisk(a)), cmp.Compare(a.Player, b.Player))
	})
	picked = picked[:min(len(picked), p.Size)]
	p.holdOut(server.Name, picked)
	return game.Campaign{
		Name: p.Name, Server: server.Name, Run: server.CurrentRun, CreatedAt: time.Now().UTC().Truncate(time.Microsecond),
		Start: server.CompleteUntil, Days: p.Days, Seed: p.Seed, Players: picked, ByLapse: p.ByLapse, Note: note,
	}
}

func notesOn(s *game.PlayerScore, now *game.Standing) *game.EnrolmentNotes {
	return &game.EnrolmentNotes{
		Name: now.Players[s.ID].Portrait[game.AttrName], GuildName: now.Guilds[s.Guild].Portrait[game.AttrName],
		Reasons: lists.Map(s.Reasons, scores.ReasonText), ReasonCodes: lists.Map(s.Reasons, scores.ReasonCode),
		LapseReasons: lists.Map(s.LapseReasons, scores.ReasonText), LapseReasonCodes: lists.Map(s.LapseReasons, scores.ReasonCode),
	}
}

func (p Plan) atRisk(e game.Enrolment) float64 {
	if p.ByLapse {
		return *e.LapseValueAtRisk
	}
	return e.ValueAtRisk
}

// cluster names what a player was drawn with: their guild, or themselves. No id holds a NUL.
func cluster(e game.Enrolment) string { return cmp.Or(e.Guild, "\x00"+e.Player) }

func (p Plan) holdOut(server string, picked []game.Enrolment) {
	held := map[string]bool{}
	for _, e := range picked {
		held[cluster(e)] = false
	}
	name := fnv.New64a()
	_, _ = name.Write([]byte(p.Name + "\x00" + server)) // A hash takes all that it is given.
	random, guilds := rand.New(rand.NewPCG(uint64(p.Seed), name.Sum64())), slices.Sorted(maps.Keys(held))
	random.Shuffle(len(guilds), func(i, j int) { guilds[i], guilds[j] = guilds[j], guilds[i] })
	// Randomized rounding gives a guild the same chance on a small server as on a large one, so servers can be pooled.
	for _, guild := range guilds[:int(p.Holdout*float64(len(guilds))+random.Float64())] {
		held[guild] = true
	}
	for i := range picked {
		picked[i].HeldOut = held[cluster(picked[i])]
	}
}
