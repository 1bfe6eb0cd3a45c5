package diff

import (
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/schema"
)

// A version is one of the two schemas that are compared.
type version struct {
	root    view
	targets map[string]any // of the references that it uses, by pointer
	// referenced has the pointers to the targets, and to all that holds one.
	referenced map[string]bool
}

func newVersion(doc *schema.Document) *version {
	v := &version{root: view{doc: doc, node: doc.Root}, targets: doc.Reach("", doc.Root), referenced: map[string]bool{}}
	for at := range v.targets {
		for ; at != "" && !v.referenced[at]; at = at[:strings.LastIndexByte(at, '/')] {
			v.referenced[at] = true
		}
	}
	return v
}

// usesDefinitionWith reports whether the version has a value at a place, inside the target of a reference.
func (v *version) usesDefinitionWith(path string, value any) bool {
	for at := path; at != ""; at = at[:strings.LastIndexByte(at, '/')] {
		if v.targets[at] != nil {
			found, ok := pointer.Get(v.root.node, path)
			return ok && same(found, value)
		}
	}
	return false
}

// A targetPair names two schemas that references led to, each by its identity.
type targetPair struct {
	old string
	now string
}

// compareReferences compares schemas whose $ref differs, by what they lead to. A
// $ref that is the same is not followed: its target is compared once, in its own place.
func (w *walker) compareReferences(old, now view, s subject) {
	oldInlined, oldOK := old.inlined()
	newInlined, newOK := now.inlined()
	if !oldOK || !newOK {
		if isWrapping(old, now) {
			w.compareWrapped(old, now, s)
		} else {
			w.compareRewritten(old, now, s)
		}
		return
	}

	targets := targetPair{old: oldInlined.identity(), now: newInlined.identity()}
	if w.followed[targets] {
		w.compareSiblings(oldInlined, newInlined, s)
		if w.moved[targets.now] {
			w.recordMoved(old, now, s, movedAgain)
		}
		return
	}
	w.followed[targets] = true
	first := len(w.edits)
	w.compare(oldInlined, newInlined, s)
	switch {
	case allCosmetic(w.edits[first:]):
		w.recordMoved(old, now, s, "the same schema, moved")
	case w.moved[targets.now]:
		w.recordMoved(old, now, s, movedAgain)
	}
	w.moved[targets.now] = now.has("$ref")
}

// movedAgain starts the message for a further reference to a target. The edits in
// that target are reported once, so nothing else would show which references changed.
const movedAgain = "moved to a shared schema, which is compared on its own"

// compareSiblings compares only the keywords that stood beside the references,
// for inlined views whose targets have been compared before.
func (w *walker) compareSiblings(old, now view, s subject) {
	for _, key := range changedKeys(old.keywords(), now.keywords()) {
		_, oldSibling := old.homes[key]
		newSibling := now.homes[key] != "" // The new root's own keywords are compared at the root.
		if oldSibling || newSibling {
			w.compareKeyword(old, now, s, key)
		}
	}
}

func allCosmetic(edits []edit) bool {
	return !slices.ContainsFunc(edits, func(e edit) bool { return e.rule != finding.SameMeaning })
}

// recordMoved records a reference that leads to another place, where no other edit shows that.
// A model reads the name of a definition, so this is more than cosmetic.
func (w *walker) recordMoved(old, now view, s subject, how string) {
	c := keywordChange(old, now, "$ref")
	c.message = w.about(s, how+": "+describe("$ref", c.before, c.after))
	w.record(edit{change: c, apply: changeNothing, revert: changeNothing})
}

// compareDefinitions compares $defs or definitions. One that both versions use is
// compared as a schema, and any other as text.
func (w *walker) compareDefinitions(old, now view, key string) {
	whole := keywordChange(old, now, key)
	names := sortedKeys(asObject(whole.before), asObject(whole.after))
	if len(names) == 0 {
		w.report(whole.as(finding.SameMeaning, key+" is still empty"))
	}
	for _, name := range names {
		before := old.below(key, name)
		after := now.below(key, name)
		if same(before.node, after.node) || w.cameOrWentWithReference(before, after) {
			continue
		}
		inBoth := before.node != absent && after.node != absent
		if inBoth && w.old.referenced[before.at] && w.now.referenced[after.at] {
			w.compare(before, after, subject{name: name})
			continue
		}
		path := pointer.Join(whole.path, name)
		label := "the unused definition " + name
		if w.old.referenced[before.at] || w.now.referenced[after.at] {
			label = "the definition " + name
		}
		w.report(compareValues(finding.MetadataChanged, path, label, before.node, after.node)...)
	}
}

// cameOrWentWithReference reports whether a definition is in only one version,
// and in use there. Such a definition is reported with the reference to it.
func (w *walker) cameOrWentWithReference(before, after view) bool {
	came := before.node == absent && w.now.targets[after.at] != nil
	went := after.node == absent && w.old.targets[before.at] != nil
	return came || went
}

// maxRepeatedBytes is how much of its new definitions one schema's findings may show again.
const maxRepeatedBytes = 256 << 10

// withNewDefinitions returns a schema of the new version together with the
// definitions that it brings into use, because no other finding shows those.
func (w *walker) withNewDefinitions(v view) any {
	if v.keywords() == nil || w.exhausted() {
		return v.node
	}
	targets := w.targetsFrom(v)
	shown := v.node
	for _, at := range sortedKeys(targets) {
		keys := pointer.Keys(at)
		isDefinition := len(keys) == 2 && keys[0] != "properties" // such as /$defs/name
		if isDefinition && w.old.targets[at] == nil && w.mayShow(at, targets[at]) {
			shown = setAt(shown, keys, targets[at])
		}
	}
	return shown
}

// showBranches returns the branches of a combinator, where those that are gained have their new definitions.
func (w *walker) showBranches(branches, gained []view) []any {
	isGained := map[string]bool{}
	for _, branch := range gained {
		isGained[branch.at] = true
	}
	shown := nodes(branches)
	for i, branch := range branches {
		if isGained[branch.at] {
			shown[i] = w.withNewDefinitions(branch)
		}
	}
	return shown
}

// mayShow reports whether a new definition is shown, and counts it. The first time it always is.
// Repeats are limited, or a large definition with many uses would fill the memory.
func (w *walker) mayShow(at string, definition any) bool {
	size, isRepeat := w.shownSizes[at]
	if !isRepeat {
		w.shownSizes[at] = len(rawJSON(definition))
		return true
	}
	w.repeatedBytes += size
	return w.repeatedBytes <= maxRepeatedBytes
}

// targetsFrom returns the targets of the references that a schema uses, and counts the work of finding them.
func (w *walker) targetsFrom(v view) map[string]any {
	workBefore := v.doc.Work
	targets := v.doc.Reach(v.at, v.node)
	w.work += v.doc.Work - workBefore
	return targets
}
