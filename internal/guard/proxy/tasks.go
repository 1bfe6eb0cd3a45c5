package proxy

import (
	"context"
	"encoding/json"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/guard/enforce"
)

// MCP has two kinds of task. In 2025-11-25 a client asks for one, and fetches its
// result with tasks/result. In the tasks extension the server decides, and results
// and questions come inside the task's state, by tasks/get or a notification.

const taskNotice = "notifications/tasks"

var foreignTask = &enforce.Refusal{Reason: "its task did not start through this guard"}

func (x *exchange) asksForTask() bool { return x.method == "tools/call" && x.params["task"] != nil }

// startsTask reports whether the answer to a call only says that a task has started.
func (x *exchange) startsTask(result map[string]any) bool {
	if x.server.Modern() {
		return result["resultType"] == "task" && x.client.isModern()
	}
	hasContent := result["content"] != nil || result["structuredContent"] != nil
	return x.asksForTask() && text(object(result["task"])["taskId"]) != "" && !hasContent
}

// followTask records a task that has started, and returns the answer for the client.
func (x *exchange) followTask(tool *enforce.Tool, result map[string]any) map[string]any {
	if !x.server.Modern() {
		x.addTask(tool, object(result["task"]))
		return x.translateResult(result)
	}
	t := x.addTask(tool, result)
	// A client that knows no tasks would take these for the call's result.
	state := without(without(result, "content"), "structuredContent")
	return with(x.checkTask(t, state), "resultType", "task")
}

func (x *exchange) addTask(tool *enforce.Tool, state map[string]any) *task {
	t := &task{id: text(state["taskId"]), tool: tool, times: map[string]any{}}
	t.ctx, t.stop = context.WithCancelCause(context.Background())
	t.params = x.paramsForServer(x.server, map[string]any{"taskId": t.id, "_meta": without(x.meta(), "progressToken")})
	for _, member := range []string{"createdAt", "lastUpdatedAt", "ttl", "ttlMs"} {
		if value, ok := state[member]; ok {
			t.times[member] = value
		}
	}
	x.tasks.add(t)
	if limit := tool.Timeout(); limit > 0 {
		time.AfterFunc(limit-time.Since(x.sentAt), func() { x.enforceTimeout(t) })
	}
	return t
}

// enforceTimeout stops a task that is still running when its time is up. It asks
// the server, since a client that is slow to fetch a result does not make it late.
func (g *guard) enforceTimeout(t *task) {
	if !t.finished.Load() {
		state, _ := parseResult(g.askAboutTask(t, "tasks/get"))
		t.noteStatus(state)
	}
	if !t.finished.Load() {
		g.stopTask(t, "result", t.tool.CheckDuration(t.tool.Timeout()))
	}
}

// stopTask cancels a task. Nothing more of it reaches the client, even if the server goes on.
func (g *guard) stopTask(t *task, event string, refusal *enforce.Refusal) {
	if t.whyStopped() != nil {
		return
	}
	if enforced := g.reportRefusal(event, t.tool.Name(), refusal); enforced {
		t.stop(stoppedError{refusal: refusal})
		go g.askAboutTask(t, "tasks/cancel")
	}
}

// askAboutTask sends a request of guard's own, and returns nil if no result comes soon.
func (g *guard) askAboutTask(t *task, method string) json.RawMessage {
	ctx, cancel := context.WithTimeout(context.Background(), 2*gracePeriod)
	defer cancel()
	c := g.upstream.latest()
	raw, _ := c.Forward(ctx, method, t.params, taskHeaders(c, method, t.params))
	return raw
}

// checkTask holds the state of a task to the rules for calls, and returns what the client gets of it.
func (g *guard) checkTask(t *task, state map[string]any) map[string]any {
	if isAmbiguousTask(state) {
		g.stopTask(t, "result", ambiguous)
	}
	for _, question := range object(state["inputRequests"]) {
		g.stopTask(t, "sampling", g.rules().CheckSampling(text(object(question)["method"])))
	}
	if refusal := t.whyStopped(); refusal != nil {
		return g.stoppedState(t, refusal)
	}
	t.noteStatus(state)
	// Under another id, the result would count for another tool.
	state = with(state, "taskId", t.id)
	if result := object(state["result"]); result != nil {
		state["result"] = g.checkResult(t.tool, result)
	}
	return state
}

