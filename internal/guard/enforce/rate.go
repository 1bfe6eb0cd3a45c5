package enforce

import (
	"sync"
	"time"
)

// A RateLimiter counts calls in a sliding window, which unlike a bucket allows
// no double burst. It counts by the tool's name, so a new approval resets
// nothing. The zero value is ready for concurrent use.
type RateLimiter struct {
	mu    sync.Mutex
	calls map[string][]time.Time
}

// Check refuses a call that would be past the tool's limit. It counts nothing.
func (l *RateLimiter) Check(tool *Tool, now time.Time) *Refusal {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.check(tool, now)
}

// Take is like Check, but counts the call if it may run.
func (l *RateLimiter) Take(tool *Tool, now time.Time) *Refusal {
	l.mu.Lock()
	defer l.mu.Unlock()
	if refusal := l.check(tool, now); refusal != nil {
		return refusal
	}
	if _, limited := tool.decision.RateLimit(); limited {
		l.calls[tool.name] = append(l.calls[tool.name], now)
	}
	return nil
}

// check also forgets the calls that have left the window. The caller holds the lock.
func (l *RateLimiter) check(tool *Tool, now time.Time) *Refusal {
	perMinute, limited := tool.decision.RateLimit()
	if !limited {
		return nil
	}
	// A limit below one a minute allows one call in a longer window.
	allowed := max(perMinute, 1)
	windowMinutes := 1 / min(perMinute, 1)

	recent := l.calls[tool.name]
	for len(recent) > 0 && now.Sub(recent[0]).Minutes() >= windowMinutes {
		recent = recent[1:]
	}
	if l.calls == nil {
		l.calls = map[string][]time.Time{}
	}
	l.calls[tool.name] = recent

	if perMinute <= 0 || float64(len(recent)+1) > allowed {
		return refusef("its rate limit is %v a minute", perMinute)
	}
	return nil
}
