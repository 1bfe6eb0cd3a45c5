package enforce

import (
	"errors"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/schema"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/verify"
)

// Rules are an approval, prepared for use. They never change, and are safe for
// concurrent use.
type Rules struct {
	approval   *Approval
	tools      map[string]*Tool
	suspension *Refusal
}

// NewRules prepares an approval.
func NewRules(approval *Approval) *Rules {
	tools := make(map[string]*Tool, len(approval.Decisions))
	for _, decision := range approval.Decisions {
		tools[decision.Tool.Name()] = newTool(decision)
	}
	return &Rules{approval: approval, tools: tools}
}

// Approval returns the approval that the rules were made from, even if they are suspended.
func (r *Rules) Approval() *Approval { return r.approval }

// Suspend returns rules that offer nothing and refuse everything, for the time
// in which there is no approval.
func (r *Rules) Suspend(cause error) *Rules {
	suspended := *r
	suspended.suspension = explainSuspension(cause)
	return &suspended
}

// explainSuspension never quotes the error, which may hold text from a manifest
// that nobody trusts.
func explainSuspension(cause error) *Refusal {
	if errors.Is(cause, ErrRestartNeeded) {
		return &Refusal{Reason: ErrRestartNeeded.Error()}
	}
	if failure, ok := errors.AsType[*verify.Error](cause); ok {
		return refusef("the server's manifest no longer passes (%s)", failure.Rule)
	}
	return refusef("the server's manifest or its policy no longer passes")
}

// Suspension says why nothing of the server may pass. It is nil while the approval holds.
func (r *Rules) Suspension() *Refusal { return r.suspension }

// Tool returns the signed tool of that name, whether or not it may be called.
// For any other name it returns a tool without schemas or a policy.
func (r *Rules) Tool(name string) *Tool {
	if tool, ok := r.tools[name]; ok {
		return tool
	}
	return &Tool{name: name}
}

// Filters reports whether a kind of list is held to the manifest. Resources are
// only if they were signed.
func (r *Rules) Filters(kind finding.Kind) bool {
	return kind != finding.Resource || r.approval.Signed.Resources != nil
}

// Instructions returns the instructions to serve, and a refusal if those are
// not the server's live ones.
func (r *Rules) Instructions(live string) (string, *Refusal) {
	if r.suspension != nil {
		return "", r.suspension
	}
	signed := ""
	if r.approval.Signed.Instructions != nil {
		signed = *r.approval.Signed.Instructions
	}
	if live != signed {
		return signed, &Refusal{Reason: "they differ from the signed ones", NeedsReview: true}
	}
	return signed, nil
}

// CheckSampling refuses a request of the server that would use the client's
// model, if the agent policy forbids that. A lenient client might take any
// spelling of the method.
func (r *Rules) CheckSampling(method string) *Refusal {
	if r.approval.DenyNested && strings.Contains(schema.Fold(method), "sampling") {
		return refusef("the agent policy has denyNested")
	}
	return nil
}

// TemplateName returns the name under which the signed template with that
// address is offered. An unknown address stands for itself.
func (r *Rules) TemplateName(uriTemplate string) string {
	for _, template := range r.approval.Signed.Templates {
		if template["uriTemplate"] == uriTemplate {
			return template.Label()
		}
	}
	return uriTemplate
}

// signed returns the manifest's definitions of one kind.
func (r *Rules) signed(kind finding.Kind) []manifest.Definition {
	switch kind {
	case finding.Tool:
		return r.approval.Signed.Tools
	case finding.Prompt:
		return r.approval.Signed.Prompts
	case finding.Template:
		return r.approval.Signed.Templates
	default:
		return r.approval.Signed.Resources
	}
}
