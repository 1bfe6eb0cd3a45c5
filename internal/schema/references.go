package schema

import (
	"net/url"
	"strings"

	"github.com/ssx-mcp/ssx/internal/pointer"
)

const (
	// rootURL stands in for the address that a schema does not have.
	rootURL = "ssx://schema/root"
	// nowhere is a pointer that names nothing, since no key is invalid UTF-8.
	nowhere = "/\xff"
)

// An addressIndex holds the names that a document gives to its own parts. A
// resource is the root, or a subschema with an id.
type addressIndex struct {
	places         map[string]string   // from an absolute URI, with any anchor, to a pointer
	bases          map[string]*url.URL // from the pointer of a resource to its URI
	dynamicAnchors map[string][]string // from a dynamic anchor to the pointers that have it
	mixesDialects  bool                // whether a resource has another dialect than the root
}

// addresses returns the index, and builds it on the first call.
func (d *Document) addresses() *addressIndex {
	if d.index == nil {
		root, _ := url.Parse(rootURL)
		d.index = &addressIndex{
			places:         map[string]string{rootURL: ""},
			bases:          map[string]*url.URL{"": root},
			dynamicAnchors: map[string][]string{},
		}
		d.addToIndex("", d.Root, root)
	}
	return d.index
}

// addToIndex records the ids and anchors of a schema and of all below it.
func (d *Document) addToIndex(at string, schema any, base *url.URL) {
	members, _ := schema.(map[string]any)

	// Each dialect has only one of the two spellings.
	id := d.keywordText(members, "$id") + d.keywordText(members, "id")
	address, anchorInID, _ := strings.Cut(id, "#")
	if uri, err := base.Parse(address); err == nil && address != "" {
		base = uri
		d.index.bases[at] = uri
		d.index.places[uri.String()] = at
		if members["$schema"] != nil && draftOf(members) != d.draft {
			d.index.mixesDialects = true
		}
	}

	dynamicAnchor := d.keywordText(members, "$dynamicAnchor")
	if dynamicAnchor != "" {
		d.index.dynamicAnchors[dynamicAnchor] = append(d.index.dynamicAnchors[dynamicAnchor], at)
	}
	for _, anchor := range []string{anchorInID, d.keywordText(members, "$anchor"), dynamicAnchor} {
		if anchor != "" {
			d.index.places[base.String()+"#"+anchor] = at
		}
	}

	for _, name := range sortedKeys(members) {
		for step, sub := range d.Subschemas(name, members[name]) {
			d.addToIndex(at+step, sub, base)
		}
	}
}

// keywordText returns a keyword's string, or "" where the dialect ignores the keyword.
func (d *Document) keywordText(members map[string]any, name string) string {
	if d.Role(name) == Annotation || d.refHidesSiblings(members) {
		return ""
	}
	text, _ := members[name].(string)
	return text
}

// baseAt returns the URI of the innermost resource around a place.
func (d *Document) baseAt(at string) *url.URL {
	bases := d.addresses().bases
	for bases[at] == nil {
		at = at[:strings.LastIndexByte(at, '/')]
	}
	return bases[at]
}

// locate turns a reference at a place into a pointer, which may name nothing.
func (d *Document) locate(at, ref string) (target string, inside bool) {
	address, fragment, _ := strings.Cut(ref, "#")
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	uri, err := d.baseAt(at).Parse(address)
	if err != nil {
		return nowhere, true
	}
	places := d.addresses().places
	resource, inside := places[uri.String()]
	if !inside {
		return "", false
	}
	if fragment == "" || fragment[0] == '/' {
		return resource + fragment, true
	}
	if anchored, ok := places[uri.String()+"#"+fragment]; ok {
		return anchored, true
	}
	return nowhere, true
}

// possibleTargets lists what a reference may mean: one place, unless it is
// dynamic. The list is empty for a reference that leaves the document.
func (d *Document) possibleTargets(at, keyword, ref string) []string {
	target, inside := d.locate(at, ref)
	if !inside {
		return nil
	}
	switch keyword {
	case "$dynamicRef":
		_, anchor, _ := strings.Cut(ref, "#")
		targetAnchor, _ := pointer.Get(d.Root, target+"/$dynamicAnchor")
		if targetAnchor == anchor {
			return d.dynamicTargets(anchor)
		}
	case "$recursiveRef":
		if resources := d.addresses().bases; len(resources) > 1 {
			return sortedKeys(resources)
		}
	}
	return []string{target}
}

func (d *Document) dynamicTargets(anchor string) []string {
	targets := d.addresses().dynamicAnchors[anchor]
	// The outermost resource wins, and the root is outermost on every path.
	for _, target := range targets {
		if d.baseAt(target) == d.baseAt("") {
			return []string{target}
		}
	}
	return targets
}
