package proxy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

var errTimedOut = errors.New("timeoutMs has passed")

func (x *exchange) call() (any, *jsonrpc.Error) {
	name := text(x.params["name"])
	why, detail := x.vet(name)
	if x.ctx.Err() != nil {
		return nil, nil
	}
	if why != "" && x.refuses("call", name, why) {
		return x.toolError("the call was refused and did not run, because " + why + detail), nil
	}
	if why == "" && !x.record("call", name, "allow", "") {
		return x.toolError("the call was refused and did not run, because the audit log cannot be written"), nil
	}
	t, ctx := x.tools.get(name), x.ctx
	if limit := t.timeout(); limit > 0 && !x.Observe {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit, errTimedOut)
		defer cancel()
	}
	start := time.Now()
	raw, err := x.forward(ctx, t.headers(x.params["arguments"], x.upstream.Modern()))
	if limit := t.timeout(); errors.Is(err, errTimedOut) || x.Observe && limit > 0 && time.Since(start) > limit {
		if why := fmt.Sprint("it took longer than the policy's timeout of ", limit); x.refuses("result", name, why) {
			return x.toolError("the call was sent, and may already have run, but it was cancelled because " + why), nil
		}
	}
	if err != nil {
		return nil, x.explain(err)
	}
	return x.vetResult(t, raw)
}

// vet says why a call must not run. The detail may quote its arguments, so it is never logged.
func (x *exchange) vet(name string) (why, detail string) {
	if why := x.eligibility(name, false); why != "" {
		return why, ""
	}
	t, arguments := x.tools.get(name), x.params["arguments"]
	if arguments == nil {
		arguments = map[string]any{}
	}
	if misfit := t.checkArguments(arguments); misfit != nil {
		return "its arguments are not valid: " + misfit.Rule, " " + misfit.Detail
	}
	if why := t.overRate(false); why != "" {
		return why, ""
	}
	if t.decision().NeedsConfirmation() {
		if why := x.confirm(name, arguments); why != "" {
			return why, ""
		}
	}
	// A person may have taken long, so this comes last.
	if why := x.eligibility(name, t.decision().NeedsRecheck()); why != "" {
		return why, ""
	}
	return t.overRate(true), ""
}

func (x *exchange) eligibility(name string, recheck bool) string {
	if recheck {
		approval, err := x.Admit()
		if err != nil {
			x.Say(err.Error())
			return "its manifest or its policy no longer passes"
		}
		x.tools.adopt(approval.Decisions)
	}
	if why := x.obstacle(finding.Tool, name, recheck); why != "" {
		return why
	}
	return x.tools.get(name).decision().Reason
}

func (x *exchange) confirm(name string, arguments any) (why string) {
	capabilities := x.capabilities
	if x.modern {
		capabilities = object(x.meta()[mcp.MetaKeyClientCapabilities])
	}
	elicitation := object(capabilities["elicitation"])
	shown, _ := json.Marshal(arguments) // they were parsed, so they encode
	switch {
	case x.Observe:
		return "it needs confirmation"
	case elicitation == nil || elicitation["url"] != nil && elicitation["form"] == nil:
		return "it needs confirmation, and this client cannot ask for that"
	}
	question := fmt.Sprintf("Allow this call to %s? %.4000s", name, shown)
	if left := len([]rune(string(shown))) - 4000; left > 0 {
		question += fmt.Sprintf("… and %d more characters that are not shown", left)
	}
	answer, _ := x.ask(x.ctx, "elicitation/create", map[string]any{
		"message": safetext.Line(question),
		"requestedSchema": map[string]any{
			"type": "object", "required": []string{"allow"}, "properties": map[string]any{"allow": map[string]any{"type": "boolean", "title": "Allow this call"}},
		},
	})
	if object(answer)["action"] != "accept" || object(object(answer)["content"])["allow"] != true {
		return "the user did not confirm it"
	}
	return ""
}

func (x *exchange) vetResult(t *tool, raw json.RawMessage) (any, *jsonrpc.Error) {
	if !t.promisesStructure() && x.params["task"] == nil {
		return x.translated(raw)
	}
	result, malformed := parseResult(raw)
	why := "it is malformed, or could be read in two ways"
	if id := text(object(result["task"])["taskId"]); id != "" && x.method == "tools/call" && x.params["task"] != nil && result["content"] == nil && result["structuredContent"] == nil {
		x.tools.remember(id, t)
		why = ""
	} else if malformed == nil {
		why = t.checkResult(result)
	}
	if why != "" && x.refuses("result", t.name(), why) {
		return x.toolError("the call already ran, but its result is withheld, because " + why), nil
	}
	return x.translated(raw)
}

// taskResult holds the result of a call that ran as a task to the same schemas.
func (x *exchange) taskResult() (any, *jsonrpc.Error) {
	t := x.tools.behind(text(x.params["taskId"]))
	if t == nil && x.refuses("result", "", "its task did not start through this guard") {
		return nil, invalid("this task did not start through this guard")
	}
	raw, err := x.forward(x.ctx, nil)
	if err != nil {
		return nil, x.explain(err)
	}
	return x.vetResult(t, raw)
}

func (x *exchange) toolError(message string) any {
	return x.complete(x.method, map[string]any{"isError": true, "content": []any{map[string]any{"type": "text", "text": "ssx guard: " + strings.TrimSpace(message) + "."}}})
}
