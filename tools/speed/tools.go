//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"

	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/manifest"
	"github.com/ssx-mcp/ssx/scan"
)

// corpus holds captures of real servers. It is optional, and lies beside the repository.
const corpus = "../shared/corpus"

// loadTools returns each distinct tool of the corpus once, or else generated ones.
func loadTools() (tools []manifest.Definition, origin string, err error) {
	// The patterns are well formed, so neither search fails.
	releases, _ := filepath.Glob(filepath.Join(corpus, "*", "*.json"))
	others, _ := filepath.Glob(filepath.Join(corpus, "*.json"))
	if len(releases) == 0 {
		surface, err := scan.File(fixture.Tools(1000, false), scan.Options{})
		return surface.Tools, "generated", err
	}
	seen := map[string]bool{}
	for _, path := range append(releases, others...) {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, "", err
		}
		surface, err := scan.File(data, scan.Options{})
		if err != nil {
			return nil, "", fmt.Errorf("%s: %w", path, err)
		}
		for _, tool := range surface.Tools {
			text, _ := json.Marshal(tool) // It was parsed, so it encodes.
			if !seen[string(text)] && isObject(tool["inputSchema"]) {
				seen[string(text)] = true
				tools = append(tools, tool)
			}
		}
	}
	return tools, "real", nil
}

// isObject leaves out the schemas that MCP forbids, which no policy could be drafted for.
func isObject(schema any) bool {
	members, _ := schema.(map[string]any)
	return members["type"] == "object"
}

// list returns so many tools as JSON, each with a name of its own. They are taken evenly from all that there are.
func (b *bench) list(count int, edit func(manifest.Definition)) []byte {
	tools := make([]manifest.Definition, count)
	step := max(len(b.tools)/count, 1)
	for i := range tools {
		tools[i] = maps.Clone(b.tools[i*step%len(b.tools)])
		tools[i]["name"] = fmt.Sprintf("%.50s_%d", tools[i].Name(), i)
		edit(tools[i])
	}
	text, _ := json.Marshal(tools) // They were parsed, so they encode.
	return text
}

func unchanged(manifest.Definition) {}

// upgraded gives a tool a new description and a new required parameter.
func upgraded(tool manifest.Definition) {
	description, _ := tool["description"].(string)
	tool["description"] = description + " Results are cached for a minute."

	input := maps.Clone(tool["inputSchema"].(map[string]any))
	properties := map[string]any{"tenant": map[string]any{"type": "string"}}
	earlier, _ := input["properties"].(map[string]any)
	maps.Copy(properties, earlier)
	required, _ := input["required"].([]any)
	input["properties"] = properties
	input["required"] = append([]any{"tenant"}, required...)
	tool["inputSchema"] = input
}
