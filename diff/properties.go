package diff

import (
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/finding"
)

// compareProperties compares properties and required together, because a
// parameter that comes or goes is one edit to both.
func (w *walker) compareProperties(old, now view, s subject) {
	oldRequired := asList(old.get("required"))
	newRequired := asList(now.get("required"))
	gained := without(newRequired, oldRequired)
	lost := without(oldRequired, newRequired)
	sameRequired := len(gained) == 0 && len(lost) == 0

	names := sortedKeys(old.properties(), now.properties())
	for _, name := range names {
		if w.exhausted() {
			return
		}
		before := old.below("properties", name)
		after := now.below("properties", name)
		switch {
		case before.node == absent:
			required := w.takeName(&gained, name)
			w.recordPropertyAdded(old, now, s, name, required)
		case after.node == absent:
			required := w.takeName(&lost, name)
			w.recordPropertyRemoved(old, now, s, name, required)
		default:
			w.compare(before, after, s.member(name))
		}
	}

	// The names that are left did not come or go with a property.
	if len(gained) > 0 {
		w.recordNowRequired(old, now, s, gained)
	}
	if len(lost) > 0 {
		w.recordNoLongerRequired(old, now, s, lost)
	}

	if sameRequired && !same(old.get("required"), now.get("required")) {
		message := w.about(s, "required is written another way, and means the same")
		w.report(keywordChange(old, now, "required").as(finding.SameMeaning, message))
	}
	if len(names) == 0 && !same(old.get("properties"), now.get("properties")) {
		message := w.about(s, "there are still no properties")
		w.report(keywordChange(old, now, "properties").as(finding.SameMeaning, message))
	}
}

// takeName removes a name from a list, and reports whether it was there.
func (w *walker) takeName(names *[]any, name string) bool {
	w.work += len(*names) / 64
	i := slices.Index(*names, any(name))
	if i < 0 {
		return false
	}
	*names = slices.Delete(*names, i, i+1)
	return true
}

// recordPropertyAdded records a property that only the new schema lists.
func (w *walker) recordPropertyAdded(old, now view, parent subject, name string, required bool) {
	s := parent.member(name)
	property := now.below("properties", name)
	earlier := w.declarationOf(old)
	e := edit{
		change: change{path: property.at, before: absent, after: w.withNewDefinitions(property)},
		apply:  old.setProperty(name, property.node),
		revert: now.setProperty(name, absent),
	}
	if required {
		e.apply = e.apply.then(old.addRequired(name))
		e.revert = e.revert.then(now.removeRequired(name))
	}

	earlierSchemas := earlier.schemasOf(name)
	isParameter := !s.inCondition && property.node != false
	switch {
	case isParameter && earlierSchemas != nil && w.direction == input && !required && w.isNewToCase(old, property, name):
		e.change = e.as(finding.ParameterAdded, "new optional parameter "+s.name+", which only other cases had")
		e.admitAt = property.at
	case !isParameter || earlierSchemas != nil:
		// This is no new parameter: it was declared elsewhere, or is only tested, or is forbidden.
		e.message = w.about(s, "a schema for it was added")
		e.inside = w.textChangesInside(last(earlierSchemas), []view{property}, s, e.path)
		w.record(e)
		return
	case w.direction == output:
		e.change = e.as(finding.OutputAdded, "new result property "+s.name)
		if earlier.saysNothingOf(name) {
			e.admitAt = old.below("properties", name).at
		}
	case required:
		e.message = "new required parameter " + s.name
		e.ruleIfBroken = finding.ParameterRequired
	default:
		e.change = e.as(finding.ParameterAdded, "new optional parameter "+s.name)
		if !earlier.listsProperties {
			e.message += ", where any value of that name was allowed"
		} else if earlier.saysNothingOf(name) {
			e.admitAt = property.at
		}
	}
	w.record(e)
	if w.direction == input {
		w.reportHeaders(property, s)
	}
}

// recordPropertyRemoved records a property that only the old schema lists.
func (w *walker) recordPropertyRemoved(old, now view, parent subject, name string, required bool) {
	s := parent.member(name)
	property := old.below("properties", name)
	e := edit{
		change: change{path: property.at, before: property.node, after: absent},
		apply:  old.setProperty(name, absent),
		revert: now.setProperty(name, property.node),
	}
	if required {
		e.apply = e.apply.then(old.removeRequired(name))
		e.revert = e.revert.then(now.addRequired(name))
	}

	later := w.declarationOf(now)
	laterSchemas := later.schemasOf(name)
	isParameter := !s.inCondition && property.node != false
	switch {
	case isParameter && w.direction == input && w.isLost(property, now, name):
		e.change = parameterRemoved(property, s)
		if l := w.audit().lost[property.at]; l != nil {
			e.message += l.where
			l.reported = true
		}
	case isParameter && w.direction == output && laterSchemas == nil:
		e.message = "the result property " + s.name + " is gone"
	default:
		// No parameter is gone: it is declared elsewhere, or was only tested, or was forbidden.
		e.message = w.about(s, "a schema for it was removed")
		e.inside = w.textChangesInside([]view{property}, last(laterSchemas), s, e.path)
	}
	w.record(e)
}

// isLost reports whether a parameter is gone now that one schema no longer lists it.
// Where the audit says nothing, it stays only if every form of the value declares it.
func (w *walker) isLost(property, now view, name string) bool {
	if w.audit().lost[property.at] != nil {
		return true
	}
	if w.audit().kept[property.at] {
		return false
	}
	later := w.declarationOf(now)
	if later.schemasOf(name) == nil {
		return true
	}
	declared := false
	w.visit([]view{now, *now.outermost()}, func(key string) bool { return key == "allOf" }, func(v view) {
		declared = declared || v.properties()[name] != nil
	})
	return !declared
}

// last returns the end of a list, with one view at most.
func last(views []view) []view {
	return views[max(0, len(views)-1):]
}

func parameterRemoved(property view, s subject) change {
	c := change{path: property.at, before: property.node, after: absent}
	return c.as(finding.ParameterRemoved, "the parameter "+s.name+" is gone")
}

func (w *walker) recordNowRequired(old, now view, s subject, names []any) {
	e := edit{
		change: keywordChange(old, now, "required"),
		apply:  old.addRequired(names...),
		revert: now.removeRequired(names...),
	}
	e.message = w.about(subject{}, namesAre(s, names)+" now required")
	if w.direction == input && !s.inCondition {
		e.ruleIfBroken = finding.ParameterRequired
	}
	w.record(e)
}

func (w *walker) recordNoLongerRequired(old, now view, s subject, names []any) {
	e := edit{
		change: keywordChange(old, now, "required"),
		apply:  old.removeRequired(names...),
		revert: now.addRequired(names...),
	}
	e.message = w.about(subject{}, namesAre(s, names)+" no longer required")
	w.record(e)
}

// namesAre starts a sentence about members of the subject: "filter.a is", or "a and b are".
func namesAre(s subject, names []any) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = s.member(fmt.Sprint(name)).name
	}
	if len(words) == 1 {
		return words[0] + " is"
	}
	return joinWords(words) + " are"
}
