package enforce

import (
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/pointer"
	"github.com/ssx-mcp/ssx/internal/schema"
	"github.com/ssx-mcp/ssx/manifest"
)

// A tolerated is what guard asks in addition of a call to a tool that has changed.
// The server may give a meaning to any argument that was not signed, so none may pass.
type tolerated struct {
	// newNames are those of the parameters that the server has added, folded.
	newNames map[string]bool
	// withoutNew is the signed schema, with each new parameter forbidden in its place.
	// That catches a name which another case of a union declares.
	withoutNew lazyChecker
}

func newTolerated(signed manifest.Definition, changes []finding.Finding) *tolerated {
	t := &tolerated{newNames: map[string]bool{}}
	var stricter map[string]any
	for _, change := range changes {
		if change.Rule != finding.ParameterAdded {
			continue
		}
		keys := pointer.Keys(change.Path)
		name := keys[len(keys)-1]
		t.newNames[schema.Fold(name)] = true
		if stricter == nil {
			stricter = deepCopy(map[string]any(signed)).(map[string]any)
		}
		place, _ := pointer.Get(stricter, pointer.Parent(change.Path))
		if properties, ok := place.(map[string]any); ok && properties[name] == nil {
			properties[name] = false
		}
	}
	t.withoutNew = newLazyChecker(stricter["inputSchema"])
	return t
}

// check is for arguments that the signed schema accepts.
func (t *tolerated) check(signed lazyChecker, arguments any) *schema.Misfit {
	if t == nil {
		return nil
	}
	if signed == nil {
		// A tool without a schema declares nothing.
		signed = newLazyChecker(map[string]any{"properties": map[string]any{}})
	}
	checkers, _ := signed() // It has compiled, or it would not have accepted them.
	isNew := func(key string) bool { return t.newNames[schema.Fold(key)] }
	if misfit := checkers[0].CheckDeclared(arguments, isNew); misfit != nil {
		return misfit
	}
	const exactKeys = false
	if misfit := t.withoutNew.check(arguments, exactKeys); misfit != nil {
		// The misfit would name the new parameter, which is not signed.
		return &schema.Misfit{Rule: "the signed schema does not declare one of them in that place"}
	}
	return nil
}
