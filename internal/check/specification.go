package check

import (
	"errors"
	"fmt"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/policy/formats"
	"github.com/ssx-mcp/ssx/internal/schema"
)

// badName only warns of an unusual name, because the specification merely advises against one.
func badName(s subject) []finding.Finding {
	if s.definition.Name() == "" {
		return s.only(finding.ToolInvalid, "/name", "the name is empty")
	}
	if !formats.IsName(formats.BareName(s.definition)) {
		const message = "a name should be at most 128 of A-Za-z0-9_.-, and some clients refuse others"
		return s.only(finding.ToolUnportable, "/name", message)
	}
	return nil
}

// sharedName reports a name once, at its second use.
func sharedName(s subject) []finding.Finding {
	if s.namesakes != 1 {
		return nil
	}
	return s.only(finding.NameShared, "/name", fmt.Sprintf("several %ss have this name", s.kind))
}

var ruleForFlaw = map[schema.FlawKind]finding.Rule{
	schema.Invalid:  finding.ToolInvalid,
	schema.Foreign:  finding.ToolUnportable,
	schema.TooLarge: finding.SchemaUndecided,
}

// flawedSchema returns the check that one of a tool's members is a valid JSON Schema.
func flawedSchema(member string) func(subject) []finding.Finding {
	return func(s subject) []finding.Finding {
		root, ok := s.definition[member].(map[string]any)
		if !ok {
			return nil
		}
		err := schema.NewDocument(root).Vet()
		flaw, ok := errors.AsType[*schema.Flaw](err)
		if !ok {
			return nil
		}
		return s.only(ruleForFlaw[flaw.Kind], "/"+member+flaw.At, member+" "+flaw.Error())
	}
}

// anyOutputSince is the first revision of MCP in which a result may be of any type.
const anyOutputSince = "2026-07-28"

// outputNotObject reports an output schema that the server's revision of MCP does not allow.
func outputNotObject(s subject) []finding.Finding {
	root, ok := s.definition["outputSchema"].(map[string]any)
	if !ok || root["type"] == "object" || s.surface.Protocol >= anyOutputSince {
		return nil
	}
	const path = "/outputSchema/type"
	if s.surface.Protocol == "" {
		// A file does not say which revision its server speaks, so this is only a warning.
		const message = "outputSchema.type is not object, which clients require before MCP " + anyOutputSince
		return s.only(finding.ToolUnportable, path, message)
	}
	return s.only(finding.ToolInvalid, path, "outputSchema.type must be object before MCP "+anyOutputSince)
}
