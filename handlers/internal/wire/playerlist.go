package wire

import (
	"math"
	"slices"
	"time"

	"guildgraph/game"
	"guildgraph/handlers/internal/live"
	"guildgraph/internal/fold"
	"guildgraph/internal/scores"
	"guildgraph/internal/where"
)

// PlayerFilter is the input of a list of players.
type PlayerFilter struct {
	Paged
	ByColumn
	Sort         string  `query:"sort" maxLength:"200" default:"value_at_risk" doc:"A score, such as value_at_risk, quit_risk, damage_if_quit, expected_damage, lapse_risk, return_chance or weighted_degree; or last_played, last_seen, id or spend; or relevance to q; or a portrait column, such as level or attr_score."`
	Q            string  `query:"q" maxLength:"200" doc:"Part of a present or former id or name, in any letter case, with or without accents."`
	Status       string  `query:"status" enum:"scored,no_guild,inactive,new,no_run"`
	Stage        string  `query:"stage" maxLength:"200" doc:"playing, occasional, away or gone, with commas between them; or all. By default a list that is sorted by a risk has those who are playing, unless it is a search, a guild's members, or chosen by status, by a mark or by being held out."`
	Tag          string  `query:"tag"`
	MinQuitRisk  float64 `query:"min_quit_risk" minimum:"0" maximum:"1"`
	MinLapseRisk float64 `query:"min_lapse_risk" minimum:"0" maximum:"1"`
	Mark         string  `query:"mark" enum:"none,contacted,snoozed"`
	HeldOut      string  `query:"held_out" enum:"true,false,any" doc:"Whether a running campaign holds them out. A list that has only those who are playing by default also leaves these out, with the rest of their guilds."`
}

var playerColumns = columns[*live.Player]{
	items:    "players",
	standard: []string{game.AttrName, game.AttrLevel, game.AttrClass, game.AttrRace},
	all:      func(snap *live.Snapshot) []*live.Player { return snap.Players() },
	id:       func(p *live.Player) string { return p.ID },
	portrait: func(p *live.Player) game.Portrait { return p.Portrait },
	former:   func(p *live.Player) *game.Former { return p.Former },
	extra: withScores(scores.Players, func(p *live.Player) *game.PlayerScore { return p.Current }, withScores(scores.Play, playOf, map[string]cell[*live.Player]{
		"id":          func(p *live.Player) any { return p.ID },
		"last_seen":   func(p *live.Player) any { return timeOrNil(p.LastSeen) },
		"last_played": func(p *live.Player) any { return timeOrNil(p.LastPlayed) },
		"spend":       func(p *live.Player) any { return numberOrNil(p.Spend) },
		game.AttrAccount: func(p *live.Player) any {
			if p.Account == "" {
				return nil
			}
			return p.Account
		},
	})),
}

func playOf(p *live.Player) *game.Play {
	if p.Play == nil {
		return nil
	}
	return &p.Play.Play
}

// PlayerPage is a part of a list of players.
type PlayerPage struct {
	Page[Player]
	Stages game.StageFilter `json:"stages" doc:"The stages that the list is limited to. Null if it has any."`
	Note   string           `json:"note,omitempty" doc:"Present if the list should have only those who are playing, but the run cannot tell who they are."`
}

// riskSorts make a list one of players to contact.
var riskSorts = []string{
	scores.ValueAtRisk.Name, scores.QuitRisk.Name, scores.DamageIfQuit.Name, scores.ExpectedDamage.Name, scores.LapseRisk.Name, scores.LapseValueAtRisk.Name,
}

func (f *PlayerFilter) isToContact(guild *live.Guild) bool {
	chosen := guild != nil || f.Q != "" || f.Status != "" || f.HeldOut == "true" || f.Mark != "" && f.Mark != "none"
	return !chosen && (slices.Contains(riskSorts, f.Sort) || f.Sort == "return_chance")
}

// stages returns those that were asked for or, for a list of players to contact, the run's default.
func (f *PlayerFilter) stages(snap *live.Snapshot, guild *live.Guild) (stages game.StageFilter, note string, err error) {
	if f.Stage != "" {
		stages, err = game.ParseStageFilter(f.Stage)
		return stages, "", err
	}
	byStage := slices.ContainsFunc(f.Where, func(text string) bool {
		c, _ := where.Parse(text) // The list reports an error.
		return c.Column == "last_played" || slices.ContainsFunc(scores.Play, func(s scores.Score[game.Play]) bool { return s.Name == c.Column })
	})
	if snap.Run != nil && !byStage && f.isToContact(guild) && f.Sort != "return_chance" {
		stages, note = snap.Run.Quality.ToContact()
	}
	return stages, note, nil
}

// Page lists a guild's members or, with a nil guild, all players. It shows the scores that apply to their present guilds.
func (f *PlayerFilter) Page(snap *live.Snapshot, guild *live.Guild) (page PlayerPage, err error) {
	if math.IsNaN(f.MinQuitRisk + f.MinLapseRisk) {
		return page, game.Errorf(game.ErrInvalid, "a risk to filter by must be a number from 0 to 1")
	}
	order, meets, err := playerColumns.resolve(snap, f.Sort, f.Q, f.ByColumn)
	if err != nil {
		return page, err
	}
	if page.Stages, page.Note, err = f.stages(snap, guild); err != nil {
		return page, err
	}
	search, withControls := fold.Text(f.Q), f.HeldOut == "any" || !f.isToContact(guild)
	var sorted []*live.Player
	if guild != nil {
		sorted = order.Sort(guild.Members)
	} else {
		sorted = playerColumns.sorted(snap, order, search)
	}
	page.Page, err = PageOf(snap, f.Paged, order, sorted, func(p *live.Player) bool {
		return (withControls || !snap.Outreach.LeavesAlone(p.ID, p.Guild)) && page.Stages.Accepts(p.Stage()) && f.passes(p.Current) && f.passesOutreach(snap.Outreach, p.ID) &&
			(f.Status == "" || playerStatus(snap, p) == f.Status) && playerColumns.matches(search, p) && meets(p)
	}, func(p *live.Player) Player { return playerOf(snap, p, p.Current) })
	return page, err
}

func (f *PlayerFilter) passesOutreach(o game.Outreach, id string) bool {
	if f.HeldOut != "" && f.HeldOut != "any" && o.HeldOut[id] != (f.HeldOut == "true") {
		return false
	}
	if f.Mark == "" {
		return true
	}
	if mark := o.PlayerMark(id, time.Now()); mark != nil {
		return string(mark.State) == f.Mark
	}
	return f.Mark == "none"
}

func (f *PlayerFilter) passes(s *game.PlayerScore) bool {
	if s == nil {
		return f.Tag == "" && f.MinQuitRisk == 0 && f.MinLapseRisk == 0
	}
	return (f.Tag == "" || slices.Contains(s.Tags, f.Tag)) &&
		max(0, orLast(scores.LapseRisk.Number(s))) >= f.MinLapseRisk && max(0, orLast(scores.QuitRisk.Number(s))) >= f.MinQuitRisk
}
