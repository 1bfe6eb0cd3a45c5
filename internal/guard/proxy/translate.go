package proxy

import (
	"encoding/json"
	"maps"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Logging is deprecated in the modern protocol, but older peers still use it.
const logLevelKey = "io.modelcontextprotocol/logLevel"

// sameProtocol reports whether both sides are modern, or both legacy. Legacy versions need no translation.
func (g *guard) sameProtocol() bool { return g.clientIsModern == g.upstream.Modern() }

// paramsForServer adds or drops what only the modern protocol has.
func (g *guard) paramsForServer(params map[string]any) map[string]any {
	if g.sameProtocol() {
		return copyObject(params)
	}
	meta := copyObject(object(params["_meta"]))
	if g.clientIsModern {
		delete(meta, mcp.MetaKeyProtocolVersion)
		delete(meta, mcp.MetaKeyClientInfo)
		delete(meta, mcp.MetaKeyClientCapabilities)
		delete(meta, logLevelKey)
	} else {
		maps.Copy(meta, g.upstream.RequestMeta())
		if level := g.logLevel.Load(); level != nil {
			meta[logLevelKey] = level
		}
	}
	return with(params, "_meta", meta)
}

// resultForClient leaves a result's text alone where both sides speak alike.
func (x *exchange) resultForClient(raw json.RawMessage) (any, *jsonrpc.Error) {
	if x.sameProtocol() && len(raw) > 0 {
		return raw, nil
	}
	result, err := parseResult(raw)
	if err != nil {
		return nil, err
	}
	delete(result, "resultType")
	return x.completeResult(x.method, result), nil
}

// completeResult adds what a modern client needs in a result.
func (g *guard) completeResult(method string, result map[string]any) map[string]any {
	if !g.clientIsModern {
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
