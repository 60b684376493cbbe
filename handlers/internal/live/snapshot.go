package live

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"guildgraph/game"
	"guildgraph/learn"
)

// Snapshot is one server at one moment: its published run, joined with who is where
// now. It is never changed once built, so an answer made from one Snapshot is consistent.
type Snapshot struct {
	Server game.Server
	// Stale says that a newer state could not be loaded.
	Stale bool
	feedback
	*Index
}

// feedback is what the studio and its guilds have said of players. It all changes under the server's OutreachRevision.
type feedback struct {
	Outreach   game.Outreach
	Rejections Rejections
}

// Index joins a run's scores with the current players and guilds. It is costly to
// build, so snapshots share it, and appended events are laid over it.
type Index struct {
	// Run is nil until the server has published one.
	Run *Run
	// Standing holds the players and guilds as of the last rebuild. Player and Guild also show the moves since.
	Standing *game.Standing
	// Revision is the newest revision of the logs that the index includes in full; 0 if it was read during a sync.
	Revision int64

	*base
	// changedPlayers and changedGuilds override the entries of base.
	changedPlayers map[string]*Player
	changedGuilds  map[string]*Guild
	memos          sync.Map
}

// base is an Index as it was built.
type base struct {
	playerList []*Player
	guildList  []*Guild
	players    map[string]*Player
	guilds     map[string]*Guild
	advice     adviceCache
	// beforeRun is the advisor of a server that has no run.
	beforeRun struct {
		once    sync.Once
		advisor *learn.Advisor
		err     error
	}
}

// Player is a player whom the graph has.
type Player struct {
	ID string
	game.PlayerStanding
	// Score is nil unless the run scored them.
	Score *game.PlayerScore
	// Current is Score without the part that is about a guild that they have since left.
	Current *game.PlayerScore
	// Play is nil if the run knew nothing of their play.
	Play *Play
	// Prepared is what Prepare made of Score. It is nil if their guild has changed since.
	Prepared []byte
	// list caches whether their stored recommendations are still valid.
	list atomic.Int32
}

// Guild is a guild that the graph has.
type Guild struct {
	ID string
	// Name is the portrait's, cached for recommendations.
	Name string
	game.GuildStanding
	// Score is nil unless the run scored it.
	Score   *game.GuildScore
	Members []*Player
	// Quits are those up to the run's cutoff.
	Quits []*game.Quit
}

func newIndex(run *Run, standing *game.Standing, revision int64) *Index {
	r := &Index{Run: run, Standing: standing, Revision: revision, changedPlayers: map[string]*Player{}, changedGuilds: map[string]*Guild{}}
	r.base = &base{
		players: make(map[string]*Player, len(standing.Players)), guilds: make(map[string]*Guild, len(standing.Guilds)),
	}
	for id, g := range standing.Guilds {
		guild := &Guild{ID: id, Name: g.Portrait[game.AttrName], GuildStanding: g}
		r.guilds[id], r.guildList = guild, append(r.guildList, guild)
	}
	for id, p := range standing.Players {
		player := &Player{ID: id, PlayerStanding: p}
		r.players[id], r.playerList = player, append(r.playerList, player)
	}
	slices.SortFunc(r.guildList, guildsByID)
	slices.SortFunc(r.playerList, playersByID)
	for _, p := range r.playerList {
		if g := r.guilds[p.Guild]; g != nil {
			g.Members = append(g.Members, p)
		}
	}
	if run != nil {
		r.attach(run)
	}
	return r
}

func playersByID(a, b *Player) int { return cmp.Compare(a.ID, b.ID) }
func guildsByID(a, b *Guild) int   { return cmp.Compare(a.ID, b.ID) }

// Stage returns theirs at the run's cutoff.
func (p *Player) Stage() game.Stage {
	if p.Play == nil {
		return game.StageUnknown
	}
	return p.Play.Stage
}

func (p *Player) setScore(score *game.PlayerScore) {
	p.Score, p.Current = score, score
	if p.Moved() {
		p.Current = withoutGuildScores(*score)
	}
}

func (r *Index) attach(run *Run) {
	results := run.Results
	for i := range results.Players {
		score := &results.Players[i]
		if p := r.players[score.ID]; p != nil {
			if p.setScore(score); score.Guild == p.Guild {
				p.Prepared = run.prepared[i]
			}
		}
	}
	for i := range run.plays {
		if p := r.players[run.plays[i].ID]; p != nil {
			p.Play = &run.plays[i]
		}
	}
	for i := range results.Guilds {
		if g := r.guilds[results.Guilds[i].ID]; g != nil {
			g.Score = &results.Guilds[i]
		}
	}
	for i, quit := range results.Quits {
		if g := r.guilds[quit.Guild]; g != nil && quit.Reason.IsQuit() {
			g.Quits = append(g.Quits, &results.Quits[i])
		}
	}
}

// Player returns a player, or nil.
func (r *Index) Player(id string) *Player {
	if p := r.changedPlayers[id]; p != nil {
		return p
	}
	return r.players[id]
}

// Guild returns a guild, or nil.
func (r *Index) Guild(id string) *Guild { return cmp.Or(r.changedGuilds[id], r.guilds[id]) }

// Players returns them all, in order of id.
func (r *Index) Players() []*Player {
	return Memo(r, "all players", func() []*Player { return overlaid(r.playerList, r.changedPlayers, playersByID) })
}

// Guilds returns them all, in order of id.
func (r *Index) Guilds() []*Guild {
	return Memo(r, "all guilds", func() []*Guild { return overlaid(r.guildList, r.changedGuilds, guildsByID) })
}

// Memo returns what build returns, and calls it once for each name on an Index.
func Memo[T any](r *Index, name string, build func() T) T {
	once, ok := r.memos.Load(name)
	if !ok {
		once, _ = r.memos.LoadOrStore(name, sync.OnceValue(build))
	}
	return once.(func() T)()
}
