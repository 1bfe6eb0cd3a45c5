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
	j.tryInTurn(edits, suspects, verdicts, overall)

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

// tryInTurn judges each suspect on top of those that have proven harmless.
func (j *judge) tryInTurn(edits []edit, suspects []int, verdicts []schema.Verdict, overall schema.Verdict) {
	t := trial{judge: j, edits: edits, suspects: suspects, harmless: map[int]bool{}}
	t.start = withDefinitionsOf(j.from.Root, j.to.Root)
	t.firstRound(verdicts)

	left := slices.DeleteFunc(slices.Clone(suspects), func(i int) bool { return t.harmless[i] })
	if len(left) == 1 { // With all the others, it makes the whole change.
		if verdicts[left[0]].Result != schema.Broken {
			verdicts[left[0]] = overall
		}
		return
	}
	// A later edit may make up for an earlier one, so those get a second try.
	lastHarmless := t.lastHarmless
	for _, i := range left {
		if i < lastHarmless && !j.pair.Spent() {
			t.tryAgain(i, verdicts)
		}
	}
}

// A trial turns the judge's from schema toward its to schema.
type trial struct {
	judge        *judge
	edits        []edit
	suspects     []int
	start        any          // the schema before any edit
	harmless     map[int]bool // the suspects that have been cleared
	lastHarmless int          // of the first round
}

// firstRound tries the suspects in order. It takes more at a time for as long as
// they are harmless, so that a few breaks among hundreds of edits cost few tries.
func (t *trial) firstRound(verdicts []schema.Verdict) {
	cleared := t.start
	size := 1
	for rest := t.suspects; len(rest) > 0; {
		group := rest[:min(size, len(rest))]
		patched, verdict := t.try(cleared, group)
		switch {
		case verdict.Result == schema.Compatible:
			cleared = patched
			t.clear(group)
			size = 2 * len(group)
		case len(group) > 1:
			size = len(group) / 2
			continue
		default:
			verdicts[group[0]] = verdict
		}
		rest = rest[len(group):]
	}
}

func (t *trial) clear(group []int) {
	for _, i := range group {
		t.harmless[i] = true
		t.lastHarmless = i
	}
}

// tryAgain judges one suspect together with all that are harmless.
func (t *trial) tryAgain(suspect int, verdicts []schema.Verdict) {
	// The patches are made anew and in order, because one may move the places of earlier ones.
	group := slices.DeleteFunc(slices.Clone(t.suspects), func(i int) bool { return i != suspect && !t.harmless[i] })
	_, verdict := t.try(t.start, group)
	if verdict.Result == schema.Unknown && t.judge.pair.Spent() {
		return // The first verdict says more.
	}
	verdicts[suspect] = verdict
	t.harmless[suspect] = verdict.Result == schema.Compatible
}

// try makes a group of edits in a schema. It returns the result, and the verdict on it.
func (t *trial) try(root any, group []int) (patched any, verdict schema.Verdict) {
	pair := t.judge.pair
	// A patch copies the objects around its place, which may have a member for each suspect.
	pair.Charge(len(group) * (stepsPerPatch + len(t.suspects)/32))
	if pair.Spent() {
		return root, pair.Verdict() // This is unknown, and gives the reason.
	}
	for _, i := range group {
		root = t.patch(i, root)
	}
	variants := append(slices.Clone(t.judge.variants), root)
	return root, pair.Verdict(variants...)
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
