package proxy

import (
	"context"
	"errors"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/guard/enforce"
)

// callTool answers tools/call.
func (x *exchange) callTool() (any, *jsonrpc.Error) {
	name := text(x.params["name"])
	if name == statusTool && x.explains() {
		return x.explanation(x.offer(finding.Tool, ifOutdated)), nil
	}
	tool, refusal := x.checkCall(name)
	if err := x.interruption(); err != nil {
		// Nothing was decided, so nothing is reported.
		return nil, err
	}
	if refusal == nil && !x.counted {
		refusal = x.count(tool)
	}
	if enforced := x.reportRefusal("call", name, refusal); enforced {
		return x.refusedCall(refusal), nil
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
	// Nobody is asked twice because a connection was lost.
	if x.admitted != nil {
		return x.checkAgain()
	}
	tool, refusal := x.offer(finding.Tool, ifOutdated).CheckCall(name, x.arguments())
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
	x.admitted = tool
	if tool.NeedsConfirmation() || tool.NeedsRecheck() {
		return x.checkAgain()
	}
	return tool, nil
}

// checkAgain decides once more on a call that has waited, for a person or for a
// connection. The approval or the server may have changed since.
func (x *exchange) checkAgain() (*enforce.Tool, *enforce.Refusal) {
	if x.admitted.NeedsConfirmation() || x.admitted.NeedsRecheck() {
		x.refreshApproval()
	}
	when := ifOutdated
	if x.admitted.NeedsRecheck() {
		when = always
	}
	tool, refusal := x.offer(finding.Tool, when).CheckCall(x.admitted.Name(), x.arguments())
	if refusal != nil {
		return tool, refusal
	}
	return tool, tool.CheckSameAs(x.admitted)
}

// count takes a call from its rate limit, and puts it in the audit log.
func (x *exchange) count(tool *enforce.Tool) *enforce.Refusal {
	x.counted = true
	if refusal := x.rates.Take(tool, time.Now()); refusal != nil {
		return refusal
	}
	err := x.audit(auditEntry{Decision: allow, Event: "call", Name: tool.Name()})
	if err != nil && !x.config.Observe {
		return &enforce.Refusal{Reason: "the audit log cannot be written"}
	}
	return nil
}

// runCall sends a call to the server, within the time that the policy allows.
func (x *exchange) runCall(tool *enforce.Tool) (any, *jsonrpc.Error) {
	x.sentAt = time.Now()
	ctx := x.ctx
	if tool.Timeout() > 0 && !x.config.Observe {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, tool.Timeout(), errTimedOut)
		defer cancel()
	}
	if x.admitted != nil {
		x.recheck = func() *enforce.Refusal {
			_, refusal := x.checkAgain()
			return refusal
		}
	}
	raw, err := x.forward(ctx, x.callHeaders(tool))

	// An observing guard cancels nothing, so only the clock shows that the call was late.
	if errors.Is(err, errTimedOut) || x.config.Observe {
		refusal := tool.CheckDuration(time.Since(x.sentAt))
		if enforced := x.reportRefusal("result", tool.Name(), refusal); enforced {
			return x.stoppedCall(refusal), nil
		}
	}
	return x.toolResult(tool, raw, err)
}
