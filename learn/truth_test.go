package learn_test

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"guildgraph/game"
	"guildgraph/internal/simulate"
	"guildgraph/learn"
)

// claim is a sentence about a player or, where that is nil, a guild. parts are its pattern's groups.
type claim struct {
	*rawFacts
	player *rawPlayer
	guild  string
	parts  []string
}

func (c claim) n(i int) int { return must(strconv.Atoi(c.parts[i])) }

const span = `(under an hour|\d+ hours?|\d+ days?)`

// ago allows for rounding, and for a slack in days.
func (c claim) ago(i int, t game.Time, slack float64) bool {
	amount, unit, _ := strings.Cut(c.parts[i], " ")
	perDay := 24.0
	if strings.HasPrefix(unit, "day") {
		perDay = 1
	}
	said, _ := strconv.ParseFloat(strings.Replace(amount, "under", "0.5", 1), 64)
	return math.Abs(c.daysSince(t)-said/perDay) <= 0.5/perDay+slack
}

func (c claim) members(counts func(*rawPlayer) bool) int {
	return len(slices.DeleteFunc(c.active(c.guild), func(p *rawPlayer) bool { return !counts(p) }))
}

const (
	// A reading stands for the ten minutes after it.
	sweep    = 10.0 / 24 / 60
	theirs   = `(?:its|their guild's)`
	itOrThem = `(?:it|their guild)`
)

// truths says, for each kind of sentence that states a fact of the rows, whether one is true.
var truths = map[string]func(claim) bool{
	`^They last played ` + span + ` ago`:                 func(c claim) bool { return c.ago(1, slices.Max(c.player.played), sweep) },
	`^They have shown no sign of play since they were`:   func(c claim) bool { return len(c.player.played) == 0 },
	`[Tt]hey were first seen (?:only )?` + span + ` ago`: func(c claim) bool { return c.ago(1, c.player.first-c.player.first%game.FullDay, 0) },
	`^They played on (?:only )?(\d) of the last 7`:       func(c claim) bool { return c.daysPlayed(c.player, 7) == c.n(1) },
	`^They have quit (\d+) guilds? before`:               func(c claim) bool { return len(c.player.quits()) == c.n(1) },
	`^They have never been seen to quit`:                 func(c claim) bool { return len(c.player.quits()) == 0 },
	`^They have never been seen in a guild`:              func(c claim) bool { return c.player.guild == "" && len(c.player.exits) == 0 },
	`^They left a guild ` + span + ` ago`: func(c claim) bool {
		return slices.ContainsFunc(c.player.exits, func(e rawExit) bool { return c.ago(1, e.known, 3*sweep) })
	},
	`^They joined the guild only ` + span + ` ago`:           func(c claim) bool { return c.ago(1, c.player.since, sweep) },
	`^They have been in the guild for (?:at least )?` + span: func(c claim) bool { return c.ago(1, c.player.since, sweep) },
	`^They played with (\d+) guildmates? in the last 7`:      func(c claim) bool { return c.matesOf(c.player) == c.n(1) },
	`^They have not played with a guildmate in the last 7`:   func(c claim) bool { return c.matesOf(c.player) == 0 },
	`^Their (\w+) (?:rose|fell) from (\d+) to (\d+) in (\d+) day`: func(c claim) bool {
		return c.number(c.player, c.parts[1], c.n(4)) == float64(c.n(2)) && c.number(c.player, c.parts[1], 0) == float64(c.n(3))
	},
	`^Their (\w+) ha(?:s|ve) not risen for (\d+) days`: func(c claim) bool {
		return c.number(c.player, c.parts[1], 0) <= c.number(c.player, c.parts[1], c.n(2))
	},
	`^They (?:are only|have reached|are) level (\d+)`:                     func(c claim) bool { return c.number(c.player, "level", 0) == float64(c.n(1)) },
	`^They (?:are far behind|have outgrown) their guild in (\w+): (\d+),`: func(c claim) bool { return c.number(c.player, c.parts[1], 0) == float64(c.n(2)) },
	`^They are \w+ than most in (points|towns), at (\d+)`:                 func(c claim) bool { return c.number(c.player, c.parts[1], 0) == float64(c.n(2)) },
	`^They are (?:only )?number (\d+) of their guild's \d+ active members by (points)`: func(c claim) bool {
		own := c.number(c.player, c.parts[2], 0)
		return c.members(func(p *rawPlayer) bool { return c.number(p, c.parts[2], 0) > own }) == c.n(1)-1
	},

	`(\d+) members? left ` + itOrThem + ` in the last (\d+) days`: func(c claim) bool { return c.leavers(c.guild, "", c.n(2)) == c.n(1) },
	`^No one left ` + itOrThem + ` in the last (\d+) days`:        func(c claim) bool { return c.leavers(c.guild, "", c.n(1)) == 0 },
	`in the last (\d+) days, (\d+) of them for guild ([a-z-]+)`:   func(c claim) bool { return c.leavers(c.guild, c.parts[3], c.n(1)) == c.n(2) },
	`^(\d+) members left in the last (\d+) days, and (\d+) active`: func(c claim) bool {
		return c.leavers(c.guild, "", c.n(2)) == c.n(1) && len(c.active(c.guild)) == c.n(3)
	},
	`(?:has only|with|of ` + theirs + `) (\d+) active members`: func(c claim) bool { return len(c.active(c.guild)) == c.n(1) },
	`^(\d+) of ` + theirs + ` \d+ active members played in the last three days`: func(c claim) bool {
		return c.members(func(p *rawPlayer) bool { return c.daysPlayed(p, 3) > 0 }) == c.n(1)
	},
	`^(\d+) of ` + theirs + ` \d+ active members showed no sign of play in the last three days`: func(c claim) bool {
		return c.members(func(p *rawPlayer) bool { return c.daysPlayed(p, 3) == 0 }) == c.n(1)
	},
	`^(\d+) of ` + theirs + ` \d+ active members made no progress in the last three days`: func(c claim) bool {
		rose := func(p *rawPlayer, column string) bool {
			return c.number(p, column, 3) > 0 && c.number(p, column, 0) > c.number(p, column, 3)
		}
		return c.members(func(p *rawPlayer) bool { return !rose(p, "points") && !rose(p, "level") }) == c.n(1)
	},
	`^(\d+) of ` + theirs + ` \d+ active members quit a guild before`: func(c claim) bool {
		return c.members(func(p *rawPlayer) bool { return len(p.quits()) > 0 }) == c.n(1)
	},
	`^(\d+) of ` + theirs + ` \d+ active members played with a guildmate in the last 7`: func(c claim) bool {
		return c.members(func(p *rawPlayer) bool { return c.matesOf(p) > 0 }) == c.n(1)
	},
}

