package enforce

import (
	"maps"
	"strings"

	"github.com/ssx-mcp/ssx/internal/schema"
)

// Before 2026-07-28 a structured result must be an object. The TypeScript SDK puts
// any other under this key, and guard does the same, so that a client sees one form.
const wrapperKey = "result"

// ForLegacyClient returns a tool's definition in a form that a client before
// 2026-07-28 accepts. One definition in another form would cost it the whole list.
func ForLegacyClient(definition map[string]any) map[string]any {
	converted := maps.Clone(definition)
	// Guard refuses arguments that are no object, so this changes nothing of what is accepted.
	input := map[string]any{}
	signedInput, _ := definition["inputSchema"].(map[string]any)
	maps.Copy(input, signedInput)
	input["type"] = "object"
	converted["inputSchema"] = withObjectsForProperties(input)

	output := definition["outputSchema"]
	if output == nil {
		delete(converted, "outputSchema")
		return converted
	}
	// The client compiles this schema as it lists, and a missing target fails that.
	output = withMissingTargets(output, true)
	if needsWrapping(output) {
		output = wrapSchema(output)
	}
	converted["outputSchema"] = withObjectsForProperties(output.(map[string]any))
	return converted
}

// ResultForLegacyClient returns a structured result in the form that [ForLegacyClient] announces.
func (t *Tool) ResultForLegacyClient(structured any) any {
	_, isObject := structured.(map[string]any)
	if isObject && !needsWrapping(t.decision.Tool["outputSchema"]) {
		return structured
	}
	return map[string]any{wrapperKey: structured}
}

// withObjectsForProperties spells out each property's schema that is only true or false.
func withObjectsForProperties(root map[string]any) map[string]any {
	properties, ok := root["properties"].(map[string]any)
	if !ok {
		return root
	}
	properties = maps.Clone(properties)
	for name, property := range properties {
		switch property {
		case true:
			properties[name] = map[string]any{}
		case false:
			properties[name] = map[string]any{"not": map[string]any{}}
		}
	}
	root = maps.Clone(root)
	root["properties"] = properties
	return root
}

func needsWrapping(outputSchema any) bool {
	root, _ := outputSchema.(map[string]any)
	return outputSchema != nil && root["type"] != "object"
}

// wrapSchema returns the schema of an object that holds a value of the given schema.
func wrapSchema(inner any) map[string]any {
	inner = deepCopy(inner)
	moveReferences(schema.NewDocument(inner), inner)
	wrapper := map[string]any{
		"type":       "object",
		"properties": map[string]any{wrapperKey: inner},
		"required":   []any{wrapperKey},
	}
	root, _ := inner.(map[string]any)
	if dialect, ok := root["$schema"].(string); ok {
		wrapper["$schema"] = dialect
	}
	return wrapper
}

// moveReferences makes the pointers in a schema start from its wrapper. Those
// below an $id start from there, and so stay.
func moveReferences(doc *schema.Document, v any) {
	members, _ := v.(map[string]any)
	if id, ok := members["$id"].(string); ok && !strings.HasPrefix(id, "#") {
		return
	}
	for keyword, value := range members {
		ref, _ := value.(string)
		if isReference(keyword) && (ref == "#" || strings.HasPrefix(ref, "#/")) {
			members[keyword] = "#/properties/" + wrapperKey + ref[1:]
		}
		for _, sub := range doc.Subschemas(keyword, value) {
			moveReferences(doc, sub)
		}
	}
}
