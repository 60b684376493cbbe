package derive

import (
	"slices"

	"guildgraph/game"
)

// playRecorder completes the day's record of play. Readings, sessions, interactions and events
// have added their players by then. It adds those whose numbers rose, and sets the day's PlayDays.
type playRecorder struct {
	*workspace
	sightings *sightings
	progress  *progressReader
}

func (pl *playRecorder) record(interactions []game.Row) {
	evidence := game.PlayEvidence{}
	for g := range pl.state.Guilds {
		evidence.Members += len(pl.state.Guilds[g].members)
	}
	gap := game.Day(1)
	if pl.state.LastDump != 0 {
		gap = pl.day.Day - pl.state.LastDump
	}
	rises, dumped := pl.progress.takeRises(evidence.Members, gap)
	pl.addRises(rises, pl.calendar.Start(pl.day.Day-gap))

	if pl.state.Kinds.HasPlayTime() {
		if pl.day.Coverage > 0 {
			pl.day.PlayDays = 1
		}
	} else if pl.count(&evidence, rises, interactions); evidence.ShowsPlay() {
		pl.day.PlayDays = 1
		if evidence.Progressed > 0 {
			pl.day.PlayDays = int(gap)
		}
	}
	if dumped {
		pl.state.LastDump = pl.day.Day
	}
}

// addRises records each rise as play at the time of its dump.
func (pl *playRecorder) addRises(rises []rise, previousDump game.Time) {
	if pl.state.Kinds.HasPlayTime() {
		// A census or session since the previous dump already explains a rise, and dates the play better.
		rises = slices.DeleteFunc(slices.Clone(rises), func(r rise) bool { return pl.state.Players[r.player].LastOnline >= previousDump })
	}
	rises = slices.DeleteFunc(slices.Clone(rises), func(r rise) bool {
		return pl.sightings.seenToday(r.player) && pl.sightings.presence(r.player).Played()
	})
	for _, r := range rises {
		if r.at >= pl.day.Start {
			pl.day.Rises = append(pl.day.Rises, game.Rise{Player: r.player, Column: r.column, Listed: pl.sightings.seenToday(r.player)})
		}
	}
	for _, r := range rises {
		if player := &pl.state.Players[r.player]; player.FirstSeen == 0 {
			player.FirstSeen = player.Named // They existed at the earlier dump.
		}
		pl.sightings.see(r.player, r.at, false)
	}
}

// count adds the members who show play to the evidence. On a server with no guilds yet, every player counts.
func (pl *playRecorder) count(evidence *game.PlayEvidence, rises []rise, interactions []game.Row) {
	counted := make([]bool, len(pl.state.Players))
	add := func(p game.Player) {
		if !counted[p] && (evidence.Members == 0 || pl.state.Players[p].Guild != game.NoGuild) {
			counted[p] = true
			evidence.Active++
		}
	}
	for _, r := range rises {
		if r.at >= pl.day.Start {
			add(r.player)
		}
	}
	evidence.Progressed = evidence.Active
	for _, r := range interactions {
		add(pl.player(r.Player, r.Time))
	}
}
