package schema

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ssx-mcp/ssx/internal/pointer"
)

// flawsKey is the member in which a mended schema records the keywords that were
// taken out of it. The reader makes each an opaque atom, and the validator ignores them.
const flawsKey = "ssx:flaws"

// A mendedFlaw is a flaw in a part that is in use. Those with one identity mean the same, wherever they stand.
type mendedFlaw struct {
	Flaw
	identity string
}

// mended returns a valid schema that says all that can be told of this one, so
// that a flaw in one part leaves the rest decidable. Only comparisons use it: a
// schema with a flaw is not fit to check a value against.
func (d *Document) mended() *Document {
	if d.mendedCopy != nil {
		return d.mendedCopy
	}
	d.mendedCopy = d
	if d.draft == unknownDraft || d.plainlyValid() {
		return d
	}
	m := mender{doc: d, targets: d.Reach("", d.Root), leadsToTarget: map[string]bool{}}
	m.workBefore = d.Work
	for at := range m.targets {
		for ; at != "" && !m.leadsToTarget[at]; at = at[:strings.LastIndexByte(at, '/')] {
			m.leadsToTarget[at] = true
		}
	}
	root := m.schema("", d.Root, true)
	d.mendedCopy = &Document{Root: root, draft: d.draft, recordsFlaws: true, flaws: m.flaws}
	return d.mendedCopy
}

// FlawsSince returns the flaws that this schema has and an earlier version did not.
// It leaves out unused definitions, old-style tuples and ill-formed annotations.
func (d *Document) FlawsSince(earlier *Document) []Flaw {
	surplus := map[string]int{}
	for _, flaw := range d.mended().flaws {
		surplus[flaw.identity]++
	}
	inPlace := map[mendedFlaw]bool{}
	for _, flaw := range earlier.mended().flaws {
		surplus[flaw.identity]--
		inPlace[flaw] = true
	}
	var flaws []Flaw
	for _, flaw := range d.mended().flaws {
		if surplus[flaw.identity] > 0 && !inPlace[flaw] {
			flaws = append(flaws, flaw.Flaw)
		}
	}
	return flaws
}

// A mender copies a schema, and mends the copy.
type mender struct {
	doc           *Document
	targets       map[string]any  // of the references that are in use, by pointer
	leadsToTarget map[string]bool // the pointers of the targets, and of all that holds one
	flaws         []mendedFlaw
	workBefore    int    // the document's Work at the start
	docDigest     string // empty until it is needed
}

// A repair is the work on one subschema.
type repair struct {
	*mender
	at      string
	inUse   bool
	members map[string]any // the copy
	removed map[string]any // what goes under flawsKey
}

// schema returns a mended copy of the subschema at a place.
func (m *mender) schema(at string, schema any, inUse bool) any {
	inUse = inUse || m.targets[at] != nil
	r := repair{mender: m, at: at, inUse: inUse, members: map[string]any{}, removed: map[string]any{}}
	switch schema := schema.(type) {
	case bool:
		return schema
	case map[string]any:
		r.mend(schema)
	default:
		r.record("", r.note(at, "is not a schema", digest(schema)))
	}
	if len(r.removed) > 0 {
		r.members[flawsKey] = r.removed
	}
	return r.members
}

func (r repair) mend(original map[string]any) {
	for _, name := range sortedKeys(original) {
		r.members[name] = r.below(name, original[name])
	}
	delete(r.members, flawsKey) // A server may have written one.
	r.mendMistakes()
	for _, name := range sortedKeys(r.members) {
		if problem := r.problemWith(name); problem != "" {
			r.takeOut(name, problem, original)
		}
	}
	r.takeOutOutsideReference()
	r.recordRequiredProperties(original)
}

// below returns a keyword's value with the schemas in it mended.
func (r repair) below(name string, value any) any {
	at := pointer.Join(r.at, name)
	role := r.doc.Role(name)
	if name == "additionalItems" {
		role = Subschema // It may go with an old-style tuple.
	}
	items, isArray := value.([]any)
	members, isObject := value.(map[string]any)
	switch {
	case isArray && (role == Branches || name == "items"):
		items = slices.Clone(items)
		for i, item := range items {
			items[i] = r.schema(pointer.Index(at, i), item, r.inUse)
		}
		return items
	case isObject && (role == Members || role == Definitions):
		members = maps.Clone(members)
		for _, key := range sortedKeys(members) {
			if name != "dependencies" || !hasType[[]any](members[key]) {
				members[key] = r.schema(pointer.Join(at, key), members[key], r.inUse && role == Members)
			}
		}
		return members
	case isObject && role == Subschema:
		return r.schema(at, value, r.inUse)
	case role == Annotation:
		return r.annotation(at, value)
	}
	return value
}

// annotation mends the schemas that references find inside an annotation, as under OpenAPI's components.
func (m *mender) annotation(at string, value any) any {
	members, isObject := value.(map[string]any)
	if !isObject || !m.leadsToTarget[at] {
		return value
	}
	if m.targets[at] != nil {
		return m.schema(at, value, true)
	}
	members = maps.Clone(members)
	for _, key := range sortedKeys(members) {
		members[key] = m.annotation(pointer.Join(at, key), members[key])
	}
	return members
}

