package manifest

import (
	"fmt"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/parallel"
)

// A jcsFunc writes a value in JCS.
type jcsFunc func(v any) ([]byte, error)

// entriesOf returns the member "tools" for these definitions. It hashes their schemas in parallel.
func entriesOf(tools []Definition, jcs jcsFunc) ([]any, error) {
	type result struct {
		entry map[string]any
		err   error
	}
	results := parallel.Map(tools, func(tool Definition) result {
		entry, err := entryOf(tool, jcs)
		return result{entry: entry, err: err}
	})
	entries := make([]any, len(tools))
	for i, r := range results {
		if r.err != nil {
			return nil, r.err
		}
		entries[i] = r.entry
	}
	return entries, nil
}

func entryOf(tool Definition, jcs jcsFunc) (map[string]any, error) {
	schema, err := jcs(tool["inputSchema"])
	if err != nil {
		return nil, fmt.Errorf("tool %.80q: %w", tool.Name(), err)
	}
	description, _ := tool["description"].(string)
	return map[string]any{
		"name":              tool.Name(),
		"description":       description,
		"input_schema_hash": canon.Digest(schema),
	}, nil
}

func surfaceHash(entries any) (string, error) {
	encoded, err := canon.Scroll(entries)
	if err != nil {
		return "", err
	}
	return canon.Digest(encoded), nil
}
