package alert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/ssx-mcp/ssx/internal/fleet/channel"
	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/review"
)

// A Ledger sends alerts to all channels side by side, and remembers them in a folder.
// Notify may be called for many servers at once, but not during Wait or Close.
type Ledger struct {
	dir          string
	advice       Advice
	destinations []*destination
	unlock       func()

	mu      sync.Mutex
	records map[string]*record
	// lastDelivery is closed for a destination when all its deliveries so far have ended.
	lastDelivery map[*destination]chan struct{}
	firstErr     error
	// untold is the trouble that Wait has yet to hand over.
	untold []string
}

// An Outcome says how far a ledger has come.
type Outcome struct {
	// Done is set if no delivery is under way.
	Done bool
	// Pending counts the undelivered alerts of each server.
	Pending map[string]int
	// Err is the first failure to send or save an alert since the ledger was opened.
	Err error
	// Messages are for the user. They tell of each failure once.
	Messages []string
}

// Open waits until no other run uses the folder, or the context ends. If the folder
// cannot be used, the ledger still sends alerts, and its outcome says that they will repeat.
func Open(ctx context.Context, dir string, p *config.Project, advice Advice) *Ledger {
	l := &Ledger{
		dir:          dir,
		advice:       advice,
		destinations: destinationsOf(p, advice),
		unlock:       func() {},
		records:      map[string]*record{},
		lastDelivery: map[*destination]chan struct{}{},
	}
	if len(l.destinations) == 0 {
		return l
	}
	select {
	case result := <-lockInBackground(ctx, dir):
		if result.err != nil {
			l.note(fmt.Errorf("the state cannot be kept, so alerts will repeat: %w", result.err))
			return l
		}
		l.unlock = result.unlock
	case <-ctx.Done():
		l.note(context.Cause(ctx))
	}
	for _, d := range l.destinations {
		// No server's file has a name that opens with a dot.
		d.pause = loadPause(filepath.Join(dir, ".pause-"+d.id))
	}
	return l
}

// Close waits for the deliveries, and lets other runs use the folder.
func (l *Ledger) Close() {
	l.awaitDeliveries(nil)
	l.unlock()
}

// Notify starts to send what each channel has yet to hear of a server. An alert is
// saved before it is sent and removed after, so a kill can repeat it but not lose it.
func (l *Ledger) Notify(ctx context.Context, server string, r *review.Result) {
	if len(l.destinations) == 0 {
		return
	}
	rec := l.recordOf(server)
	// An alert that cannot be saved is still sent.
	l.note(rec.update(r, l.destinations, l.advice))
	for _, d := range l.destinations {
		if rec.schedule(d) {
			l.inTurn(d, func() { l.sendOutbox(ctx, d, rec) })
		}
	}
}

func (l *Ledger) recordOf(server string) *record {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.records[server] == nil {
		path := filepath.Join(l.dir, config.FileName(server))
		l.records[server] = &record{server: server, path: path, state: loadState(path, l.destinations)}
	}
	return l.records[server]
}

// inTurn runs a delivery in the background, after the earlier ones to the same destination.
func (l *Ledger) inTurn(d *destination, deliver func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	previous := l.lastDelivery[d]
	done := make(chan struct{})
	l.lastDelivery[d] = done
	go func() {
		defer close(done)
		if previous != nil {
			<-previous
		}
		deliver()
	}()
}

// sendOutbox delivers a server's alerts to one channel, in order. It passes over
// those that the receiver refuses, and stops at any other failure.
func (l *Ledger) sendOutbox(ctx context.Context, d *destination, rec *record) {
	refused := 0
	for _, saved := range rec.startDelivery(d) {
		alert := *saved
		alert.Refused = refused
		err := d.deliver(ctx, alert)
		switch {
		case err == nil:
			refused = 0
			l.note(rec.markDelivered(d, saved))
		case channel.IsRefusal(err):
			refused++
			l.note(fmt.Errorf("the %s alert on %s is kept, since it was refused by %w", alert.Event, rec.server, err))
		case errors.Is(err, errSkipped):
			return // The failure that led to this has been noted.
		default:
			l.note(fmt.Errorf("an alert on %s will be sent on the next run, since it did not reach %w", rec.server, err))
			return
		}
	}
}

// note keeps a failure for the outcome. It ignores nil.
func (l *Ledger) note(err error) {
	if err == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.firstErr = cmp.Or(l.firstErr, err)
	l.untold = append(l.untold, err.Error())
}

// Wait returns when all deliveries have ended, or else at the deadline, which may be nil.
func (l *Ledger) Wait(deadline <-chan time.Time) Outcome {
	done := l.awaitDeliveries(deadline)

	l.mu.Lock()
	defer l.mu.Unlock()
	outcome := Outcome{Done: done, Pending: map[string]int{}, Err: l.firstErr, Messages: l.untold}
	l.untold = nil
	total := 0
	for _, server := range slices.Sorted(maps.Keys(l.records)) {
		rec := l.records[server]
		outcome.Pending[server] = rec.pending()
		total += outcome.Pending[server]
		outcome.Messages = append(outcome.Messages, rec.reminders(l.destinations)...)
	}
	if done && total > 1 {
		outcome.Messages = append(outcome.Messages, fmt.Sprintf("%d alerts wait for the next run", total))
	}
	return outcome
}

// awaitDeliveries reports whether they all ended before the deadline.
func (l *Ledger) awaitDeliveries(deadline <-chan time.Time) bool {
	for _, done := range l.lastDelivery {
		select {
		case <-done:
		case <-deadline:
			return false
		}
	}
	return true
}
