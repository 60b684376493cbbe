package features

import (
	"fmt"

	"guildgraph/game"
	"guildgraph/learn/internal/ml/scalar"
)

// smallGuild is the most active members that a guild has "only".
const smallGuild = 10

func sizeReason(v *View, c Claim) string {
	if v.active() == 1 {
		return c.warn(true, "They are their guild's only active member")
	}
	members := counted("active member")(v.active())
	return c.warn(v.active() <= smallGuild && c.low(), "Their guild has only "+members) +
		c.reassure(v.active() > smallGuild && c.high(), "Their guild is larger than most members' guilds, with "+members)
}

// countActive counts the guild's active members of whom something is true.
func (v *View) countActive(is func(game.Player) bool) (count float32) {
	for _, p := range v.guild.Active {
		count += scalar.OneIf(is(p))
	}
	return count
}

// ofTheGuild starts a sentence about some of the guild's active members.
func (v *View) ofTheGuild(count float32) string { return someOf(count, v.active(), "their guild's") }

func presentReason(v *View, c Claim) string {
	if !v.ShowsPlay() {
		return ""
	}
	away := v.active() - v.summary.present
	return c.warn(c.low() && away >= v.active()/3, v.ofTheGuild(away)+" showed no sign of play in the last three days") +
		c.reassure(c.high() && away < v.active()/3, v.ofTheGuild(v.summary.present)+" played in the last three days")
}

func guildAgeReason(_ *View, c Claim) string {
	return c.warn(c.Value <= newDays, "Their guild was first seen only "+days(c.Value)+" ago") +
		c.reassure(c.Value >= settledDays, "Their guild has lasted "+days(c.Value))
}

func lossReason(v *View, c Claim) string {
	fact, ok := v.lossFact(v.guild, c.Raises, "their guild")
	return when(ok, fact.Text)
}

// turnoverReason warns of a guild that has lost a large share of all who were ever in it.
func turnoverReason(v *View, c Claim) string {
	left, _, _ := v.leavers(v.guild, v.DaysSince(v.Past()[0].Start))
	return c.warn(c.high() && left > 0, fmt.Sprintf("Their guild has lost %s since the logs began, and has %d now", counted("member")(left), len(v.guild.Members))) +
		c.reassure(left == 0, "No one has been seen to leave their guild")
}

func joinersLeftReason(v *View, c Claim) string {
	joined, left := v.summary.joined, v.summary.joinedLeft
	return c.warn(c.high() && left > 0 && joined > 1, fmt.Sprintf("Of the %.0f who joined their guild, %.0f quit again", joined, left)) +
		c.reassure(left == 0 && joined > 1, fmt.Sprintf("None of the %.0f who joined their guild has quit", joined))
}

func newcomersReason(v *View, c Claim) string {
	joined := v.countActive(v.isNewMember)
	return c.warn(c.high() && joined >= v.active()/4, v.ofTheGuild(joined)+" joined in the last 14 days")
}

func (sc *Scene) isNewMember(p game.Player) bool {
	return sc.Stint(p).Joined && sc.DaysSince(sc.Stint(p).Since) <= newDays
}

func pastQuittersReason(v *View, c Claim) string {
	quitters := v.countActive(func(p game.Player) bool { return v.summaries[p].quits > 0 })
	return c.warn(c.high() && quitters > 0, v.ofTheGuild(quitters)+" quit a guild before") +
		c.reassure(c.low() && quitters < v.active()/4, v.ofTheGuild(v.active()-quitters)+" have never been seen to quit a guild")
}

func guildBlanksReason(v *View, c Claim) string {
	blank := v.blankGuildmates()
	return c.warn(blank > 0 && blank >= v.active()/20, counted("guildmate")(blank)+" showed no guild when last seen, and may have left")
}

func carriesGuildReason(_ *View, c Claim) string {
	return c.warn(!c.Lapse && c.Value >= 0.5, "They carry their guild: most of its play is theirs")
}

func levelGapReason(v *View, c Claim) string {
	apart := max(c.Value, -c.Value) >= max(3, v.summary.level/5)
	return c.warn(apart, fmt.Sprintf("They are level %s, in a guild that averages %s", number(v.player.Level), number(v.summary.level)))
}
