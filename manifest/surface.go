package manifest

import (
	"cmp"
	"errors"
	"fmt"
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

// fields maps each member of "server" to its field.
func (s *Server) fields() map[string]*string {
	return map[string]*string{"name": &s.Name, "version": &s.Version, "url": &s.URL, "package": &s.Package}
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

// A surfaceList ties a list's name in JSON to its field in a Surface.
type surfaceList struct {
	name  string
	field *[]Definition
}

func (s *Surface) lists() []surfaceList {
	return []surfaceList{
		{name: "tools", field: &s.Tools},
		{name: "prompts", field: &s.Prompts},
		{name: "resourceTemplates", field: &s.Templates},
		{name: "resources", field: &s.Resources},
	}
}

// NewSurface reads the sections that stand in members: tools, which it
// requires, instructions, prompts, resourceTemplates and resources.
func NewSurface(members map[string]any) (*Surface, error) {
	s := new(Surface)
	if v, captured := members["instructions"]; captured {
		text, ok := optionalString(v)
		if !ok {
			return nil, errors.New("/instructions is not a string")
		}
		s.Instructions = &text
	}
	for _, list := range s.lists() {
		if members[list.name] == nil && list.name != "tools" {
			continue
		}
		definitions, err := decodeDefinitions(list.name, members[list.name])
		if err != nil {
			return nil, err
		}
		*list.field = definitions
	}
	return s, nil
}

// decodeDefinitions reads an array of objects. The section is its JSON Pointer, less the first slash.
func decodeDefinitions(section string, v any) ([]Definition, error) {
	items, ok := v.([]any)
	if !ok {
		return nil, fmt.Errorf("/%s is not an array", section)
	}
	// Templates and resources are addressed by URI, so they can do without a name.
	needsName := section == "tools" || section == "prompts"
	list := make([]Definition, len(items))
	for i, item := range items {
		members, ok := item.(map[string]any)
		if !ok {
			return nil, fmt.Errorf("/%s/%d is not an object", section, i)
		}
		name, hasName := members["name"].(string)
		if needsName && !hasName {
			return nil, fmt.Errorf("/%s/%d has no name", section, i)
		}
		_, validDescription := optionalString(members["description"])
		if section == "tools" && !validDescription {
			return nil, fmt.Errorf("/tools/%d (%.80q): the description is not a string", i, name)
		}
		list[i] = members
	}
	return list, nil
}

// optionalString accepts a string, and reads null or a missing member as "".
func optionalString(v any) (text string, ok bool) {
	text, ok = v.(string)
	return text, ok || v == nil
}
