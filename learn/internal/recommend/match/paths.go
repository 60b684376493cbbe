package match

import (
	"slices"
	"strings"

	"guildgraph/game"
	"guildgraph/learn/internal/ml/kernel"
	"guildgraph/learn/internal/ml/pathnet"
	"guildgraph/learn/internal/ml/scalar"
	"guildgraph/learn/internal/timeline"
)

// A path leads from a player to a guild, through another player or through moves from one of their own guilds.
// These are the columns of its features. Stored nets depend on their order.
const (
	viaFriend = iota
	viaContact
	viaAlt
	viaCompanion
	viaOutflow
	viaRecentOutflow
	viaInflow
	viaSharedFlow
	viaAlumni
	viaEnemy

	// PathKinds counts the columns above, of which each path has one.
	PathKinds
)

const (
	pathStrength  = PathKinds + iota // The logarithm of its weight.
	pathFromGuild                    // The player is in a guild.

	// These describe the member whom it passes through.
	pathFresh
	pathActive
	pathFormerGuildmate

	// These describe a friendship.
	pathRecent
	pathLasting
	pathCrowd
	pathIntimacy
	pathAcquaintances

	// These describe interactions. Each of the 8 kinds has a column.
	pathSent
	pathRelation

	// PathFeatures counts all the columns.
	PathFeatures = pathRelation + 8
)

// pathBuilder collects the paths of a matcher's player.
type pathBuilder struct {
	*Matcher
	pathnet.Paths
	// ends holds, by guild, its place among the candidates plus 1.
	ends    []int32
	ignored [PathFeatures]float32
}

// Paths returns the paths from the matcher's player to other guilds than their own. The result
// is valid until the next call. Weights are scaled so that a path that matters weighs about 1 or more.
func (v *Matcher) Paths(candidates []game.Guild) pathnet.Paths {
	b := &v.paths
	if b.ends == nil {
		b.Matcher, b.ends = v, make([]int32, len(v.Guilds))
	}
	b.Features.Data, b.Weights, b.Ends = b.Features.Data[:0], b.Weights[:0], b.Ends[:0]
	for i, g := range candidates {
		b.ends[g] = int32(i + 1)
	}
	b.addPeople()
	b.addMoves()
	for _, g := range candidates {
		b.ends[g] = 0
	}
	b.Features = kernel.View(len(b.Ends), PathFeatures, b.Features.Data)
	return b.Paths
}

// add appends a path, unless it is too weak to matter, and returns its features to fill in.
func (b *pathBuilder) add(kind int, to game.Guild, weight float32) []float32 {
	const weakest = 0.02
	if to == game.NoGuild || to == b.player.Guild || !(weight > weakest) {
		return b.ignored[:]
	}
	b.Weights, b.Ends = append(b.Weights, weight), append(b.Ends, b.ends[to]-1)
	b.Features.Data = append(b.Features.Data, make([]float32, PathFeatures)...)
	row := b.Features.Data[len(b.Features.Data)-PathFeatures:]
	row[kind], row[pathStrength], row[pathFromGuild] = 1, log1p(weight)/2, scalar.OneIf(b.player.Guild != game.NoGuild)
	return row
}

// addVia appends a path through another player to their guild.
func (b *pathBuilder) addVia(kind int, other game.Player, weight float32) []float32 {
	member := &b.Seats[other]
	row := b.add(kind, member.Guild, weight)
	row[pathFresh], row[pathActive] = member.Fresh, scalar.OneIf(member.Active)
	row[pathFormerGuildmate] = scalar.OneIf(member.Left != game.NoGuild && member.Left == b.player.Home())
	return row
}

func (b *pathBuilder) addPeople() {
	k := b.player
	describe := func(row []float32, closeness, slow, recent, minutes float32) {
		row[pathRecent], row[pathLasting] = ratio(recent, closeness), ratio(slow, closeness+slow)
		row[pathCrowd] = log1p(ratio(minutes, closeness)) / 3
	}
	for i := range k.Friends {
		f := &k.Friends[i]
		row := b.addVia(viaFriend, f.Player, 2*(f.Close+f.Slow)/b.BestFriend)
		describe(row, f.Close, f.Slow, f.Recent, f.Minutes)
		row[pathIntimacy] = f.Intimacy
		b.addVia(viaEnemy, f.Player, f.Hostile)
	}
	for i := range k.Acquaintances {
		a := &k.Acquaintances[i]
		row := b.add(viaFriend, a.Guild, 2*(a.Close+a.Slow)/b.BestFriend)
		describe(row, a.Close, a.Slow, a.Recent, a.Minutes)
		row[pathAcquaintances] = 1
	}
	for _, c := range k.Contacts {
		row := b.addVia(viaContact, c.Other, 10*(c.Sent+c.Received))
		row[pathSent], row[pathRelation+int(c.Relation)] = ratio(c.Sent, c.Sent+c.Received), 1
	}
	for _, alt := range k.Alts {
		b.addVia(viaAlt, game.Player(alt.Key), 20*alt.Amount)
	}
	for _, c := range k.Companions {
		b.addVia(viaCompanion, game.Player(c.Key), 3*c.Amount)
	}
}

func (b *pathBuilder) addMoves() {
	k := b.player
	if k.Home() == game.NoGuild {
		return
	}
	addAll := func(kind int, moves timeline.Profile, scale float32) {
		for _, m := range moves {
			b.add(kind, game.Guild(m.Key), scale*m.Amount)
		}
	}
	home := &b.Guilds[k.Home()]
	addAll(viaOutflow, home.Outflow, 3)
	addAll(viaRecentOutflow, home.RecentOutflow, 3)
	addAll(viaInflow, home.Inflow, 3)
	addAll(viaSharedFlow, home.SharedFlow, 20)
	for i, own := range append(slices.Clip(k.Past), k.Guild) {
		if own != game.NoGuild && !slices.Contains(k.Past[:i], own) {
			addAll(viaAlumni, b.Guilds[own].Alumni, 2)
		}
	}
}

// NodeColumns returns the columns that describe the player, the guild or their likeness, which includes GuildNet's score.
// The other features are sums over paths, which the network learns for itself.
func (s Set) NodeColumns() (columns []int) {
	for i, f := range s {
		if !slices.Contains([]string{"together", "friends", "flow", "relay"}, f.Topic) && f.Name != "hostile" && !strings.HasPrefix(f.Topic, "relation ") {
			columns = append(columns, i)
		}
	}
	return columns
}
