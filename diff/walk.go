package diff

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/schema"
)

// Past this much work on one schema, the walk reports it as one edit.
const (
	maxWalk  = 500_000
	maxDepth = 1_000
)

// An edit is a change to a schema. One that bears on validation has patches,
// and the judge gives it its rule.
type edit struct {
	change
	apply, revert patch        // on the old schema; on the new one
	ifBroken      finding.Rule // instead of the general rule
	ifHarmless    []change     // what else changed inside it, which a break would overshadow
	excuse        string       // where the schema that must accept values is to admit a new property
}

// A walker finds the edits between two schemas, and judges none.
type walker struct {
	direction    direction
	edits        []edit
	reach        [2]map[string]any // the targets of the references in use, old and new
	followed     map[[2]string]bool
	declarations map[place]declaration
	work, depth  int
}

type place struct {
	doc *schema.Document
	at  string
}

// A subject is the value that the schemas at hand describe.
type subject struct {
	name      string // such as filter.tags[]; "" for the whole
	condition bool   // the schemas test the value, so their properties are not parameters
}

func (s subject) member(name string) subject {
	if s.name != "" {
		name = s.name + "." + name
	}
	return subject{name, s.condition}
}

func (w *walker) label(s subject, what string) string {
	switch {
	case w.direction == output && s.name == "":
		return "result: " + what
	case w.direction == output:
		return "result " + s.name + ": " + what
	case s.name == "":
		return what
	}
	return s.name + ": " + what
}

func (w *walker) note(changes ...change) {
	for _, c := range changes {
		w.edits = append(w.edits, edit{change: c})
	}
}

// pathOf points into the new schema, or into the old for what is gone.
func pathOf(old, now view, key string) string {
	if now.get(key) == absent {
		return old.pointer(key)
	}
	return now.pointer(key)
}

func (w *walker) schema(old, now view, s subject) {
	if w.work += 1 + w.depth/16; w.depth == maxDepth {
		w.work += maxWalk
	}
	if w.work > maxWalk || same(old.node, now.node) {
		return
	}
	w.depth++
	defer func() { w.depth-- }()
	was, is := old.keywords(), now.keywords()
	switch {
	case was == nil || is == nil:
		w.replaced(old, now, s)
	case len(was)+len(is) == 0:
		w.note(change{rule: finding.SameMeaning, path: now.at, message: w.label(s, "still allows anything"), before: old.node, after: now.node})
	case !same(old.get("$ref"), now.get("$ref")):
		w.references(old, now, s)
	case w.wrapped(old, now, s):
	case disjoint(old.get("type"), now.get("type")):
		w.reshaped(old, now, s)
	default:
		w.keywords(old, now, s)
	}
}

// Keywords that make one edit when they change together.
var families = [][]string{{"minimum", "exclusiveMinimum"}, {"maximum", "exclusiveMaximum"}, {"enum", "const"}, {"contains", "minContains", "maxContains"},
	{"if", "then", "else"}, {"prefixItems", "items", "additionalItems"}, {"dependencies", "dependentRequired", "dependentSchemas"}}

func (w *walker) keywords(old, now view, s subject) {
	changed := changedKeys(old, now)
	take := func(keys ...string) (taken []string) {
		changed = slices.DeleteFunc(changed, func(key string) bool {
			if slices.Contains(keys, key) {
				taken = append(taken, key)
			}
			return slices.Contains(keys, key)
		})
		return taken
	}
	if hasShape[map[string]any](old, now, "properties") && hasShape[[]any](old, now, "required") && take("properties", "required") != nil {
		w.properties(old, now, s)
	}
	if oldKey, newKey := unionKey(old), unionKey(now); oldKey != "" && newKey != "" && oldKey != newKey {
		take(oldKey, newKey)
		w.branches(old, now, oldKey, newKey, s)
	}
	for _, family := range families {
		appeared := slices.ContainsFunc(family, func(key string) bool { return (old.get(key) == absent) != (now.get(key) == absent) })
		if members := intersect(changed, family); len(members) > 1 && appeared {
			w.constraint(old, now, s, take(family...)...)
		}
	}
	for _, key := range changed {
		w.keyword(old, now, s, key)
	}
}

func changedKeys(old, now view) []string {
	return slices.DeleteFunc(allKeys(old.keywords(), now.keywords()), func(key string) bool { return same(old.get(key), now.get(key)) })
}

func intersect(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(key string) bool { return !slices.Contains(b, key) })
}

func hasShape[T any](old, now view, key string) bool {
	_, was := old.get(key).(T)
	_, is := now.get(key).(T)
	return (was || old.get(key) == absent) && (is || now.get(key) == absent)
}

func roleOf(old, now view, key string) schema.Role { return max(old.doc.Role(key), now.doc.Role(key)) }

