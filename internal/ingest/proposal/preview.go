package proposal

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/internal/estimate"
	"guildgraph/internal/history/derive"
)

// storiesShown is how many players' stories a preview tells.
const storiesShown = 3

// Preview is the history that a proposal gives on one server.
type Preview struct {
	Server  string       `json:"server"`
	Players int          `json:"players"`
	Guilds  int          `json:"guilds"`
	Days    []PreviewDay `json:"days"`
	// Stories tell what became of the players who moved most, for someone who knows them to check.
	Stories []string `json:"stories"`
}

// PreviewDay counts the members at a day's end, and the day's moves.
type PreviewDay struct {
	Day     game.Day `json:"day"`
	Members int      `json:"members"`
	Joins   int      `json:"joins"`
	Quits   int      `json:"quits"`
}

// Previews derives each server's history from the sample.
func (p *Proposal) Previews(ctx context.Context, rules game.Rules) ([]Preview, error) {
	var previews []Preview
	for _, server := range slices.Sorted(maps.Keys(p.Logs)) {
		h, err := derive.FromLog(ctx, p.Logs[server], rules)
		if err != nil {
			return nil, err
		}
		previews = append(previews, preview(server, h.WithoutHoles()))
	}
	return previews, nil
}

func preview(server string, h *game.History) Preview {
	out := Preview{Server: server, Players: len(h.Players), Guilds: len(h.Guilds), Days: []PreviewDay{}, Stories: []string{}}
	steps, members := map[game.Player][]string{}, 0
	for _, day := range h.Days {
		counts := PreviewDay{Day: day.Day}
		for _, m := range day.Moves {
			var step []string
			if m.From != game.NoGuild {
				members--
				counts.Quits += int(estimate.One(m.Reason.IsQuit()))
				step = append(step, exits[m.Reason]+" "+h.Guilds[m.From])
			}
			if m.To != game.NoGuild {
				members++
				counts.Joins += int(estimate.One(!m.First))
				step = append(step, map[bool]string{true: "was in ", false: "joined "}[m.First]+h.Guilds[m.To])
			}
			steps[m.Player] = append(steps[m.Player], strings.Join(step, " and ")+" on "+day.Day.String())
		}
		counts.Members = members
		out.Days = append(out.Days, counts)
	}
	// A long story is hard to check, so beyond a few steps more do not count.
	const longest = 4
	told := slices.SortedFunc(maps.Keys(steps), func(a, b game.Player) int {
		return cmp.Or(cmp.Compare(min(len(steps[b]), longest), min(len(steps[a]), longest)), cmp.Compare(a, b))
	})
	for _, p := range told[:min(len(told), storiesShown)] {
		out.Stories = append(out.Stories, "Player "+h.Players[p]+" "+strings.Join(steps[p][:min(len(steps[p]), longest)], ", then ")+".")
	}
	return out
}

var exits = map[game.QuitReason]string{
	game.Left: "left", game.Kicked: "was kicked from", game.Disbanded: "saw the end of", game.Merged: "was merged out of", game.Transferred: "left the server and",
}
