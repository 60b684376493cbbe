package wire

import (
	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/internal/scores"
)

// Scores is what a run says of a player. Where Status is not "scored", it says why some are null.
type Scores struct {
	Status           string      `json:"status" enum:"scored,no_guild,inactive,new,no_run,unknown" doc:"scored: an active guild member. no_guild: active and in no guild at the cutoff, so only lapse_risk applies. inactive: not seen in the 14 days before the cutoff. new: first seen after it. no_run: the server has no published run. unknown: not in the graph."`
	Moved            bool        `json:"moved" doc:"They have joined, left or changed guild since the cutoff. The scores about their old guild are then null in lists, networks and cascades."`
	QuitRisk         *float64    `json:"quit_risk" doc:"The probability that a quit becomes known in the 7 days after the cutoff."`
	DamageIfQuit     *float64    `json:"damage_if_quit" doc:"How many are expected to follow them out. It tells who leaves first, not who causes it."`
	ExpectedDamage   *float64    `json:"expected_damage" doc:"quit_risk × damage_if_quit."`
	ValueAtRisk      *float64    `json:"value_at_risk" doc:"quit_risk × the value of the player and of those expected to follow."`
	LapseRisk        *float64    `json:"lapse_risk" doc:"The probability of no play from the 8th to the 21st day after the cutoff. In a run of release 1 or 2, from the 1st to the 14th."`
	LapseValueAtRisk *float64    `json:"lapse_value_at_risk" doc:"lapse_risk × the player's own value."`
	Stage            *game.Stage `json:"stage" enum:"playing,occasional,away,gone" doc:"At the cutoff. playing: on 3 of the last 14 days, one of them in the last 3. occasional: less, but in the last 7. away: last played 7 to 28 days ago. gone: longer. Null if the logs cannot tell."`
	ReturnChance     *float64    `json:"return_chance" doc:"For a player who is away, the probability of playing in the 14 days after the cutoff."`
	BestContact      *string     `json:"best_contact" doc:"For a player who is away, the id of the playing friend or guildmate who is closest to them."`
	DamageInferred   bool        `json:"damage_inferred" doc:"The damage scores rest on companions inferred from shared guilds and moves, since the logs show nobody playing together."`
	HeldOut          bool        `json:"held_out" doc:"A running campaign holds them out, to compare with those whom it looks after. Do not contact them."`
	Unknown
}

// Unknown says which scores are null because the logs cannot support them or the player has moved.
type Unknown struct {
	UnknownScores  []string `json:"unknown_scores" doc:"The scores that cannot be known, and so are null."`
	UnknownReasons []string `json:"unknown_reasons" doc:"Why, in the same order."`
}

// UnknownOf takes the reasons by the name of the score.
func UnknownOf(reasons map[string]string) Unknown {
	return Unknown{scores.UnknownScores(reasons), scores.UnknownReasons(reasons)}
}

// ScoresOf returns the scores that apply to a player's present guild. It takes nil for a player who is not known.
func ScoresOf(snap *live.Snapshot, p *live.Player) Scores {
	if p == nil {
		return scoresOf(snap, nil, nil)
	}
	return scoresOf(snap, p, p.Current)
}

func scoresOf(snap *live.Snapshot, p *live.Player, s *game.PlayerScore) Scores {
	out := Scores{Status: playerStatus(snap, p), HeldOut: p != nil && snap.Outreach.HeldOut[p.ID]}
	var unknown map[string]string
	if s != nil {
		out.Moved, out.QuitRisk, out.LapseRisk, unknown = p.Moved(), scores.QuitRisk.Number(s), scores.LapseRisk.Number(s), s.Unknown
		out.DamageIfQuit, out.ExpectedDamage, out.DamageInferred = scores.DamageIfQuit.Number(s), scores.ExpectedDamage.Number(s), s.Inferred
		out.ValueAtRisk, out.LapseValueAtRisk = scores.ValueAtRisk.Number(s), scores.LapseValueAtRisk.Number(s)
	}
	if p != nil && p.Play != nil {
		out.Stage, out.ReturnChance, out.BestContact = OrNull(p.Play.Stage), p.Play.ReturnChance, OrNull(p.Play.BestContact)
		unknown = scores.WithUnknown(unknown, game.UnknownStage, p.Play.WhyNoStage)
	}
	out.Unknown = UnknownOf(unknown)
	return out
}

