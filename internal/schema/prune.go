package schema

// A pruner copies a plainly valid schema, less all that cannot bear on one value.
// The validator takes far longer to compile a schema than to apply it, and a witness reaches little of a large one.
type pruner struct {
	root map[string]any
	// keys are those of the value, at any depth.
	keys map[string]bool
	// reached has the pruned copies of the root's definitions that are referred to, by section and name.
	reached map[string]map[string]any
}

// prunedFor returns a schema that accepts the value if the document does, and rejects it if not.
// The document must be plainly valid.
func (d *Document) prunedFor(value any) any {
	root, isObject := d.Root.(map[string]any)
	if !isObject {
		return d.Root
	}
	p := pruner{root: root, keys: map[string]bool{}, reached: map[string]map[string]any{}}
	p.noteKeys(value)
	pruned := p.schema(root).(map[string]any)
	for section, definitions := range p.reached {
		pruned[section] = definitions
	}
	if dialect := root["$schema"]; dialect != nil {
		pruned["$schema"] = dialect
	}
	return pruned
}

func (p *pruner) noteKeys(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			p.noteKeys(item)
		}
	case map[string]any:
		for key, member := range value {
			p.keys[key] = true
			p.noteKeys(member)
		}
	}
}

func (p *pruner) schema(schema any) any {
	members, isObject := schema.(map[string]any)
	if !isObject {
		return schema
	}
	kept := map[string]any{}
	for keyword, value := range members {
		switch keyword {
		case "title", "description", "default", "examples", "format", "$schema", "$defs", "definitions":
		case "properties":
			kept[keyword] = p.properties(value.(map[string]any))
		case "items", "additionalProperties", "propertyNames", "not":
			kept[keyword] = p.schema(value)
		case "allOf", "anyOf", "oneOf":
			kept[keyword] = p.schemas(value.([]any))
		case "$ref":
			kept[keyword] = value
			p.reach(value.(string))
		default:
			kept[keyword] = value
		}
	}
	return kept
}

// properties drops those that the value has nowhere.
func (p *pruner) properties(schemas map[string]any) map[string]any {
	kept := map[string]any{}
	for name, schema := range schemas {
		if p.keys[name] {
			kept[name] = p.schema(schema)
		}
	}
	return kept
}

func (p *pruner) schemas(list []any) []any {
	kept := make([]any, len(list))
	for i, schema := range list {
		kept[i] = p.schema(schema)
	}
	return kept
}

func (p *pruner) reach(ref string) {
	match := definitionRef().FindStringSubmatch(ref)
	section, name := match[1], match[2]
	if p.reached[section] == nil {
		p.reached[section] = map[string]any{}
	}
	if p.reached[section][name] != nil {
		return
	}
	p.reached[section][name] = true // This ends a cycle of references.
	p.reached[section][name] = p.schema(p.root[section].(map[string]any)[name])
}