// eachSentence visits the reasons of players and guilds, and the brief's sentences.
func eachSentence(r *game.Results, visit func(player, guild, text string)) {
	for _, p := range r.Players {
		for _, reason := range slices.Concat(p.Reasons, p.LapseReasons) {
			visit(p.ID, p.Guild, reason.Text)
		}
	}
	for _, g := range r.Guilds {
		for _, reason := range g.Reasons {
			visit("", g.ID, reason.Text)
		}
		visit("", g.ID, g.LossReason)
	}
	for _, p := range r.Brief.Players() {
		visit(p.ID, p.Guild, p.Reason)
	}
	for _, incident := range r.Brief.Incidents {
		for _, line := range incident.Evidence {
			if incident.Guild != nil {
				visit("", *incident.Guild, line)
			}
		}
	}
}

func TestSentencesAgreeWithTheRawRows(t *testing.T) {
	patterns, checked := map[string]*regexp.Regexp{}, map[string]int{}
	for pattern := range truths {
		patterns[pattern] = regexp.MustCompile(pattern)
	}
	for _, server := range []simulate.Options{
		{Seed: 1, Players: 500, Days: 50, Story: true, Kinds: game.KindSet(0).With(game.Census)},
		{Seed: 1, Players: 900, Days: 30, Age: 20, Genre: simulate.Strategy},
	} {
		log, o := must(simulate.Log(t.Context(), server)), learn.DefaultOptions()
		o.Recommend.GuildNet.Steps = 1
		h := derived(log.Clone())
		results := must(learn.Run(t.Context(), h, o))
		if err := learn.AddBrief(t.Context(), results, learn.BriefInput{Server: "s", Cutoff: h.Cutoff.UTC(), History: h}, o); err != nil {
			t.Fatal(err)
		}
		facts, all, stated := rawFactsOf(log, h.Cutoff), 0, map[bool]int{}
		eachSentence(results, func(player, guild, text string) {
			matched := false
			for pattern, isTrue := range truths {
				parts := patterns[pattern].FindStringSubmatch(text)
				if parts == nil {
					continue
				}
				if matched, checked[pattern] = true, checked[pattern]+1; !isTrue(claim{facts, facts.players[player], guild, parts}) {
					t.Errorf("%q is not true of player %q in guild %q", text, player, guild)
				}
			}
			if all++; matched || strings.ContainsAny(text, "0123456789") {
				stated[matched]++
			}
		})
		t.Logf("of %d sentences, %d were checked; %d more hold a number", all, stated[true], stated[false])
	}
	for pattern := range truths {
		if checked[pattern] == 0 {
			t.Errorf("no sentence is like %s", pattern)
		}
	}
}
