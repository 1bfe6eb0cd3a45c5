package proxy

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
)

// A queue lets requests go to the server in the order in which they came. A
// request leaves it as soon as the server has it, so a slow answer holds up no other.
type queue struct {
	issued atomic.Int64

	mu      sync.Mutex
	waiting []*ticket // by number
}

// A ticket is a request's place in the queue. It keeps that place if it has to come back.
type ticket struct {
	number int64
	// called gets a value when the ticket may have become the first.
	called chan struct{}
}

func (q *queue) newTicket() *ticket {
	return &ticket{number: q.issued.Add(1), called: make(chan struct{}, 1)}
}

// find returns where a ticket is, or would be. The caller holds mu.
func (q *queue) find(t *ticket) (place int, found bool) {
	return slices.BinarySearchFunc(q.waiting, t, func(a, b *ticket) int { return cmp.Compare(a.number, b.number) })
}

func (q *queue) join(t *ticket) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if place, found := q.find(t); !found {
		q.waiting = slices.Insert(q.waiting, place, t)
	}
}

// leave does nothing if the ticket is not in the queue.
func (q *queue) leave(t *ticket) {
	q.mu.Lock()
	defer q.mu.Unlock()
	place, found := q.find(t)
	if !found {
		return
	}
	q.waiting = slices.Delete(q.waiting, place, place+1)
	if len(q.waiting) > 0 {
		select {
		case q.waiting[0].called <- struct{}{}:
		default:
		}
	}
}

// awaitTurn waits until no earlier ticket is left, or ctx ends. A ticket that is not in the queue does not wait.
func (q *queue) awaitTurn(ctx context.Context, t *ticket) {
	for q.isBehind(t) && ctx.Err() == nil {
		select {
		case <-t.called:
		case <-ctx.Done():
		}
	}
}

func (q *queue) isBehind(t *ticket) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	place, found := q.find(t)
	return found && place > 0
}
