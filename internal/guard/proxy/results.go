package proxy

import (
	"encoding/json"
	"errors"
	"reflect"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/ssx-mcp/ssx/internal/guard/enforce"
)

var ambiguous = &enforce.Refusal{Reason: "it is malformed, or could be read in two ways"}

// toolResult returns what the client gets of the server's answer to a call.
func (x *exchange) toolResult(tool *enforce.Tool, raw json.RawMessage, err error) (any, *jsonrpc.Error) {
	if blocked, ok := errors.AsType[blockedError](err); ok {
		x.report(refuse, "result", tool.Name(), blocked.refusal)
		return x.withheldResult(blocked.refusal), nil
	}
	if stopped, ok := errors.AsType[stoppedError](err); ok {
		return x.stoppedCall(stopped.refusal), nil
	}
	if err != nil {
		return nil, x.errorForClient(err)
	}
	// Most results need no check, and pass without being parsed.
	if !tool.HasResultSchema() && !x.asksForTask() && !x.server.Modern() {
		return x.resultForClient(raw)
	}

	result, malformed := parseResult(raw)
	if malformed != nil {
		if enforced := x.reportRefusal("result", tool.Name(), ambiguous); enforced {
			return x.withheldResult(ambiguous), nil
		}
		return x.resultForClient(raw)
	}
	if x.startsTask(result) {
		return x.followTask(tool, result), nil
	}
	checked := x.checkResult(tool, result)
	if reflect.DeepEqual(checked, result) {
		return x.resultForClient(raw)
	}
	return x.translateResult(checked), nil
}

// checkResult holds a result to the tool's schemas, and returns what the client gets of it.
func (g *guard) checkResult(tool *enforce.Tool, result map[string]any) map[string]any {
	structured, isStructured := result["structuredContent"]
	if isStructured {
		structured = tool.InSignedForm(structured)
		result = with(result, "structuredContent", structured)
	}
	refusal := tool.CheckResult(result)
	if refusal != nil && result["isError"] == true {
		// The model needs to know why the call failed.
		g.report(withhold, "structured result", tool.Name(), refusal)
		if !g.config.Observe {
			return without(result, "structuredContent")
		}
	} else if enforced := g.reportRefusal("result", tool.Name(), refusal); enforced {
		return g.withheldResult(refusal)
	}
	if isStructured && !g.client.isModern() {
		return with(result, "structuredContent", tool.ResultForLegacyClient(structured))
	}
	return result
}

func (g *guard) refusedCall(refusal *enforce.Refusal) map[string]any {
	return g.toolError("the call was refused and did not run", refusal)
}

func (g *guard) stoppedCall(refusal *enforce.Refusal) map[string]any {
	return g.toolError("the call was sent, and may already have run, but it was cancelled", refusal)
}

func (g *guard) withheldResult(refusal *enforce.Refusal) map[string]any {
	return g.toolError("the call already ran, but its result is withheld", refusal)
}

// toolError is a result and not a protocol error, so that the model gets to read it.
func (g *guard) toolError(what string, refusal *enforce.Refusal) map[string]any {
	content := map[string]any{"type": "text", "text": "ssx guard: " + g.refusalText(what, refusal)}
	return g.completeResult("tools/call", map[string]any{"isError": true, "content": []any{content}})
}
