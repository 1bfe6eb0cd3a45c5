package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/jsonobject"
	"github.com/ssx-mcp/ssx/manifest"
)

// A pair is one definition in two surfaces that differ on it. Either may be nil.
type pair struct {
	name          string
	before, after map[string]any
	shared        bool // the current surface has others of this name
}

// A matcher pairs definitions off, by ever weaker signs that they are the same.
type matcher struct {
	before, after []map[string]any // still unpaired
	pairs         []pair
}

func match(kind finding.Kind, before, after []manifest.Definition) []pair {
	m := matcher{}
	uses := map[string]int{}
	for _, d := range before {
		m.before = append(m.before, d)
	}
	for _, d := range after {
		m.after = append(m.after, d)
		uses[jsonobject.Name(d)]++
	}
	always := func(_, _ map[string]any) bool { return true }
	m.pairUnique(jsonobject.Name, always)
	m.pairInOrder(func(d map[string]any) string { return fingerprint(d) })
	m.pairInOrder(func(d map[string]any) string {
		return fingerprint([]any{jsonobject.Name(d), d["uri"], d["uriTemplate"], d["inputSchema"]})
	})
	m.pairInOrder(jsonobject.Name)
	if kind == finding.Tool {
		m.pairRenamed(uses)
	}
	for _, d := range m.before {
		m.pairs = append(m.pairs, pair{name: jsonobject.Name(d), before: d, shared: uses[jsonobject.Name(d)] > 0})
	}
	for _, d := range m.after {
		m.pairs = append(m.pairs, pair{name: jsonobject.Name(d), after: d, shared: uses[jsonobject.Name(d)] > 1})
	}
	slices.SortStableFunc(m.pairs, func(a, b pair) int { return cmp.Compare(a.name, b.name) })
	return m.pairs
}

func (m *matcher) pairRenamed(uses map[string]int) {
	// A shared name is the bigger news, so it is never called a rename.
	unshared := func(before, after map[string]any) bool {
		return uses[jsonobject.Name(before)] == 0 && uses[jsonobject.Name(after)] == 1
	}
	m.pairUnique(func(d map[string]any) string {
		rest := maps.Clone(d)
		delete(rest, "name")
		return fingerprint(rest)
	}, unshared)
	reworked := func(before, after map[string]any) bool { return unshared(before, after) && alike(before, after) }
	m.pairUnique(func(d map[string]any) string { return fingerprint(d["description"]) }, reworked)
	m.pairUnique(func(d map[string]any) string { return fingerprint([]any{d["inputSchema"], d[schemaHash]}) }, reworked)
}

// alike reports whether two descriptions say something, in mostly the same words.
func alike(a, b map[string]any) bool {
	seen := map[string]int{}
	for i, d := range []map[string]any{a, b} {
		description, _ := d["description"].(string)
		for word := range strings.FieldsSeq(strings.ToLower(description)) {
			seen[word] |= 1 << i
		}
	}
	common := 0
	for _, sides := range seen {
		common += sides / 3
	}
	return common > 0 && 3*common >= 2*len(seen)
}

// pairUnique pairs definitions whose key no other on either side has.
func (m *matcher) pairUnique(key func(map[string]any) string, accept func(before, after map[string]any) bool) {
	m.pairGroups(key, func(before, after []int) int {
		if len(before) == 1 && len(after) == 1 && accept(m.before[before[0]], m.after[after[0]]) {
			return 1
		}
		return 0
	})
}

func (m *matcher) pairInOrder(key func(map[string]any) string) {
	m.pairGroups(key, func(before, after []int) int { return min(len(before), len(after)) })
}

func (m *matcher) pairGroups(key func(map[string]any) string, howMany func(before, after []int) int) {
	if len(m.before) == 0 || len(m.after) == 0 {
		return
	}
	var groups [][2][]int
	index := map[string]int{}
	for side, list := range [][]map[string]any{m.before, m.after} {
		for i, d := range list {
			k := key(d)
			if _, known := index[k]; !known {
				index[k], groups = len(groups), append(groups, [2][]int{})
			}
			groups[index[k]][side] = append(groups[index[k]][side], i)
		}
	}
	for _, group := range groups {
		for n := range howMany(group[0], group[1]) {
			before, after := &m.before[group[0][n]], &m.after[group[1][n]]
			if !canon.Equal(*before, *after) {
				m.pairs = append(m.pairs, pair{name: jsonobject.Name(*after), before: *before, after: *after})
			}
			*before, *after = nil, nil
		}
	}
	paired := func(d map[string]any) bool { return d == nil }
	m.before, m.after = slices.DeleteFunc(m.before, paired), slices.DeleteFunc(m.after, paired)
}
