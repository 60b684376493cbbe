package recommend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"guildgraph/game"
	"guildgraph/internal/progress"
	"guildgraph/learn/internal/eval"
	"guildgraph/learn/internal/ml/gcn"
	"guildgraph/learn/internal/ml/parallel"
	"guildgraph/learn/internal/recommend/guildnet"
	"guildgraph/learn/internal/recommend/match"
	"guildgraph/learn/internal/timeline"
)

// fitted is a newly trained advisor, with its training set and the state at the cutoff.
type fitted struct {
	*Advisor
	trainingSet *trainingSet
	state       *timeline.State
	pool        *parallel.Pool
	// ranking and staying are the evaluations on held-out weeks.
	ranking, staying *eval.Evaluation
	excluded         map[string][]string
	feedback         *game.FeedbackSummary
}

// fit trains the models on a history, up to its cutoff. GuildNet is the costliest, and may be left out.
func fit(ctx context.Context, h *game.History, config Config, withNet bool) (f *fitted, err error) {
	if len(h.Days) == 0 {
		return nil, errors.New("there are no logs before the cutoff")
	}
	c := newTrainingSet(h, config, targetExamples)
	if withNet {
		if c.net, err = guildnet.NewTrainer(h, c.schema.Encoder, c.Options.GuildNet, c.Seed); err != nil {
			return nil, err
		}
	}
	f = &fitted{trainingSet: c, pool: parallel.New(0), Advisor: &Advisor{stored: stored{
		Options: c.Options, Schema: c.schema, FeatureNames: c.features.Names(), Cutoff: h.Cutoff, Players: h.Players, Guilds: h.Guilds,
	}}}
	if f.state, err = c.collect(ctx); err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context) error{c.borrow, f.chooseRanker, f.chooseStayModel, f.describeServer, f.embedServer} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return f, nil
}

func tooFew(joins int) string {
	return fmt.Sprintf("it takes %d joins to learn from, and the logs have %d", minJoins, joins)
}

func (f *fitted) describeServer(ctx context.Context) error {
	f.Board = match.NewBoard(f.state, f.Schema)
	profiles := match.NewProfileBuilder(f.state, f.Schema.Encoder)
	f.Seekers = make([]match.PlayerProfile, len(f.Players))
	return f.each(ctx, "describing players", len(f.Seekers), func(p int) error {
		f.Seekers[p] = profiles.Build(game.Player(p))
		return nil
	})
}

func (f *fitted) embedServer(ctx context.Context) error {
	c := f.trainingSet
	if c.net == nil {
		f.NoNet = "GuildNet has not been trained"
		return f.prepare()
	}
	snapshot, err := c.snapshot(f.state)
	if err != nil {
		return err
	}
	if c.netJoins > 0 {
		f.Net = c.net.Model()
	} else {
		// Without joins, training on memberships still gives useful embeddings.
		f.NoNet = tooFew(guildnet.Joins(c.weeks))
		if _, err := c.net.Train(ctx, []guildnet.Week{memberships(f.state, snapshot)}, nil, f.Options.GuildNet.Steps/10); err != nil {
			return err
		}
	}
	z, err := c.net.Embed(snapshot.Snapshot)
	if err != nil {
		return err
	}
	c.weeks = nil
	if err := f.keepEmbeddings(snapshot, z); err != nil || c.netStride == 1 {
		return err
	}
	return f.embedOthers(ctx, c.net.Model())
}

// embedOthers gives an embedding to the active players who are not in the net's graph.
func (f *fitted) embedOthers(ctx context.Context, model *gcn.Model) error {
	net, all := f.embeddedNet, slices.Clone(f.embeddings)
	net.model = model
	f.embeddings = all
	return f.each(ctx, "embedding players", len(f.state.Active), func(n int) (err error) {
		p := f.state.Active[n]
		all[p], err = net.embed(p, &f.Seekers[p])
		return err
	})
}

func memberships(s *timeline.State, snapshot *guildnet.Snapshot) guildnet.Week {
	week := guildnet.Week{Snapshot: snapshot}
	for node, p := range snapshot.Players {
		if g := s.GuildOf(p); g != game.NoGuild {
			week.Joins = append(week.Joins, guildnet.Join{Node: int32(node), Guild: g})
		}
	}
	return week
}

func (f *fitted) keepEmbeddings(snapshot *guildnet.Snapshot, z *gcn.Embeddings) error {
	for _, x := range z.Guilds.Data {
		if !(x < 1e9) {
			return errors.New("GuildNet's training diverged; lower its rate")
		}
	}
	embeddings, traces := byPlayer(snapshot, z, len(f.Players))
	f.GuildEmbeddings, f.Traces = z.Guilds.Data, traces
	err := f.prepare()
	f.embeddings = embeddings
	return err
}

// batch is how many players make one task.
const batch = 128

// each runs task for 0 to players-1, on all cores, and returns the first error.
func (f *fitted) each(ctx context.Context, step string, players int, task func(n int) error) error {
	var done atomic.Int64
	errs := make([]error, parallel.Chunks(players, batch))
	f.pool.Run(len(errs), func(_, i int) {
		lo, hi := parallel.Chunk(players, batch, i)
		if errs[i] = ctx.Err(); errs[i] != nil {
			return
		}
		for n := lo; n < hi && errs[i] == nil; n++ {
			errs[i] = task(n)
		}
		progress.Report(ctx, step, done.Add(int64(hi-lo)), int64(players))
	})
	return cmp.Or(errs...)
}
