package proxy

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/ssx-mcp/ssx/internal/guard/enforce"
)

// maxTasks bounds the memory that a server can take up with task ids.
const maxTasks = 10_000

// A task is a call whose result the client fetches later.
type task struct {
	id   string
	tool *enforce.Tool
	// params are those of guard's own requests about the task.
	params map[string]any
	// times are the members that every state of a task must have.
	times map[string]any

	// ctx ends with a stoppedError if guard stops the task.
	ctx  context.Context
	stop context.CancelCauseFunc
	// finished is set once the server has shown the task to be over.
	finished atomic.Bool
}

// whyStopped returns nil unless guard has stopped the task.
func (t *task) whyStopped() *enforce.Refusal {
	stopped, _ := errors.AsType[stoppedError](context.Cause(t.ctx))
	return stopped.refusal
}

// noteStatus takes in a state of the task.
func (t *task) noteStatus(state map[string]any) {
	switch state["status"] {
	case "completed", "failed", "cancelled":
		t.finished.Store(true)
	}
}

// A taskSet holds the tasks that started through guard.
type taskSet struct {
	mu   sync.Mutex
	byID map[string]*task
	ids  []string // oldest first
}

// add forgets the oldest task if there are too many.
func (s *taskSet) add(t *task) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byID == nil {
		s.byID = map[string]*task{}
	}
	s.byID[t.id] = t
	s.ids = append(s.ids, t.id)
	if len(s.ids) > maxTasks {
		delete(s.byID, s.ids[0])
		s.ids = s.ids[1:]
	}
}

// find returns nil for a task that it does not know.
func (s *taskSet) find(id any) *task {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.byID[text(id)]
}
