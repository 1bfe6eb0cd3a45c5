package document

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/ssx-mcp/ssx/internal/pointer"
)

// A Problem is one way in which a document misses its shape.
type Problem struct {
	// Doc is the member at fault.
	Doc     Doc
	Message string
}

func (p Problem) Error() string {
	return p.Doc.Place() + ": " + p.Message
}

// Check returns the document's problems, each with its member's name.
func (d Doc) Check(shape Shape) []Problem {
	var problems []Problem
	shape(d.Value, "", func(at, problem string) {
		member := cmp.Or(strings.Join(pointer.Keys(at), "."), "it")
		problems = append(problems, Problem{Doc: d.Get(at), Message: member + " " + problem})
	})
	return problems
}

const mostProblemsShown = 10

// Join makes one error of the first few problems, or returns nil.
func Join(problems []Problem) error {
	var errs []error
	for i, problem := range problems {
		if i == mostProblemsShown {
			errs = append(errs, fmt.Errorf("and %d more", len(problems)-i))
			break
		}
		errs = append(errs, problem)
	}
	return errors.Join(errs...)
}
