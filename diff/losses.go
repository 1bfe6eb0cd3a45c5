package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// An audit finds the parameters that some form of a call loses, whatever other
// forms keep. It pairs forms and not schemas, so it does not matter where a
// parameter is declared: in a case, in its parent or behind a reference.
type audit struct {
	formFinder
	losses []*loss
	lost   map[string]*loss // by the pointer to each old schema of the parameter
	kept   map[string]bool  // the pointers to the old schemas of parameters that some form keeps
	done   map[string]bool  // the values that have been compared, by the places of their schemas
	depth  int
}

// A loss is a parameter that one form no longer declares.
type loss struct {
	change
	where    string // what sets the form apart, if others keep the parameter
	formGone bool   // whether the form has no new version, so that another one takes its calls
	reported bool
}

func newAudit(d direction, old, now view) *audit {
	a := &audit{formFinder: newFormFinder(), lost: map[string]*loss{}, kept: map[string]bool{}, done: map[string]bool{}}
	if d == input {
		a.compareValue([]view{old}, []view{now}, subject{})
	}
	if a.gaveUp { // A form that was not reached may lose what these keep.
		clear(a.kept)
	}
	return a
}

// compareValue audits one value, given all its schemas in each version.
func (a *audit) compareValue(old, now []view, s subject) {
	if !slices.ContainsFunc(old, mayDeclare) {
		return
	}
	key := placesOf(old) + "\xfe" + placesOf(now)
	if a.depth == maxDepth {
		a.gaveUp = true
	}
	if a.done[key] || !a.spend(1+len(key)/16) {
		return
	}
	a.done[key] = true

	newForms := a.ofAll(now)
	pairs := a.pairForms(a.ofAll(old), newForms)
	a.depth++
	for _, p := range pairs {
		if a.spend(p.old.size()) {
			a.compareForms(p, newForms, s)
		}
	}
	a.depth--
}

// mayDeclare spares the work on the usual parameter, which has none of its own.
func mayDeclare(v view) bool {
	for key := range v.keywords() {
		if key == "properties" || key == "items" || key == "$ref" || appliesInPlace(key) {
			return true
		}
	}
	return false
}

func placesOf(views []view) string {
	var places strings.Builder
	for _, v := range views {
		places.WriteString(v.at + "\xff")
	}
	return places.String()
}

func (a *audit) compareForms(p formPair, newForms []form, s subject) {
	for _, name := range sortedKeys(p.old.members) {
		before := p.old.members[name]
		after := p.now.members[name]
		switch {
		case name == itemsKey:
			a.compareValue(before, after, s.item(""))
		case after != nil:
			for _, property := range before {
				a.kept[property.at] = true
			}
			a.compareValue(before, after, s.member(name))
		default:
			a.recordLoss(p, newForms, name, s)
		}
	}
}

func (a *audit) recordLoss(p formPair, newForms []form, name string, s subject) {
	schemas := p.old.members[name]
	forbidden := slices.ContainsFunc(schemas, func(v view) bool { return v.node == false })
	if forbidden || a.lost[schemas[0].at] != nil {
		return
	}
	l := &loss{change: parameterRemoved(schemas[0], s.member(name)), formGone: p.formGone}
	a.spend(len(newForms))
	if slices.ContainsFunc(newForms, func(f form) bool { return f.members[name] != nil }) {
		l.where = " from " + cmp.Or(nameCase(p.now.tags), "one case")
	}
	l.message += l.where
	a.losses = append(a.losses, l)
	for _, property := range schemas {
		a.lost[property.at] = l
	}
}

// nameCase calls a case of a union by its first member that has only one value. It returns "" if there is none.
func nameCase(tags map[tag][]any) string {
	byName := func(a, b tag) int { return cmp.Compare(a.name, b.name) }
	for _, t := range slices.SortedFunc(maps.Keys(tags), byName) {
		if values := tags[t]; t.keyword == "properties" && len(values) == 1 {
			return "the case where " + t.name + " is " + joinValues(values)
		}
	}
	return ""
}

// unreported returns the losses that no edit of the walk has shown.
func (a *audit) unreported() []change {
	var changes []change
	for _, l := range a.losses {
		if !l.reported {
			changes = append(changes, l.change)
		}
	}
	return changes
}
