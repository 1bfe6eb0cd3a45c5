package manifest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/parallel"
)

// A Surface is what a server offers to an agent. A nil section was not
// captured, which is not the same as an empty one.
type Surface struct {
	Server   Server
	Protocol string // the MCP version that the scan spoke

	Instructions *string
	Tools        []Definition
	Prompts      []Definition
	Templates    []Definition
	Resources    []Definition

	// HashOnly is set for another implementation's manifest. Each tool then has
	// a name, a description and an input_schema_hash, and nothing else.
	HashOnly bool
}

// Server says where a surface came from. A change here is not drift.
type Server struct {
	Name    string // as the server gives it; trust is scoped by it
	Version string
	URL     string // the origin only
	Package string
}

// A Definition is a tool, prompt, template or resource, whole, in the values
// of package canon.
type Definition map[string]any

// Name returns the definition's name, or "" if it has none.
func (d Definition) Name() string {
	name, _ := d["name"].(string)
	return name
}

// Label returns what findings call the definition: its name, or else its address.
func (d Definition) Label() string {
	template, _ := d["uriTemplate"].(string)
	uri, _ := d["uri"].(string)
	return cmp.Or(d.Name(), template, uri)
}

// lists maps each list's name in JSON to its field.
func (s *Surface) lists() map[string]*[]Definition {
	return map[string]*[]Definition{"tools": &s.Tools, "prompts": &s.Prompts, "resourceTemplates": &s.Templates, "resources": &s.Resources}
}

var listNames = []string{"tools", "prompts", "resourceTemplates", "resources"}

// NewSurface reads the sections that stand in members: tools, which it
// requires, instructions, prompts, resourceTemplates and resources.
func NewSurface(members map[string]any) (*Surface, error) {
	s := new(Surface)
	if v, captured := members["instructions"]; captured {
		text, ok := v.(string)
		if !ok && v != nil {
			return nil, errors.New("/instructions is not a string")
		}
		s.Instructions = &text
	}
	for _, name := range listNames {
		if members[name] == nil && name != "tools" {
			continue
		}
		list, err := definitions(name, members[name])
		if err != nil {
			return nil, err
		}
		*s.lists()[name] = list
	}
	return s, nil
}

func definitions(section string, v any) ([]Definition, error) {
	items, ok := v.([]any)
	if !ok {
		return nil, fmt.Errorf("/%s is not an array", section)
	}
	list := make([]Definition, len(items))
	for i, item := range items {
		members, ok := item.(map[string]any)
		if !ok {
			return nil, fmt.Errorf("/%s/%d is not an object", section, i)
		}
		// Templates and resources are addressed by URI, so they can do without.
		if _, named := members["name"].(string); !named && (section == "tools" || section == "prompts") {
			return nil, fmt.Errorf("/%s/%d has no name", section, i)
		}
		if _, text := members["description"].(string); section == "tools" && !text && members["description"] != nil {
			return nil, fmt.Errorf("/tools/%d (%.80q): the description is not a string", i, members["name"])
		}
		list[i] = members
	}
	return list, nil
}

// members returns the surface as a manifest holds it.
func (s *Surface) members() map[string]any {
	members := map[string]any{"tools": []any{}}
	if s.Instructions != nil {
		members["instructions"] = *s.Instructions
	}
	for name, list := range s.lists() {
		if *list != nil {
			members[name] = sorted(*list, "name")
		}
	}
	return members
}

// sorted orders definitions by one member, then by their encoding.
func sorted(list []Definition, by string) []any {
	type keyed struct {
		name    string
		value   any
		encoded []byte
	}
	rows := parallel.Map(list, func(d Definition) keyed {
		name, _ := d[by].(string)
		return keyed{name: name, value: canon.Normalize(map[string]any(d))}
	})
	uses := make(map[string]int, len(rows))
	for _, row := range rows {
		uses[row.name]++
	}
	for i, row := range rows {
		if uses[row.name] > 1 {
			rows[i].encoded, _ = canon.Scroll(row.value) // encoding the manifest reports the error
		}
	}
	slices.SortFunc(rows, func(a, b keyed) int {
		return cmp.Or(cmp.Compare(a.name, b.name), bytes.Compare(a.encoded, b.encoded))
	})
	items := make([]any, len(rows))
	for i, row := range rows {
		items[i] = row.value
	}
	return items
}
