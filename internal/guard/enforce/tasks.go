package enforce

import "sync"

// maxTasks bounds the memory that a server can take up with task ids.
const maxTasks = 10_000

// Tasks remembers which tool started each task, so that the task's result is
// held to the same schemas. The zero value is ready for concurrent use.
type Tasks struct {
	mu    sync.Mutex
	tools map[string]*Tool
	ids   []string // oldest first
}

// Add records a task, and forgets the oldest one if there are too many.
func (t *Tasks) Add(id string, tool *Tool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.tools == nil {
		t.tools = map[string]*Tool{}
	}
	t.tools[id] = tool
	t.ids = append(t.ids, id)
	if len(t.ids) > maxTasks {
		delete(t.tools, t.ids[0])
		t.ids = t.ids[1:]
	}
}

// Tool returns the tool that started a task. For an unknown task it returns a
// refusal, and a tool without schemas.
func (t *Tasks) Tool(id string) (*Tool, *Refusal) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if tool, ok := t.tools[id]; ok {
		return tool, nil
	}
	return &Tool{}, refusef("its task did not start through this guard")
}
