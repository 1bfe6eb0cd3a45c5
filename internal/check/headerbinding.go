package check

import (
	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/manifest"
)

// MisusesHeaders reports whether a tool has an x-mcp-header for which a client must drop it.
func MisusesHeaders(tool manifest.Definition) bool {
	return len(misplacedHeaders(subject{kind: finding.Tool, definition: tool})) > 0
}
