package diff

import "github.com/ssx-mcp/ssx/finding"

// An edit is one change to a schema. If it bears on validation it has patches,
// and the judge settles its rule. A rule that it has already then holds only if
// the edit proves harmless.
type edit struct {
	change

	// apply makes this edit alone in the old schema, and revert undoes it alone in the new one.
	apply  patch
	revert patch

	// ruleIfBroken replaces the direction's general rule for a break.
	ruleIfBroken finding.Rule

	// inside holds what else changed within the edit, such as text.
	inside []change

	// admitAt is set for a new property that does not count as a break. It points
	// to where the judge lets that property have any value.
	admitAt string
}

// A subject is the value that the schemas at hand describe.
type subject struct {
	// name is what messages call the value, such as filter.tags[]. It is "" for the whole call or result.
	name string

	// inCondition is set below keywords such as if and not. Those only test the
	// value, so the properties that they list are not parameters.
	inCondition bool
}

// member returns the subject for a member of the value.
func (s subject) member(name string) subject {
	if s.name != "" {
		s.name += "."
	}
	s.name += name
	return s
}

// item returns the subject for an item of the value, or for every item if index is "".
func (s subject) item(index string) subject {
	s.name += "[" + index + "]"
	return s
}

func (s subject) asCondition() subject {
	s.inCondition = true
	return s
}
