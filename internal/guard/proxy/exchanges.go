package proxy

import (
	"slices"
	"sync"

	"github.com/ssx-mcp/ssx/canon"
)

// An exchangeSet holds the exchanges that are under way.
type exchangeSet struct {
	mu  sync.Mutex
	all map[*exchange]bool
}

// add fails if too many exchanges are under way.
func (s *exchangeSet) add(x *exchange) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.all) >= maxInFlight {
		return false
	}
	if s.all == nil {
		s.all = map[*exchange]bool{}
	}
	s.all[x] = true
	return true
}

// remove returns the id under which the exchange must be answered.
func (s *exchangeSet) remove(x *exchange) (id any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.all, x)
	return x.id
}

// park makes an exchange wait for a request that carries the state.
func (s *exchangeSet) park(x *exchange, state string) (id any, underWay bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	x.awaitedState = state
	return x.id, s.all[x]
}

// resume hands a request to the exchange that waits for its state, if there is one.
func (s *exchangeSet) resume(m message) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for x := range s.all {
		if x.awaitedState == text(m.params["requestState"]) && x.method == m.method {
			x.awaitedState = ""
			x.id = m.id
			x.resumed <- m
			return true
		}
	}
	return false
}

func (s *exchangeSet) cancel(id any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for x := range s.all {
		if canon.Equal(x.id, id) {
			x.cancel()
		}
	}
}

// withMethod returns the exchanges that have one of the methods, in no order.
func (s *exchangeSet) withMethod(methods ...string) []*exchange {
	s.mu.Lock()
	defer s.mu.Unlock()
	var found []*exchange
	for x := range s.all {
		if slices.Contains(methods, x.method) {
			found = append(found, x)
		}
	}
	return found
}
