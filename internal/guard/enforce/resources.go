package enforce

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/manifest"
)

// An address is the URI of a resource, or the pattern of a template.
type address struct {
	text string
	// refusal is nil if what has the address is on offer.
	refusal *Refusal
}

// noteAddresses records the address of each signed and each live definition.
// An edit of an address so withholds both the old one and the new.
func (o *Offer) noteAddresses(member string, live []any) {
	note := func(definition manifest.Definition) {
		text, _ := definition[member].(string)
		o.addresses = append(o.addresses, address{text: text, refusal: o.CheckUse(definition.Label())})
	}
	for _, definition := range o.Rules.signed(o.kind) {
		note(definition)
	}
	for _, item := range live {
		members, _ := item.(map[string]any)
		note(members)
	}
}

// CheckRead refuses to read a resource that is withheld, or that a withheld template
// stands for. The offer of resources is nil if the manifest does not hold them.
//
// A server may also serve resources that it does not list, such as those that a
// result links to. They pass, unless their URI could be another spelling of a withheld one.
func CheckRead(uri string, resources, templates *Offer) *Refusal {
	if refusal := templates.checkListed(); refusal != nil {
		return refusal
	}
	if uri == "" {
		return refusef("it has no URI")
	}
	if resources != nil {
		if refusal := resources.checkListed(); refusal != nil {
			return refusal
		}
		if found, refusal := resources.find(uri, func(a, b string) bool { return a == b }); found {
			return refusal
		}
	}
	if !templates.withholdsAny() && (resources == nil || !resources.withholdsAny()) {
		return nil
	}
	if found, refusal := templates.find(uri, expandsTo); found {
		return refusal
	}
	if resources != nil {
		return notSigned()
	}
	_, refusal := templates.find(uri, mightServe)
	return refusal
}

// find looks for the addresses that match a URI. If any of them is withheld, so is the URI.
func (o *Offer) find(uri string, matches func(address, uri string) bool) (found bool, refusal *Refusal) {
	for _, a := range o.addresses {
		if !matches(a.text, uri) {
			continue
		}
		if a.refusal != nil {
			return true, a.refusal
		}
		found = true
	}
	return found, nil
}

func (o *Offer) withholdsAny() bool { return len(o.Withheld) > 0 }

// templatePart matches an expression of a URI template, or the text between two.
var templatePart = lazy.Regexp(`\{[^}]*\}|[^{]+|\{`)

// expandsTo reports whether a URI fits a template. Only an operator lets a value span a slash.
func expandsTo(template, uri string) bool {
	return fits(template, uri, "(?s)", "[^/]*")
}

// mightServe reports whether a lenient server could take a URI for one of the template's.
func mightServe(template, uri string) bool {
	if decoded, err := url.PathUnescape(uri); err == nil && fits(template+"{+rest}", decoded, "(?is)", ".*") {
		return true
	}
	return fits(template+"{+rest}", uri, "(?is)", ".*")
}

// fits matches a URI against a template, with a pattern for each plain variable.
func fits(template, uri, flags, variable string) bool {
	var pattern strings.Builder
	for _, part := range templatePart().FindAllString(template, -1) {
		switch {
		case len(part) == 1 || part[0] != '{':
			pattern.WriteString(regexp.QuoteMeta(part))
		case strings.ContainsAny(part, "+#/?&*"):
			pattern.WriteString(".*")
		default:
			pattern.WriteString(variable)
		}
	}
	// A template that is too large to compile counts as a match, so that it cannot hide its resources.
	matched, err := regexp.MatchString(flags+"^"+pattern.String()+"$", uri)
	return matched || err != nil
}
