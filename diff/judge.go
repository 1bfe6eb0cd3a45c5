package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/schema"
)

// A judge decides whether edits are harmless. It asks whether the schema to
// accepts every value that from accepts. For input, from is the old version. For
// output, it is the new one.
type judge struct {
	direction direction
	from      *schema.Document
	to        *schema.Document
	pair      *schema.Pair

	// variants are schemas that a value must fail as well as to, or it is no break.
	// There is at most one: to, with the new properties let in.
	variants []any
}

// judgeEdits gives each edit its final rule, and its witness if it is a break.
// Whole is the edit that replaces the entire schema.
func judgeEdits(d direction, old, now *schema.Document, edits []edit, whole edit) []change {
	j := newJudge(d, old, now, edits)

	verdicts := make([]schema.Verdict, len(edits))
	var suspects []int
	for i, e := range edits {
		verdicts[i].Result = schema.Compatible
		if e.apply != nil && e.admitAt == "" {
			suspects = append(suspects, i)
		}
	}

	switch {
	case len(suspects) > 0:
		j.blame(edits, suspects, verdicts)
	case edits[0].rule != finding.SchemaUndecided:
		// No edit seems to bear on validation. Check that, so that nothing rests on the walk being right.
		verdict := j.doubleCheck(old)
		if verdict.Result != schema.Compatible {
			edits = append(edits, whole)
			verdicts = append(verdicts, verdict)
		}
	}

	var changes []change
	for i, e := range edits {
		changes = append(changes, applyVerdict(d, e, verdicts[i])...)
	}
	return changes
}

func newJudge(d direction, old, now *schema.Document, edits []edit) *judge {
	j := &judge{direction: d, from: old, to: now}
	if d == output {
		j.from = now
		j.to = old
	}
	j.pair = schema.NewPair(j.from, j.to)
	if admitted := admittedProperties(edits); len(admitted) > 0 {
		j.variants = []any{withProperties(j.to.Root, admitted)}
	}
	return j
}

// overall returns the verdict on all the edits together.
func (j *judge) overall() schema.Verdict {
	return j.pair.Verdict(j.variants...)
}

// doubleCheck returns the verdict on edits that seem not to bear on validation.
// A schema that could not be read before is no worse for such edits.
func (j *judge) doubleCheck(old *schema.Document) schema.Verdict {
	verdict := j.overall()
	if verdict.Result == schema.Unknown && old.Check() != nil {
		verdict.Result = schema.Compatible
	}
	return verdict
}

// admittedProperties returns the new properties that do not count as a break, each
// with the schema true. They are grouped by the pointer to their properties keyword.
func admittedProperties(edits []edit) map[string]map[string]any {
	admitted := map[string]map[string]any{}
	for _, e := range edits {
		if e.admitAt == "" {
			continue
		}
		parent := e.admitAt[:strings.LastIndexByte(e.admitAt, '/')]
		keys := pointer.Keys(e.admitAt)
		name := keys[len(keys)-1]
		if admitted[parent] == nil {
			admitted[parent] = map[string]any{}
		}
		admitted[parent][name] = true
	}
	return admitted
}

// withProperties returns a schema with the result of admittedProperties written into it.
func withProperties(root any, admitted map[string]map[string]any) any {
	for _, at := range sortedKeys(admitted) {
		root = updateAt(root, pointer.Keys(at), func(existing any) any {
			properties := map[string]any{}
			maps.Copy(properties, asObject(existing))
			maps.Copy(properties, admitted[at])
			return properties
		})
	}
	return root
}

// applyVerdict returns an edit as a change with its final rule, followed by the changes inside it.
func applyVerdict(d direction, e edit, verdict schema.Verdict) []change {
	if verdict.Result == schema.Broken {
		e.witness = rawJSON(verdict.Witness)
	}
	switch {
	case e.rule == finding.ParameterRemoved:
		// This is a break even where the schema still lets the parameter through.
	case verdict.Result == schema.Broken:
		e.rule = cmp.Or(e.ruleIfBroken, d.broken)
		// A break stands for all that is inside it, except a header binding, which is a risk of its own.
		e.inside = slices.DeleteFunc(e.inside, func(c change) bool { return c.rule != finding.HeaderBound })
	case verdict.Result == schema.Unknown:
		e.rule = finding.SchemaUndecided
		e.message += "; undecided, because " + verdict.Reason
	default:
		e.rule = cmp.Or(e.rule, d.harmless)
	}
	return append([]change{e.change}, e.inside...)
}
