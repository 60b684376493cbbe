package recommend

import (
	"cmp"
	"context"
	"slices"

	"guildgraph/game"
	"guildgraph/internal/progress"
	"guildgraph/learn/internal/ml/parallel"
	"guildgraph/learn/internal/recommend/guildnet"
	"guildgraph/learn/internal/recommend/match"
	"guildgraph/learn/internal/timeline"
)

// trainingSet gathers the models' training examples, in one sweep over the days.
//
// GuildNet learns as the sweep goes: at each week's end, from the weeks so far.
// So its score in an example comes from a net that had not seen that join.
type trainingSet struct {
	Config
	server   string // Set for a peer.
	history  *game.History
	schema   match.Schema
	features match.Set
	joins    joins

	// Examples are taken every stride days from first, at most perDay at a time.
	first, stride, perDay int
	examples              []example
	borrowed              borrowed

	// net is nil if GuildNet is not wanted.
	net   *guildnet.Trainer
	weeks []guildnet.Week
	// netJoins counts the joins that the net has learned from.
	netJoins int
	// The net's graph has one in netStride of the players, the same every week. The others are embedded as newcomers are.
	netStride int
}

// targetExamples bounds the ranker's training, whatever the size of the server.
const targetExamples = 4000

// defaultMaxNetPlayers bounds GuildNet's memory, which is about 5 kB for each active player in its graph.
const defaultMaxNetPlayers = 250_000

func netStride(h *game.History, config Config) int {
	return max(parallel.Chunks(len(h.Players), cmp.Or(config.maxNetPlayers, defaultMaxNetPlayers)), 1)
}

// newTrainingSet plans to take about target examples from a history, and at most twice as many.
func newTrainingSet(h *game.History, config Config, target int) *trainingSet {
	c := &trainingSet{Config: config, history: h, schema: match.NewSchema(h), joins: findJoins(h)}
	c.features = c.schema.Features()
	c.netStride = netStride(h, config)
	// The first days of a log show too little of anyone to learn from.
	earliest := min(2, (len(h.Days)+1)/2)
	c.first = max(len(h.Days)-c.Options.Weeks*horizon, earliest)
	for c.recentJoins() < c.Options.MinJoins && c.first > max(len(h.Days)-maxWeeks*horizon, earliest) {
		c.first = max(c.first-horizon, earliest)
	}
	// Where joins are few, each is seen from several days before it.
	c.stride = min(1+c.recentJoins()*horizon/target, horizon)
	c.perDay = 2*target*c.stride/max(len(h.Days)-c.first, horizon) + 1
	return c
}

// recentJoins counts the joins of the days that examples are taken from.
func (c *trainingSet) recentJoins() int { return len(c.joins.between(c.first, len(c.history.Days))) }

// collect sweeps the history.
func (c *trainingSet) collect(ctx context.Context) error {
	return c.collectInto(ctx, timeline.New(c.history, c.Timeline))
}

// collectInto advances a new state, of the history or of one that goes on from it, to the history's cutoff.
func (c *trainingSet) collectInto(ctx context.Context, s *timeline.State) error {
	return s.AdvanceTo(ctx, len(c.history.Days), func(s *timeline.State) error { return c.visit(ctx, s) })
}

func (c *trainingSet) visit(ctx context.Context, s *timeline.State) error {
	progress.Report(ctx, "studying joins", int64(s.Days), int64(len(c.history.Days)))
	left := len(c.history.Days) - s.Days
	weekly := left%horizon == 0 || s.Days == c.first
	if s.Days < c.first || !weekly && left%horizon%c.stride != 0 {
		return nil
	}
	if weekly {
		if err := c.trainNet(ctx); err != nil {
			return err
		}
	}
	next := c.joins.after(s)
	if len(next) == 0 {
		return nil
	}
	net := &embeddedNet{}
	if c.net != nil && (weekly || c.netJoins > 0) {
		snapshot, err := netSnapshot(c.schema, s, c.netStride)
		if err != nil {
			return err
		}
		if weekly {
			c.addWeek(snapshot, next.between(0, s.Days+(left-1)%horizon+1))
		}
		if net, err = c.embed(snapshot, len(s.Players)); err != nil {
			return err
		}
	}
	return c.addExamples(s, net, next.sampleMostlyKnown(s, c.perDay))
}

func netSnapshot(schema match.Schema, s *timeline.State, stride int) (*guildnet.Snapshot, error) {
	return schema.Snapshot(s, slices.DeleteFunc(slices.Clone(s.Active), func(p game.Player) bool { return int(p)%stride != 0 }), true)
}

// addWeek keeps the joins of the players in a snapshot, for GuildNet.
func (c *trainingSet) addWeek(snapshot *guildnet.Snapshot, joined joins) {
	week := guildnet.Week{Snapshot: snapshot}
	for _, j := range joined {
		if node, ok := snapshot.Node(j.player); ok {
			week.Joins = append(week.Joins, guildnet.Join{Node: int32(node), Guild: j.guild})
		}
	}
	c.weeks = append(c.weeks, week)
}

// trainNet trains on all weeks so far, for the latest week's share of the steps.
func (c *trainingSet) trainNet(ctx context.Context) error {
	known := guildnet.Joins(c.weeks)
	if known < minJoins || known == c.netJoins {
		return nil
	}
	steps := c.Options.GuildNet.Steps * (known - c.netJoins) * c.netStride / c.recentJoins()
	c.netJoins = known
	weeks, heldOut := guildnet.HoldOut(c.weeks)
	_, err := c.net.Train(silently(ctx), weeks, heldOut, max(steps, 1))
	return err
}

// embed runs the net on a snapshot, if it has learned from joins yet.
func (c *trainingSet) embed(snapshot *guildnet.Snapshot, players int) (*embeddedNet, error) {
	if c.netJoins == 0 {
		return &embeddedNet{}, nil
	}
	z, err := c.net.Embed(snapshot.Snapshot)
	if err != nil {
		return nil, err
	}
	net := &embeddedNet{model: c.net.Model(), encoder: c.schema.Encoder}
	net.embeddings, net.traces = byPlayer(snapshot, z, players)
	net.scorer, err = newNetScorer(net.model, z.Guilds.Data, snapshot.Alive)
	return net, err
}
