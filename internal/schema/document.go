package schema

import "github.com/ssx-mcp/ssx/internal/pointer"

// A Document is a whole schema, in which references resolve. Nothing outside
// it is ever loaded. A place in it is named by a JSON Pointer.
type Document struct {
	Root any
	Work int // how many schemas Reach has read, for callers that bound their work

	draft      draft
	index      *addressIndex // built for the first reference
	outsideRef string        // the place of a reference that leaves the document, once it is compiled

	mendedCopy   *Document    // made for the first comparison
	recordsFlaws bool         // whether this is such a copy, in which flawsKey has a meaning
	flaws        []mendedFlaw // in such a copy, those of the original
}

// NewDocument wraps a schema that canon.Parse has read.
func NewDocument(root any) *Document {
	return &Document{Root: root, draft: draftOf(root)}
}

// Resolve returns the pointer and the value that a reference at a place names,
// unless that is missing or outside the document.
func (d *Document) Resolve(at, ref string) (target string, value any, ok bool) {
	target, inside := d.locate(at, ref)
	if !inside {
		return "", nil, false
	}
	value, ok = pointer.Get(d.Root, target)
	return target, value, ok
}

// A place is a subschema with its pointer.
type place struct {
	at     string
	schema any
}

// Reach returns the targets of the references that the schema at a place
// uses, directly or through others, by pointer.
func (d *Document) Reach(at string, schema any) map[string]any {
	targets := map[string]any{}
	queue := []place{{at: at, schema: schema}}
	for len(queue) > 0 {
		current := queue[0]
		queue = queue[1:]
		d.Work++

		members, _ := current.schema.(map[string]any)
		for name, value := range members {
			ref, isText := value.(string)
			if isText && isReference(name) {
				added := d.addTargets(targets, current.at, name, ref)
				queue = append(queue, added...)
			} else if d.Role(name) != Definitions {
				for step, sub := range d.Subschemas(name, value) {
					queue = append(queue, place{at: current.at + step, schema: sub})
				}
			}
		}
	}
	return targets
}

func isReference(keyword string) bool {
	return keyword == "$ref" || keyword == "$dynamicRef" || keyword == "$recursiveRef"
}

// addTargets adds what one reference may mean to targets, and returns those that are new.
func (d *Document) addTargets(targets map[string]any, at, keyword, ref string) []place {
	var added []place
	for _, target := range d.possibleTargets(at, keyword, ref) {
		schema, _ := pointer.Get(d.Root, target)
		if schema != nil && targets[target] == nil {
			targets[target] = schema
			added = append(added, place{at: target, schema: schema})
		}
	}
	return added
}
