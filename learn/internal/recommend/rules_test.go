package recommend

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"guildgraph/game"
	"guildgraph/learn/internal/historytest"
)

// village has too few joins to learn from. Ann, a level 30 mage of the north, has left "past" for "home".
func village(o Options) world {
	b := historytest.New(30)
	members := map[string][]string{
		"big": {"b1", "b2", "b3", "b4"}, "mid": {"m1", "m2", "m3"}, "small": {"s1"}, "past": {"p1", "p2", "ann"}, "home": {"h1"}, "dead": {"d1"},
	}
	for i, guild := range []string{"big", "mid", "small", "past", "home", "dead"} {
		b.Found(guild, members[guild]...)
		for _, player := range members[guild] {
			b.Describe(0, player, game.AttrLevel, []string{"70", "50", "31", "10", "30", "30"}[i])
			b.Describe(0, player, "attr_faction", map[bool]string{true: "south", false: "north"}[guild == "mid"])
			b.Play(map[bool]int{true: 0, false: 29}[guild == "dead"], player, "cave", 60, 20)
		}
	}
	b.Play(29, "loner", "cave", 60, 20)
	b.Play(29, "pal", "cave", 60, 20)
	b.Describe(1, "ann", game.AttrLevel, "30")
	b.Describe(1, "ann", game.AttrClass, "Mage")
	b.Describe(1, "pal", game.AttrLevel, "5")
	b.Move(25, "ann", "home")
	b.Move(26, "s1", "")
	b.Move(27, "s1", "small")
	b.Tie(29, "ann", "m1", 100, 1)
	b.Tie(29, "ann", "s1", 50, 1)
	b.Tie(29, "pal", "s1", 50, 1)
	return runOn(b.History(), o)
}

func TestEachRuleOfTheAdvisor(t *testing.T) {
	w := village(quick())
	rule := func(guild, column, value string) func(world) {
		return func(w world) { w.describeGuild(guild, column, value) }
	}
	for name, c := range map[string]struct {
		change func(world)
		search game.GuildSearch
		want   string
	}{
		"by time together, without the dead, past and own": {want: "mid small big"},
		"by members":            {search: game.GuildSearch{Model: "active_members"}, want: "big mid small"},
		"by level":              {search: game.GuildSearch{Model: "level"}, want: "small mid big"},
		"by the level sent":     {search: game.GuildSearch{Model: "level", Portrait: game.Portrait{"level": "65"}}, want: "big mid small"},
		"by joins":              {search: game.GuildSearch{Model: "recent_joins"}, want: "small big mid"},
		"past ones on request":  {search: game.GuildSearch{IncludePast: true}, want: "mid small big past"},
		"exclusions":            {search: game.GuildSearch{Exclude: []string{"small", "nowhere"}}, want: "mid big"},
		"candidates":            {search: game.GuildSearch{Candidates: []string{"big", "small", "big", "dead", "home"}}, want: "small big"},
		"unknown candidates":    {search: game.GuildSearch{Candidates: []string{"nowhere"}}},
		"a limit":               {search: game.GuildSearch{Limit: 1}, want: "mid"},
		"closed":                {change: rule("mid", game.AttrOpen, "false"), want: "small big"},
		"full":                  {change: rule("mid", game.AttrCapacity, "3"), want: "small big"},
		"one place left":        {change: rule("mid", game.AttrCapacity, "4"), want: "mid small big"},
		"too low a level":       {change: rule("mid", game.AttrMinLevel, "31"), want: "small big"},
		"just the level":        {change: rule("mid", game.AttrMinLevel, "30"), want: "mid small big"},
		"another class":         {change: rule("mid", game.AttrClasses, "priest|rogue"), want: "small big"},
		"the class in any case": {change: rule("mid", game.AttrClasses, "priest|MAGE"), want: "mid small big"},
		"filled since":          {change: func(w world) { rule("mid", game.AttrCapacity, "4")(w); w.move("loner", "mid") }, want: "small big"},
		"emptied since":         {change: func(w world) { w.move("s1", "") }, want: "mid big"},
		"revived since":         {change: func(w world) { w.move("loner", "dead") }, want: "mid small big dead"},
		"a friend has moved":    {change: func(w world) { w.move("m1", "big") }, want: "big small mid"},
		"a friend's new guild":  {change: func(w world) { w.move("m1", "new") }, want: "new small big mid"},
		"she has moved":         {change: func(w world) { w.move("ann", "mid") }, want: "small big"},

		"she has been erased":  {change: func(w world) { delete(w.standing.Players, "ann") }, want: "big mid past small home"},
		"a stranger's friends": {search: game.GuildSearch{Player: "new", Friends: []string{"s1", "nobody"}, Limit: 2}, want: "small big"},
	} {
		t.Run(name, func(t *testing.T) {
			now := w.later()
			if c.change != nil {
				c.change(now)
			}
			if c.search.Player == "" {
				c.search.Player = "ann"
			}
			c.search.Model = cmp.Or(c.search.Model, "time_together")
			if got := now.guilds(t, c.search); !slices.Equal(got, strings.Fields(c.want)) {
				t.Errorf("got %v, want %s", got, c.want)
			}
		})
	}
}

