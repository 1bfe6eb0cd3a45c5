package schema

import (
	"net/url"
	"strings"

	"github.com/ssx-mcp/ssx/internal/pointer"
)

// rootURL stands in for the address that a schema does not have.
const rootURL = "ssx://schema/root"

// A Document is a whole schema, in which references resolve. Nothing outside
// it is ever loaded.
type Document struct {
	Root  any
	Work  int // how many schemas Reach has read, for callers that bound their work
	draft draft

	// Filled on the first reference.
	places  map[string]string   // absolute URI, with any anchor, to pointer
	bases   map[string]*url.URL // pointer of a resource to its URI
	dynamic map[string][]string // dynamic anchor to the pointers that have it
	outside string              // the place of a reference that leaves the document, once it is compiled
	mixed   bool                // a resource inside has another dialect
}

// NewDocument wraps a schema that canon.Parse has read.
func NewDocument(root any) *Document { return &Document{Root: root, draft: draftOf(root)} }

// Resolve returns the pointer and the value that a reference at a place names,
// unless that is missing or outside the document.
func (d *Document) Resolve(at, ref string) (target string, value any, ok bool) {
	target, inside := d.locate(at, ref)
	if !inside {
		return "", nil, false
	}
	value, ok = pointer.Get(d.Root, target)
	return target, value, ok
}

const nowhere = "/\xff" // no key is invalid UTF-8

func (d *Document) locate(at, ref string) (target string, inside bool) {
	address, fragment, _ := strings.Cut(ref, "#")
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	base, err := d.baseAt(at).Parse(address)
	if err != nil {
		return nowhere, true
	}
	resource, inside := d.places[base.String()]
	if !inside || fragment == "" || fragment[0] == '/' {
		return resource + fragment, inside
	}
	if target, ok := d.places[base.String()+"#"+fragment]; ok {
		return target, true
	}
	return nowhere, true
}

func (d *Document) baseAt(at string) *url.URL {
	if d.places == nil {
		root, _ := url.Parse(rootURL)
		d.places, d.bases, d.dynamic = map[string]string{rootURL: ""}, map[string]*url.URL{"": root}, map[string][]string{}
		d.index("", d.Root, root)
	}
	for d.bases[at] == nil {
		at = at[:strings.LastIndexByte(at, '/')]
	}
	return d.bases[at]
}

func (d *Document) index(at string, schema any, base *url.URL) {
	members, _ := schema.(map[string]any)
	text := func(name string) string {
		s, _ := members[name].(string)
		if d.Role(name) == Annotation || d.hidesSiblings(members) {
			return ""
		}
		return s
	}
	address, anchor, _ := strings.Cut(text("$id")+text("id"), "#")
	if u, err := base.Parse(address); err == nil && address != "" {
		base, d.bases[at], d.places[u.String()] = u, u, at
		d.mixed = d.mixed || members["$schema"] != nil && draftOf(members) != d.draft
	}
	for _, name := range []string{anchor, text("$anchor"), text("$dynamicAnchor")} {
		if name != "" {
			d.places[base.String()+"#"+name] = at
		}
	}
	if name := text("$dynamicAnchor"); name != "" {
		d.dynamic[name] = append(d.dynamic[name], at)
	}
	for _, name := range sortedKeys(members) {
		for step, sub := range d.Subschemas(name, members[name]) {
			d.index(at+step, sub, base)
		}
	}
}

// Up to draft-07, a reference replaces the schema that it stands in.
func (d *Document) hidesSiblings(members map[string]any) bool {
	return d.draft <= draft7 && members["$ref"] != nil
}

// Reach returns the targets of the references that the schema at a place
// uses, directly or through others, by pointer.
func (d *Document) Reach(at string, schema any) map[string]any {
	targets := map[string]any{}
	type place struct {
		at     string
		schema any
	}
	for todo := []place{{at, schema}}; len(todo) > 0; todo = todo[1:] {
		d.Work++
		members, _ := todo[0].schema.(map[string]any)
		for name, value := range members {
			if ref, ok := value.(string); ok && (name == "$ref" || name == "$dynamicRef" || name == "$recursiveRef") {
				for _, target := range d.candidates(todo[0].at, name, ref) {
					if value, ok := pointer.Get(d.Root, target); ok && targets[target] == nil && value != nil {
						targets[target] = value
						todo = append(todo, place{target, value})
					}
				}
			} else if d.Role(name) != Definitions {
				for step, sub := range d.Subschemas(name, value) {
					todo = append(todo, place{todo[0].at + step, sub})
				}
			}
		}
	}
	return targets
}

// candidates lists what a reference may mean: one place, unless it is dynamic.
func (d *Document) candidates(at, keyword, ref string) []string {
	target, inside := d.locate(at, ref)
	if !inside {
		return nil
	}
	_, anchor, _ := strings.Cut(ref, "#")
	if marked, _ := pointer.Get(d.Root, target+"/$dynamicAnchor"); keyword == "$dynamicRef" && marked == anchor {
		// The outermost resource wins, and the root is outermost on every path.
		for _, other := range d.dynamic[anchor] {
			if d.baseAt(other) == d.baseAt("") {
				return []string{other}
			}
		}
		return d.dynamic[anchor]
	}
	if keyword == "$recursiveRef" && len(d.bases) > 1 {
		return sortedKeys(d.bases)
	}
	return []string{target}
}

// ReadsAlike reports whether the schema would mean the same in the other
// document's dialect, and both dialects are known.
func (d *Document) ReadsAlike(other *Document) bool {
	if d.draft == unknownDraft || other.draft == unknownDraft {
		return false
	}
	var alike func(schema any) bool
	alike = func(schema any) bool {
		members, _ := schema.(map[string]any)
		for name, value := range members {
			_, list := value.([]any)
			role := d.Role(name)
			switch {
			case role != other.Role(name),
				name == "items" && list && max(d.draft, other.draft) == draft2020,
				strings.HasPrefix(name, "exclusiveM") && (d.draft == draft4) != (other.draft == draft4),
				d.hidesSiblings(members) != other.hidesSiblings(members) && role != Annotation && role != Definitions && name != "$ref" && name != "$schema":
				return false
			}
			for _, sub := range d.Subschemas(name, value) {
				if !alike(sub) {
					return false
				}
			}
		}
		return true
	}
	return d.draft == other.draft || alike(d.Root)
}
