package live

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"guildgraph/game"
	"guildgraph/internal/lists"
	"guildgraph/learn"
)

// A server caches answers for a third of its players, within these bounds. After a day of
// logs about that many stored lists are out of date.
const minCachedAnswers, maxCachedAnswers = 5000, 100_000

// ErrNoModels is for a run whose scores can be read and whose models cannot.
var ErrNoModels = game.Errorf(ErrNotLoaded, "this guildgraph cannot read the models of the server's run; start a new run")

// adviceCache holds the answers to searches that name only a player and a model.
type adviceCache struct {
	once  sync.Once
	cache *lru.Cache[adviceKey, game.Advice]
}

type adviceKey struct {
	player, model string
	limit         int
	lasting       bool
	wording       *game.Wording
}

// Advise ranks guilds for a player as things stand now. Without a run it finds none.
// The caller must not change the answer.
func (r *Index) Advise(search game.GuildSearch) (game.Advice, error) {
	if r.Run == nil {
		return game.Advice{}, nil
	}
	return r.withoutUnavailable(search, r.adviseFromBase)
}

// withoutUnavailable ranks again if the answer has a guild that the player has just joined, or that has just filled or emptied.
// The ranking itself learns of appended events only at the next rebuild.
func (r *Index) withoutUnavailable(search game.GuildSearch, ask func(game.GuildSearch) (game.Advice, error)) (game.Advice, error) {
	advice, err := ask(search)
	own := ""
	if p := r.changedPlayers[search.Player]; p != nil {
		own = p.Guild
	}
	unavailable := func(id string) bool { return id == own || r.justClosed(id) }
	if err != nil || !slices.ContainsFunc(advice.Guilds, func(g game.Recommendation) bool { return unavailable(g.Guild) }) {
		return advice, err
	}
	search.Exclude = append(slices.Clip(search.Exclude), own)
	for id := range r.changedGuilds {
		if r.justClosed(id) {
			search.Exclude = append(search.Exclude, id)
		}
	}
	return ask(search)
}

// justClosed reports whether appended events have left a guild full or empty.
func (r *Index) justClosed(id string) bool {
	g := r.changedGuilds[id]
	if g == nil {
		return false
	}
	capacity, _ := strconv.ParseFloat(g.Portrait[game.AttrCapacity], 64) // 0 if it states none.
	return g.Size == 0 || capacity > 0 && float64(g.Size) >= capacity
}

func (r *Index) adviseFromBase(search game.GuildSearch) (game.Advice, error) {
	if len(search.Portrait)+len(search.Hours)+len(search.Friends)+len(search.Candidates)+len(search.Exclude) > 0 || search.IncludePast {
		return r.ask(search)
	}
	if advice, ok := r.stored(search); ok {
		return advice, nil
	}
	key := adviceKey{search.Player, search.Model, search.Limit, search.Lasting, search.Wording}
	if advice, ok := r.cachedAnswers().Get(key); ok {
		return advice, nil
	}
	advice, err := r.ask(search)
	if err == nil {
		r.cachedAnswers().Add(key, advice)
	}
	return advice, err
}

// stored returns the run's own list, while nothing that affects it has changed.
func (r *Index) stored(search game.GuildSearch) (game.Advice, bool) {
	p, run := r.players[search.Player], r.Run
	if p == nil || p.Score == nil || search.Lasting || (search.Wording != nil || run.trimmed) && run.advisor != nil || search.Model != "" ||
		max(search.Limit, 1) > len(p.Score.Recommended) || !r.holds(p) {
		return game.Advice{}, false
	}
	advice := run.storedAdvice
	advice.Guilds = p.Score.Recommended[:cmp.Or(search.Limit, len(p.Score.Recommended))]
	advice.Explored = run.advisor != nil && run.advisor.Explores(p.ID)
	if search.Wording != nil { // Without the models, no reason can be worded for a player.
		advice.Guilds = lists.Map(advice.Guilds, func(r game.Recommendation) game.Recommendation {
			return game.Recommendation{Guild: r.Guild, Score: r.Score, StayChance: r.StayChance}
		})
	}
	return advice, true
}

