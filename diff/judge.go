package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/jsonobject"
	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/schema"
)

// A direction says which schema must accept the other's values: a new input
// schema every earlier call, an old output schema every new result.
type direction struct {
	member           string
	harmless, broken finding.Rule
}

var (
	input  = direction{"inputSchema", finding.InputCompatible, finding.InputNarrowed}
	output = direction{"outputSchema", finding.OutputCompatible, finding.OutputWidened}
)

// schemas finds the edits between two schemas first, and judges them second.
func schemas(d direction, before, after any) (changes []change) {
	orAnything := func(v any) any {
		if v == absent || v == nil {
			return map[string]any{}
		}
		return v
	}
	old, now := schema.NewDocument(orAnything(before)), schema.NewDocument(orAnything(after))
	whole := edit{
		change: change{message: describe(d.member, before, after), before: before, after: after},
		apply:  func(any) any { return now.Root }, revert: func(any) any { return old.Root },
	}
	var edits []edit
	switch {
	case same(old.Root, now.Root):
		edits = []edit{{change: whole.change}}
		edits[0].rule = finding.SameMeaning
	case d == output && (before == absent || before == nil):
		whole.rule = finding.OutputAdded
		edits = []edit{whole}
	case d == output && (after == absent || after == nil):
		edits = []edit{whole}
	default:
		edits = walk(d, old, now, whole)
	}

	seen := map[[4]string]bool{}
	for _, c := range newJudge(d, old, now).all(edits, whole) {
		// Two ways may lead to one edit in a shared definition.
		if key := [4]string{string(c.rule), c.path, string(raw(c.before)), string(raw(c.after))}; !seen[key] {
			seen[key], c.path = true, "/"+d.member+c.path
			changes = append(changes, c)
		}
	}
	return changes
}

func walk(d direction, old, now *schema.Document, whole edit) []edit {
	w := &walker{
		direction: d, reach: [2]map[string]any{old.Reach("", old.Root), now.Reach("", now.Root)},
		followed: map[[2]string]bool{}, declarations: map[place]declaration{},
	}
	w.schema(view{doc: old, node: old.Root}, view{doc: now, node: now.Root}, subject{})
	if w.work > maxWalk || len(w.edits) == 0 {
		whole.rule, whole.message = finding.SchemaUndecided, whole.message+", and is too intricate to take apart"
		return []edit{{change: whole.change}}
	}
	return w.edits
}

type judge struct {
	direction
	from, to *schema.Document
	pair     *schema.Pair
	excused  []any // to, with the new properties let in; empty if there are none
}

func newJudge(d direction, old, now *schema.Document) *judge {
	if d == output {
		return &judge{direction: d, from: now, to: old}
	}
	return &judge{direction: d, from: old, to: now}
}

func (j *judge) all(edits []edit, whole edit) (changes []change) {
	verdicts := make([]schema.Verdict, len(edits))
	var judged []int
	var excuses []string
	for i, e := range edits {
		if verdicts[i].Result = schema.Compatible; e.excuse != "" {
			excuses = append(excuses, e.excuse)
		} else if e.apply != nil {
			judged = append(judged, i)
		}
	}
	j.prepare(excuses)
	if judged != nil {
		j.blame(edits, judged, verdicts)
	} else if v := j.unexpected(); v.Result != schema.Compatible && edits[0].rule != finding.SchemaUndecided {
		edits, verdicts = append(edits, whole), append(verdicts, v)
	}
	for i, e := range edits {
		changes = append(changes, j.sentence(e, verdicts[i])...)
	}
	return changes
}

// unexpected judges schemas in which no edit seemed to bear on validation, so
// that nothing rests on the walk's being right. A schema that was invalid
// before is no worse for such edits.
func (j *judge) unexpected() schema.Verdict {
	old := j.from
	if j.direction == output {
		old = j.to
	}
	v := j.pair.Verdict(j.excused...)
	if v.Result == schema.Unknown && old.Check() != nil {
		v.Result = schema.Compatible
	}
	return v
}

