package enforce

import (
	"fmt"

	"github.com/ssx-mcp/ssx/diff"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/check"
	"github.com/ssx-mcp/ssx/manifest"
)

// listNames are the names that MCP gives to the lists.
var listNames = map[finding.Kind]string{
	finding.Tool:     "tools",
	finding.Prompt:   "prompts",
	finding.Template: "resourceTemplates",
	finding.Resource: "resources",
}

// An Offer is the part of one of the server's lists that the client may see and use.
type Offer struct {
	// Rules are the ones that it was made under.
	Rules *Rules
	// Definitions are in their signed form, so not even a cosmetic edit gets through.
	Definitions []any
	// Withheld says, by name, how the list differs from the manifest.
	Withheld map[string]*Refusal
	// Err is set if the list could not be fetched or read. Nothing is offered then.
	Err error

	kind       finding.Kind
	connection Connection
	matching   map[string]bool
	// forms holds the tools whose results do not come in the signed form.
	forms map[string]resultForm
	// addresses are those of templates or resources.
	addresses []address
}

// EmptyOffer offers nothing. Its error is why the list is missing, if that is a failure.
func (r *Rules) EmptyOffer(kind finding.Kind, err error) *Offer {
	return &Offer{
		Rules:       r,
		Definitions: []any{},
		Err:         err,
		kind:        kind,
		matching:    map[string]bool{},
		forms:       map[string]resultForm{},
	}
}

// Offer compares one of the server's lists with the manifest, and offers what
// matches and is eligible.
func (r *Rules) Offer(kind finding.Kind, live []any, connection Connection) *Offer {
	if r.suspension != nil {
		return r.EmptyOffer(kind, nil)
	}
	offer := r.EmptyOffer(kind, nil)
	offer.connection = connection
	withheld, err := r.compare(kind, offer.inSignedVersion(live))
	if err != nil {
		return r.EmptyOffer(kind, err)
	}
	offer.Withheld = withheld
	for _, definition := range r.signed(kind) {
		name := definition.Label()
		switch {
		case withheld[name] != nil:
		case connection.HasHeaders && check.MisusesHeaders(definition):
			withheld[name] = refusef("MCP forbids its use of x-mcp-header")
		default:
			offer.add(definition)
		}
	}
	switch kind {
	case finding.Template:
		offer.noteAddresses("uriTemplate", live)
	case finding.Resource:
		offer.noteAddresses("uri", live)
	}
	return offer
}

// add takes in a definition that matches the manifest.
func (o *Offer) add(definition manifest.Definition) {
	o.matching[definition.Label()] = true
	if o.kind != finding.Tool {
		o.Definitions = append(o.Definitions, map[string]any(definition))
		return
	}
	tool := o.Rules.Tool(definition.Name())
	if tool.CheckEligible() == nil {
		o.Definitions = append(o.Definitions, tool.decision.Listed())
	}
}

// compare says, by name, why each definition does not match the manifest.
func (r *Rules) compare(kind finding.Kind, live []any) (map[string]*Refusal, error) {
	signed := r.signed(kind)
	signedItems := make([]any, len(signed))
	for i, definition := range signed {
		signedItems[i] = map[string]any(definition)
	}
	before, err := surfaceOf(kind, signedItems)
	if err != nil {
		return nil, err
	}
	after, err := surfaceOf(kind, live)
	if err != nil {
		return nil, err
	}
	if err := check.Parts(before, after); err != nil {
		return nil, err
	}

	withheld := compareNames(kind, signed, live)
	for _, change := range diff.Surfaces(before, after) {
		if change.Rule.Class() == finding.Cosmetic || r.approval.Waives(change) || withheld[change.Name] != nil {
			continue
		}
		reason := fmt.Sprintf("it has changed since it was signed (%s)", change.Rule)
		withheld[change.Name] = &Refusal{Reason: reason, NeedsReview: true}
	}
	return withheld, nil
}

// surfaceOf reads one list as a surface that has nothing else.
func surfaceOf(kind finding.Kind, items []any) (*manifest.Surface, error) {
	members := map[string]any{"tools": []any{}}
	members[listNames[kind]] = items
	return manifest.NewSurface(members)
}

// compareNames finds what is missing, added or listed twice. No waiver covers those.
func compareNames(kind finding.Kind, signed []manifest.Definition, live []any) map[string]*Refusal {
	counts := map[string]int{}
	for _, item := range live {
		members, _ := item.(map[string]any)
		counts[manifest.Definition(members).Label()]++
	}
	withheld := map[string]*Refusal{}
	isSigned := map[string]bool{}
	for _, definition := range signed {
		name := definition.Label()
		isSigned[name] = true
		if counts[name] == 0 {
			withheld[name] = &Refusal{Reason: "the server does not offer it", Absent: true}
		}
	}
	// Templates and resources are used by their address, so they may share a name.
	usedByName := kind == finding.Tool || kind == finding.Prompt
	for name, count := range counts {
		if count > 1 && usedByName {
			withheld[name] = refusef("several have its name")
		} else if !isSigned[name] {
			withheld[name] = notSigned()
		}
	}
	return withheld
}

// CheckUse refuses the use of a tool, prompt or template that is not on offer.
func (o *Offer) CheckUse(name string) *Refusal {
	if refusal := o.checkListed(); refusal != nil {
		return refusal
	}
	switch {
	case o.Withheld[name] != nil:
		return o.Withheld[name]
	case !o.matching[name]:
		return notSigned()
	case o.kind == finding.Tool:
		return o.Rules.Tool(name).CheckEligible()
	}
	return nil
}

// checkListed refuses everything if there is no approval, or no list.
func (o *Offer) checkListed() *Refusal {
	if o.Rules.suspension == nil && o.Err != nil {
		return refusef("the server's %s could not be listed", listNames[o.kind])
	}
	return o.Rules.suspension
}

// CheckCall refuses a call to a tool that is not on offer, or with invalid
// arguments. It always returns the tool, since a refusal may only be reported.
func (o *Offer) CheckCall(name string, arguments any) (*Tool, *Refusal) {
	tool := o.Rules.Tool(name)
	if form := o.forms[name]; form != asSigned {
		inForm := *tool
		inForm.form = form
		tool = &inForm
	}
	if refusal := o.CheckUse(name); refusal != nil {
		return tool, refusal
	}
	return tool, tool.checkArguments(arguments)
}
