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
	entries := make([]any, len(tools))
	err := inParallel(len(tools), func(i int) (err error) {
		entries[i], err = entryOf(tools[i], jcs)
		return err
	})
	return entries, err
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

// inParallel does the work for each index below count, on all processors.
// It returns the error of the lowest index, so that every run names the same tool.
func inParallel(count int, work func(index int) error) error {
	const batchSize = 64 // One definition is too little work for a goroutine.
	errs := make([]error, count)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for start := 0; start < count; start += batchSize {
		end := min(start+batchSize, count)
		group.Go(func() error {
			for i := start; i < end; i++ {
				errs[i] = work(i)
			}
			return nil
		})
	}
	_ = group.Wait() // The errors are in errs.
	return cmp.Or(errs...)
}
