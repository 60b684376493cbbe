package access

import (
	"math"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// maxCallers bounds the limiter's memory. Past it, every caller starts afresh.
const maxCallers = 10_000

// Limiter gives each caller so many requests a second, in bursts of a second's worth.
type Limiter struct {
	perSecond float64
	mu        sync.Mutex
	callers   map[string]*rate.Limiter
}

// NewLimiter returns a limiter; one of 0 requests a second allows everything.
func NewLimiter(perSecond float64) *Limiter {
	return &Limiter{perSecond: perSecond, callers: map[string]*rate.Limiter{}}
}

// Allow counts a request. If it is one too many, it says how long to wait.
func (l *Limiter) Allow(caller string, now time.Time) (ok bool, wait time.Duration) {
	if l.perSecond == 0 || l.bucket(caller).AllowN(now, 1) {
		return true, 0
	}
	return false, time.Duration(float64(time.Second) / l.perSecond)
}

func (l *Limiter) bucket(caller string) *rate.Limiter {
	l.mu.Lock()
	defer l.mu.Unlock()
	bucket := l.callers[caller]
	if bucket == nil {
		if len(l.callers) >= maxCallers {
			clear(l.callers)
		}
		bucket = rate.NewLimiter(rate.Limit(l.perSecond), int(math.Ceil(l.perSecond)))
		l.callers[caller] = bucket
	}
	return bucket
}
