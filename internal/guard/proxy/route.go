package proxy

import (
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/ssx-mcp/ssx/finding"
)

// guardedMethods must never reach the server in another spelling, which a
// lenient server might accept.
var guardedMethods = []string{
	"initialize", "server/discover",
	"tools/list", "prompts/list", "resources/list", "resources/templates/list",
	"tools/call", "tasks/result", "prompts/get", "completion/complete",
}

// route returns the answer to a request.
func (x *exchange) route() (any, *jsonrpc.Error) {
	if l := x.lists.withMethod(x.method); l != nil {
		return x.answerList(l)
	}
	switch x.method {
	case "tools/call":
		return x.callTool()
	case "tasks/result":
		return x.taskResult()
	case "prompts/get":
		return x.passIfOffered(finding.Prompt, text(x.params["name"]))
	case "completion/complete":
		return x.completion()
	case "subscriptions/listen":
		return x.listen()
	case "ping", "logging/setLevel", "resources/subscribe", "resources/unsubscribe":
		return x.housekeeping()
	case "tasks/cancel":
		// Stopping the server's work needs no approval.
		return x.send()
	}
	if containsFold(guardedMethods, strings.TrimSpace(x.method)) {
		return nil, methodNotFound()
	}
	return x.pass()
}

// pass sends the request on, unless there is no approval.
func (x *exchange) pass() (any, *jsonrpc.Error) {
	refusal := x.rules().Suspension()
	if enforced := x.reportRefusal("request", x.method, refusal); enforced {
		return nil, unavailable("the request was refused, because " + refusal.Reason)
	}
	return x.send()
}

// send forwards the request, and returns the server's answer in the client's protocol.
func (x *exchange) send() (any, *jsonrpc.Error) {
	raw, err := x.forward(x.ctx, nil)
	if err != nil {
		return nil, x.errorForClient(err)
	}
	return x.resultForClient(raw)
}

// passIfOffered sends on a request that uses a prompt or a template.
func (x *exchange) passIfOffered(kind finding.Kind, name string) (any, *jsonrpc.Error) {
	refusal := x.currentOffer(kind).CheckUse(name)
	if enforced := x.reportRefusal(string(kind), name, refusal); enforced {
		return nil, invalid(fmt.Sprintf("this %s is withheld, because %s", kind, refusal.Reason))
	}
	return x.send()
}

// completion answers completion/complete, which refers to a prompt or to a template.
func (x *exchange) completion() (any, *jsonrpc.Error) {
	ref := object(x.params["ref"])
	if ref["type"] == "ref/prompt" {
		return x.passIfOffered(finding.Prompt, text(ref["name"]))
	}
	return x.passIfOffered(finding.Template, x.rules().TemplateName(text(ref["uri"])))
}

// housekeeping serves the requests that only the legacy protocol has.
func (x *exchange) housekeeping() (any, *jsonrpc.Error) {
	// A client whose ping fails would drop the connection, and miss the next approval.
	blockedPing := x.method == "ping" && x.blocked() != nil
	if !x.upstream.Modern() && !blockedPing {
		return x.pass()
	}
	switch x.method {
	case "logging/setLevel":
		x.logLevel.Store(text(x.params["level"]))
	case "resources/subscribe":
		x.subscribeToResource(text(x.params["uri"]))
	case "resources/unsubscribe":
		x.subscriptions.cancel(text(x.params["uri"]))
	}
	return x.completeResult(x.method, map[string]any{}), nil
}
