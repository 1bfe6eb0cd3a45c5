package diff

import (
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/finding"
)

// properties compares properties and required together, since a parameter that
// comes or goes is one edit to both.
func (w *walker) properties(old, now view, s subject) {
	was, _ := old.get("properties").(map[string]any)
	is, _ := now.get("properties").(map[string]any)
	wasRequired, _ := old.get("required").([]any)
	isRequired, _ := now.get("required").([]any)
	gained, lost := without(isRequired, wasRequired), without(wasRequired, isRequired)
	unchanged := gained == nil && lost == nil

	for _, name := range allKeys(was, is) {
		if w.work > maxWalk {
			return
		}
		before, after := old.below("properties", name), now.below("properties", name)
		if before.node != absent && after.node != absent {
			w.schema(before, after, s.member(name))
			continue
		}
		e := edit{apply: old.setProperty(name, after.node), revert: now.setProperty(name, before.node)}
		requirement := &gained
		if after.node == absent {
			requirement = &lost
		}
		i := slices.Index(*requirement, any(name))
		if w.work += len(*requirement) / 64; i >= 0 {
			*requirement = slices.Delete(*requirement, i, i+1)
			e.apply = e.apply.then(old.require(before.node == absent, name))
			e.revert = e.revert.then(now.require(after.node == absent, name))
		}
		if after.node == absent {
			w.propertyRemoved(e, now, before, name, s)
		} else {
			w.propertyAdded(e, old, now, name, i >= 0, s)
		}
	}

	required := change{path: pathOf(old, now, "required"), before: old.get("required"), after: now.get("required")}
	w.requirement(required, old, now, s, gained, true)
	w.requirement(required, old, now, s, lost, false)
	if unchanged && !same(required.before, required.after) {
		required.rule, required.message = finding.SameMeaning, w.label(s, "required is written another way, and means the same")
		w.note(required)
	}
	if before, after := old.get("properties"), now.get("properties"); len(was)+len(is) == 0 && !same(before, after) {
		w.note(change{rule: finding.SameMeaning, path: pathOf(old, now, "properties"), message: w.label(s, "there are still no properties"), before: before, after: after})
	}
}

func (w *walker) requirement(c change, old, now view, s subject, names []any, gained bool) {
	if len(names) == 0 {
		return
	}
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = s.member(fmt.Sprint(name)).name
	}
	verb := " is "
	if len(names) > 1 {
		verb = " are "
	}
	e := edit{change: c, apply: old.require(gained, names...), revert: now.require(!gained, names...)}
	if e.message = w.label(subject{}, listed(words)+verb+"no longer required"); gained {
		e.message = w.label(subject{}, listed(words)+verb+"now required")
	}
	if gained && w.direction == input && !s.condition {
		e.ifBroken = finding.ParameterRequired
	}
	w.edits = append(w.edits, e)
}

func (w *walker) propertyAdded(e edit, old, now view, name string, required bool, s subject) {
	property, earlier := now.below("properties", name), w.declaration(old)
	s = s.member(name)
	e.change = change{path: property.at, before: absent, after: w.selfContained(property)}
	_, known := earlier.properties[name]
	free := !earlier.governed && !earlier.mentioned[name]
	switch {
	case known || s.condition || property.node == false:
		e.message = w.label(s, "a schema for it was added")
		e.ifHarmless = w.overshadowed(view{doc: old.doc, node: get(earlier.properties, name)}, property, property, subject{s.name, true}, e.path)
	case w.direction == output:
		if e.rule, e.message = finding.OutputAdded, "new result property "+s.name; free {
			e.excuse = old.below("properties", name).at
		}
	case required:
		e.ifBroken, e.message = finding.ParameterRequired, "new required parameter "+s.name
	default:
		if e.rule, e.message = finding.ParameterAdded, "new optional parameter "+s.name; free && earlier.listed {
			e.excuse = property.at
		} else if !earlier.listed {
			e.message += ", where any value of that name was allowed"
		}
	}
	w.edits = append(w.edits, e)
	if w.direction == input && e.ifHarmless == nil {
		w.visit(property, func(string) bool { return true }, func(v view) {
			if header := v.get("x-mcp-header"); header != absent {
				w.note(headerBound(v.pointer("x-mcp-header"), s, absent, header))
			}
		})
	}
}

func (w *walker) propertyRemoved(e edit, now, property view, name string, s subject) {
	s = s.member(name)
	e.change = change{path: property.at, before: property.node, after: absent}
	switch moved, kept := w.declaration(now).properties[name]; {
	case kept || s.condition || property.node == false:
		if e.message = w.label(s, "a schema for it was removed"); !kept {
			moved = absent
		}
		e.ifHarmless = w.overshadowed(property, view{doc: now.doc, node: moved}, property, subject{s.name, true}, e.path)
	case w.direction == output:
		e.message = "the result property " + s.name + " is gone"
	default:
		e.change = parameterRemoved(property, s)
	}
	w.edits = append(w.edits, e)
}

func parameterRemoved(property view, s subject) change {
	return change{rule: finding.ParameterRemoved, path: property.at, message: "the parameter " + s.name + " is gone", before: property.node, after: absent}
}
