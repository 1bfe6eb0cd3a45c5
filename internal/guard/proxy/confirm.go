package proxy

import (
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ssx-mcp/ssx/internal/guard/enforce"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// maxShownArguments is how many characters of a call's arguments the user is shown.
const maxShownArguments = 4000

// confirmationForm is the schema of the user's answer.
var confirmationForm = map[string]any{
	"type":     "object",
	"required": []string{"allow"},
	"properties": map[string]any{
		"allow": map[string]any{"type": "boolean", "title": "Allow this call"},
	},
}

// confirm asks the user, through the client, whether a call may run.
func (x *exchange) confirm(name string) *enforce.Refusal {
	if x.config.Observe {
		return &enforce.Refusal{Reason: "it needs confirmation"}
	}
	if !x.clientShowsForms() {
		return &enforce.Refusal{Reason: "it needs confirmation, and this client cannot ask for that"}
	}
	// A person may take long, and the calls after this one must not wait for that.
	x.leaveQueue()
	answer, err := x.ask(x.ctx, "elicitation/create", map[string]any{
		"message":         confirmationQuestion(name, x.arguments()),
		"requestedSchema": confirmationForm,
	})
	accepted := err == nil && object(answer)["action"] == "accept"
	if !accepted || object(object(answer)["content"])["allow"] != true {
		return &enforce.Refusal{Reason: "the user did not confirm it"}
	}
	return nil
}

// clientShowsForms reports whether the client can put a form to the user. A modern one says so in each request.
func (x *exchange) clientShowsForms() bool {
	capabilities := x.client.identity.Load().capabilities
	if x.client.isModern() {
		capabilities = object(x.meta()[mcp.MetaKeyClientCapabilities])
	}
	elicitation := object(capabilities["elicitation"])
	// A client that names no mode shows forms.
	onlyURLs := elicitation["url"] != nil && elicitation["form"] == nil
	return elicitation != nil && !onlyURLs
}

// confirmationQuestion shows the arguments, and admits it if it had to cut them.
func confirmationQuestion(name string, arguments any) string {
	encoded, _ := json.Marshal(arguments) // They were parsed, so they encode.
	question := fmt.Sprintf("Allow this call to %s? %.*s", name, maxShownArguments, encoded)
	if hidden := utf8.RuneCount(encoded) - maxShownArguments; hidden > 0 {
		question += fmt.Sprintf("… and %d more characters that are not shown", hidden)
	}
	return safetext.Line(question)
}
