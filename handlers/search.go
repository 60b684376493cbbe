package handlers

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"guildgraph/game"
)

// searchRequest is the body of POST /recommendations. Portrait columns may be top-level fields, as on a Player node.
type searchRequest struct {
	_ struct{} `additionalProperties:"true"`

	Player      string         `json:"player,omitempty" maxLength:"4096" doc:"Need not be known. Without it, the answer is outside any experiment."`
	Level       *float64       `json:"level,omitempty"`
	Class       string         `json:"class,omitempty"`
	Race        string         `json:"race,omitempty"`
	Portrait    map[string]any `json:"portrait,omitempty" maxProperties:"200" doc:"Portrait columns, with or without their attr_ prefix. With it, they may also stand beside this field."`
	Hours       []int          `json:"hours,omitempty" maxItems:"24" doc:"The hours, 0 to 23 in the server's time zone, at which they play."`
	Friends     []string       `json:"friends,omitempty" maxItems:"1000"`
	Exclude     []string       `json:"exclude,omitempty" maxItems:"1000" doc:"Guilds to leave out."`
	Candidates  []string       `json:"candidates,omitempty" maxItems:"1000" doc:"The only guilds to consider. An empty list allows none."`
	IncludePast bool           `json:"include_past,omitempty" doc:"Allow guilds that they have left."`
	Lasting     bool           `json:"lasting,omitempty" doc:"Order by the chance of joining and then still playing."`
	Model       string         `json:"model,omitempty" doc:"Asking for a model takes the answer out of any experiment."`
	Limit       int            `json:"limit,omitempty" minimum:"1" maximum:"100" doc:"By default, as many as the run stores."`
	Audience    string         `json:"audience,omitempty" enum:"team,player" doc:"As the query parameter, which it overrides."`
	Language    string         `json:"language,omitempty" maxLength:"64" doc:"As the query parameter, which it overrides."`

	// all holds every field as sent, with numbers as written.
	all map[string]any
}

func (r *searchRequest) UnmarshalJSON(text []byte) error {
	type plain searchRequest
	if err := json.Unmarshal(text, (*plain)(r)); err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(&r.all)
}

var (
	searchFields  = []string{"player", "portrait", "hours", "friends", "exclude", "candidates", "include_past", "lasting", "model", "limit", "audience", "language"}
	playerColumns = []string{game.AttrName, game.AttrLevel, game.AttrClass, game.AttrRace}
)

func (r *searchRequest) search(rules game.Rules) (game.GuildSearch, error) {
	search := game.GuildSearch{
		Player: r.Player, Friends: r.Friends, Exclude: r.Exclude, Candidates: r.Candidates,
		IncludePast: r.IncludePast, Lasting: r.Lasting, Model: r.Model, Limit: r.Limit,
	}
	if r.Candidates != nil && len(r.Candidates) == 0 {
		search.Candidates = []string{""} // No guild has this id.
	}
	for _, hour := range r.Hours {
		if hour < 0 || hour > 23 {
			return search, game.Errorf(game.ErrInvalid, "hours are from 0 to 23, not %d", hour)
		}
		search.Hours = append(search.Hours, (hour-rules.DayStartHour+24)%24)
	}
	var err error
	search.Portrait, err = r.portrait()
	return search, err
}

func (r *searchRequest) portrait() (game.Portrait, error) {
	cells := map[string]any{}
	nested, _ := r.all["portrait"].(map[string]any)
	for column, cell := range nested {
		if column = strings.ToLower(column); !isColumn(column) {
			column = game.AttrPrefix + column
		}
		cells[column] = cell
	}
	for _, field := range slices.Sorted(maps.Keys(r.all)) {
		if isColumn(field) {
			cells[field] = r.all[field]
		} else if !slices.Contains(searchFields, field) {
			return nil, game.Errorf(game.ErrInvalid, "%.200q is not a field; a portrait column of your own starts with %s", field, game.AttrPrefix)
		}
	}
	portrait := game.Portrait{}
	for column, cell := range cells {
		switch cell.(type) {
		case nil:
		case string, json.Number, bool:
			portrait[column] = fmt.Sprint(cell)
		default:
			return nil, game.Errorf(game.ErrInvalid, "portrait column %.200q must be a text, a number, true or false", column)
		}
	}
	return portrait, nil
}

func isColumn(name string) bool {
	return strings.HasPrefix(name, game.AttrPrefix) || slices.Contains(playerColumns, name)
}
