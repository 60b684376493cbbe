package campaign

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/abtest/followup"
	"guildgraph/internal/estimate"
	"guildgraph/internal/lists"
)

// Findings is what a campaign has shown so far.
type Findings struct {
	Overview
	Ended    bool     `json:"ended" doc:"Every server's logs reach the campaign's end."`
	Complete bool     `json:"complete" doc:"It has ended, and no server's logs miss so many of its days that lapses cannot be told."`
	Quits    Contrast `json:"quits" doc:"Left the guild that they were picked in, of their own accord."`
	Lapses   Contrast `json:"lapses" doc:"No play in the last 14 days observed. It has no cases until the logs cover 14 days."`
	Warnings []string `json:"warnings"`
}

// Contrast compares one outcome between the two sides.
type Contrast struct {
	Treated    Side                `json:"treated"`
	HeldOut    Side                `json:"held_out"`
	Difference estimate.Difference `json:"difference" doc:"Treated less held out, so lower is better."`
	Conclusion string              `json:"conclusion" doc:"The verdict, as a sentence."`
}

// Side is an outcome's rate among the treated, or among those held out.
type Side struct {
	Players int `json:"players"`
	Guilds  int `json:"guilds" doc:"A player in no guild counts as one."`
	Events  int `json:"events"`
	estimate.Range
}

// alpha gives half of the chance of a false positive to quits, and half to lapses.
const alpha = estimate.Alpha / 2

// sides holds each guild's outcomes, by whether it was held out.
type sides map[bool][]estimate.Group

// Analyse pools the parts of a campaign, of which there must be at least one.
func Analyse(ctx context.Context, parts []game.Campaign, read followup.Reader) (Findings, error) {
	a := analysis{Findings: Findings{Overview: overviewOf(parts), Ended: true, Warnings: []string{}}, quits: sides{}, lapses: sides{}}
	for _, part := range parts {
		span := game.Span{From: game.TimeOf(part.Start), To: game.TimeOf(part.Start) + game.Time(part.Days)*game.FullDay}
		f, err := read(ctx, part.Server, lists.Map(part.Players, func(e game.Enrolment) string { return e.Player }), span)
		if err != nil {
			return Findings{}, err
		}
		a.Ended = a.Ended && f.Cutoff >= span.To
		if span.To = min(span.To, f.Cutoff); span.To > span.From {
			a.quits.add(part.Players, func(e game.Enrolment) (bool, bool) {
				return hasQuit(followup.StintsIn(&f, e.Player, e.Guild), span), e.Guild != ""
			})
			a.addLapses(part, f.Days, span)
		}
	}
	a.Complete = a.Ended && !a.tooFewDays
	a.Quits, a.Lapses = a.quits.contrast("quit"), a.lapses.contrast("lapsed")
	if len(a.lapses) == 0 && (a.Ended || a.noSightings) {
		a.Lapses.Conclusion = fmt.Sprintf("Who lapsed cannot be told: that takes %d days of logs that show who played.", lapseDays)
	}
	return a.Findings, nil
}

type analysis struct {
	Findings
	quits, lapses sides
	// These say why some server's lapses are left out.
	tooFewDays, noSightings bool
}

func hasQuit(stints []game.Stint, span game.Span) bool {
	return slices.ContainsFunc(stints, func(s game.Stint) bool { return s.Reason == game.Left && span.Contains(game.TimeOf(s.KnownAt)) })
}

func (a *analysis) addLapses(part game.Campaign, days []game.FollowUpDay, span game.Span) {
	if len(days) > 0 && !showsPlay(days) {
		a.noSightings = true
		a.Warnings = append(a.Warnings, fmt.Sprintf("The logs of server %q do not show who plays, so its lapses are left out.", part.Server))
		return
	}
	observed := observedTime(days, span)
	from, enough := lapseStart(observed)
	if missing := (span.To - span.From - totalTime(observed) + game.FullDay/2) / game.FullDay; missing > 0 {
		effect := "They do not count towards a lapse"
		if !enough {
			effect = fmt.Sprintf("Its lapses are left out until the logs cover %d", lapseDays)
		}
		a.Warnings = append(a.Warnings, fmt.Sprintf("The logs of server %q miss %d of the campaign's days. %s, and quits on them may be missed.", part.Server, int(missing), effect))
	}
	if !enough {
		a.tooFewDays = true
		return
	}
	a.lapses.add(part.Players, func(e game.Enrolment) (bool, bool) {
		return hasLapsed(days, e.Player, game.Span{From: from, To: span.To})
	})
}

// add counts the players whose outcome is known.
func (s sides) add(players []game.Enrolment, outcome func(game.Enrolment) (happened, known bool)) {
	s.addAmounts(players, func(e game.Enrolment) (float64, bool) {
		happened, known := outcome(e)
		return estimate.One(happened), known
	})
}

func (s sides) addAmounts(players []game.Enrolment, outcome func(game.Enrolment) (amount float64, known bool)) {
	groups, held := map[string]estimate.Group{}, map[string]bool{}
	for _, e := range players {
		if amount, known := outcome(e); known {
			key := cluster(e)
			g := groups[key]
			groups[key], held[key] = estimate.Group{Sum: g.Sum + amount, Cases: g.Cases + 1}, e.HeldOut
		}
	}
	for _, guild := range slices.Sorted(maps.Keys(groups)) {
		s[held[guild]] = append(s[held[guild]], groups[guild])
	}
}

func (s sides) contrast(verb string) Contrast {
	treated, heldOut := estimate.Sample{Groups: s[false], Share: true}, estimate.Sample{Groups: s[true], Share: true}
	c := Contrast{Treated: sideOf(treated), HeldOut: sideOf(heldOut), Difference: estimate.Compare(treated, heldOut, alpha)}
	switch d := c.Difference; {
	case c.Treated.Players+c.HeldOut.Players == 0:
		c.Conclusion = fmt.Sprintf("It is too early to tell who %s: sync the logs of the days since.", verb)
	case d.Verdict == estimate.TooFew:
		c.Conclusion = fmt.Sprintf("There are too few to tell: each side needs 10 guilds, and about 5 players who %s.", verb)
	case d.Verdict == estimate.Unclear:
		c.Conclusion = fmt.Sprintf("No clear difference in who %s: it lies between %+.1f and %+.1f per 100 players.", verb, 100**d.Low, 100**d.High)
	case d.Verdict == estimate.Lower:
		c.Conclusion = fmt.Sprintf("Fewer of the treated %s: %.1f to %.1f fewer per 100 players.", verb, -100**d.High, -100**d.Low)
	default:
		c.Conclusion = fmt.Sprintf("More of the treated %s: %.1f to %.1f more per 100 players.", verb, 100**d.Low, 100**d.High)
	}
	return c
}

func sideOf(s estimate.Sample) Side {
	side := Side{Players: s.Cases(), Guilds: len(s.Groups), Range: s.Range()}
	for _, g := range s.Groups {
		side.Events += int(g.Sum)
	}
	return side
}
