package alert

import (
	"slices"
	"time"

	"github.com/ssx-mcp/ssx/internal/fleet/channel"
)

// The limits on an outbox keep a server that changes again and again, while a
// channel is down, from filling the disk or the memory.
const (
	maxOutbox     = 50
	maxOutboxSize = 4 << 20
)

// A refused alert that a later one has passed is kept so long, for a person to read.
const (
	keepRefused = 7 * 24 * time.Hour
	maxRefused  = 10
)

// A queue is what one channel has been told of a server, and what it has yet to be told.
type queue struct {
	// State is that of the last alert that entered the outbox.
	State  string           `json:"state"`
	Outbox []*channel.Alert `json:"outbox,omitempty"`
	// Refused are never sent again. The receiver has taken a later alert, and
	// would take an old drift that followed a recovery for a new one.
	Refused []refusedAlert `json:"refused,omitempty"`

	// isScheduled is set while a delivery of the outbox waits for its turn.
	isScheduled bool
}

// A refusedAlert is kept in the state until a time.
type refusedAlert struct {
	KeptUntil time.Time      `json:"kept_until"`
	Alert     *channel.Alert `json:"alert"`
}

// add puts an alert at the end of the outbox, and drops others if that is then too full.
func (q *queue) add(alert channel.Alert) {
	q.State = alert.State
	q.Outbox = append(q.Outbox, &alert)
	for q.tooFull() {
		i := q.leastNeeded()
		q.Outbox = slices.Delete(q.Outbox, i, i+1)
	}
}

func (q *queue) tooFull() bool {
	// How it began and how it stands are always kept.
	if len(q.Outbox) <= 2 {
		return false
	}
	size := 0
	for _, alert := range q.Outbox {
		size += len(alert.Text) + len(alert.Findings)
	}
	return len(q.Outbox) > maxOutbox || size > maxOutboxSize
}

// leastNeeded returns the first alert whose state comes again later, or else the middle one.
func (q *queue) leastNeeded() int {
	for i, alert := range q.Outbox {
		sameState := func(later *channel.Alert) bool { return later.State == alert.State }
		if slices.ContainsFunc(q.Outbox[i+1:], sameState) {
			return i
		}
	}
	return len(q.Outbox) / 2
}

// remove takes a delivered alert out of the outbox. Only a refusal lets an alert
// pass another, so those before it are set aside as refused.
func (q *queue) remove(delivered *channel.Alert) {
	i := slices.Index(q.Outbox, delivered)
	if i < 0 {
		return // A full outbox dropped it on its way.
	}
	for _, alert := range q.Outbox[:i] {
		q.Refused = append(q.Refused, refusedAlert{KeptUntil: now().Add(keepRefused), Alert: alert})
	}
	q.Refused = q.Refused[max(0, len(q.Refused)-maxRefused):]
	q.Outbox = slices.Delete(q.Outbox, 0, i+1)
}

// forgetRefused drops the refused alerts whose time is up, and reports whether there were any.
func (q *queue) forgetRefused() bool {
	before := len(q.Refused)
	q.Refused = slices.DeleteFunc(q.Refused, func(r refusedAlert) bool { return now().After(r.KeptUntil) })
	return len(q.Refused) < before
}
