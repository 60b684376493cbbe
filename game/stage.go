package game

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// Stage says how much a player has played lately. The values are a stored format.
type Stage string

// The stages, from the most recent play to the least.
const (
	// StageUnknown is the stage of a player of whom the logs cannot tell.
	StageUnknown Stage = ""
	// StagePlaying is play on 3 or more of the last 14 days, one of them among the last 3.
	StagePlaying Stage = "playing"
	// StageOccasional is less play than that, but some in the last 7 days.
	StageOccasional Stage = "occasional"
	// StageAway is no play in the last 7 days, but some in the last 28.
	StageAway Stage = "away"
	// StageGone is no play in the last 28 days.
	StageGone Stage = "gone"
)

// Stages lists the known stages in order.
func Stages() []Stage { return []Stage{StagePlaying, StageOccasional, StageAway, StageGone} }

// StageFilter lists the stages that are wanted. Nil accepts every player, even one whose stage is unknown.
type StageFilter []Stage

// ParseStageFilter reads stages with commas between them, or "all".
func ParseStageFilter(text string) (filter StageFilter, err error) {
	if text == "all" {
		return nil, nil
	}
	for name := range strings.SplitSeq(text, ",") {
		stage := Stage(strings.TrimSpace(name))
		if !slices.Contains(Stages(), stage) {
			return nil, Errorf(ErrInvalid, "a stage is playing, occasional, away or gone, or else all, not %.200q", name)
		}
		filter = append(filter, stage)
	}
	return filter, nil
}

// Accepts reports whether a stage is wanted.
func (f StageFilter) Accepts(s Stage) bool { return f == nil || slices.Contains(f, s) }

// IsIdle reports whether the stage is away or gone.
func (s Stage) IsIdle() bool { return s == StageAway || s == StageGone }

// The numbers of days in the stages' definitions.
const (
	playingDays, playingWindow, playingRecency = 3, 14, 3
	awayAfter, goneAfter                       = 7, 28
)

// DaysPlayed holds the latest days on which one player played. The zero value holds none.
type DaysPlayed struct {
	last Day
	// Bit i is set if they played i days before last.
	mask uint64
}

// Add records a day of play. Days must be added in order.
func (d *DaysPlayed) Add(day Day) {
	if d.mask != 0 {
		d.mask <<= day - d.last
	}
	d.last, d.mask = day, d.mask|1
}

// Since counts the days of play from a day on. It looks back at most 64 days from the last.
func (d DaysPlayed) Since(from Day) int {
	if from > d.last {
		return 0
	}
	return bits.OnesCount64(d.mask & (1<<(d.last-from+1) - 1))
}

// StageRule gives players their stages at the end of a history.
type StageRule struct {
	// ShowsPlay says that the logs currently tell those who play from those who are only listed.
	ShowsPlay bool
	// Unknown says why no player's stage can be known, and is empty if stages can be.
	Unknown string

	// Days are counted back from asOf, the last day that shows play, so that neither
	// an outage nor the wait for the next dump makes everyone look idle.
	asOf Day
	// minDays is playingDays, scaled down where dumps are rarer than daily.
	minDays int
}

// NewStageRule returns the rule at the end of the last of a history's days.
func NewStageRule(days []DayRecord) StageRule {
	shown := latestShowingPlay(days)
	if len(shown) == 0 {
		return StageRule{Unknown: "the logs show who is in a guild, but not who plays"}
	}
	asOf, period := shown[0].Day, usualPlayDays(shown)
	if int(days[len(days)-1].Day-asOf) > max(awayAfter, 2*period) {
		return StageRule{Unknown: fmt.Sprintf("the logs have not shown who plays since %s", asOf)}
	}
	// The first hours of a day are too few to count as one of the last three days.
	if last := shown[0]; len(shown) > 1 && last.End-last.Start < FullDay/2 && last.Known.Kinds.HasPlayTime() {
		shown, asOf = shown[1:], shown[1].Day
	}
	var total, recent int
	for _, day := range shown {
		if total += day.PlayDays; asOf-day.Day < playingWindow {
			recent += day.PlayDays
		}
	}
	rule := StageRule{ShowsPlay: true, asOf: asOf, minDays: (playingDays + period - 1) / period}
	switch {
	case period > playingWindow:
		rule.Unknown = fmt.Sprintf("the logs show who has played only every %d days", period)
	case total < awayAfter:
		rule.Unknown = "the logs show less than a week of play"
	case recent < playingDays:
		rule.Unknown = fmt.Sprintf("the logs show play on only %d of the last %d days", recent, playingWindow)
	}
	return rule
}

// latestShowingPlay returns enough of the days that show play to fill the window, newest first.
func latestShowingPlay(days []DayRecord) (shown []*DayRecord) {
	for i := len(days) - 1; i >= 0 && len(shown) <= playingWindow; i-- {
		if days[i].PlayDays > 0 {
			shown = append(shown, &days[i])
		}
	}
	return shown
}

// usualPlayDays returns the median time between dumps, in days. It is 1 for any other log.
func usualPlayDays(shown []*DayRecord) int {
	gaps := make([]int, len(shown))
	for i, day := range shown {
		gaps[i] = day.PlayDays
	}
	slices.Sort(gaps)
	return gaps[(len(gaps)-1)/2]
}

// Stage returns the stage of a player whom the logs have known since a day. If it is StageUnknown, why gives the reason.
func (r StageRule) Stage(played DaysPlayed, knownSince Day) (stage Stage, why string) {
	idle := r.asOf - played.last
	switch {
	case r.Unknown != "":
		return StageUnknown, r.Unknown
	case played.mask == 0 && r.asOf-knownSince < goneAfter:
		return StageUnknown, "they have not played since the logs first named them, under 28 days ago"
	case played.mask == 0 || idle >= goneAfter:
		return StageGone, ""
	case idle >= awayAfter:
		return StageAway, ""
	case idle < playingRecency && played.Since(r.asOf-playingWindow+1) >= r.minDays:
		return StagePlaying, ""
	}
	return StageOccasional, ""
}

// PlayEvidence counts what one day shows of a server's guild members, where it has no census or sessions.
type PlayEvidence struct {
	Members int
	// Progressed counts the members with a rise in a portrait number, and Active those with that or an interaction.
	Progressed, Active int
}

// ShowsPlay reports whether enough members show play for its absence to mean that the others did not
// play. A number that seldom rises, or a log of rare actions, misses most of those who do.
func (e PlayEvidence) ShowsPlay() bool {
	return e.Active > 0 && (20*e.Progressed >= e.Members || 5*e.Active >= e.Members)
}
