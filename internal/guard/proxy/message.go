package proxy

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/ssx-mcp/ssx/internal/longarray"
	"github.com/ssx-mcp/ssx/internal/schema"
)

// A message is a request or a notification of the client. The server never gets
// its text, only what guard read in it, so the two cannot read it differently.
type message struct {
	id     any
	method string
	params map[string]any
}

func (m message) isNotification() bool { return m.id == nil }

func (m message) meta() map[string]any { return object(m.params["_meta"]) }

// Guard's decisions rest on these keys. Many parsers ignore case, so a key that
// differs from one of them only in case could mean something else to a peer.
var (
	envelopeKeys = []string{"jsonrpc", "id", "method", "params", "result", "error"}
	paramKeys    = []string{
		"name", "arguments", "uri", "ref", "task", "taskId", "_meta", "inputResponses", "requestState",
	}
	refKeys    = []string{"type", "name", "uri"}
	resultKeys = []string{"resultType", "structuredContent", "isError", "task", "inputRequests"}
	taskKeys   = []string{"taskId", "status", "result", "inputRequests"}
)

// keyInWrongCase returns a key that differs only in case from a known one, or "".
func keyInWrongCase(members map[string]any, known []string) string {
	for key := range members {
		if !slices.Contains(known, key) && containsFold(known, key) {
			return key
		}
	}
	return ""
}

func containsFold(names []string, name string) bool {
	folded := schema.Fold(name)
	return slices.ContainsFunc(names, func(other string) bool { return schema.Fold(other) == folded })
}

func isResponse(envelope map[string]any) bool {
	return envelope["method"] == nil && envelope["id"] != nil
}

// checkEnvelope refuses what is not a JSON-RPC message, or could be read in two ways.
func checkEnvelope(envelope map[string]any) *jsonrpc.Error {
	params := object(envelope["params"])
	key := cmp.Or(
		keyInWrongCase(envelope, envelopeKeys),
		keyInWrongCase(params, paramKeys),
		keyInWrongCase(object(params["ref"]), refKeys),
	)
	if key != "" {
		return ownError(jsonrpc.CodeInvalidRequest, fmt.Sprintf("the key %.40q is in the wrong case", key))
	}

	id := envelope["id"]
	_, idIsNumber := id.(json.Number)
	validID := id == nil || idIsNumber || text(id) != ""
	validMethod := text(envelope["method"]) != "" || isResponse(envelope)
	validParams := envelope["params"] == nil || params != nil
	if !validID || !validMethod || !validParams {
		return ownError(jsonrpc.CodeInvalidRequest, "not a JSON-RPC message of MCP")
	}
	return nil
}

// sliceSize is about how many bytes of a long array are parsed at a time.
const sliceSize = 64 << 10

// parseResult reads a result of the server, and refuses one that could be read in two ways.
// Long arrays in its structuredContent stay text, which only a schema's checker looks into.
func parseResult(raw json.RawMessage) (map[string]any, *jsonrpc.Error) {
	value, err := longarray.Parse(raw, "structuredContent", sliceSize)
	result := object(value)
	if err != nil || result == nil || keyInWrongCase(result, resultKeys) != "" {
		const why = "the request ran, but its result is malformed or could be read in two ways"
		return nil, ownError(jsonrpc.CodeInternalError, why)
	}
	return result, nil
}
