package diff

import (
	"slices"
	"sync"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/schema"
)

// A server chooses its schemas, so the walk is bounded. Past either limit, the
// schema is reported as one undecided edit. A unit of work is about one visit
// to one subschema, and cheaper steps count as a fraction of that.
const (
	maxWork  = 500_000
	maxDepth = 1_000
)

// A walker finds the edits between two schemas, and judges none. In its methods,
// old and now are the views of the two versions at the place in hand.
type walker struct {
	direction direction
	edits     []edit

	old, now *version
	audit    func() *audit // It is made on first use.

	// shownSizes has the size of each new definition that a finding shows, by pointer.
	shownSizes    map[string]int
	repeatedBytes int

	followed     map[targetPair]bool   // ends the walk through recursive schemas
	moved        map[string]bool       // the new targets that a changed reference has led to
	declarations map[place]declaration // a cache
	work         int
	depth        int
}

// walk returns the edits between two schemas, and whether it stayed within its limits.
func walk(d direction, old, now *schema.Document) (edits []edit, complete bool) {
	w := &walker{
		direction:    d,
		old:          newVersion(old),
		now:          newVersion(now),
		moved:        map[string]bool{},
		shownSizes:   map[string]int{},
		followed:     map[targetPair]bool{},
		declarations: map[place]declaration{},
	}
	w.audit = sync.OnceValue(func() *audit { return newAudit(d, w.old.root, w.now.root) })
	w.compare(w.old.root, w.now.root, subject{})
	if slices.ContainsFunc(w.edits, mayLoseParameters) {
		w.report(w.audit().unreported()...)
	}
	w.reportUnseenWords()
	return w.edits, !w.exhausted()
}

// mayLoseParameters spares the audit for the usual edits: new text, and parameters that are new or newly required.
func mayLoseParameters(e edit) bool {
	return e.rule != finding.ParameterAdded && e.rule != finding.DescriptionChanged && e.ruleIfBroken != finding.ParameterRequired
}

func (w *walker) exhausted() bool {
	return w.work > maxWork
}

// compare finds the edits between two versions of one subschema. Every step down comes through here.
func (w *walker) compare(old, now view, s subject) {
	w.work += 1 + w.depth/16 // Deeper places have longer pointers, which cost more.
	if w.depth == maxDepth {
		w.work += maxWork
	}
	if w.exhausted() || same(old.node, now.node) {
		return
	}
	w.depth++
	w.compareChanged(old, now, s)
	w.depth--
}

// compareChanged picks the way to compare two subschemas that differ.
func (w *walker) compareChanged(old, now view, s subject) {
	oldKeywords := old.keywords()
	newKeywords := now.keywords()
	switch {
	case oldKeywords == nil || newKeywords == nil:
		w.recordReplaced(old, now, s)
	case len(oldKeywords) == 0 && len(newKeywords) == 0:
		c := change{path: now.at, before: old.node, after: now.node}
		w.report(c.as(finding.SameMeaning, w.about(s, "still allows anything")))
	case !same(old.get("$ref"), now.get("$ref")):
		w.compareReferences(old, now, s)
	case isWrapping(old, now):
		w.compareWrapped(old, now, s)
	case disjointTypes(old, now):
		w.compareRewritten(old, now, s)
	default:
		w.compareKeywords(old, now, s)
	}
}

// record adds an edit for the judge to decide on.
func (w *walker) record(e edit) {
	w.edits = append(w.edits, e)
}

// report adds changes that have their rule already, and do not bear on validation.
func (w *walker) report(changes ...change) {
	for _, c := range changes {
		w.record(edit{change: c})
	}
}

// about starts a message with the name of the value that it is about.
func (w *walker) about(s subject, message string) string {
	switch {
	case w.direction == output && s.name == "":
		return "result: " + message
	case w.direction == output:
		return "result " + s.name + ": " + message
	case s.name == "":
		return message
	}
	return s.name + ": " + message
}

// visit calls see for schemas of one version and for the schemas below them. It
// enters the keywords that follow accepts, and the target of each reference once.
func (w *walker) visit(starts []view, follow func(key string) bool, see func(view)) {
	seenTargets := map[string]bool{}
	queue := slices.Clone(starts)
	for len(queue) > 0 && !w.exhausted() {
		v := queue[0]
		queue = queue[1:]
		w.work++
		see(v)
		if target, ok := v.target(); ok && !seenTargets[target.at] {
			seenTargets[target.at] = true
			queue = append(queue, target)
		}
		for _, key := range sortedKeys(v.keywords()) {
			if v.doc.Role(key) == schema.Definitions || !follow(key) {
				continue
			}
			for step, subschema := range v.doc.Subschemas(key, v.get(key)) {
				queue = append(queue, view{doc: v.doc, at: v.home(key) + step, node: subschema})
			}
		}
	}
}

// everyKeyword makes visit enter all subschemas.
func everyKeyword(string) bool {
	return true
}
