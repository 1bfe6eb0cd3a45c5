package alert

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/ssx-mcp/ssx/internal/fleet/config"
	"github.com/ssx-mcp/ssx/internal/review"
)

// A Ledger sends one round's alerts, and remembers them in a folder.
type Ledger struct {
	// Advice may be set before the first call of Notify.
	Advice Advice

	dir          string
	destinations []*destination
	unlock       func()
}

// Open waits until no other run uses the folder. If the folder cannot be used,
// the ledger still sends alerts, and the error says that they will repeat.
func Open(ctx context.Context, dir string, p *config.Project) (*Ledger, error) {
	l := &Ledger{dir: dir, destinations: destinationsOf(p), unlock: func() {}}
	if len(l.destinations) == 0 {
		return l, nil
	}
	select {
	case result := <-lockInBackground(ctx, dir):
		if result.err != nil {
			return l, fmt.Errorf("the state cannot be kept, so alerts will repeat: %w", result.err)
		}
		l.unlock = result.unlock
		return l, nil
	case <-ctx.Done():
		return l, context.Cause(ctx)
	}
}

// A lockResult is a lock that is held, or why there is none.
type lockResult struct {
	unlock func()
	err    error
}

// lockInBackground locks a folder. Waiting for a file lock cannot be
// interrupted, so a lock that comes after the context has ended is given back.
func lockInBackground(ctx context.Context, dir string) <-chan lockResult {
	results := make(chan lockResult)
	go func() {
		unlock, err := lockFolder(dir)
		select {
		case results <- lockResult{unlock: unlock, err: err}:
		case <-ctx.Done():
			if err == nil {
				unlock()
			}
		}
	}()
	return results
}

func lockFolder(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	return lockedfile.MutexAt(filepath.Join(dir, ".lock")).Lock()
}

// Close lets other runs use the folder.
func (l *Ledger) Close() {
	l.unlock()
}

// Notify sends what each channel has yet to hear of a server. An alert is saved
// before it is sent and removed after, so a kill can repeat it but not lose it.
// Notify returns how many alerts are left for the next run, and the first thing that went wrong.
func (l *Ledger) Notify(ctx context.Context, server string, r *review.Result) (pending int, err error) {
	if len(l.destinations) == 0 {
		return 0, nil
	}
	path := filepath.Join(l.dir, config.FileName(server))
	state := loadState(path, l.destinations)
	save := func() error { return state.write(path) }

	added := l.enqueue(state, server, r)
	if added {
		// An alert that cannot be saved is still sent.
		err = save()
	}
	for _, d := range l.destinations {
		q := state.Channels[d.id]
		sendErr := l.sendOutbox(ctx, d, q, save)
		err = cmp.Or(err, sendErr)
		pending += len(q.Outbox)
	}
	return pending, err
}

// enqueue adds an alert to each queue to which the server's state is news. It reports whether there was one.
func (l *Ledger) enqueue(state *stateFile, server string, r *review.Result) bool {
	current := identity(r)
	var behind []*queue
	for _, q := range state.Channels {
		if q.State != current {
			behind = append(behind, q)
		}
	}
	if len(behind) == 0 {
		return false
	}
	alert := newAlert(server, current, r, l.Advice)
	for _, q := range behind {
		q.add(alert)
	}
	return true
}

// sendOutbox delivers a queue's alerts in order until one fails, and saves the state after each.
func (l *Ledger) sendOutbox(ctx context.Context, d *destination, q *queue, save func() error) error {
	var firstErr error
	for len(q.Outbox) > 0 {
		alert := q.Outbox[0]
		err := d.deliver(ctx, alert, l.Advice)
		if errors.Is(err, errSkipped) {
			// The failures that led to this have been reported.
			return firstErr
		}
		if err != nil {
			err = fmt.Errorf("an alert on %s will be sent on the next run, since it did not reach %w", alert.Server, err)
			return cmp.Or(firstErr, err)
		}
		q.Outbox = q.Outbox[1:]
		err = save()
		firstErr = cmp.Or(firstErr, err)
	}
	return firstErr
}
