package derive

import (
	"guildgraph/game"
	"guildgraph/internal/history/pages"
)

// deriver turns an archive into day records, one day at a time. It calls its parts
// in order. Each part has one job, and holds only the state that the job needs.
type deriver struct {
	*workspace
	extent      *extentFinder
	input       *input
	renamer     *renamer
	sightings   *sightings
	activity    *activityReader
	memberships *memberships
	events      *eventReader
	rosters     *rosterReader
	facts       *factReader
	coverage    *coverageMeter
	play        *playRecorder
	// tail is set while a replay records one.
	tail *Tail
}

func newDeriver(archive pages.Archive, rules game.Rules, maxCrowd int) (*deriver, error) {
	calendar, err := rules.Calendar()
	if err != nil {
		return nil, err
	}
	ws := &workspace{rules: rules, calendar: calendar, interval: rules.Interval(), rows: pages.NewReader(archive)}
	ws.resume(&state{})
	return assemble(ws, maxCrowd), nil
}

// assemble connects the parts.
func assemble(ws *workspace, maxCrowd int) *deriver {
	d := &deriver{workspace: ws, extent: &extentFinder{workspace: ws}, sightings: &sightings{workspace: ws}, coverage: &coverageMeter{ws}}
	d.activity = &activityReader{workspace: ws, sightings: d.sightings, maxCrowd: maxCrowd}
	d.memberships = &memberships{workspace: ws, sightings: d.sightings}
	d.events = &eventReader{workspace: ws, sightings: d.sightings, memberships: d.memberships, exits: map[game.Player]int{}}
	d.renamer = &renamer{workspace: ws, memberships: d.memberships}
	d.rosters = &rosterReader{workspace: ws, sightings: d.sightings, memberships: d.memberships, renamer: d.renamer}
	d.input = &input{workspace: ws, renamer: d.renamer}
	d.facts = &factReader{workspace: ws, input: d.input, progress: &progressReader{workspace: ws}}
	d.play = &playRecorder{workspace: ws, sightings: d.sightings, progress: d.facts.progress}
	return d
}

// begin starts a day. The day ends early if the cutoff falls within it.
func (d *deriver) begin(day game.Day, cutoff game.Time) {
	d.day = game.DayRecord{Day: day, Start: d.calendar.Start(day), End: min(cutoff, d.calendar.Start(day+1))}
	d.memberships.ignoredBlanks, d.renamer.noticed = 0, nil
	d.rosters.beginDay()
	d.rows.Release(d.day.Start)
}

// finish reads the day's rows and returns its record. The first day also takes the
// events, portraits, friendships and purchases from before it.
func (d *deriver) finish(first bool) (game.DayRecord, error) {
	today := game.Span{From: d.day.Start, To: d.day.End}
	sinceEver := today
	if first {
		earliest, _, _ := d.rows.Extent(game.Kinds()...)
		sinceEver.From = min(today.From, earliest)
	}
	d.rosters.applyNotes(d.rows.Rows(game.RosterNotes, today))
	events := d.renamer.withCurrentIDs(game.Events, d.renamer.takeRenames(d.rows.Rows(game.Events, sinceEver)))
	d.tail.recordDead()
	d.renamer.freeDeadGuildIDs(events)
	// A log of renames, merges and transfers alone does not show who joins and leaves.
	hasEvents := d.memberships.noteMergesAndTransfers(events)
	if hasEvents {
		d.state.Kinds = d.state.Kinds.With(game.Events)
	}
	rosters := d.input.read(game.Rosters, today)
	readings, sessions, interactions := d.input.read(game.Census, today), d.input.sessionsInDay(), d.input.read(game.Interactions, today)
	d.state.ActivityRows += len(readings) + len(rosters) + len(events) + len(interactions) + len(d.rows.Rows(game.Sessions, today))

	guildReadings := d.memberships.withSessionReadings(readings, sessions)
	readings, sessions = d.input.used(game.Census, readings), d.input.used(game.Sessions, sessions)
	interactions = d.input.used(game.Interactions, interactions)
	spans := d.activity.spans(readings, sessions)
	d.activity.countPlay(spans, sessions)
	if err := d.activity.findTies(spans); err != nil {
		return game.DayRecord{}, err
	}
	d.activity.sumInteractions(interactions)
	d.renamer.inferRenamesFromReadings(guildReadings, events)
	d.applyMemberships(events, d.rosters.splitRosters(rosters), guildReadings)
	d.facts.readFacts(sinceEver, readings, sessions)
	d.coverage.cover(readings, sessions, interactions, hasEvents, d.rosters.hasRoster)
	d.play.record(interactions)
	d.sightings.closePresences()
	d.tail.recordDay(hasEvents)
	d.day.Unconfirmed, d.day.Accepted = d.state.unconfirmed(), d.rosters.decision == game.DoubtAccepted
	d.day.Absent = d.state.absentees()
	d.renamer.endDay()
	if day := &d.day; day.Day < d.rules.PrunedBefore {
		// The few rows left of a pruned day would look like a day of very little play.
		*day = game.DayRecord{
			Day: day.Day, Start: day.Start, End: day.End,
			Moves: day.Moves, Friendings: day.Friendings, PlayerFacts: day.PlayerFacts, GuildFacts: day.GuildFacts,
			Purchases: day.Purchases, Transfers: day.Transfers, Renames: day.Renames, Ranks: day.Ranks,
		}
	}

	names := &d.state.Names
	d.day.Known = game.Known{
		Players: len(names.Players), Guilds: len(names.Guilds), Zones: len(names.Zones), Activities: len(names.Activities),
		Relations: len(names.Relations), Columns: len(names.Columns), Kinds: d.state.Kinds,
	}
	return d.day, d.rows.Err()
}

// applyMemberships applies the day's evidence in order of time. So when
// sources disagree the latest stands, and at one instant an event beats a
// roster, which beats a reading.
func (d *deriver) applyMemberships(events []game.Row, rosters []roster, readings []game.Row) {
	for len(events)+len(rosters) > 0 {
		t := nextTime(events)
		if len(rosters) > 0 {
			t = min(t, rosters[0].end())
		}
		for ; nextTime(readings) < t; readings = readings[1:] {
			d.memberships.applyReading(readings[0])
		}
		var now []game.Row
		if now, events = splitTime(events, t); len(now) > 0 {
			d.tail.recordEvents(now)
			d.events.applyEvents(now)
		}
		for ; len(rosters) > 0 && rosters[0].end() == t; rosters = rosters[1:] {
			d.rosters.applyRoster(rosters[0])
		}
	}
	for _, r := range readings {
		d.memberships.applyReading(r)
	}
}
