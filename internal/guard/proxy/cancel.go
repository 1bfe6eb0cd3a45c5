package proxy

import (
	"context"
	"sync"
)

// A cancelSet holds work that a peer can call off by its key.
type cancelSet struct {
	mu      sync.Mutex
	running map[string]context.CancelFunc
}

// start returns the context for new work. It fails if the key is in use, or
// the set has reached the limit.
func (s *cancelSet) start(parent context.Context, key string, limit int) (context.Context, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running[key] != nil || len(s.running) >= limit {
		return nil, false
	}
	if s.running == nil {
		s.running = map[string]context.CancelFunc{}
	}
	ctx, cancel := context.WithCancel(parent)
	s.running[key] = cancel
	return ctx, true
}

func (s *cancelSet) cancel(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel := s.running[key]; cancel != nil {
		cancel()
		delete(s.running, key)
	}
}
