package diff

import (
	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/manifest"
)

const schemaHash = "input_schema_hash"

// comparableTools reduces both sides' tools to what a hash-only side holds.
func comparableTools(baseline, current *manifest.Surface) (before, after []manifest.Definition, gaps []finding.Finding) {
	if !baseline.HashOnly && !current.HashOnly {
		return baseline.Tools, current.Tools, nil
	}
	hashes := map[any]bool{}
	for _, s := range []*manifest.Surface{baseline, current} {
		for _, tool := range s.Tools {
			if hash, ok := tool[schemaHash].(string); ok && s.HashOnly {
				hashes[hash] = true
			}
		}
	}
	if baseline.HashOnly != current.HashOnly {
		gaps = gap("", "whole tools, with their titles, hints and output schemas", current.HashOnly, baseline.HashOnly, true)
	}
	return entries(baseline, hashes), entries(current, hashes), gaps
}

func entries(s *manifest.Surface, known map[any]bool) []manifest.Definition {
	list := make([]manifest.Definition, len(s.Tools))
	for i, tool := range s.Tools {
		description, _ := tool["description"].(string)
		hash := tool[schemaHash]
		if !s.HashOnly {
			hash = hashOf(tool["inputSchema"], known)
		}
		list[i] = manifest.Definition{"name": tool.Name(), "description": description, schemaHash: hash}
	}
	return list
}

// hashOf prefers the encoding that the other side used: Matrix Scroll hashes
// schemas in its own.
func hashOf(schema any, known map[any]bool) string {
	if hash := canon.Digest(encoded(schema)); known[hash] {
		return hash
	}
	text, _ := canon.JCS(schema) // a surface holds only values that encode
	return canon.Digest(text)
}