func (w *walker) keyword(old, now view, s subject, key string) {
	before, after := old.get(key), now.get(key)
	both := before != absent && after != absent
	was, _ := before.([]any)
	is, _ := after.([]any)
	inside := subject{s.name, s.condition || key == "not" || key == "if" || key == "contains" || key == "propertyNames"}
	switch role := roleOf(old, now, key); {
	case role == schema.Annotation:
		w.annotation(old, now, s, key)
	case role == schema.Definitions && hasShape[map[string]any](old, now, key):
		w.definitions(old, now, key)
	case respelled(old, now, key):
		w.note(change{rule: finding.SameMeaning, path: pathOf(old, now, key), message: w.label(s, key+" is written another way, and means the same"), before: before, after: after})
	case key == "items" && was == nil && is == nil && (both || !isAnything(before) && !isAnything(after)):
		w.schema(old.below(key), now.below(key), subject{s.name + "[]", s.condition})
	case (key == "items" || key == "prefixItems") && both && len(was) == len(is) && len(is) > 0:
		for i := range is {
			w.schema(old.below(key, strconv.Itoa(i)), now.below(key, strconv.Itoa(i)), subject{fmt.Sprintf("%s[%d]", s.name, i), s.condition})
		}
	case role == schema.Branches && key != "prefixItems" && was != nil && is != nil:
		w.branches(old, now, key, key, s)
	case role == schema.Constraint, role == schema.Branches, !both, !hasShape[map[string]any](old, now, key):
		w.constraint(old, now, s, key)
	case role == schema.Members:
		w.members(old, now, s, key)
	case slices.Contains(inPlace, key):
		w.schema(old.beside(key), now.beside(key), inside)
	default:
		w.schema(old.below(key), now.below(key), inside.member("*"))
	}
}

func (w *walker) members(old, now view, s subject, key string) {
	was, is := old.get(key).(map[string]any), now.get(key).(map[string]any)
	if !slices.Equal(allKeys(was, nil), allKeys(is, nil)) {
		w.constraint(old, now, s, key)
		return
	}
	for _, name := range allKeys(is, nil) {
		if slices.Contains(inPlace, key) {
			w.schema(old.beside(key, name), now.beside(key, name), s)
		} else {
			w.schema(old.below(key, name), now.below(key, name), s.member(name))
		}
	}
}

func respelled(old, now view, key string) bool {
	before, after := old.get(key), now.get(key)
	was, wasList := before.([]any)
	is, isList := after.([]any)
	switch key {
	case "$schema":
		return now.home(key) == "" && old.doc.ReadsAlike(now.doc)
	case "type":
		return before != absent && after != absent && sameSet(asList(before), asList(after))
	case "enum":
		return wasList && isList && sameSet(was, is)
	case "additionalProperties":
		return before != absent && after != absent && isAnything(before) && isAnything(after)
	}
	return false
}

func isAnything(v any) bool { return v == true || same(v, map[string]any{}) }

func asList(v any) []any {
	if items, ok := v.([]any); ok {
		return items
	}
	return []any{v}
}

// disjoint reports whether two type keywords have no value in common.
func disjoint(a, b any) bool {
	widened := func(v any) []any {
		if types := asList(v); slices.Contains(types, any("number")) {
			return append(slices.Clone(types), "integer")
		}
		return asList(v)
	}
	return a != absent && b != absent && len(without(widened(a), widened(b))) == len(widened(a))
}

func (w *walker) annotation(old, now view, s subject, key string) {
	path, before, after := pathOf(old, now, key), old.get(key), now.get(key)
	if key == "x-mcp-header" && after != absent && w.direction == input {
		w.note(headerBound(path, s, before, after))
		return
	}
	w.note(text(key, path, w.label(s, key), before, after)...)
	// Anything can be the target of a reference, and is a schema then.
	if _, object := after.(map[string]any); object && (w.reaches(0, old.pointer(key)) || w.reaches(1, now.pointer(key))) {
		c := change{path: path, message: w.label(s, "a schema under "+key+" changed"), before: before, after: after}
		w.edits = append(w.edits, edit{change: c, apply: old.set(now.keywords(), key), revert: now.set(old.keywords(), key)})
	}
}

func headerBound(path string, s subject, before, after any) change {
	return change{rule: finding.HeaderBound, path: path, message: s.name + " is now copied into an HTTP header", before: before, after: after}
}

// reaches reports whether a reference in use points at or below a place.
func (w *walker) reaches(side int, at string) bool {
	if w.reach[side][at] != nil {
		return true
	}
	w.work += len(w.reach[side]) / 16
	for target := range w.reach[side] {
		if pointer.Within(target, at) {
			return true
		}
	}
	return false
}
