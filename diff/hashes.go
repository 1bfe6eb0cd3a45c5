package diff

import (
	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/manifest"
)

// schemaHashKey is the member that a hash-only tool has in place of its input schema.
const schemaHashKey = "input_schema_hash"

// compareHashedTools compares tools where one side or both are hash-only. It
// reduces both sides to a name, a description and a hash for each tool.
func compareHashedTools(baseline, current *manifest.Surface) []finding.Finding {
	wholeTools := gap{
		part:       "whole tools, with their titles, hints and output schemas",
		inBaseline: !baseline.HashOnly,
		inCurrent:  !current.HashOnly,
		hasContent: true,
	}
	stated := statedHashes(baseline, current)
	before := hashedTools(baseline, stated)
	after := hashedTools(current, stated)
	return append(wholeTools.findings(), compareLists(finding.Tool, before, after, compareHashedMember)...)
}

// compareHashedMember is compareMember for the tools that hashedTools returns.
func compareHashedMember(kind finding.Kind, key string, before, after any) []change {
	if key != schemaHashKey {
		return compareMember(kind, key, before, after)
	}
	c := change{path: "/inputSchema", before: before, after: after}
	return []change{c.as(finding.SchemaUndecided, "the input schema changed, and a hash cannot say how")}
}

// statedHashes returns the schema hashes of the surfaces that are hash-only.
func statedHashes(surfaces ...*manifest.Surface) map[string]bool {
	hashes := map[string]bool{}
	for _, s := range surfaces {
		if !s.HashOnly {
			continue
		}
		for _, tool := range s.Tools {
			if hash, ok := tool[schemaHashKey].(string); ok {
				hashes[hash] = true
			}
		}
	}
	return hashes
}

// hashedTools returns the tools as a hash-only manifest would hold them.
func hashedTools(s *manifest.Surface, stated map[string]bool) []manifest.Definition {
	tools := make([]manifest.Definition, len(s.Tools))
	for i, tool := range s.Tools {
		description, _ := tool["description"].(string)
		hash := tool[schemaHashKey]
		if !s.HashOnly {
			hash = hashSchema(tool["inputSchema"], stated)
		}
		tools[i] = manifest.Definition{"name": tool.Name(), "description": description, schemaHashKey: hash}
	}
	return tools
}

// hashSchema hashes a schema as the other side did. Matrix Scroll uses its own
// encoding, so that one counts where it gives a stated hash, and JCS otherwise.
func hashSchema(schema any, stated map[string]bool) string {
	scrollHash := canon.Digest(scrollEncoding(schema))
	if stated[scrollHash] {
		return scrollHash
	}
	text, _ := canon.JCS(schema) // A surface holds only values that encode.
	return canon.Digest(text)
}
