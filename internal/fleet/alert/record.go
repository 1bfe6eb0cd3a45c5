package alert

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/ssx-mcp/ssx/internal/fleet/channel"
	"github.com/ssx-mcp/ssx/internal/review"
)

// A record is a server's state file while a ledger is open. Its channels share it.
type record struct {
	server string
	path   string

	mu    sync.Mutex
	state *stateFile
}

// update adds an alert to each queue to which the server's state is news, and saves what changed.
func (rec *record) update(r *review.Result, destinations []*destination, advice Advice) error {
	current := identity(r)
	news := sync.OnceValue(func() channel.Alert { return newAlert(rec.server, current, r, advice) })

	rec.mu.Lock()
	defer rec.mu.Unlock()
	changed := false
	for _, d := range destinations {
		q := rec.state.Channels[d.id]
		if q.forgetRefused() {
			changed = true
		}
		if q.State != current {
			q.add(news().Within(d.kind.MaxSize))
			changed = true
		}
	}
	if !changed {
		return nil
	}
	return rec.state.write(rec.path)
}

// schedule reports whether a channel has alerts for which no delivery is waiting yet.
// If so, the caller must start one.
func (rec *record) schedule(d *destination) bool {
	rec.mu.Lock()
	defer rec.mu.Unlock()
	q := rec.state.Channels[d.id]
	if len(q.Outbox) == 0 || q.isScheduled {
		return false
	}
	q.isScheduled = true
	return true
}

// startDelivery returns the alerts that are due. Any that come later need another delivery.
func (rec *record) startDelivery(d *destination) []*channel.Alert {
	rec.mu.Lock()
	defer rec.mu.Unlock()
	q := rec.state.Channels[d.id]
	q.isScheduled = false
	return slices.Clone(q.Outbox)
}

// markDelivered takes an alert out of a channel's outbox, and saves the state.
func (rec *record) markDelivered(d *destination, alert *channel.Alert) error {
	rec.mu.Lock()
	defer rec.mu.Unlock()
	rec.state.Channels[d.id].remove(alert)
	return rec.state.write(rec.path)
}

// pending counts the alerts in all outboxes.
func (rec *record) pending() int {
	rec.mu.Lock()
	defer rec.mu.Unlock()
	count := 0
	for _, q := range rec.state.Channels {
		count += len(q.Outbox)
	}
	return count
}

// reminders returns a sentence on each refused alert that is kept.
func (rec *record) reminders(destinations []*destination) []string {
	rec.mu.Lock()
	defer rec.mu.Unlock()
	var sentences []string
	for _, d := range destinations {
		for _, refused := range rec.state.Channels[d.id].Refused {
			sentences = append(sentences, fmt.Sprintf(
				"%s refused the %s alert on %s of %s, and took a later one; it is kept in %s until %s",
				d.name(), refused.Alert.Event, rec.server, refused.Alert.Time.Format(time.RFC3339),
				rec.path, refused.KeptUntil.Format(time.DateOnly)))
		}
	}
	return sentences
}
