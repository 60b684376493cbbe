package match

import (
	"math"
	"slices"

	"guildgraph/game"
	"guildgraph/learn/internal/ml/scalar"
	"guildgraph/learn/internal/recommend/guildnet"
	"guildgraph/learn/internal/timeline"
)

// Zones and activities share this many keys, however many a game names.
const maxKeys = 256

// The habits by which a player's time is split.
const (
	hours = iota
	zones
	gameplay
	habitCount
)

// Habits hold the share of a player's time in each hour of the day, zone and activity.
type Habits [habitCount]timeline.Profile

func habitsOf(p *timeline.Player) (h Habits) {
	var byHour [24]float32
	for slot, x := range p.Hours {
		byHour[slot/4] += x
	}
	return Habits{hourShares(&byHour), shares(slices.Clone(p.Zones)), shares(slices.Clone(p.Gameplay))}
}

func hourShares(byHour *[24]float32) timeline.Profile {
	if *byHour == [24]float32{} {
		return nil
	}
	p := make(timeline.Profile, 0, len(byHour))
	for hour, x := range byHour {
		p = append(p, timeline.Share{Key: int32(hour), Amount: x})
	}
	return shares(p)
}

// shares scales a profile to a sum of 1, in place, and drops shares below 1%.
func shares(p timeline.Profile) timeline.Profile {
	total := float32(1e-20)
	for _, s := range p {
		total += s.Amount
	}
	for i, s := range p {
		p[i] = timeline.Share{Key: s.Key % maxKeys, Amount: quantize(s.Amount / total)}
	}
	return slices.DeleteFunc(p, func(s timeline.Share) bool { return s.Amount < 0.01 })
}

// quantize keeps two or three digits of x, which halves what is stored.
func quantize(x float32) float32 {
	return math.Float32frombits((math.Float32bits(x) + 0x8000) &^ 0xffff)
}

// Group describes some of a guild's players.
type Group struct {
	// Lift says, for each key of each habit, how many times as common it is in
	// this group as in all guilds' groups together. A missing one is 1.
	Lift [habitCount][]float32
	// Traits hold, for each of the encoder's player columns, the mean of its
	// numbers or the share of each of its values.
	Traits [][]float32
	Level  float32 // Their mean, or NaN.
	// Minutes and Social are the means of the logarithms of their daily play and ties.
	Minutes, Social float32
}

// lift returns how many times as common a player's habit is in the group as elsewhere.
func (c *Group) lift(h *Habits, habit int) float32 {
	sum, total := float32(1e-6), float32(1e-6)
	for _, s := range h[habit] {
		if lifts := c.Lift[habit]; int(s.Key) < len(lifts) {
			sum, total = sum+s.Amount*lifts[s.Key], total+s.Amount
		}
	}
	return sum / total
}

// mean is a weighted mean that skips NaN.
type mean struct{ sum, weight float32 }

func (m *mean) add(x, weight float32) {
	if !scalar.IsMissing(x) {
		m.sum, m.weight = m.sum+x*weight, m.weight+weight
	}
}

func (m mean) value() float32 { return m.sum / m.weight }

// groupSums accumulates a Group.
type groupSums struct {
	habits                 [habitCount][]float32
	traits                 [][]mean
	level, minutes, social mean
}

func newGroupSums(s *timeline.State, e *guildnet.Encoder) groupSums {
	t := groupSums{traits: make([][]mean, len(e.PlayerColumns))}
	for habit, keys := range [habitCount]int{24, s.Known.Zones, s.Known.Activities} {
		t.habits[habit] = make([]float32, min(keys, maxKeys))
	}
	for i := range t.traits {
		t.traits[i] = make([]mean, e.PlayerColumns[i].Width())
	}
	return t
}

func (t *groupSums) add(p *Person, e *guildnet.Encoder, weight float32) {
	for habit, profile := range p.Habits {
		for _, s := range profile {
			t.habits[habit][s.Key] += weight * s.Amount
		}
	}
	for i, x := range p.Traits {
		if e.PlayerColumns[i].Numeric() {
			t.traits[i][0].add(x, weight)
		} else if !scalar.IsMissing(x) {
			for value := range t.traits[i] {
				t.traits[i][value].add(scalar.OneIf(value == int(x)), weight)
			}
		}
	}
	t.level.add(p.Level, weight)
	t.minutes.add(log1p(p.Minutes), weight)
	t.social.add(log1p(p.Social), weight)
}

// group returns the Group, shrunk towards all guilds' by a prior of two players.
func (t *groupSums) group(all *groupSums) Group {
	const prior = 2
	c := Group{Level: t.level.value(), Minutes: t.minutes.value(), Social: t.social.value()}
	for habit, own := range t.habits {
		ownSum, allSum := sum(own), sum(all.habits[habit])
		if ownSum == 0 {
			continue
		}
		for key, x := range own {
			common := (all.habits[habit][key] + 0.1) / (allSum + 0.1)
			own[key] = quantize((x/common + prior) / (ownSum + prior))
		}
		c.Lift[habit] = own
	}
	for _, means := range t.traits {
		values := make([]float32, len(means))
		for i, m := range means {
			values[i] = m.value()
		}
		c.Traits = append(c.Traits, values)
	}
	return c
}

func (b *Board) describeGroups(s *timeline.State, e *guildnet.Encoder) {
	members, recruits := make([]groupSums, len(b.Guilds)), make([]groupSums, len(b.Guilds))
	for id := range b.Guilds {
		members[id], recruits[id] = newGroupSums(s, e), newGroupSums(s, e)
	}
	allMembers, allRecruits := newGroupSums(s, e), newGroupSums(s, e)
	for id := range s.Players {
		p := &s.Players[id]
		if len(p.Stints) == 0 || s.DaysSince(max(p.LastPlayed, p.LastListed, s.Past()[0].Start)) > 4*recruitDays {
			continue
		}
		who := person(s, p, e)
		if p.Active && p.Guild != game.NoGuild {
			members[p.Guild].add(&who, e, 1)
			allMembers.add(&who, e, 1)
		}
		for _, i := range p.Stints {
			if weight := recruitWeight(s, &s.Stints[i]); weight > 0.02 {
				recruits[s.Stints[i].Guild].add(&who, e, weight)
				allRecruits.add(&who, e, weight)
			}
		}
	}
	for id := range b.Guilds {
		b.Guilds[id].Members, b.Guilds[id].Recruits = members[id].group(&allMembers), recruits[id].group(&allRecruits)
	}
}

func sum(values []float32) (total float32) {
	for _, x := range values {
		total += x
	}
	return total
}

func log1p(x float32) float32 { return float32(math.Log1p(float64(x))) }
