package enforce

import (
	"time"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/policy"
)

// A Tool is a signed tool with its policy.
type Tool struct {
	name     string
	decision policy.Decision
	form     resultForm
	// tolerated is set if the server's own definition has changed.
	tolerated *tolerated

	input      lazyChecker
	output     lazyChecker
	specOutput lazyChecker
}

func newTool(decision policy.Decision) *Tool {
	return &Tool{
		name:       decision.Tool.Name(),
		decision:   decision,
		input:      newLazyChecker(decision.Tool["inputSchema"]),
		output:     newLazyChecker(decision.Tool["outputSchema"]),
		specOutput: newLazyChecker(decision.Outputs()),
	}
}

// Name returns the name that the tool is called by.
func (t *Tool) Name() string { return t.name }

// InputSchema returns the signed schema of the arguments, or nil.
func (t *Tool) InputSchema() any { return t.decision.Tool["inputSchema"] }

// NeedsConfirmation reports whether a person must allow each call.
func (t *Tool) NeedsConfirmation() bool { return t.decision.NeedsConfirmation() }

// NeedsRecheck reports whether the approval and the server's list must be read
// again just before each call.
func (t *Tool) NeedsRecheck() bool { return t.decision.NeedsRecheck() }

// Timeout returns how long a call may take, or 0 for no bound.
func (t *Tool) Timeout() time.Duration { return t.decision.Timeout() }

// CheckEligible refuses a tool that the policy does not let the caller use.
func (t *Tool) CheckEligible() *Refusal {
	if t.decision.Reason != "" {
		return &Refusal{Reason: t.decision.Reason}
	}
	return nil
}

// CheckSameAs refuses a call that began under an earlier approval, if the tool
// is no longer the one that was confirmed or now needs a step that the call skipped.
func (t *Tool) CheckSameAs(earlier *Tool) *Refusal {
	if t == earlier {
		return nil
	}
	sameDefinition := canon.Equal(map[string]any(t.decision.Tool), map[string]any(earlier.decision.Tool))
	skippedConfirmation := t.NeedsConfirmation() && !earlier.NeedsConfirmation()
	skippedRecheck := t.NeedsRecheck() && !earlier.NeedsRecheck()
	if !sameDefinition || skippedConfirmation || skippedRecheck {
		return refusef("the tool or its policy changed while the call was waiting")
	}
	return nil
}

// checkArguments also refuses a key that differs only in case from a declared one, which a
// lenient server would read unchecked.
func (t *Tool) checkArguments(arguments any) *Refusal {
	if _, ok := arguments.(map[string]any); !ok {
		return &Refusal{Reason: "its arguments are not valid: they are not an object", InArguments: true}
	}
	const exactKeys = true
	misfit := t.input.check(arguments, exactKeys)
	if misfit == nil {
		misfit = t.tolerated.check(t.input, arguments)
	}
	if misfit != nil {
		return &Refusal{Reason: "its arguments are not valid: " + misfit.Rule, Detail: misfit.Detail, InArguments: true}
	}
	return nil
}

// CheckDuration refuses the result of a call that took as long as the policy allows, or longer.
func (t *Tool) CheckDuration(elapsed time.Duration) *Refusal {
	if limit := t.Timeout(); limit > 0 && elapsed >= limit {
		return refusef("it took longer than the policy's timeout of %v", limit)
	}
	return nil
}

// HasResultSchema reports whether there is a schema to hold results to.
func (t *Tool) HasResultSchema() bool { return t.output != nil || t.specOutput != nil }

// CheckResult holds a result to the tool's outputSchema and to the outputs of its spec.
// Its structuredContent must be [Tool.InSignedForm].
func (t *Tool) CheckResult(result map[string]any) *Refusal {
	structured, present := result["structuredContent"]
	if !present {
		if t.output == nil || t.form == unstructured || result["isError"] == true {
			return nil
		}
		return refusef("it has no structuredContent, which the tool's outputSchema promises")
	}
	const exactKeys = false
	if misfit := t.output.check(structured, exactKeys); misfit != nil {
		return refusef("it does not fit the outputSchema: %s", misfit.Rule)
	}
	if misfit := t.specOutput.check(structured, exactKeys); misfit != nil {
		return refusef("it does not fit the outputs of its tool spec: %s", misfit.Rule)
	}
	return nil
}
