package proxy

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/guard/enforce"
)

// callTool answers tools/call.
func (x *exchange) callTool() (any, *jsonrpc.Error) {
	name := text(x.params["name"])
	tool, refusal := x.checkCall(name)
	if x.ctx.Err() != nil {
		// Nothing was decided, so nothing is reported.
		return nil, invalid("the call was cancelled")
	}
	if enforced := x.reportRefusal("call", name, refusal); enforced {
		return x.refusedCall(refusal), nil
	}
	if refusal == nil {
		err := x.audit(auditEntry{Decision: allow, Event: "call", Name: name})
		if err != nil && !x.config.Observe {
			return x.refusedCall(&enforce.Refusal{Reason: "the audit log cannot be written"}), nil
		}
	}
	return x.runCall(tool)
}

// arguments returns the call's arguments. MCP lets a call leave out an empty object.
func (x *exchange) arguments() any {
	if arguments := x.params["arguments"]; arguments != nil {
		return arguments
	}
	return map[string]any{}
}

// checkCall takes a call through every step that comes before the server.
func (x *exchange) checkCall(name string) (*enforce.Tool, *enforce.Refusal) {
	offer := x.currentOffer(finding.Tool)
	tool, refusal := offer.CheckCall(name, x.arguments())
	if refusal != nil {
		return tool, refusal
	}
	// Nobody is asked to confirm a call that could not run.
	if refusal := x.rates.Check(tool, time.Now()); refusal != nil {
		return tool, refusal
	}
	if tool.NeedsConfirmation() {
		if refusal := x.confirm(name); refusal != nil {
			return tool, refusal
		}
	}
	tool, refusal = x.checkAgain(offer, tool)
	if refusal != nil {
		return tool, refusal
	}
	return tool, x.rates.Take(tool, time.Now())
}

// checkAgain decides once more just before the call goes out. A person may have
// taken long to confirm it, and the approval or the server may have changed since.
func (x *exchange) checkAgain(checked *enforce.Offer, earlier *enforce.Tool) (*enforce.Tool, *enforce.Refusal) {
	if earlier.NeedsConfirmation() || earlier.NeedsRecheck() {
		x.refreshApproval()
	}
	when := ifOutdated
	if earlier.NeedsRecheck() {
		when = always
	}
	offer := x.refresh(x.ctx, x.lists.withKind(finding.Tool), when)
	if offer == checked {
		return earlier, nil
	}
	tool, refusal := offer.CheckCall(earlier.Name(), x.arguments())
	if refusal != nil {
		return tool, refusal
	}
	return tool, tool.CheckSameAs(earlier)
}

// runCall sends a call to the server, within the time that the policy allows.
func (x *exchange) runCall(tool *enforce.Tool) (any, *jsonrpc.Error) {
	var header http.Header
	if x.upstream.Modern() {
		header = argumentHeaders(tool.InputSchema(), x.arguments())
	}
	start := time.Now()
	ctx := x.ctx
	if tool.Timeout() > 0 && !x.config.Observe {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, tool.Timeout(), errTimedOut)
		defer cancel()
	}
	raw, err := x.forward(ctx, header)

	// An observing guard cancels nothing, so only the clock shows that the call was late.
	if errors.Is(err, errTimedOut) || x.config.Observe {
		refusal := tool.CheckDuration(time.Since(start))
		if enforced := x.reportRefusal("result", tool.Name(), refusal); enforced {
			const outcome = "the call was sent, and may already have run, but it was cancelled because "
			return x.toolError(outcome + refusal.Reason), nil
		}
	}
	return x.toolResult(tool, raw, err)
}

// taskResult answers tasks/result, which fetches the result of a call that ran as a task.
func (x *exchange) taskResult() (any, *jsonrpc.Error) {
	tool, refusal := x.tasks.Tool(text(x.params["taskId"]))
	if enforced := x.reportRefusal("result", "", refusal); enforced {
		return nil, invalid("this task did not start through this guard")
	}
	refusal = x.rules().Suspension()
	if enforced := x.reportRefusal("result", tool.Name(), refusal); enforced {
		return x.withheldResult(refusal), nil
	}
	raw, err := x.forward(x.ctx, nil)
	return x.toolResult(tool, raw, err)
}

// toolResult returns what the client gets of the server's answer to a call.
func (x *exchange) toolResult(tool *enforce.Tool, raw json.RawMessage, err error) (any, *jsonrpc.Error) {
	var refusal *enforce.Refusal
	if blocked, ok := errors.AsType[blockedError](err); ok {
		refusal = blocked.refusal
	} else if err != nil {
		return nil, x.errorForClient(err)
	} else {
		refusal = x.checkResult(tool, raw)
	}
	if enforced := x.reportRefusal("result", tool.Name(), refusal); enforced {
		return x.withheldResult(refusal), nil
	}
	return x.resultForClient(raw)
}

// checkResult holds a result to the tool's schemas. If the result only says
// that a task has started, it records the task instead.
func (x *exchange) checkResult(tool *enforce.Tool, raw json.RawMessage) *enforce.Refusal {
	asksForTask := x.method == "tools/call" && x.params["task"] != nil
	if !tool.HasResultSchema() && !asksForTask {
		return nil
	}
	result, err := parseResult(raw)
	if err != nil {
		return &enforce.Refusal{Reason: "it is malformed, or could be read in two ways"}
	}
	taskID := text(object(result["task"])["taskId"])
	hasContent := result["content"] != nil || result["structuredContent"] != nil
	if asksForTask && taskID != "" && !hasContent {
		x.tasks.Add(taskID, tool)
		return nil
	}
	return tool.CheckResult(result)
}

func (x *exchange) refusedCall(refusal *enforce.Refusal) any {
	why := refusal.Reason
	if refusal.Detail != "" {
		why += " " + refusal.Detail
	}
	return x.toolError("the call was refused and did not run, because " + why)
}

func (x *exchange) withheldResult(refusal *enforce.Refusal) any {
	return x.toolError("the call already ran, but its result is withheld, because " + refusal.Reason)
}

// toolError is a result and not a protocol error, so that the model gets to read it.
func (x *exchange) toolError(why string) any {
	content := map[string]any{"type": "text", "text": "ssx guard: " + why + "."}
	return x.completeResult(x.method, map[string]any{"isError": true, "content": []any{content}})
}
