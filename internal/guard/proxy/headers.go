package proxy

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/ssx-mcp/ssx/internal/guard/enforce"
)

// callHeaders copies the arguments that the schema marks with x-mcp-header
// into HTTP headers, which a modern server requires.
func (x *exchange) callHeaders(tool *enforce.Tool) http.Header {
	if !x.server.ModernHTTP() {
		return nil
	}
	header := http.Header{}
	addArgumentHeaders(header, object(tool.InputSchema()), x.arguments())
	return header
}

// taskHeaders lets a balancer send a request about a task to the node that has it. It is nil for other requests.
func taskHeaders(c *connection, method string, params map[string]any) http.Header {
	if !c.ModernHTTP() || !strings.HasPrefix(method, "tasks/") {
		return nil
	}
	return http.Header{"Mcp-Name": {encodeHeaderValue(text(params["taskId"]))}}
}

// headerText writes a whole number in plain digits, however the client spelled it.
func headerText(value any) string {
	if number, ok := value.(json.Number); ok && strings.ContainsAny(number.String(), ".eE") {
		rounded, _ := number.Float64()
		return strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

func addArgumentHeaders(header http.Header, schema map[string]any, value any) {
	if name := text(schema["x-mcp-header"]); name != "" && value != nil {
		header.Set("Mcp-Param-"+name, encodeHeaderValue(headerText(value)))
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