// takeOut removes a keyword whose meaning cannot be told, with the keywords whose meaning depends on it.
func (r repair) takeOut(name, problem string, original map[string]any) {
	taken := map[string]any{}
	for _, keyword := range append(r.dependentsOf(name), name) {
		taken[keyword] = original[keyword]
		delete(r.members, keyword)
	}
	identity := name + r.identity(taken)
	if taken["additionalProperties"] != nil { // It applies to the members that are not named.
		properties, _ := original["properties"].(map[string]any)
		identity += strconv.Quote(setKey(properties))
	}
	r.record(name, r.note(pointer.Join(r.at, name), problem, identity))
}

// identity is the same for two parts of schemas only if they mean the same. It covers
// what the part refers to or, once that has been costly to find, the whole document.
func (r repair) identity(part map[string]any) string {
	if r.doc.Work <= r.workBefore+maxSubschemas {
		return digest([]any{part, r.doc.Reach(r.at, part)})
	}
	if r.docDigest == "" {
		r.docDigest = digest(r.doc.Root)
	}
	return r.at + r.docDigest
}

// dependents has the keywords that cannot be read without another.
var dependents = map[string][]string{
	"properties":        {"additionalProperties"},
	"patternProperties": {"additionalProperties"},
	"prefixItems":       {"items"},
	"items":             {"additionalItems"},
	"contains":          {"minContains", "maxContains"},
	"minContains":       {"contains"},
	"if":                {"then", "else"},
}

func (r repair) dependentsOf(name string) []string {
	hidesSiblings := name == "$ref" && r.doc.draft <= draft7
	return slices.DeleteFunc(sortedKeys(r.members), func(other string) bool {
		role := r.doc.Role(other)
		isHidden := hidesSiblings && other != name && other != "$schema" && role != Annotation && role != Definitions
		return !isHidden && !slices.Contains(dependents[name], other)
	})
}

// takeOutOutsideReference removes a reference that the validator would have to load. It has the meta-schemas.
// Such a reference is valid, so it is not among the document's flaws.
func (r repair) takeOutOutsideReference() {
	ref, ok := r.members["$ref"].(string)
	if !ok || len(r.doc.possibleTargets(r.at, "$ref", ref)) > 0 {
		return
	}
	uri, _ := r.doc.baseAt(r.at).Parse(strings.Split(ref, "#")[0]) // An address that does not parse counts as inside.
	if uri.Host == "json-schema.org" {
		return
	}
	for _, keyword := range append(r.dependentsOf("$ref"), "$ref") {
		delete(r.members, keyword)
	}
	flaw := Flaw{At: pointer.Join(r.at, "$ref"), Problem: "leads outside the schema"}
	r.record("$ref", mendedFlaw{Flaw: flaw, identity: uri.String() + " " + ref})
}

// recordRequiredProperties records "required": true in a property. Draft-03 takes
// that to require the property, and later drafts give it no meaning.
func (r repair) recordRequiredProperties(original map[string]any) {
	properties, _ := original["properties"].(map[string]any)
	var names []any
	for _, name := range sortedKeys(properties) {
		property, _ := properties[name].(map[string]any)
		if property["required"] == true {
			names = append(names, name)
		}
	}
	if len(names) > 0 {
		r.removed[perhapsRequiredKey] = names
	}
}

// note adds a flaw to the document's list if its part is in use, and returns it.
func (r repair) note(at, problem, identity string) mendedFlaw {
	flaw := mendedFlaw{Flaw: Flaw{Kind: Invalid, At: at, Problem: problem}, identity: identity}
	if r.inUse {
		r.flaws = append(r.flaws, flaw)
	}
	return flaw
}

// record leaves a flaw in the copy for the reader. The keyword is "" for the whole subschema.
func (r repair) record(keyword string, flaw mendedFlaw) {
	r.removed[keyword] = map[string]any{"identity": flaw.identity, "reason": flaw.Error()}
}

// perhapsRequiredKey stands under flawsKey, beside the keywords, for the result of recordRequiredProperties.
const perhapsRequiredKey = "perhapsRequired"

// flawedKeywords reads what the mender has recorded in a subschema.
func (r reader) flawedKeywords() (parts []*node) {
	removed, _ := r.members[flawsKey].(map[string]any)
	if !r.doc.recordsFlaws {
		return nil
	}
	for _, keyword := range sortedKeys(removed) {
		switch record := removed[keyword].(type) {
		case []any:
			ignored := r.flaw("", "only draft-03 lets a property say that it is required", perhapsRequiredKey)
			for _, name := range record {
				parts = append(parts, r.or(r.required(name.(string)), ignored))
			}
		case map[string]any:
			parts = append(parts, r.flaw(keyword, record["reason"].(string), record["identity"].(string)))
		}
	}
	return parts
}
