package enforce

import (
	"sync"

	"github.com/ssx-mcp/ssx/internal/schema"
)

// A lazyChecker compiles its schema on first use, since most tools are never
// called. It is nil where there is no schema.
//
// A value must pass each of its checkers. There are two for a schema in which a
// reference has no target: one takes that target to accept everything, and one
// nothing. So only a value whose verdict rests on the reference is refused.
type lazyChecker func() ([]*schema.Checker, error)

func newLazyChecker(root any) lazyChecker {
	if root == nil {
		return nil
	}
	return sync.OnceValues(func() ([]*schema.Checker, error) { return compile(root) })
}

func compile(root any) ([]*schema.Checker, error) {
	variants := []any{root}
	if len(brokenReferences(root)) > 0 {
		variants = []any{withMissingTargets(root, true), withMissingTargets(root, false)}
	}
	var checkers []*schema.Checker
	for _, variant := range variants {
		checker, err := schema.NewChecker(variant)
		if err != nil {
			return nil, err
		}
		checkers = append(checkers, checker)
	}
	return checkers, nil
}

// check fails closed: no value fits a schema that cannot be compiled.
func (c lazyChecker) check(value any, exactKeys bool) *schema.Misfit {
	if c == nil {
		return nil
	}
	checkers, err := c()
	if err != nil {
		return &schema.Misfit{Rule: "the schema cannot be used: " + err.Error()}
	}
	var misfits []*schema.Misfit
	for _, checker := range checkers {
		if misfit := checker.Check(value, exactKeys); misfit != nil {
			misfits = append(misfits, misfit)
		}
	}
	switch len(misfits) {
	case 0:
		return nil
	case len(checkers):
		return misfits[0]
	}
	return &schema.Misfit{Rule: "it reaches a $ref whose target is not in the schema"}
}

// A reference is one keyword of a subschema.
type reference struct {
	subschema map[string]any
	keyword   string
}

func isReference(keyword string) bool { return keyword == "$ref" || keyword == "$dynamicRef" }

// withMissingTargets returns a copy of a schema in which every missing target accepts everything, or nothing.
func withMissingTargets(root any, accept bool) any {
	root = deepCopy(root)
	for _, ref := range brokenReferences(root) {
		delete(ref.subschema, ref.keyword)
		if !accept {
			ref.subschema["not"] = map[string]any{}
		}
	}
	return root
}

// brokenReferences returns the references whose target is missing, or outside the schema.
func brokenReferences(root any) []reference {
	search := referenceSearch{doc: schema.NewDocument(root), visited: map[string]bool{}}
	search.visit("", root)
	return search.broken
}

// A referenceSearch goes through every subschema, and through what each refers to.
type referenceSearch struct {
	doc     *schema.Document
	visited map[string]bool
	broken  []reference
}

func (s *referenceSearch) visit(at string, v any) {
	members, isObject := v.(map[string]any)
	if !isObject || s.visited[at] {
		return
	}
	s.visited[at] = true
	for keyword, value := range members {
		for step, sub := range s.doc.Subschemas(keyword, value) {
			s.visit(at+step, sub)
		}
		address, isText := value.(string)
		if !isText || !isReference(keyword) {
			continue
		}
		if targetAt, target, found := s.doc.Resolve(at, address); found {
			s.visit(targetAt, target)
		} else {
			s.broken = append(s.broken, reference{subschema: members, keyword: keyword})
		}
	}
}

// deepCopy copies a JSON value, so that no signed one is changed.
func deepCopy(v any) any {
	switch v := v.(type) {
	case map[string]any:
		copied := make(map[string]any, len(v))
		for key, member := range v {
			copied[key] = deepCopy(member)
		}
		return copied
	case []any:
		copied := make([]any, len(v))
		for i, item := range v {
			copied[i] = deepCopy(item)
		}
		return copied
	}
	return v
}
