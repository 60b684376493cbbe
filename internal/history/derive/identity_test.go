package derive_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"guildgraph/game"
	"guildgraph/internal/history/derive"
	"guildgraph/internal/testkit/logtest"
)

// careers describes each player's stints, and what else the graph says of who they are.
func careers(r *derive.Replayed) map[string]string {
	all := map[string]string{}
	for _, p := range r.Players {
		var parts []string
		for _, s := range p.Stints {
			parts = append(parts, strings.TrimSpace(s.Guild+" "+string(s.Reason)))
		}
		if len(p.Former.IDs) > 0 {
			parts = append(parts, fmt.Sprint("was ", p.Former.IDs))
		}
		if p.Away {
			parts = append(parts, "on "+p.AwayOn)
		}
		if level := p.Portrait[game.AttrLevel]; level != "" {
			parts = append(parts, "level "+level)
		}
		all[p.ID] = strings.Join(parts, ", ")
	}
	return all
}

func TestRenamesMergesAndTransfersAreNoQuits(t *testing.T) {
	type want = map[string]string
	const before = "rosters 1 00:00 a=g b=g c=h;"
	for _, c := range []struct {
		name, script string
		want         want
	}{
		{
			"a player is renamed after the day's roster shows it", "rosters 2 00:00 z=g b=g c=h; rename 2 10:00 a=z",
			want{"z": "g, was [a]", "b": "g", "c": "h"},
		},
		{
			"a roster lags behind a rename", "rename 2 00:00 a=z; rosters 2 10:00 a=g b=g c=h; rosters 3 10:00 z=g b=g c=h",
			want{"z": "g, was [a]", "b": "g", "c": "h"},
		},
		{
			"two players swap names", "rename 2 10:00 a=c c=a; rosters 2 12:00 c=g b=g a=h",
			want{"c": "g, was [a]", "b": "g", "a": "h, was [c]"},
		},
		{
			"a newcomer takes a freed name", "rename 2 10:00 a=z; rosters 4 00:00 z=g b=g c=h a=h",
			want{"z": "g, was [a]", "a": "h", "b": "g", "c": "h"},
		},
		{
			"a player takes the name of one who is gone", "rosters 1 05:00 a=g c=h; rosters 8 00:00 a=g c=h; rename 9 10:00 a=b",
			want{"b": "g, was [a]", "b (until 2024-03-09)": "g left, was [b]", "c": "h"},
		},
		{
			"a rename is logged twice", "rename 2 10:00 a=z; rename 4 10:00 a=z",
			want{"z": "g, was [a]", "b": "g", "c": "h"},
		},
		{
			"undated portraits follow a rename, and the present id wins", "rename 2 10:00 a=z b=y; level - - a=1 b=2 y=3",
			want{"z": "g, was [a], level 1", "y": "g, was [b], level 3", "c": "h"},
		},
		{"a guild is renamed", "rename_guild 2 10:00 h=i; rosters 3 00:00 a=g b=g c=i", want{"a": "g", "b": "g", "c": "i"}},
		{
			"a census shows a guild under a new id", "census 1 10:00 d=g; census 2 10:00 a=i b=i c=h; census 2 11:00 d=i",
			want{"a": "i", "b": "i", "c": "h", "d": "i"},
		},
		{
			"but not if one stays behind", "census 1 10:00 d=g e=g; census 2 10:00 a=i b=i d=i; census 2 11:00 e=g",
			want{"a": "g left, i", "b": "g left, i", "c": "h", "d": "g left, i", "e": "g"},
		},
		{"a guild merges", "merge 2 10:00 h=g", want{"a": "g", "b": "g", "c": "h merged, g"}},
		{"a roster shows a merge first", "rosters 2 00:00 a=g b=g c=g; merge 2 10:00 h=g", want{"a": "g", "b": "g", "c": "h merged, g"}},
		{"a roster lags behind a merge", "merge 2 00:00 h=g; rosters 2 10:00 a=g b=g c=h", want{"a": "g", "b": "g", "c": "h merged, g"}},
		{"a roster shows a transfer first", "rosters 2 00:00 b=g c=h; transfer 2 10:00 a=eu2", want{"a": "g transferred, on eu2", "b": "g", "c": "h"}},
		{
			"a roster lags behind a transfer", "transfer 2 00:00 a=eu2; rosters 2 10:00 a=g b=g c=h; rosters 3 10:00 b=g c=h",
			want{"a": "g transferred, on eu2", "b": "g", "c": "h"},
		},
		{
			"a member moves while their guild is missing", "rosters 1 00:00 d=g; rosters 2 00:00 a=h c=h; rosters 3 00:00 a=h b=g c=h d=g",
			want{"a": "g left, h", "b": "g", "c": "h", "d": "g"},
		},
		{"a stint is closed and reopened", "leave 2 10:00 a=g; join 2 10:00 a=g", want{"a": "g", "b": "g", "c": "h"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, careers(replay(t, logtest.Script(before+c.script), game.DefaultRules()))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestACutoffKnowsAPlayerByTheIDTheyHadThen(t *testing.T) {
	h := historyOf(t, logtest.Script("rosters 1 00:00 a=g; rename 2 10:00 a=z; rosters 3 00:00 z=g"))
	if now, then := h.Players, h.Before(h.Days[1].Day).Players; !cmp.Equal(now, []string{"z"}) || !cmp.Equal(then, []string{"a"}) {
		t.Errorf("now %q, then %q", now, then)
	}
}

func TestCharactersOfOneAccountAreNotFriends(t *testing.T) {
	log := logtest.Parse(t,
		file("start,end,player,zone", "10:00,2024-03-01 12:00,a,cave; 10:00,2024-03-01 12:00,b,cave; 10:00,2024-03-01 12:00,c,cave; 13:00,2024-03-01 13:05,d,hill"),
		file("time,player,other,kind", "10:00,a,b,trade"), "player,other,intimacy\na,b,1")
	logtest.AddScript(log, "account - - a=1 b=1 c=2")
	r := replay(t, log, game.DefaultRules())
	for name, day := range map[string]game.DayRecord{"graph": r.Days[0].DayRecord, "history": historyOf(t, log).Days[0]} {
		if len(day.Ties) != 2 || len(day.Interactions)+len(day.Friendings)+len(r.Players[0].Friends) > 0 {
			t.Errorf("the %s has %+v, %+v and %+v, want only the two ties of c", name, day.Ties, day.Interactions, day.Friendings)
		}
	}
}
