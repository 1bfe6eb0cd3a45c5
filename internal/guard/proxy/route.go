package proxy

import (
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/guard/enforce"
)

// guardedMethods must never reach the server in another spelling, which a
// lenient server might accept.
var guardedMethods = []string{
	"initialize", "server/discover",
	"tools/list", "prompts/list", "resources/list", "resources/templates/list",
	"tools/call", "prompts/get", "resources/read", "completion/complete",
	"tasks/get", "tasks/result", "tasks/update",
}

// route returns the answer to a request.
func (x *exchange) route() (any, *jsonrpc.Error) {
	if l := x.lists.withMethod(x.method); l != nil {
		return x.answerList(l)
	}
	switch x.method {
	case "tools/call":
		return x.callTool()
	case "tasks/get", "tasks/result", "tasks/update":
		return x.answerAboutTask()
	case "resources/read":
		return x.readResource()
	case "prompts/get":
		return x.passIfOffered(finding.Prompt, text(x.params["name"]))
	case "completion/complete":
		return x.completion()
	case "subscriptions/listen":
		return x.listen()
	case "ping":
		return x.ping()
	case "logging/setLevel", "resources/subscribe", "resources/unsubscribe":
		return x.changeSetting()
	case "tasks/cancel":
		// Stopping the server's work needs no approval.
		return x.send()
	}
	if containsFold(guardedMethods, strings.TrimSpace(x.method)) {
		return nil, methodNotFound()
	}
	return x.pass()
}

// checkApproval refuses the request if there is no approval.
func (x *exchange) checkApproval() *jsonrpc.Error {
	refusal := x.rules().Suspension()
	if enforced := x.reportRefusal("request", x.method, refusal); enforced {
		return ownError(jsonrpc.CodeInternalError, x.refusalText("the request was refused", refusal))
	}
	return nil
}

// pass sends the request on, unless there is no approval.
func (x *exchange) pass() (any, *jsonrpc.Error) {
	if err := x.checkApproval(); err != nil {
		return nil, err
	}
	return x.send()
}

// send forwards the request, and returns the server's answer in the client's protocol.
func (x *exchange) send() (any, *jsonrpc.Error) {
	raw, err := x.forward(x.ctx, taskHeaders(x.server, x.method, x.params))
	if err != nil {
		return nil, x.errorForClient(err)
	}
	return x.resultForClient(raw)
}

// passIf sends on a request that uses something on a list, unless the check refuses that.
func (x *exchange) passIf(kind finding.Kind, name string, check func() *enforce.Refusal) (any, *jsonrpc.Error) {
	refusal := check()
	if err := x.interruption(); err != nil {
		return nil, err
	}
	if enforced := x.reportRefusal(string(kind), name, refusal); enforced {
		return nil, invalid(x.refusalText(fmt.Sprintf("this %s is withheld", kind), refusal))
	}
	x.recheck = check
	return x.send()
}

// passIfOffered sends on a request that uses a prompt or a template.
func (x *exchange) passIfOffered(kind finding.Kind, name string) (any, *jsonrpc.Error) {
	return x.passIf(kind, name, func() *enforce.Refusal { return x.offer(kind, ifOutdated).CheckUse(name) })
}

// readResource answers resources/read. The logs do not get the URI, which is as private as a call's arguments.
func (x *exchange) readResource() (any, *jsonrpc.Error) {
	return x.passIf(finding.Resource, "", func() *enforce.Refusal {
		var resources *enforce.Offer
		if x.rules().Filters(finding.Resource) {
			resources = x.offer(finding.Resource, ifOutdated)
		}
		return enforce.CheckRead(text(x.params["uri"]), resources, x.offer(finding.Template, ifOutdated))
	})
}

// completion answers completion/complete, which refers to a prompt or to a template.
func (x *exchange) completion() (any, *jsonrpc.Error) {
	ref := object(x.params["ref"])
	if ref["type"] == "ref/prompt" {
		return x.passIfOffered(finding.Prompt, text(ref["name"]))
	}
	return x.passIfOffered(finding.Template, x.rules().TemplateName(text(ref["uri"])))
}

// ping is answered by guard where the server cannot. A client whose ping fails
// would leave, and miss the next approval or the next connection.
func (x *exchange) ping() (any, *jsonrpc.Error) {
	if !x.server.Modern() && x.blocked() == nil {
		result, err := x.pass()
		if err == nil || !x.server.isLost() && err != errTryAgain {
			return result, err
		}
	}
	return x.completeResult(x.method, map[string]any{}), nil
}
