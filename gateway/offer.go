package gateway

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/guard/enforce"
	"github.com/ssx-mcp/ssx/internal/policy"
	"github.com/ssx-mcp/ssx/manifest"
)

// ErrNeedsConfirmation means that a call has passed every check, and may go out once a person allows it.
var ErrNeedsConfirmation = errors.New("the policy requires that a person confirms the call")

// A Caller is who asks for tools. Its fields match the flags of ssx catalog.
type Caller struct {
	Context      string
	Permissions  []string
	Role         string
	MaxDataClass string
}

// An Offer is what one caller may see and use of one listing of the server's tools.
// Guard itself makes a new one after each change notice, and uses none for more than ten seconds.
type Offer struct {
	// Tools are in their signed form, and must not be changed.
	Tools []manifest.Definition
	// Withheld says why each other tool of the server is left out.
	// A reason is safe to show to a model. A name may be one that nobody has signed.
	Withheld map[string]string

	guard *Guard
	offer *enforce.Offer
	until time.Time
}

// Offer compares the tools of a live surface with the manifest, which it verifies again.
func (g *Guard) Offer(live *manifest.Surface, caller Caller) (*Offer, error) {
	if caller.MaxDataClass != "" && !slices.Contains(policy.DataClasses(), caller.MaxDataClass) {
		return nil, fmt.Errorf("Caller.MaxDataClass must be one of %q", policy.DataClasses())
	}
	trusted, err := g.reviewer.Admit(g.file)
	if err != nil {
		return nil, err
	}
	asking := policy.Caller{
		Context:      caller.Context,
		Permissions:  caller.Permissions,
		Role:         caller.Role,
		MaxDataClass: caller.MaxDataClass,
	}
	approval, err := enforce.Approve(g.reviewer, trusted, asking, g.settings)
	if err != nil {
		return nil, err
	}
	listed := []any{}
	for _, tool := range live.Tools {
		listed = append(listed, map[string]any(tool))
	}
	decided := enforce.NewRules(approval).Offer(finding.Tool, listed, enforce.Connection{Protocol: live.Protocol})
	if decided.Err != nil {
		return nil, decided.Err
	}

	offer := &Offer{Withheld: map[string]string{}, guard: g, offer: decided, until: trusted.Until}
	for _, tool := range decided.Definitions {
		offer.Tools = append(offer.Tools, tool.(map[string]any))
	}
	for _, tool := range live.Tools {
		if refusal := decided.CheckUse(tool.Name()); refusal != nil {
			offer.Withheld[tool.Name()] = refusal.Reason
		}
	}
	return offer, nil
}

// CheckCall returns nil if guard would let a call through, and counts it toward the tool's rate limit.
// The arguments are a JSON object, or empty. The text of an error is safe to show to the model that made the call.
func (o *Offer) CheckCall(tool string, arguments []byte) error {
	now := time.Now()
	if !o.until.IsZero() && !now.Before(o.until) {
		return errors.New("the manifest or the trust in its signer has run out")
	}
	var parsed any = map[string]any{}
	if len(arguments) > 0 {
		var err error
		parsed, err = canon.Parse(arguments)
		if err != nil {
			return fmt.Errorf("its arguments are not valid: %w", err)
		}
	}
	admitted, refusal := o.offer.CheckCall(tool, parsed)
	if refusal == nil {
		refusal = o.guard.rates.Take(admitted, now)
	}
	switch {
	case refusal != nil:
		return errors.New(strings.TrimSpace(refusal.Reason + " " + refusal.Detail))
	case admitted.NeedsConfirmation():
		return ErrNeedsConfirmation
	}
	return nil
}
