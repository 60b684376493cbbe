package export

import (
	"cmp"
	"iter"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/internal/output/table"
	"guildgraph/internal/scores"
)

// player is a row of the table of players. One who is not active has no score.
type player struct {
	id    string
	score *game.PlayerScore
	play  game.Play
}

func players(o Options) Table {
	columns := []column[player]{
		one("id", table.Text, func(p player) any { return p.id }),
		one("guild", table.Text, func(p player) any { return orNull(cmp.Or(p.score, &game.PlayerScore{}).Guild) }),
	}
	columns = append(columns, scoreColumns(scores.Players, func(p player) *game.PlayerScore { return p.score })...)
	if o.Embeddings {
		columns = append(columns, list("embedding", table.Float, func(p player) any { return cmp.Or(p.score, &game.PlayerScore{}).Embedding }))
	}
	columns = append(columns, column[player]{table.Column{Name: "held_out", Type: table.Bool}, func(p player, o game.Outreach) any { return o.HeldOut[p.id] }})
	columns = append(columns, scoreColumns(scores.Play, func(p player) *game.Play { return &p.play })...)
	columns = append(columns, one("last_played", table.Time, func(p player) any {
		if p.play.LastPlayed.IsZero() {
			return nil
		}
		return p.play.LastPlayed
	}))
	if o.Stages != nil {
		return tableOf(playersInStages(*o.Stages), columns)
	}
	return tableOf(activePlayers, columns)
}

func activePlayers(r *game.Results) iter.Seq[player] {
	return func(yield func(player) bool) {
		for i := range r.Players {
			score := &r.Players[i]
			if !yield(player{score.ID, score, cmp.Or(r.ActivityOf(score.ID), &game.Activity{}).Play}) {
				return
			}
		}
	}
}

func playersInStages(stages game.StageFilter) func(*game.Results) iter.Seq[player] {
	return func(r *game.Results) iter.Seq[player] {
		if len(r.Activity) == 0 && stages == nil {
			return activePlayers(r) // A run of release 1 knows of no others.
		}
		return func(yield func(player) bool) {
			for _, a := range r.Activity {
				if stages.Accepts(a.Stage) && !yield(player{a.ID, r.Player(a.ID), a.Play}) {
					return
				}
			}
		}
	}
}

func guilds(o Options) Table {
	type guild = game.GuildScore
	columns := []column[guild]{
		one("id", table.Text, func(g guild) any { return g.ID }),
		one("size", table.Int, func(g guild) any { return g.Size }),
	}
	columns = append(columns, scoreColumns(scores.Guilds, func(g guild) *guild { return &g })...)
	if o.Embeddings {
		columns = append(columns, list("embedding", table.Float, func(g guild) any { return g.Embedding }))
	}
	columns = append(columns, column[guild]{table.Column{Name: "held_out", Type: table.Bool}, func(g guild, o game.Outreach) any { return o.HeldOutGuilds[g.ID] }})
	return tableOf(func(r *game.Results) iter.Seq[guild] { return slices.Values(r.Guilds) }, columns)
}

// scoreColumns are null where of returns nil.
func scoreColumns[T, S any](declared scores.Table[S], of func(T) *S) []column[T] {
	types := map[scores.Type]table.Type{
		scores.Float: table.Float, scores.Int: table.Int, scores.Bool: table.Bool, scores.Text: table.Text, scores.Texts: table.Text,
	}
	return lists.Map(declared, func(s scores.Score[S]) column[T] {
		return column[T]{table.Column{Name: s.Name, Type: types[s.Type], List: s.Type == scores.Texts}, func(item T, _ game.Outreach) any {
			if scored := of(item); scored != nil {
				return s.Value(scored)
			}
			return nil
		}}
	})
}

func quits(Options) Table {
	type quit = game.Quit
	return tableOf(func(r *game.Results) iter.Seq[quit] { return slices.Values(r.Quits) }, []column[quit]{
		one("player", table.Text, func(q quit) any { return q.Player }),
		one("guild", table.Text, func(q quit) any { return q.Guild }),
		one("until", table.Time, func(q quit) any { return q.At }),
		one("known_at", table.Time, func(q quit) any { return q.KnownAt }),
		one("reason", table.Text, func(q quit) any { return q.Reason }),
		one("next_guild", table.Text, func(q quit) any { return orNull(q.To) }),
		one("damage_caused", table.Float, func(q quit) any { return q.Damage }),
		list("followed", table.Text, func(q quit) any { return lists.Map(q.Followed, func(b game.Blame) string { return b.Player }) }),
		list("blame", table.Float, func(q quit) any { return lists.Map(q.Followed, func(b game.Blame) float64 { return b.Share }) }),
		list("inferred", table.Bool, func(q quit) any { return lists.Map(q.Followed, func(b game.Blame) bool { return b.Inferred }) }),
	})
}

type ranked struct {
	player string
	rank   int
	game.Recommendation
}

func recommendations(Options) Table {
	all := func(results *game.Results) iter.Seq[ranked] {
		return func(yield func(ranked) bool) {
			for _, p := range slices.Concat(results.Players, results.Inactive) {
				for i, r := range p.Recommended {
					if !yield(ranked{p.ID, i + 1, r}) {
						return
					}
				}
			}
		}
	}
	return tableOf(all, []column[ranked]{
		one("player", table.Text, func(r ranked) any { return r.player }),
		one("rank", table.Int, func(r ranked) any { return r.rank }),
		one("guild", table.Text, func(r ranked) any { return r.Guild }),
		one("score", table.Float, func(r ranked) any { return r.Score }),
		one("stay_chance", table.Float, func(r ranked) any { return r.StayChance }),
		list("reasons", table.Text, func(r ranked) any { return lists.Map(r.Reasons, scores.ReasonText) }),
		list("reason_codes", table.Text, func(r ranked) any { return lists.Map(r.Reasons, scores.ReasonCode) }),
		list("tags", table.Text, func(r ranked) any { return r.Tags }),
	})
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}