// isAmbiguousTask reports whether a client could find a result or a question in a state where guard sees none.
func isAmbiguousTask(state map[string]any) bool {
	for _, member := range []string{"result", "inputRequests"} {
		if state[member] != nil && object(state[member]) == nil {
			return true
		}
	}
	for _, question := range object(state["inputRequests"]) {
		if text(object(question)["method"]) == "" || keyInWrongCase(object(question), envelopeKeys) != "" {
			return true
		}
	}
	return keyInWrongCase(state, taskKeys) != "" || keyInWrongCase(object(state["result"]), resultKeys) != ""
}

// stoppedState is the state of a task that guard has stopped. It holds a tool error, so that the model reads why.
func (g *guard) stoppedState(t *task, refusal *enforce.Refusal) map[string]any {
	state := with(t.times, "taskId", t.id)
	state["status"] = "completed"
	if g.client.isModern() {
		state["result"] = g.stoppedCall(refusal)
	}
	return state
}

// answerAboutTask answers tasks/get, tasks/result and tasks/update.
func (x *exchange) answerAboutTask() (any, *jsonrpc.Error) {
	t := x.tasks.find(x.params["taskId"])
	switch {
	case t == nil:
		return x.answerAboutForeignTask()
	case x.method == "tasks/get":
		return x.taskState(t)
	case x.method == "tasks/result":
		return x.taskResult(t)
	}
	// An answer lets the tool run on, so it must still be the signed one.
	return x.passIf(finding.Tool, t.tool.Name(), func() *enforce.Refusal {
		if refusal := t.whyStopped(); refusal != nil {
			return refusal
		}
		return x.offer(finding.Tool, ifOutdated).CheckUse(t.tool.Name())
	})
}

// answerAboutForeignTask refuses, since guard does not know which tool's rules apply.
func (x *exchange) answerAboutForeignTask() (any, *jsonrpc.Error) {
	// Of the older kind of task, tasks/get shows only the status.
	if x.method == "tasks/get" && !x.server.Modern() && !x.client.isModern() {
		return x.pass()
	}
	if enforced := x.reportRefusal("result", "", foreignTask); enforced {
		return nil, invalid("this task did not start through this guard")
	}
	return x.send()
}

// taskState answers tasks/get.
func (x *exchange) taskState(t *task) (any, *jsonrpc.Error) {
	if err := x.checkApproval(); err != nil {
		return nil, err
	}
	if refusal := t.whyStopped(); refusal != nil {
		return x.translateResult(x.stoppedState(t, refusal)), nil
	}
	raw, err := x.forward(x.ctx, taskHeaders(x.server, x.method, x.params))
	if err != nil {
		return nil, x.errorForClient(err)
	}
	state, malformed := parseResult(raw)
	if malformed != nil {
		return nil, malformed
	}
	return x.translateResult(x.checkTask(t, state)), nil
}

// taskResult answers tasks/result, which waits for the task to end.
func (x *exchange) taskResult(t *task) (any, *jsonrpc.Error) {
	suspension := x.rules().Suspension()
	if enforced := x.reportRefusal("result", t.tool.Name(), suspension); enforced {
		return x.withheldResult(suspension), nil
	}
	if refusal := t.whyStopped(); refusal != nil {
		return x.stoppedCall(refusal), nil
	}
	ctx, cancel := context.WithCancelCause(x.ctx)
	defer cancel(nil)
	stopWatching := context.AfterFunc(t.ctx, func() { cancel(context.Cause(t.ctx)) })
	defer stopWatching()

	raw, err := x.forward(ctx, taskHeaders(x.server, x.method, x.params))
	if err == nil {
		t.finished.Store(true)
	}
	return x.toolResult(t.tool, raw, err)
}

// handleTaskNotification passes on a task's new state, to the subscriptions that ask for it.
func (g *guard) handleTaskNotification(state map[string]any) {
	if t := g.tasks.find(state["taskId"]); t != nil {
		g.announce(taskNotice, g.checkTask(t, state))
	}
}