// Whether a player's stored list is still valid; 0 until it has been checked.
const (
	held = iota + 1
	stale
)

func (r *Index) holds(p *Player) bool {
	if r.Run.advisor == nil {
		return r.Revision == r.Run.Revision
	}
	if p.list.Load() == 0 {
		if r.Run.advisor.Holds(p.Score, r.Standing) {
			p.list.Store(held)
		} else {
			p.list.Store(stale)
		}
	}
	return p.list.Load() == held
}

func (r *Index) ask(search game.GuildSearch) (game.Advice, error) {
	if r.Run.advisor == nil {
		return game.Advice{}, ErrNoModels
	}
	return recommend(r.Run.advisor, search, r.Standing)
}

func recommend(advisor *learn.Advisor, search game.GuildSearch, now *game.Standing) (game.Advice, error) {
	advice, err := advisor.Recommend(search, now)
	if err != nil {
		return advice, game.Errorf(game.ErrInvalid, "%w", err)
	}
	return advice, nil
}

// Recruits ranks players for a guild as things stand now.
func (r *Index) Recruits(search game.RecruitSearch) ([]game.Recruit, error) {
	switch {
	case r.Run == nil:
		return nil, nil
	case r.Run.advisor == nil:
		return nil, ErrNoModels
	}
	return r.recruits(r.Run.advisor, search, r.Standing), nil
}

// recruits leaves out those who have just joined a guild.
func (r *Index) recruits(advisor *learn.Advisor, search game.RecruitSearch, now *game.Standing) []game.Recruit {
	if r.justClosed(search.Guild) {
		return nil
	}
	search.Exclude = slices.Clip(search.Exclude)
	for id, p := range r.changedPlayers {
		if p.Guild != "" {
			search.Exclude = append(search.Exclude, id)
		}
	}
	return advisor.Recruits(search, now)
}

func (b *base) cachedAnswers() *lru.Cache[adviceKey, game.Advice] {
	c, size := &b.advice, min(max(len(b.players)/3, minCachedAnswers), maxCachedAnswers)
	c.once.Do(func() { c.cache, _ = lru.New[adviceKey, game.Advice](size) }) // It fails only on a size below 1.
	return c.cache
}

// prepareAdvisor makes the run's advisor index the present players and guilds now, so that no request waits for it.
func (r *Index) prepareAdvisor() {
	if r.Run != nil && r.Run.advisor != nil {
		r.Run.advisor.Holds(&game.PlayerScore{}, r.Standing)
	}
}

// AdviseBeforeRun is Advise for a server without a run: it ranks the present guilds by the built-in prior.
func (r *Index) AdviseBeforeRun(search game.GuildSearch, o learn.Options) (game.Advice, error) {
	advisor, err := r.advisorBeforeRun(o)
	if err != nil {
		return game.Advice{}, err
	}
	return r.withoutUnavailable(search, func(search game.GuildSearch) (game.Advice, error) { return recommend(advisor, search, nil) })
}

// RecruitsBeforeRun is Recruits for a server without a run.
func (r *Index) RecruitsBeforeRun(search game.RecruitSearch, o learn.Options) ([]game.Recruit, error) {
	advisor, err := r.advisorBeforeRun(o)
	if err != nil {
		return nil, err
	}
	return r.recruits(advisor, search, nil), nil
}

// advisorBeforeRun is built at first use. All requests share it, so none may cancel it.
func (r *Index) advisorBeforeRun(o learn.Options) (*learn.Advisor, error) {
	built := &r.beforeRun
	built.once.Do(func() { built.advisor, built.err = learn.AdvisorBeforeRun(context.Background(), r.Standing, o) })
	return built.advisor, built.err
}
