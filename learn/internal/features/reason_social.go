package features

import "fmt"

// A bond is discounted by the crowd, and is not the time on anyone's clock, so these sentences compare bonds and never quote one.

var (
	cohesionReason = amongGuildmates(lowWarns(
		"Their guild's members play together less than is usual on this server", "Their guild's members play together more than is usual on this server"))
	companyReason = lowWarns("They spend less time with other players than most do", "They spend more time with other players than most do")
	matesReason   = withGuildmates("They play with their guildmates less than most members do")
	// matesShareReason is for shares, which can be low for someone who plays with guildmates a great deal.
	matesShareReason = withGuildmates("They spend a smaller share of their time with guildmates than most members do")
)

const friendsLeft = "Friends of theirs have lately left the guild"

func withGuildmates(warning string) reason {
	return amongGuildmates(func(v *View, c Claim) string {
		if v.friends.recentMates == 0 {
			return c.warn(true, "They have not played with a guildmate in the last 7 days")
		}
		return c.warn(c.low(), warning) + c.reassure(c.high(), "They played with "+counted("guildmate")(v.friends.recentMates)+" in the last 7 days")
	})
}

func aloneReason(_ *View, c Claim) string {
	return c.warn(c.Value < 0.25 && c.low(), "They mostly play alone") + c.reassure(c.Value > 0.5 && c.high(), "They mostly play in company")
}

func circleReason(v *View, c Claim) string {
	return when(v.friends.mates > 1, c.warn(c.low() && c.Value < 0.5, "Few of their friends in the guild play with each other")+
		c.reassure(c.high() && c.Value > 0.5, "Most of their friends in the guild also play with each other"))
}

func bestFriendReason(v *View, c Claim) string {
	outside := v.friends.bestMate < v.friends.best
	return when(v.friends.best > 0, c.warn(outside, "Their closest friend is outside the guild")+c.reassure(!outside, "Their closest friend is a guildmate"))
}

func pullReason(v *View, c Claim) string {
	pull, own := v.friends.pull, v.friends.inGuild
	switch {
	case pull < 1:
		return c.reassure(true, "They hardly play with any other guild")
	case pull > 10*own:
		return c.warn(true, fmt.Sprintf("They play with members of guild %s, and hardly with their own", v.guildName(v.friends.pulledBy)))
	case pull > own:
		return c.warn(true, fmt.Sprintf("They play more with members of guild %s than with their own", v.guildName(v.friends.pulledBy)))
	case pull > own/2:
		return c.warn(true, "They also play much with members of guild "+v.guildName(v.friends.pulledBy))
	}
	return c.reassure(true, "They play far more with their own guild than with any other")
}

func closestLeftReason(v *View, c Claim) string {
	left, of := v.friends.closestLeft()
	if of == 1 {
		return c.warn(left > 0, "Their only friend in the guild left this week")
	}
	return c.warn(left > 0, fmt.Sprintf("%.0f of their %.0f closest guildmates left this week", left, of))
}

func friendsWhoQuitReason(v *View, c Claim) string {
	return c.warn(c.Value > 0 && c.high(), counted("player")(c.Value)+" whom they played with left this guild before them") +
		c.reassure(c.Value == 0 && v.friends.mates > 0, "None of their friends has left this guild")
}

func friendListReason(_ *View, c Claim) string {
	if c.Value == 0 {
		return c.warn(true, "Their friend list is empty")
	}
	listed := counted("player")(c.Value) + " on their friend list"
	return c.warn(c.low(), "They have only "+listed) + c.reassure(c.high(), "They have "+listed)
}

func listedMatesReason(v *View, c Claim) string {
	mates := v.friends.listedMates
	return c.warn(mates == 0, "No guildmate is on their friend list") + c.reassure(mates > 0, "They have "+counted("guildmate")(mates)+" on their friend list")
}

func companionsReason(v *View, c Claim) string {
	fact := "They joined or moved together with " + counted("guildmate")(v.companions.count)
	if c.Raises {
		fact = c.spellOut(fact)
	}
	return when(v.companions.count > 0 && !c.low(), fact)
}
