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

	flaws := chargeFlaws(now.FlawsSince(old), edits, verdicts)
	var changes []change
	for i, e := range edits {
		changes = append(changes, applyVerdict(d, e, verdicts[i])...)
	}
	return append(changes, flaws...)
}

// chargeFlaws leaves no new flaw harmless, because a client may refuse the whole schema for it.
// An edit of just that place becomes undecided. It returns a change for each flaw that no edit stands for.
func chargeFlaws(flaws []schema.Flaw, edits []edit, verdicts []schema.Verdict) []change {
	if len(flaws) == 0 {
		return nil
	}
	editAt := map[string]int{}
	undecided := map[string]bool{}
	for i, e := range edits {
		editAt[e.path] = i
		undecided[e.path] = undecided[e.path] || verdicts[i].Result == schema.Unknown || e.rule == finding.SchemaUndecided
	}
	var changes []change
	for _, flaw := range flaws {
		i, edited := editAt[flaw.At]
		switch {
		case withinAny(flaw.At, undecided):
		case edited && edits[i].rule == "" && verdicts[i].Result == schema.Compatible:
			verdicts[i] = schema.Verdict{Result: schema.Unknown, Reason: flaw.Error()}
		default:
			c := change{path: flaw.At, before: absent, after: absent}
			changes = append(changes, c.as(finding.SchemaUndecided, "the schema has a new flaw: "+flaw.Error()))
		}
	}
	return changes
}

// withinAny reports whether a pointer is one of the places, or lies below one.
func withinAny(at string, places map[string]bool) bool {
	for !places[at] && at != "" {
		at = at[:strings.LastIndexByte(at, '/')]
	}
	return places[at]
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
	if verdict.Proviso != "" {
		e.message += "; the witness leaves aside that " + verdict.Proviso
	}
	switch {
	case e.rule == finding.ParameterRemoved:
		// This is a break even where the schema still lets the parameter through.
	case verdict.Result == schema.Broken:
		e.rule = cmp.Or(e.ruleIfBroken, d.broken)
		e.inside = slices.DeleteFunc(e.inside, func(c change) bool { return !survivesBreak(c) })
	case verdict.Result == schema.Unknown:
		e.rule = finding.SchemaUndecided
		e.message += "; undecided, because " + verdict.Reason
	default:
		e.rule = cmp.Or(e.rule, d.harmless)
	}
	return append([]change{e.change}, e.inside...)
}

// survivesBreak reports whether a change inside an edit is reported even if the edit is a break.
// A break stands for all that went with it, but not for anything new that a model or a client reads.
func survivesBreak(c change) bool {
	return c.rule != finding.ParameterRemoved && c.after != absent && !same(c.after, []any{})
}
