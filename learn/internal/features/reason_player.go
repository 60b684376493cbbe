package features

import (
	"fmt"
	"math"

	"guildgraph/game"
	"guildgraph/learn/internal/timeline"
)

// Absence is the topic of the features that measure how long a player has been away.
const Absence = "absence"

// The days for which a player, a member or a guild is new, and after which they are settled.
const newDays, settledDays = 14, 28

// DescribeAway says when any character of the player's account last played, which is what a lapse goes by.
func (v *View) DescribeAway() string {
	last := v.player.LastPlayed
	for _, character := range v.Characters(v.id) {
		last = max(last, v.Players[character].LastPlayed)
	}
	switch {
	case last == game.Undated:
		return "They have shown no sign of play since they were first listed"
	case last > v.player.LastPlayed:
		return "Another character of their account last played " + days(v.DaysSince(last)) + " ago"
	}
	return "They last played " + days(v.DaysSince(last)) + " ago"
}

// AwayReason is DescribeAway, if the player's absence bears out a claim.
func (v *View) AwayReason(c Claim) string {
	away := v.DaysAway(v.id)
	switch {
	case !v.ShowsPlay():
		return ""
	case !c.Lapse && !c.Raises && away >= 7:
		return c.spellOut(v.DescribeAway())
	}
	return c.warn(away >= 2, v.DescribeAway()) + c.reassure(away < 2 && v.player.LastPlayed != game.Undated, v.DescribeAway())
}

// lastWeek sums the player's last seven days.
func (v *View) lastWeek() (daysSeen, played float32) {
	for _, r := range v.player.Records {
		if v.Today.Day-r.Day < 7 {
			daysSeen, played = daysSeen+1, played+r.Minutes
		}
	}
	return daysSeen, played
}

func playReason(v *View, c Claim) string {
	_, played := v.lastWeek()
	switch {
	case played == 0:
		return c.warn(true, "They did not play in the last 7 days")
	case c.Raises && !c.Lapse && c.Rank > 0.75:
		return c.spellOut("They played " + minutes(played) + " in the last 7 days, more than most")
	}
	return c.warn(c.low() && played < 180, "They played only "+minutes(played)+" in the last 7 days") +
		c.reassure(c.high() && played >= 60, "They played "+minutes(played)+" in the last 7 days")
}

func daysSeenReason(v *View, c Claim) string {
	seen, _ := v.lastWeek()
	if !v.ShowsPlay() || v.Days < 7 {
		return ""
	}
	return c.warn(seen == 1 || seen == 2, fmt.Sprintf("They played on only %.0f of the last 7 days", seen)) +
		c.reassure(seen >= 4, fmt.Sprintf("They played on %.0f of the last 7 days", seen))
}

func sessionsReason(v *View, c Claim) string {
	played := float32(len(v.player.Records))
	return c.warn(c.low() && c.Value > 0 && played < timeline.RecordWindow/2, "The logs hold only "+counted("session")(c.Value)+" of theirs") +
		c.reassure(c.high() && played > 1, fmt.Sprintf("They had %s in their last %s of play", counted("session")(c.Value), days(played)))
}

func sessionLengthReason(_ *View, c Claim) string {
	return c.warn(c.low() && c.Value > 0, "Their sessions are shorter than most, at "+minutes(c.Value)+" on average") +
		c.reassure(c.high(), "Their sessions are longer than most, at "+minutes(c.Value)+" on average")
}

func recordReason(v *View, c Claim) string {
	quits := v.summaries[v.id].quits
	if len(v.player.Stints) == 0 {
		return c.warn(true, "They have never been seen in a guild")
	}
	return c.warn(quits > 0, "They have quit "+counted("guild")(quits)+" before") + c.reassure(quits == 0, "They have never been seen to quit a guild")
}

func lastQuitReason(_ *View, c Claim) string {
	return c.warn(c.Value <= settledDays, "They left a guild "+days(c.Value)+" ago")
}

func playerAgeReason(_ *View, c Claim) string {
	return c.warn(c.Value <= newDays, "They were first seen only "+days(c.Value)+" ago") +
		c.reassure(c.Value >= settledDays, "They are no newcomer: they were first seen "+days(c.Value)+" ago")
}

func tenureReason(v *View, c Claim) string {
	tenure := v.DaysSince(v.stint.Since)
	if !v.stint.Joined {
		return c.reassure(tenure >= settledDays, "They have been in the guild for at least "+days(tenure))
	}
	return c.warn(tenure <= newDays, "They joined the guild only "+days(tenure)+" ago") +
		c.reassure(tenure >= settledDays, "They have been in the guild for "+days(tenure))
}

func zoneSpreadReason(_ *View, c Claim) string {
	return when(c.Lapse, c.warn(c.Value > 0 && c.Value < 1.3, "Nearly all their play is in one zone")+c.reassure(c.high() && c.Value >= 4, "They play in many different zones"))
}

func zoneMembersReason(_ *View, c Claim) string {
	return c.warn(c.Lapse && c.Value <= 0.35, "They play in zones where most players have never been in a guild")
}

func levelReason(_ *View, c Claim) string {
	return c.warn(c.low(), "They are only level "+number(c.Value)) + c.reassure(c.high(), "They have reached level "+number(c.Value))
}

func levelChangeReason(v *View, c Claim) string {
	span := " in their last " + days(float32(len(v.player.Records))) + " of play"
	if len(v.player.Records) < 2 {
		return ""
	}
	return c.warn(c.Value < 0, "They lost "+counted("level")(-c.Value)+span) + c.warn(c.Value == 0 && c.low(), "They gained no level"+span) +
		c.reassure(c.Value > 0, "They gained "+counted("level")(c.Value)+span)
}

func spendReason(v *View, c Claim) string {
	if v.player.LastPurchase == game.Undated {
		return c.warn(true, "They have never made a purchase")
	}
	ago := v.DaysSince(v.player.LastPurchase)
	return c.warn(ago >= newDays, "They have bought nothing for "+days(ago)) + c.reassure(ago <= 7, "They made a purchase "+days(ago)+" ago")
}

func totalSpendReason(v *View, c Claim) string {
	return c.warn(v.player.LastPurchase == game.Undated, "They have never made a purchase") +
		c.reassure(c.Value > 0 && c.high(), "They have spent "+number(c.Value)+" in all")
}

// friendly drops a reason about a hostile kind of interaction, for which `attacked` speaks.
func friendly(relation int, r reason) reason {
	return func(v *View, c Claim) string { return when(v.RelationWeights[relation] > 0, r(v, c)) }
}

// columnReason is for a column whose meaning is unknown. subject is "They are" or "Their guild is", and whose goes with it.
func columnReason(c Claim, subject, whose string, p timeline.Portrait, column int32, label string) string {
	text := p.Text(column)
	switch x := p.Number(column); {
	case math.IsNaN(x):
		return c.spellOut(fmt.Sprintf("%s %s is %s", whose, label, text))
	case c.Rank < 0.25:
		return c.spellOut(fmt.Sprintf("%s lower than most in %s, at %s", subject, label, text))
	case c.Rank > 0.75:
		return c.spellOut(fmt.Sprintf("%s higher than most in %s, at %s", subject, label, text))
	}
	return ""
}
