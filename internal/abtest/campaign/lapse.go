package campaign

import (
	"slices"

	"guildgraph/game"
)

// lapseDays is how many observed days a player must go without play to have lapsed.
const lapseDays = 14

// observedTime returns, in order, the parts of a span in which the logs would have shown a player who played.
func observedTime(days []game.FollowUpDay, span game.Span) (observed []game.Span) {
	var best float32
	for _, day := range days {
		best = max(best, day.Coverage)
	}
	for _, day := range days {
		part := game.Span{From: max(day.Start, span.From), To: min(day.End, span.To)}
		if !day.Kinds.HasPlayTime() && day.Start < span.To {
			// A dump speaks for all the days since the one before.
			part.From = max(day.Start-game.Time(day.PlayDays-1)*game.FullDay, span.From)
		}
		if part.From < part.To && day.PlayDays > 0 && (!day.Kinds.HasPlayTime() || isObserved(day, best)) {
			observed = append(observed, part)
		}
	}
	return observed
}

// showsPlay is false for a server that logs only who is in which guild.
func showsPlay(days []game.FollowUpDay) bool {
	return slices.ContainsFunc(days, func(day game.FollowUpDay) bool { return day.Kinds.HasPlayTime() || day.PlayDays > 0 })
}

// isObserved compares a day with the best covered one, since a small server is silent for hours of every day.
func isObserved(day game.FollowUpDay, best float32) bool {
	elapsed := min(1, float32(day.End-day.Start)/float32(game.FullDay))
	return day.Coverage > 0 && day.Coverage >= elapsed*best/2
}

func totalTime(spans []game.Span) (total game.Time) {
	for _, s := range spans {
		total += s.To - s.From
	}
	return total
}

// lapseStart returns where the last lapseDays of observed time begin, if there are that many.
func lapseStart(observed []game.Span) (from game.Time, ok bool) {
	left := lapseDays * game.FullDay
	for _, part := range slices.Backward(observed) {
		if part.To-part.From >= left {
			return part.To - left, true
		}
		left -= part.To - part.From
	}
	return 0, false
}

// hasLapsed reports whether a player did not play in a window. That is not known of one who transferred to another server.
func hasLapsed(days []game.FollowUpDay, player string, window game.Span) (lapsed, known bool) {
	lapsed = true
	for i := range days {
		if days[i].Start >= window.To {
			break
		}
		did, known := days[i].Of(player)
		if did.Transferred || !known && days[i].End > window.From {
			return false, false
		}
		lapsed = lapsed && did.LastPlayed < window.From
	}
	return lapsed, true
}
