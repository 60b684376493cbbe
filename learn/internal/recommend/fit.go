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

// fitted is a new advisor, with the state at the cutoff.
type fitted struct {
	*Advisor
	models *Fit
	// trainingSet is there only during training, and net until the server has been embedded.
	trainingSet *trainingSet
	net         *guildnet.Trainer
	state       *timeline.State
	pool        *parallel.Pool
	// ranking and staying are the evaluations on held-out weeks.
	ranking, staying *eval.Evaluation
	excluded         map[string][]string
	feedback         *game.FeedbackSummary
}

// fit trains the models on a history, unless the config has them, and describes the server at its cutoff. GuildNet is the costliest, and may be left out.
func fit(ctx context.Context, h *game.History, config Config, withNet bool) (f *fitted, err error) {
	if len(h.Days) == 0 {
		return nil, errors.New("there are no logs before the cutoff")
	}
	f = &fitted{models: config.Models, state: timeline.New(h, config.Timeline), pool: parallel.New(0), Advisor: &Advisor{stored: stored{
		Options: config.Options, Cutoff: h.Cutoff, Players: h.Players, Guilds: h.Guilds,
	}}}
	if f.models == nil {
		err = f.train(ctx, h, config, withNet)
	}
	// On the fit day too, so that a run gives the same whether it trained the models or was given them.
	if err == nil && config.FitDay != 0 {
		err = f.carryOver(ctx, h, config)
	}
	if err == nil {
		err = f.describeServer(ctx)
	}
	if err != nil {
		return nil, err
	}
	return f, f.embedServer(ctx, netStride(h, config))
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

func (f *fitted) embedServer(ctx context.Context, stride int) error {
	net := f.net
	if f.net = nil; net == nil {
		return f.prepare()
	}
	snapshot, err := netSnapshot(f.Schema, f.state, stride)
	if err != nil {
		return err
	}
	if f.NoNet == "" {
		f.Net = net.Model()
	}
	z, err := net.Embed(snapshot.Snapshot)
	if err != nil {
		return err
	}
	if err := f.keepEmbeddings(snapshot, z); err != nil || stride == 1 {
		return err
	}
	return f.embedOthers(ctx, net.Model())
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
