package enforce

import (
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
	// Tolerated names the tools that have changed, and stay on offer in their signed form.
	Tolerated []string
	// Unapproved are the server's own definitions of the tools that are withheld for want of a review.
	Unapproved []manifest.Definition
	// Err is set if the list could not be fetched or read. Nothing is offered then.
	Err error

	kind       finding.Kind
	connection Connection
	matching   map[string]bool
	tools      map[string]*Tool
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
		tools:       map[string]*Tool{},
		forms:       map[string]resultForm{},
	}
}

// Offer compares one of the server's lists with the manifest, and offers what
// matches and is eligible.
func (r *Rules) Offer(kind finding.Kind, live []any, connection Connection) *Offer {
	offer := r.EmptyOffer(kind, nil)
	if r.suspension != nil {
		return offer
	}
	offer.connection = connection
	comparable := offer.inSignedVersion(r.expected(kind, live), live)
	signed := r.expected(kind, comparable)
	tolerated, err := offer.compare(signed, comparable)
	if err != nil {
		return r.EmptyOffer(kind, err)
	}
	for _, definition := range signed {
		name := definition.Label()
		switch {
		case offer.Withheld[name] != nil:
		case connection.HasHeaders && check.MisusesHeaders(definition):
			offer.Withheld[name] = refusef("MCP forbids its use of x-mcp-header")
		case kind == finding.Tool:
			offer.addTool(definition, tolerated[name])
		default:
			offer.matching[name] = true
			offer.Definitions = append(offer.Definitions, map[string]any(definition))
		}
	}
	switch kind {
	case finding.Tool:
		offer.noteUnapproved(comparable)
	case finding.Template:
		offer.noteAddresses("uriTemplate", live)
	case finding.Resource:
		offer.noteAddresses("uri", live)
	}
	return offer
}

// addTool takes in a signed tool that the server lists unchanged, or with changes that are tolerated.
func (o *Offer) addTool(signed manifest.Definition, changes []finding.Finding) {
	name := signed.Name()
	tool := o.Rules.toolInForm(signed)
	if form := o.forms[name]; form != asSigned || len(changes) > 0 {
		changed := *tool
		changed.form = form
		if len(changes) > 0 {
			changed.tolerated = newTolerated(signed, changes)
			o.Tolerated = append(o.Tolerated, name)
		}
		tool = &changed
	}
	o.matching[name] = true
	o.tools[name] = tool
	if tool.CheckEligible() == nil {
		o.Definitions = append(o.Definitions, tool.decision.Listed())
	}
}

// noteUnapproved collects the server's tools that a person could approve.
func (o *Offer) noteUnapproved(live []any) {
	for _, tool := range definitionsOf(live) {
		if name := tool.Name(); o.IsMissed(name) && o.Withheld[name].NeedsReview {
			o.Unapproved = append(o.Unapproved, tool)
		}
	}
}

// IsMissed reports whether a definition is withheld that the server lists, and that the user has not left out on purpose.
func (o *Offer) IsMissed(name string) bool {
	refusal := o.Withheld[name]
	if refusal == nil || refusal.Absent {
		return false
	}
	return o.kind != finding.Tool || o.Rules.Tool(name).CheckEligible() == nil
}

// tool returns a tool in the form in which it is offered, if it is.
func (o *Offer) tool(name string) *Tool {
	if tool := o.tools[name]; tool != nil {
		return tool
	}
	return o.Rules.Tool(name)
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
		return o.tool(name).CheckEligible()
	}
	return nil
}

// checkListed refuses everything if there is no approval, or no list.
func (o *Offer) checkListed() *Refusal {
	if o.Rules.suspension == nil && o.Err != nil {
		return &Refusal{Reason: "the server's " + listNames[o.kind] + " could not be listed", ListErr: o.Err}
	}
	return o.Rules.suspension
}

// CheckCall refuses a call to a tool that is not on offer, or with invalid
// arguments. It always returns the tool, since a refusal may only be reported.
func (o *Offer) CheckCall(name string, arguments any) (*Tool, *Refusal) {
	tool := o.tool(name)
	if refusal := o.CheckUse(name); refusal != nil {
		return tool, refusal
	}
	return tool, tool.checkArguments(arguments)
}