func TestAnAttributeThatMustMatchIsTheGuildsOwnOrElseItsMembers(t *testing.T) {
	o := quick()
	o.MustMatch = []string{"faction"}
	w := village(o)
	stored := w.results.Players[slices.IndexFunc(w.results.Players, func(p game.PlayerScore) bool { return p.ID == "ann" })]
	if got := slices.Sorted(slices.Values(guildsOf(stored.Recommended))); !slices.Equal(got, []string{"big", "small"}) {
		t.Errorf("a northerner's stored list is %v", got)
	}
	if got := w.guilds(t, game.GuildSearch{Portrait: game.Portrait{"faction": "South"}}); !slices.Equal(got, []string{"mid"}) {
		t.Errorf("a southerner gets %v", got)
	}
	w = w.later()
	w.describeGuild("mid", "attr_faction", "north|south")
	w.describeGuild("big", "attr_faction", "south")
	if got := w.guilds(t, game.GuildSearch{Player: "ann", Model: "time_together"}); !slices.Equal(got, []string{"mid", "small"}) {
		t.Errorf("by the guilds' own word, a northerner gets %v", got)
	}
}

func TestRecruitsAreFreeAndWelcome(t *testing.T) {
	w := village(quick())
	for name, c := range map[string]struct {
		change func(world)
		want   string
	}{
		"a member's friend first": {func(world) {}, "pal loner"},
		"not below its level":     {func(w world) { w.describeGuild("small", game.AttrMinLevel, "10") }, "loner"},
		"none when closed":        {func(w world) { w.describeGuild("small", game.AttrOpen, "false") }, ""},
		"not one who has joined":  {func(w world) { w.move("pal", "big") }, "loner"},
		"one who has just quit":   {func(w world) { w.move("pal", "big"); w.move("ann", "") }, "ann loner"},
		"not one who was erased":  {func(w world) { delete(w.standing.Players, "pal") }, "loner"},
	} {
		now := w.later()
		c.change(now)
		var got []string
		for _, r := range now.Recruits(game.RecruitSearch{Guild: "small", Limit: 0}, now.standing) {
			got = append(got, r.Player)
		}
		if !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
	if got := w.Recruits(game.RecruitSearch{Guild: "nowhere", Limit: 5}, nil); got != nil {
		t.Errorf("an unknown guild has the recruits %v", got)
	}
}

func TestAFallbackIsNamedWithItsCause(t *testing.T) {
	w := village(quick())
	for _, c := range []struct{ player, model, answers, because string }{
		{"ann", "", "default", ""},
		{"ann", "guildnet", "time_together", "30 joins"},
		{"loner", "level", "time_together", "level is unknown"},
		{"ann", "level", "level", ""},
	} {
		got := w.ask(t, game.GuildSearch{Player: c.player, Model: c.model})
		if got.Model != c.answers || !strings.Contains(got.Fallback, c.because) || c.because == "" && got.Fallback != "" {
			t.Errorf("%+v: answered by %s, because %q", c, got.Model, got.Fallback)
		}
	}
	if warnings := strings.Join(w.results.Summary.Warnings, "\n"); !strings.Contains(warnings, "embeddings come from memberships") {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestABadSearchIsRefusedByName(t *testing.T) {
	w := village(quick())
	for want, search := range map[string]game.GuildSearch{
		`no model "best"`: {Model: "best"}, "limit": {Limit: -1}, "hours": {Hours: []int{24}}, "1000 friends": {Friends: make([]string, 1001)},
	} {
		if _, err := w.Recommend(search, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
