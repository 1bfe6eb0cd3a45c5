package proxy

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
)

// argumentHeaders copies the arguments that the schema marks with x-mcp-header
// into HTTP headers, which a modern server requires.
func argumentHeaders(schema, arguments any) http.Header {
	header := http.Header{}
	addArgumentHeaders(header, object(schema), arguments)
	return header
}

func addArgumentHeaders(header http.Header, schema map[string]any, value any) {
	if name := text(schema["x-mcp-header"]); name != "" && value != nil {
		header.Set("Mcp-Param-"+name, encodeHeaderValue(fmt.Sprint(value)))
	}
	properties := object(schema["properties"])
	for key, member := range object(value) {
		addArgumentHeaders(header, object(properties[key]), member)
	}
}

// encodeHeaderValue uses MCP's base64 form for a value that would not arrive as it is.
func encodeHeaderValue(value string) string {
	const prefix = "=?base64?"
	unprintable := strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' })
	if unprintable || strings.TrimSpace(value) != value || strings.HasPrefix(value, prefix) {
		return prefix + base64.StdEncoding.EncodeToString([]byte(value)) + "?="
	}
	return value
}
