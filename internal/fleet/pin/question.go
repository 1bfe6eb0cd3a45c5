package pin

import (
	"strings"

	"github.com/ssx-mcp/ssx/internal/review"
)

// The ways in which consent can be missing.
const (
	errDeclined    = review.Refusal("nothing new is pinned")
	ErrNobodyToAsk = review.Refusal("it is not pinned, because there is no terminal to ask on")
)

// An Answer is what a person says to a question.
type Answer int

// The answers.
const (
	No Answer = iota
	Yes
	// All is yes, also to the later questions of the same kind.
	All
)

// A questionKind groups the questions that one answer may settle.
type questionKind int

const (
	// A question about a doubt is never settled along with others.
	aboutDoubt questionKind = iota
	aboutLaunch
	aboutSurface
	aboutNewTool
)

type question struct {
	text string
	kind questionKind
}

// canAsk reports whether a person is there to answer.
func (r *Run) canAsk() bool {
	return !r.options.Yes && r.options.Console.Ask != nil
}

// ask puts a question to the person, unless an earlier answer has settled it.
func (r *Run) ask(q question) bool {
	if r.agreedToAll[q.kind] {
		return true
	}
	mayBeAll := q.kind != aboutDoubt
	answer := r.options.Console.Ask(q.text, mayBeAll)
	r.agreedToAll[q.kind] = mayBeAll && answer == All
	return answer == Yes || r.agreedToAll[q.kind]
}

// agree gets the user's agreement, whether it was given beforehand or is given now.
func (r *Run) agree(q question) error {
	switch {
	case r.options.Yes:
		return nil
	case !r.canAsk():
		return ErrNobodyToAsk
	case !r.ask(q):
		return errDeclined
	}
	return nil
}

// groupBy puts drafts with the same key together, in the order of their first ones.
func groupBy(drafts []*draft, key func(*draft) string) [][]*draft {
	var groups [][]*draft
	indexOf := map[string]int{}
	for _, d := range drafts {
		k := key(d)
		i, isKnown := indexOf[k]
		if !isKnown {
			i = len(groups)
			indexOf[k] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], d)
	}
	return groups
}

func namesOf(group []*draft) string {
	var names []string
	for _, d := range group {
		names = append(names, d.server.Name)
	}
	return joinWithAnd(names)
}

func joinWithAnd(items []string) string {
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
