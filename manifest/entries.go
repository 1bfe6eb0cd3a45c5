package manifest

import (
	"cmp"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/ssx-mcp/ssx/canon"
)

// A jcsFunc writes a value in JCS.
type jcsFunc func(v any) ([]byte, error)

// entriesOf returns the member "tools" for these definitions. It hashes their schemas in parallel.
func entriesOf(tools []Definition, jcs jcsFunc) ([]any, error) {
	const batchSize = 64 // One schema is too little work for a goroutine.
	entries := make([]any, len(tools))
	errs := make([]error, len(tools))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for start := 0; start < len(tools); start += batchSize {
		end := min(start+batchSize, len(tools))
		group.Go(func() error {
			for i := start; i < end; i++ {
				entries[i], errs[i] = entryOf(tools[i], jcs)
			}
			return nil
		})
	}
	// The errors are kept by index, so that every run names the same tool.
	_ = group.Wait()
	return entries, cmp.Or(errs...)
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
