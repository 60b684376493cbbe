package derive

import (
	"slices"
	"strings"

	"guildgraph/game"
)

// factReader applies portraits, friend lists and purchases.
type factReader struct {
	*workspace
	input    *input
	progress *progressReader
	looks    []game.Word // By player: the last look applied, so that a repeated one is skipped.
}

func (fr *factReader) lastLook(p game.Player) *game.Word {
	if int(p) >= len(fr.looks) {
		fr.looks = growTo(fr.looks, len(fr.state.Players))
	}
	return &fr.looks[p]
}

// readUndated applies the portraits and friendships that carry no time. Each column but the name and the account gets a prefix.
func (fr *factReader) readUndated(prefix string) {
	fr.applyFacts(func(kind game.Kind) []game.Row {
		// Rows under a former id go first, so that those under the present id win.
		var former, present []game.Row
		for _, r := range fr.rows.Page(game.PageKey{Kind: kind, Day: game.UndatedDay}) {
			if label := fr.rows.Text(r.Label); kind.IsPortrait() && label != "" && label != game.AttrName && label != game.AttrAccount {
				r.Label = fr.rows.Word(prefix + label)
			}
			if fr.players.isAlias(r.Player) || fr.guilds.isAlias(r.Guild) {
				former = append(former, r)
			} else {
				present = append(present, r)
			}
		}
		return append(former, present...)
	}, nil)
}

// readFacts applies the portraits, friendships and purchases within a span.
func (fr *factReader) readFacts(span game.Span, readings, sessions []game.Row) {
	fr.applyFacts(func(kind game.Kind) []game.Row { return fr.rows.Rows(kind, span) }, fr.looksOf(readings, sessions))
	for _, r := range fr.input.used(game.Purchases, fr.input.read(game.Purchases, span)) {
		p := fr.player(r.Player, r.Time)
		fr.day.Purchases = append(fr.day.Purchases, game.Purchase{Time: r.Time, Player: p, Amount: r.Amount})
		fr.state.Players[p].Purchases++
		fr.state.Players[p].Spend += r.Amount
		currency := strings.ToUpper(fr.rows.Text(r.Zone))
		if i, found := slices.BinarySearch(fr.state.Currencies, currency); !found && currency != "" {
			fr.state.Currencies = slices.Insert(fr.state.Currencies, i, currency)
		}
	}
}

// applyFacts applies looks (level, class and race from readings and sessions)
// and portraits in order of time; at one instant a portrait wins.
func (fr *factReader) applyFacts(rowsOf func(game.Kind) []game.Row, looks []game.Row) {
	for _, r := range fr.input.take(game.PlayerPortraits, rowsOf(game.PlayerPortraits)) {
		for ; nextTime(looks) <= r.Time; looks = looks[1:] {
			fr.applyLook(looks[0])
		}
		p := fr.player(r.Player, r.Time)
		*fr.lastLook(p) = game.Blank
		fr.progress.observe(p, r)
		fr.setFact(&fr.day.PlayerFacts, &fr.state.Players[p].Portrait, int32(p), r.Label, fr.rows.Text(r.Value))
	}
	for _, r := range looks {
		fr.applyLook(r)
	}
	for _, r := range fr.input.take(game.GuildPortraits, rowsOf(game.GuildPortraits)) {
		if g := fr.guild(r.Guild); g != game.NoGuild {
			fr.setFact(&fr.day.GuildFacts, &fr.state.Guilds[g].Portrait, int32(g), r.Label, fr.rows.Text(r.Value))
		}
	}
	fr.applyFriends(fr.input.take(game.Friends, rowsOf(game.Friends)))
}

// looksOf merges, by time, the readings and the sessions that start in the day.
func (fr *factReader) looksOf(readings, sessions []game.Row) []game.Row {
	var looks []game.Row
	for _, s := range sessions {
		if s.Time < fr.day.Start || s.Value == game.Blank {
			continue
		}
		for ; nextTime(readings) <= s.Time; readings = readings[1:] {
			looks = append(looks, readings[0])
		}
		looks = append(looks, s)
	}
	if looks == nil {
		return readings
	}
	return append(looks, readings...)
}

func (fr *factReader) applyLook(r game.Row) {
	if r.Value == game.Blank {
		return
	}
	p := fr.player(r.Player, r.Time)
	if *fr.lastLook(p) == r.Value {
		return
	}
	*fr.lastLook(p) = r.Value
	look := game.UnpackLook(fr.rows.Text(r.Value))
	for _, cell := range [][2]string{{game.AttrLevel, look.Level}, {game.AttrClass, look.Class}, {game.AttrRace, look.Race}} {
		if cell[1] != "" {
			fr.setFact(&fr.day.PlayerFacts, &fr.state.Players[p].Portrait, int32(p), fr.rows.Word(cell[0]), cell[1])
		}
	}
}

func (fr *factReader) setFact(facts *[]game.Fact, of *portrait, subject int32, label game.Word, value string) {
	if label == game.Blank {
		return
	}
	column := fr.columns.of(label)
	if int(column) < len(*of) && fr.rows.Text(label) == game.AttrName {
		if former, old := fr.formerOf(facts == &fr.day.GuildFacts, subject), (*of)[column]; old != "" && old != value && !slices.Contains(former.Names, old) {
			former.Names = append(former.Names, old)
		}
	}
	if of.set(column, value) {
		*facts = append(*facts, game.Fact{Subject: subject, Column: column, Value: value})
	}
}
