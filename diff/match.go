package diff

import (
	"cmp"
	"slices"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/manifest"
)

// A pair is the old and the new version of a definition that changed.
type pair struct {
	name       string
	before     map[string]any // nil if the definition was added
	after      map[string]any // nil if the definition was removed
	nameShared bool           // whether another definition of the current surface has this name
}

// A matcher pairs old definitions with new ones, in rounds.
type matcher struct {
	before   []manifest.Definition // those not yet paired
	after    []manifest.Definition // those not yet paired
	nameUses map[string]int        // how many definitions of the current surface have each name
	pairs    []pair
}

// A keyFunc returns what two definitions must share to be paired in one round.
type keyFunc func(manifest.Definition) string

// match returns the definitions that were changed, added or removed, sorted by name.
func match(kind finding.Kind, before, after []manifest.Definition) []pair {
	m := matcher{before: slices.Clone(before), after: slices.Clone(after), nameUses: map[string]int{}}
	for _, d := range after {
		m.nameUses[d.Label()]++
	}

	// The first round pairs nearly all. The next three sort out definitions
	// that share a name, from the strongest likeness to the weakest.
	m.pairUnique(byName, anyPair)
	m.pairInOrder(byContent)
	m.pairInOrder(byNameAddressAndSchema)
	m.pairInOrder(byName)
	if kind == finding.Tool {
		m.pairRenamed()
	}

	for _, removed := range m.before {
		name := removed.Label()
		m.pairs = append(m.pairs, pair{name: name, before: removed, nameShared: m.nameUses[name] > 0})
	}
	for _, added := range m.after {
		name := added.Label()
		m.pairs = append(m.pairs, pair{name: name, after: added, nameShared: m.nameUses[name] > 1})
	}
	slices.SortStableFunc(m.pairs, func(a, b pair) int { return cmp.Compare(a.name, b.name) })
	return m.pairs
}

func byName(d manifest.Definition) string {
	return d.Label()
}

func byContent(d manifest.Definition) string {
	return fingerprint(map[string]any(d))
}

func byNameAddressAndSchema(d manifest.Definition) string {
	return fingerprint([]any{d.Label(), d["uri"], d["uriTemplate"], d["inputSchema"]})
}

func anyPair(_, _ manifest.Definition) bool {
	return true
}

// pairUnique pairs two definitions if no other has their key, and accept agrees.
func (m *matcher) pairUnique(key keyFunc, accept func(before, after manifest.Definition) bool) {
	for _, g := range m.groupBy(key) {
		if len(g.before) != 1 || len(g.after) != 1 {
			continue
		}
		if accept(m.before[g.before[0]], m.after[g.after[0]]) {
			m.pairUp(g.before[0], g.after[0])
		}
	}
	m.dropPaired()
}

// pairInOrder pairs the definitions that share a key: first with first, second with second.
func (m *matcher) pairInOrder(key keyFunc) {
	for _, g := range m.groupBy(key) {
		for n := range min(len(g.before), len(g.after)) {
			m.pairUp(g.before[n], g.after[n])
		}
	}
	m.dropPaired()
}

// A keyGroup holds the indexes of the unpaired definitions that share a key.
type keyGroup struct {
	before []int
	after  []int
}

// groupBy returns a group for each key that an old definition has, in the order of the old list.
func (m *matcher) groupBy(key keyFunc) []*keyGroup {
	if len(m.before) == 0 || len(m.after) == 0 {
		return nil
	}
	var groups []*keyGroup
	byKey := map[string]*keyGroup{}
	for i, d := range m.before {
		k := key(d)
		g := byKey[k]
		if g == nil {
			g = &keyGroup{}
			byKey[k] = g
			groups = append(groups, g)
		}
		g.before = append(g.before, i)
	}
	for i, d := range m.after {
		if g := byKey[key(d)]; g != nil {
			g.after = append(g.after, i)
		}
	}
	return groups
}

// pairUp pairs two definitions, and keeps the pair if they differ. It leaves nil
// in their places, so that the other indexes hold until the round ends.
func (m *matcher) pairUp(oldIndex, newIndex int) {
	p := pair{name: m.after[newIndex].Label(), before: m.before[oldIndex], after: m.after[newIndex]}
	if !canon.Equal(p.before, p.after) {
		m.pairs = append(m.pairs, p)
	}
	m.before[oldIndex] = nil
	m.after[newIndex] = nil
}

// dropPaired ends a round.
func (m *matcher) dropPaired() {
	isPaired := func(d manifest.Definition) bool { return d == nil }
	m.before = slices.DeleteFunc(m.before, isPaired)
	m.after = slices.DeleteFunc(m.after, isPaired)
}
