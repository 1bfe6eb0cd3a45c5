package scan

import (
	"encoding/json"

	"github.com/ssx-mcp/ssx/manifest"
)

// serverOf reads a serverInfo object, which may be nil.
func serverOf(info map[string]any) manifest.Server {
	return manifest.Server{Name: textOf(info["name"]), Version: textOf(info["version"])}
}

// textOf accepts a number too, since some servers give their version as one.
func textOf(v any) string {
	switch v := v.(type) {
	case string:
		return v
	case json.Number:
		return v.String()
	}
	return ""
}