func playerStatus(snap *live.Snapshot, p *live.Player) string {
	switch {
	case p == nil:
		return "unknown"
	case snap.Run == nil:
		return "no_run"
	case p.Score == nil && !p.FirstSeen.Before(snap.Run.Cutoff):
		return "new"
	case p.Score == nil:
		return "inactive"
	case p.Score.QuitRisk == nil:
		return "no_guild"
	}
	return "scored"
}

// PlayerRisk is a player's scores with their reasons.
type PlayerRisk struct {
	ID            string  `json:"id"`
	Guild         *string `json:"guild" doc:"Their guild now."`
	GuildAtCutoff *string `json:"guild_at_cutoff" doc:"The guild that the scores are about. If it differs from guild, they have moved since."`
	Scores
	Explanation
	LapseExplanation
}

// LapseExplanation is an Explanation of lapse_risk.
type LapseExplanation struct {
	LapseReasons       []string  `json:"lapse_reasons" doc:"Plain sentences about lapse_risk, strongest first. The other lapse_reason_ lists run parallel to this."`
	LapseReasonCodes   []string  `json:"lapse_reason_codes"`
	LapseReasonValues  []float64 `json:"lapse_reason_values"`
	LapseReasonEffects []float64 `json:"lapse_reason_effects" doc:"Above 0 for what raises the risk, and below 0 for what lowers it."`
}

func explainLapse(reasons []game.Reason) LapseExplanation {
	e := Explain(reasons)
	return LapseExplanation{e.Reasons, e.ReasonCodes, e.ReasonValues, e.ReasonEffects}
}

// RiskOf returns all that the run says of a player, even if they have moved since. It takes nil for a player who is not known.
func RiskOf(snap *live.Snapshot, id string, p *live.Player) PlayerRisk {
	if p == nil {
		return PlayerRisk{ID: id, Scores: ScoresOf(snap, nil), Explanation: Explain(nil), LapseExplanation: explainLapse(nil)}
	}
	return riskOf(snap, p, p.Score)
}

func riskOf(snap *live.Snapshot, p *live.Player, score *game.PlayerScore) PlayerRisk {
	risk := PlayerRisk{ID: p.ID, Guild: OrNull(p.Guild), Scores: scoresOf(snap, p, score)}
	var reasons, lapseReasons []game.Reason
	if score != nil {
		risk.GuildAtCutoff, reasons, lapseReasons = OrNull(score.Guild), score.Reasons, score.LapseReasons
	}
	risk.Explanation, risk.LapseExplanation = Explain(reasons), explainLapse(lapseReasons)
	return risk
}

// Person is a player as an item of a larger answer.
type Person struct {
	ID        string  `json:"id"`
	Name      string  `json:"name,omitempty"`
	Guild     *string `json:"guild"`
	GuildName string  `json:"guild_name,omitempty"`
	Scores
}

// PersonOf takes any id, known or not.
func PersonOf(snap *live.Snapshot, id string) Person {
	p := snap.Player(id)
	who := Person{ID: id, Name: PlayerName(snap, id), Scores: ScoresOf(snap, p)}
	if p != nil {
		who.Guild, who.GuildName = OrNull(p.Guild), GuildName(snap, p.Guild)
	}
	return who
}

// Fit is how well a player and a guild would suit each other.
type Fit struct {
	Score      float64  `json:"score"`
	StayChance float64  `json:"stay_chance" doc:"The chance that, having joined, they are still there two weeks on."`
	Tags       []string `json:"tags"`
	Explanation
}

// FitOf returns a recommendation's scores and reasons.
func FitOf(r game.Recommendation) Fit {
	return Fit{r.Score, r.StayChance, OrEmpty(r.Tags), Explain(r.Reasons)}
}
