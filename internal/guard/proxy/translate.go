package proxy

import (
	"crypto/rand"
	"encoding/json"
	"maps"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ssx-mcp/ssx/finding"
	"github.com/ssx-mcp/ssx/internal/guard/enforce"
)

// Logging is deprecated in the modern protocol, but older peers still use it.
const logLevelKey = "io.modelcontextprotocol/logLevel"

// sameProtocol reports whether both sides are modern, or both legacy. Legacy versions need no translation.
func (g *guard) sameProtocol(c *connection) bool { return g.client.isModern() == c.Modern() }

// paramsForServer adds or drops what only the modern protocol has.
func (g *guard) paramsForServer(c *connection, params map[string]any) map[string]any {
	clientIsModern := g.client.isModern()
	if !clientIsModern && !c.Modern() {
		return copyObject(params)
	}
	meta := copyObject(object(params["_meta"]))
	switch {
	case !c.Modern():
		delete(meta, mcp.MetaKeyProtocolVersion)
		delete(meta, mcp.MetaKeyClientInfo)
		delete(meta, mcp.MetaKeyClientCapabilities)
		delete(meta, logLevelKey)
	case clientIsModern:
		if capabilities := object(meta[mcp.MetaKeyClientCapabilities]); capabilities != nil {
			meta[mcp.MetaKeyClientCapabilities] = declaredCapabilities(capabilities, clientIsModern)
		}
	default:
		maps.Copy(meta, c.RequestMeta())
		if level := g.settings.level(); level != "" {
			meta[logLevelKey] = level
		}
	}
	return with(params, "_meta", meta)
}

// listForClient puts tools in a form that a legacy client accepts.
func (g *guard) listForClient(l *list, items []any) []any {
	if g.client.isModern() || l.kind != finding.Tool {
		return items
	}
	converted := make([]any, len(items))
	for i, item := range items {
		converted[i] = enforce.ForLegacyClient(object(item))
	}
	return converted
}

// questionForLegacyClient adds the id that the modern protocol has dropped from a URL elicitation.
func questionForLegacyClient(method string, params map[string]any) map[string]any {
	if method == "elicitation/create" && params["mode"] == "url" && params["elicitationId"] == nil {
		return with(params, "elicitationId", rand.Text())
	}
	return params
}

// resultForClient leaves a result's text alone where both sides speak alike.
func (x *exchange) resultForClient(raw json.RawMessage) (any, *jsonrpc.Error) {
	if x.sameProtocol(x.server) && len(raw) > 0 {
		return raw, nil
	}
	result, err := parseResult(raw)
	if err != nil {
		return nil, err
	}
	return x.translateResult(result), nil
}

// translateResult puts a whole result in the client's protocol.
func (x *exchange) translateResult(result map[string]any) map[string]any {
	return x.completeResult(x.method, without(result, "resultType"))
}

// completeResult adds what a modern client needs in a result.
func (g *guard) completeResult(method string, result map[string]any) map[string]any {
	if !g.client.isModern() {
		return result
	}
	result["resultType"] = "complete"
	if strings.HasSuffix(method, "/list") || method == "resources/read" || method == "server/discover" {
		// A client that cached the result would not see a change.
		result["ttlMs"] = 0
		result["cacheScope"] = "private"
	}
	return result
}
