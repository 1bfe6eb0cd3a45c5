package diff

import (
	"maps"
	"slices"

	"github.com/ssx-mcp/ssx/internal/schema"
)

// stepsPerPatch is what making one patch counts toward the solver's bound on work.
const stepsPerPatch = 20

// blame fills in the verdicts on the suspects, which are the indexes of the edits
// that bear on validation. All verdicts start as compatible.
func (j *judge) blame(edits []edit, suspects []int, verdicts []schema.Verdict) {
	overall := j.overall()
	if overall.Result == schema.Compatible {
		return
	}
	if len(suspects) == 1 {
		verdicts[suspects[0]] = overall
		return
	}
	j.tryOneByOne(edits, suspects, verdicts)

	// Whatever the edits seemed to be one by one, the verdict on the whole stands.
	firstWith := func(result schema.Result) int {
		return slices.IndexFunc(suspects, func(i int) bool { return verdicts[i].Result == result })
	}
	if firstWith(schema.Broken) >= 0 || firstWith(overall.Result) >= 0 {
		return
	}
	// No edit shows it, so it goes to the first undecided one, or else to the first of all.
	blamed := max(firstWith(schema.Unknown), 0)
	verdicts[suspects[blamed]] = overall
}

// tryOneByOne judges each suspect on top of those that have proven harmless.
func (j *judge) tryOneByOne(edits []edit, suspects []int, verdicts []schema.Verdict) {
	t := trial{
		judge:    j,
		edits:    edits,
		suspects: suspects,
		start:    withDefinitionsOf(j.from.Root, j.to.Root),
		harmless: map[int]bool{},
	}
	lastHarmless := -1
	for _, i := range suspects {
		verdicts[i] = t.try(i)
		if t.harmless[i] {
			lastHarmless = i
		}
	}
	// A later edit may make up for an earlier one, so those get a second try.
	for _, i := range suspects {
		if i < lastHarmless && !t.harmless[i] && !j.pair.Spent() {
			verdicts[i] = t.try(i)
		}
	}
}

// A trial turns the judge's from schema toward its to schema, one edit at a time.
type trial struct {
	judge    *judge
	edits    []edit
	suspects []int
	start    any          // the schema before any edit
	harmless map[int]bool // the suspects that have been cleared
}

// try returns the verdict on one edit, and keeps the edit for later tries if it is harmless.
func (t *trial) try(suspect int) schema.Verdict {
	pair := t.judge.pair
	if pair.Spent() {
		return pair.Verdict() // This is unknown, and gives the reason.
	}
	// The patches are made anew and in order, because one may move the places of earlier ones.
	patched := t.start
	for _, i := range t.suspects {
		if i == suspect || t.harmless[i] {
			patched = t.patch(i, patched)
		}
	}
	pair.Charge(stepsPerPatch * len(t.harmless))
	variants := append(slices.Clone(t.judge.variants), patched)
	verdict := pair.Verdict(variants...)
	if verdict.Result == schema.Compatible {
		t.harmless[suspect] = true
	}
	return verdict
}

// patch makes one edit in a schema. For output the trial starts from the new version, so it undoes the edit.
func (t *trial) patch(i int, root any) any {
	if t.judge.direction == output {
		return t.edits[i].revert(root)
	}
	return t.edits[i].apply(root)
}

// withDefinitionsOf adds to root the definitions that only other has, so that
// a reference still resolves when a patch copies it from other.
func withDefinitionsOf(root, other any) any {
	if !isObject(root) {
		return root
	}
	for _, key := range []string{"$defs", "definitions"} {
		definitions := maps.Clone(asObject(asObject(other)[key]))
		if len(definitions) == 0 {
			continue
		}
		maps.Copy(definitions, asObject(asObject(root)[key]))
		root = setAt(root, []string{key}, definitions)
	}
	return root
}
