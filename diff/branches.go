package diff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/finding"
)

// maxBranchPairs bounds the search for similar branches, which tries each old one with each new one.
const maxBranchPairs = 2_500

// unionKey returns "anyOf" or "oneOf" if a schema has branches under one and lacks the other. Otherwise it returns "".
func unionKey(v view) string {
	switch {
	case len(asList(v.get("anyOf"))) > 0 && !v.has("oneOf"):
		return "anyOf"
	case len(asList(v.get("oneOf"))) > 0 && !v.has("anyOf"):
		return "oneOf"
	}
	return ""
}

// compareBranches compares the branches of two combinators, whatever their
// order. The keys differ where an anyOf became a oneOf, or the reverse.
func (w *walker) compareBranches(old, now view, s subject, oldKey, newKey string) {
	c := change{path: now.pointer(newKey), before: old.get(oldKey), after: now.get(newKey)}
	oldBranches := old.branches(oldKey)
	newBranches := now.branches(newKey)
	lost := branchesWithout(oldBranches, newBranches)
	gained := branchesWithout(newBranches, oldBranches)

	// The order of branches matters only to a reference that points among them.
	onlyReordered := oldKey == newKey && len(lost) == 0 && len(gained) == 0
	if onlyReordered && !w.now.referenced[c.path] {
		w.report(c.as(finding.SameMeaning, w.about(s, newKey+" has the same branches in another order")))
		return
	}

	lost, gained = w.compareSimilarBranches(lost, gained, s)
	allPaired := oldKey == newKey && len(lost) == 0 && len(gained) == 0
	if allPaired && !onlyReordered {
		return
	}

	// Whatever is left makes one edit to the combinator.
	c.after = w.showBranches(newBranches, gained)
	var parts []string
	if oldKey != newKey {
		parts = append(parts, "became "+newKey)
	}
	if len(lost) > 0 {
		parts = append(parts, "lost "+nameBranches(old, oldKey, lost))
	}
	if len(gained) > 0 {
		parts = append(parts, "gained "+nameBranches(now, newKey, gained))
	}
	c.message = w.about(s, oldKey+" "+cmp.Or(joinWords(parts), "is in another order"))
	w.record(edit{
		change: c,
		apply:  old.swapBranches(oldKey, newKey, lost, gained),
		revert: now.swapBranches(newKey, oldKey, gained, lost),
		inside: w.changesInside(lost, gained, *now.outermost(), s, c.path),
	})
}

// compareSimilarBranches compares the branches that look like versions of each
// other, the most similar first. It returns those that have no counterpart.
func (w *walker) compareSimilarBranches(old, now []view, s subject) (lost, gained []view) {
	if len(old)*len(now) > maxBranchPairs {
		old, now = w.compareTaggedBranches(old, now, s)
	}
	for w.work < maxWork {
		pairs := len(old) * len(now)
		if pairs == 0 || pairs > maxBranchPairs {
			break
		}
		w.work += pairs
		i, j, found := mostSimilarPair(old, now)
		if !found {
			break
		}
		w.compare(old[i], now[j], s)
		old = slices.Delete(old, i, i+1)
		now = slices.Delete(now, j, j+1)
	}
	return old, now
}

// compareTaggedBranches compares the branches that alone have their tags, which
// needs no search. It returns the others.
func (w *walker) compareTaggedBranches(old, now []view, s subject) (lost, gained []view) {
	oldByTags := groupByTags(old)
	newByTags := groupByTags(now)
	for _, tags := range sortedKeys(oldByTags, newByTags) {
		before := oldByTags[tags]
		after := newByTags[tags]
		if tags != "" && len(before) == 1 && len(after) == 1 {
			w.compare(before[0], after[0], s)
		} else {
			lost = append(lost, before...)
			gained = append(gained, after...)
		}
	}
	return lost, gained
}

// groupByTags groups branches by their members that have only one value. The key is "" for those without any.
func groupByTags(branches []view) map[string][]view {
	groups := map[string][]view{}
	for _, branch := range branches {
		v := branch.resolved()
		tags := ""
		for _, name := range sortedKeys(v.properties()) {
			if value := onlyValue(v.below("properties", name)); value != absent {
				tags += fingerprint([]any{name, value})
			}
		}
		groups[tags] = append(groups[tags], branch)
	}
	return groups
}

// branchesWithout returns the branches of a that b lacks. Repeats count, since they matter to oneOf.
func branchesWithout(a, b []view) []view {
	inB := map[string]int{}
	for _, branch := range b {
		inB[fingerprint(branch.node)]++
	}
	var rest []view
	for _, branch := range a {
		key := fingerprint(branch.node)
		if inB[key] > 0 {
			inB[key]--
		} else {
			rest = append(rest, branch)
		}
	}
	return rest
}

// nameBranches calls some branches of a combinator by their tag or their types, or else counts them.
func nameBranches(v view, key string, branches []view) string {
	if name := caseName(branches[0]); name != "" && len(branches) == 1 {
		return name
	}
	return cmp.Or(typeNames(v.withOnlyBranches(key, branches)), fmt.Sprintf("%d of its branches", len(branches)))
}

func caseName(branch view) string {
	f, _ := ownForm(branch.resolved())
	return nameCase(f.tags)
}
