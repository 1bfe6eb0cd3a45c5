package enforce

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/schema"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/verify"
)

// Rules are an approval, prepared for use. They never change, and are safe for
// concurrent use.
type Rules struct {
	approval *Approval
	// tools has each approved form of a tool, the scanned one first.
	tools      map[string][]*Tool
	suspension *Refusal
}

// NewRules prepares an approval.
func NewRules(approval *Approval) *Rules {
	tools := make(map[string][]*Tool, len(approval.Decisions))
	for _, decision := range approval.Decisions {
		name := decision.Tool.Name()
		decision.Reason = cmp.Or(approval.exclusion(name), decision.Reason)
		tools[name] = append(tools[name], newTool(decision))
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
	failure, isUntrusted := errors.AsType[*verify.Error](cause)
	switch {
	case !isUntrusted:
		return refusef("the server's project, manifest or policy cannot be read, and so no longer passes")
	case failure.Rule == finding.ServerUnpinned:
		return &Refusal{Reason: "nobody has approved the server as it is launched now (server-unpinned)", NeedsReview: true}
	}
	meaning := strings.TrimSuffix(failure.Rule.Meaning(), ".")
	return &Refusal{Reason: fmt.Sprintf("the server's manifest no longer passes (%s): %s", failure.Rule, meaning), NeedsReview: true}
}

// Suspension says why nothing of the server may pass. It is nil while the approval holds.
func (r *Rules) Suspension() *Refusal { return r.suspension }

// Tool returns the signed tool of that name, whether or not it may be called.
// For any other name it returns a tool without schemas or a policy.
func (r *Rules) Tool(name string) *Tool {
	if forms := r.tools[name]; len(forms) > 0 {
		return forms[0]
	}
	return &Tool{name: name, decision: policy.Decision{Reason: r.approval.exclusion(name)}}
}

// toolInForm returns the tool that has one of the approved definitions.
func (r *Rules) toolInForm(signed manifest.Definition) *Tool {
	forms := r.tools[signed.Name()]
	if len(forms) > 1 {
		for _, tool := range forms {
			if canon.Equal(map[string]any(tool.decision.Tool), map[string]any(signed)) {
				return tool
			}
		}
	}
	return r.Tool(signed.Name())
}

// IsSigned reports whether the manifest has a definition of that name.
func (r *Rules) IsSigned(kind finding.Kind, name string) bool {
	if kind == finding.Tool {
		return len(r.tools[name]) > 0
	}
	return slices.ContainsFunc(r.signed(kind), func(d manifest.Definition) bool { return d.Label() == name })
}

// expected returns the signed definitions that one of the server's lists is held to.
func (r *Rules) expected(kind finding.Kind, live []any) []manifest.Definition {
	if kind != finding.Tool {
		return r.signed(kind)
	}
	return review.Expected(r.approval.Signed, r.approval.Forms, definitionsOf(live)).Tools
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
