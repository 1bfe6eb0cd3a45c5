package schema

import (
	"encoding/json"
	"strconv"
)

// enum spells arrays and objects out, so that the solver compares only scalars.
func (g *graph) enum(values ...any) *node {
	scalars := node{op: opEnum, appliesTo: kindAny, valueKeys: map[string]bool{}}
	var alternatives []*node
	for _, value := range values {
		switch value := value.(type) {
		case []any:
			alternatives = append(alternatives, g.constantArray(value))
		case map[string]any:
			alternatives = append(alternatives, g.constantObject(value))
		default:
			scalars.values = append(scalars.values, value)
			scalars.valueKeys[scalarKey(value)] = true
		}
	}
	alternatives = append(alternatives, g.internWith(scalars, setKey(scalars.valueKeys)))
	return g.or(alternatives...)
}

func (g *graph) constantArray(items []any) *node {
	parts := []*node{g.is(kindArray), g.minSize(kindArray, len(items)), g.maxSize(kindArray, len(items))}
	for i, item := range items {
		parts = append(parts, g.itemAt(i, g.enum(item)))
	}
	return g.constant(parts)
}

func (g *graph) constantObject(members map[string]any) *node {
	parts := []*node{g.is(kindObject), g.maxSize(kindObject, len(members))}
	for _, key := range sortedKeys(members) {
		parts = append(parts, g.required(key), g.member(key, g.enum(members[key])))
	}
	return g.constant(parts)
}

// constant wraps the parts, so that the unevaluated keywords do not take them
// for properties or items that the schema describes.
func (g *graph) constant(parts []*node) *node {
	spelled := g.and(parts...)
	return g.intern(node{op: opConstant, children: []*node{spelled}, expansion: spelled})
}

// scalarKey is the same for equal scalars. For an array or an object it is "", which is in no enum.
func scalarKey(value any) string {
	switch value := value.(type) {
	case string:
		return `"` + value
	case json.Number:
		return ratOf(value).RatString()
	case bool:
		return strconv.FormatBool(value)
	case nil:
		return "null"
	}
	return ""
}

// areDisjointEnums spots the oneOf that only gives each value a title.
func areDisjointEnums(branches []*node) bool {
	seen := map[string]bool{}
	for _, branch := range branches {
		enum := enumIn(branch)
		if enum == nil {
			return false
		}
		for key := range enum.valueKeys {
			if seen[key] {
				return false
			}
			seen[key] = true
		}
	}
	return true
}

// enumIn returns an opEnum that the formula plainly demands, or nil.
func enumIn(n *node) *node {
	if n.op == opEnum {
		return n
	}
	if n.op == opAnd {
		for _, child := range n.children {
			if child.op == opEnum {
				return child
			}
		}
	}
	return nil
}
