package handlers

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"guildgraph/config"
	"guildgraph/game"
	"guildgraph/internal/access"
)

const keyScheme = "key"

// caller is who made a request. It is in the context of a route that needs the
// graph, or that is about more than one server.
type caller struct {
	key     *game.Key // Nil if the API is open.
	request string
	// server is the one in the route's path, if any.
	server string
}

type callerKey struct{}

func callerOf(ctx context.Context) caller {
	who, _ := ctx.Value(callerKey{}).(caller)
	return who
}

// keyCovers reports whether the caller's key is valid for a server. Pooled results go by this
// alone, and not by serve.servers, so that every process gives the same result.
func keyCovers(ctx context.Context, server string) bool {
	return access.Covers(callerOf(ctx).key, server)
}

// guard decides which requests may be answered.
type guard struct {
	// keys returns the API keys as they were last read.
	keys     func() *access.Keyring
	settings config.Serve

	limiter *access.Limiter
}

// open reports whether requests need no key. Revoking the last key does not open the API.
func (g *guard) open() bool {
	return g.settings.AllowUnauthenticated && !g.keys().HasChosen()
}

// authorize checks the key, scope and rate. If ok is false, it has sent the refusal.
func (g *guard) authorize(c *gin.Context, scope game.Scope) (key *game.Key, ok bool) {
	if g.open() {
		return nil, g.isLocal(c) && g.withinRate(c, nil)
	}
	scheme, token, _ := strings.Cut(c.GetHeader("Authorization"), " ")
	if key = g.keys().Find(strings.TrimSpace(token)); key == nil || !strings.EqualFold(scheme, "Bearer") {
		c.Header("WWW-Authenticate", "Bearer")
		refuse(c, http.StatusUnauthorized, "this needs a valid API key, sent as `Authorization: Bearer KEY`; `guildgraph keys create` makes one")
		return nil, false
	}
	c.Writer.Header().Set(keyIDHeader, key.ID)
	switch server, named := c.Params.Get("server"); {
	case !access.Grants(key, scope):
		refuse(c, http.StatusForbidden, fmt.Sprintf("this needs the %s scope, and the key has %s", scope, key.Scope))
	case named && !access.Covers(key, server):
		refuse(c, http.StatusForbidden, "the key is not valid for this server")
	default:
		return key, g.withinRate(c, key)
	}
	return nil, false
}

// isLocal keeps other sites' pages out of an API without keys. With keys there is no need, since a browser adds none by itself.
func (g *guard) isLocal(c *gin.Context) bool {
	switch {
	case !access.KnownHost(c.Request.Host, g.settings.AllowedHosts):
		refuse(c, http.StatusForbidden, "without API keys the service answers to a domain name only if serve.allowed_hosts lists it")
	case access.FromOtherSite(c.Request):
		refuse(c, http.StatusForbidden, "a page from another site may not call this service")
	default:
		return true
	}
	return false
}

func (g *guard) withinRate(c *gin.Context, key *game.Key) bool {
	if g.settings.RateLimit == 0 {
		return true
	}
	who := c.RemoteIP()
	if key != nil {
		who = key.ID
	}
	ok, wait := g.limiter.Allow(who, time.Now())
	if !ok {
		c.Header("Retry-After", strconv.Itoa(int(math.Ceil(wait.Seconds()))))
		refuse(c, http.StatusTooManyRequests, fmt.Sprintf("the limit is %g requests a second", g.settings.RateLimit))
	}
	return ok
}

// keyGrants reports whether the request may do what takes a scope.
func keyGrants(ctx context.Context, scope game.Scope) bool {
	key := callerOf(ctx).key
	return key == nil || access.Grants(key, scope)
}

// keyIsLimited reports whether the caller's key is for some servers only.
func keyIsLimited(ctx context.Context) bool {
	key := callerOf(ctx).key
	return key != nil && len(key.Servers) > 0
}