func (j *judge) prepare(excuses []string) {
	j.pair = schema.NewPair(j.from, j.to)
	if len(excuses) == 0 {
		return
	}
	lenient, admitted := j.to.Root, map[string]map[string]any{}
	for _, at := range excuses {
		keys, parent := pointer.Keys(at), at[:strings.LastIndexByte(at, '/')]
		if admitted[parent] == nil {
			admitted[parent] = map[string]any{}
		}
		admitted[parent][keys[len(keys)-1]] = true
	}
	for _, parent := range slices.Sorted(maps.Keys(admitted)) {
		lenient = replace(lenient, pointer.Keys(parent), func(v any) any {
			properties, _ := v.(map[string]any)
			return jsonobject.Merged(properties, admitted[parent])
		})
	}
	j.excused = []any{lenient}
}

// blame judges the whole change. If that is not harmless, it makes the edits
// one by one, keeping those that are, to find the ones at fault.
func (j *judge) blame(edits []edit, judged []int, verdicts []schema.Verdict) {
	overall := j.pair.Verdict(j.excused...)
	if overall.Result == schema.Compatible || len(judged) == 1 {
		verdicts[judged[0]] = overall
		return
	}
	base := withDefinitions(j.from.Root, j.to.Root)
	harmless := map[int]bool{}
	try := func(i int) {
		if j.pair.Spent() {
			verdicts[i] = j.pair.Verdict()
			return
		}
		trial := base
		for _, k := range judged { // in order, since an edit may move the places of earlier ones
			if harmless[k] || k == i {
				trial = j.patchOf(edits[k])(trial)
			}
		}
		j.pair.Charge(20 * len(harmless))
		if verdicts[i] = j.pair.Verdict(append(slices.Clip(j.excused), trial)...); verdicts[i].Result == schema.Compatible {
			harmless[i] = true
		}
	}
	last := -1
	for _, i := range judged {
		if try(i); harmless[i] {
			last = i
		}
	}
	for _, i := range judged { // a later edit may make up for an earlier one
		if i < last && !harmless[i] && !j.pair.Spent() {
			try(i)
		}
	}
	// Whatever the edits seemed to be one by one, the verdict on the whole stands.
	firstWith := func(result schema.Result) int {
		return slices.IndexFunc(judged, func(i int) bool { return verdicts[i].Result == result })
	}
	if firstWith(schema.Broken) < 0 && firstWith(overall.Result) < 0 {
		verdicts[judged[max(0, firstWith(schema.Unknown))]] = overall
	}
}

func (j *judge) patchOf(e edit) patch {
	if j.direction == output {
		return e.revert
	}
	return e.apply
}

// withDefinitions lends root the definitions that only other has, so that
// keywords can move from one to the other.
func withDefinitions(root, other any) any {
	members, _ := other.(map[string]any)
	for _, key := range []string{"$defs", "definitions"} {
		theirs, _ := members[key].(map[string]any)
		if _, object := root.(map[string]any); len(theirs) == 0 || !object {
			continue
		}
		root = replace(root, []string{key}, func(v any) any {
			ours, _ := v.(map[string]any)
			return jsonobject.Merged(theirs, ours)
		})
	}
	return root
}

func (j *judge) sentence(e edit, v schema.Verdict) []change {
	if v.Result == schema.Broken {
		e.witness = raw(v.Witness)
	}
	switch {
	case e.rule == finding.ParameterRemoved: // a break even where the schema still lets it through
	case v.Result == schema.Broken:
		e.rule = cmp.Or(e.ifBroken, j.broken)
		e.ifHarmless = slices.DeleteFunc(e.ifHarmless, func(c change) bool { return c.rule != finding.HeaderBound })
	case v.Result == schema.Unknown:
		e.rule, e.message = finding.SchemaUndecided, e.message+"; undecided, because "+v.Reason
	default:
		e.rule = cmp.Or(e.rule, j.harmless)
	}
	return append([]change{e.change}, e.ifHarmless...)
}
