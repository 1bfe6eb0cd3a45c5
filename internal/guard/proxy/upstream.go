package proxy

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"
)

// reopenPauses come before each attempt to connect again. When as many attempts
// have failed in a row, guard gives up. Tests shorten them.
var reopenPauses = []time.Duration{
	100 * time.Millisecond, 500 * time.Millisecond, 1500 * time.Millisecond, 3 * time.Second, 6 * time.Second,
}

// An upstream is the life of guard's connection to the server. It has four states:
//
//	starting  There is no connection yet, and no request is handled.
//	open      The latest connection takes requests.
//	lost      The latest connection has ended. Requests that need it wait for the next.
//	closed    There will be no next one: the first start failed, guard gave up, or the client left.
//
// It goes back and forth between open and lost. Only keepConnected moves it on.
type upstream struct {
	// closed is closed in the last state.
	closed chan struct{}

	mu      sync.Mutex
	current *connection
	// replaced is closed when current gives way to a new connection.
	replaced chan struct{}
	// failure is why the last connection ended, or could not be opened.
	failure error
}

func newUpstream() *upstream {
	return &upstream{closed: make(chan struct{}), replaced: make(chan struct{})}
}

// latest returns the newest connection, which may be lost. It is nil only while starting.
func (u *upstream) latest() *connection {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.current
}

func (u *upstream) replace(c *connection) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.current = c
	close(u.replaced)
	u.replaced = make(chan struct{})
}

func (u *upstream) noteFailure(err error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.failure = err
}

func (u *upstream) lastFailure() error {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.failure
}

// after waits for a newer connection than the given one. It returns nil if none comes.
func (u *upstream) after(ctx context.Context, old *connection) *connection {
	u.mu.Lock()
	current, replaced := u.current, u.replaced
	u.mu.Unlock()
	if current != old {
		return current
	}
	select {
	case <-replaced:
		return u.latest()
	case <-u.closed:
	case <-ctx.Done():
	}
	return nil
}

// keepConnected opens a connection, and another each time that one is lost. It
// returns nil when ctx ends, and else why it gave up.
func (g *guard) keepConnected(ctx context.Context) error {
	defer close(g.upstream.closed)
	failures := 0
	for {
		served, err := g.connect(ctx)
		g.upstream.noteFailure(err)
		if ctx.Err() != nil {
			if err != nil {
				g.config.Say("the connection ended before the client left: " + err.Error())
			}
			return nil
		}
		// A server that never started has a fault in its launch, which no pause mends.
		if g.upstream.latest() == nil {
			return err
		}
		failures++
		if served {
			failures = 0
		}
		if failures == len(reopenPauses) {
			return fmt.Errorf("guard gives up after %d failures in a row: %w", failures, err)
		}
		pause := reopenPauses[failures]
		cause := strings.ReplaceAll(err.Error(), "\n", " ")
		g.config.Say(fmt.Sprintf("guard connects again in %v, after this: %s", pause, cause))
		sleep(ctx, pause)
		g.awaitApproval(ctx)
		if ctx.Err() != nil {
			return nil
		}
	}
}

// sleep waits for the time to pass, or for ctx to end.
func sleep(ctx context.Context, pause time.Duration) {
	select {
	case <-time.After(pause):
	case <-ctx.Done():
	}
}
