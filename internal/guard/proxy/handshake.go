package proxy

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// awaitFirstRequest waits for the request that says which protocol the client speaks.
func (g *guard) awaitFirstRequest(ctx context.Context) (message, bool) {
	for {
		select {
		case <-ctx.Done():
			return message{}, false
		case m, ok := <-g.client.messages:
			if !ok {
				return message{}, false
			}
			if m.isNotification() {
				continue
			}
			if m.method == "initialize" || m.meta()[mcp.MetaKeyProtocolVersion] == mcpclient.ModernVersion {
				return m, true
			}
			g.answerBeforeHandshake(m)
		}
	}
}

// answerBeforeHandshake serves a request while no server is running yet.
func (g *guard) answerBeforeHandshake(m message) {
	version := m.meta()[mcp.MetaKeyProtocolVersion]
	switch {
	case m.method == "ping":
		g.client.reply(m.id, struct{}{})
	case version != nil:
		versions := map[string]any{"supported": []string{mcpclient.ModernVersion}, "requested": version}
		data, _ := json.Marshal(versions) // The version was parsed, so it encodes.
		g.client.fail(m.id, &jsonrpc.Error{
			Code:    mcp.CodeUnsupportedProtocolVersion,
			Message: "unsupported protocol version",
			Data:    data,
		})
	default:
		g.client.fail(m.id, ownError(jsonrpc.CodeInvalidRequest, "send initialize first"))
	}
}

// meetClient notes what the first request says about the client, and returns
// how guard introduces itself to the server. It passes for that client, so that
// the server shows what it would show it.
func (g *guard) meetClient(first message) mcpclient.Client {
	standIn := mcpclient.Client{
		Warn:      g.config.Say,
		Handshake: g.config.Timeout,
		Receive:   g.receive,
		ListLimit: func() int { return g.rules().Approval().ListLimit },
	}
	g.clientIsModern = first.method != "initialize"
	if g.clientIsModern {
		g.clientCapabilities = object(first.meta()[mcp.MetaKeyClientCapabilities])
		standIn.Info = first.meta()[mcp.MetaKeyClientInfo]
		standIn.Version = mcpclient.ModernVersion
	} else {
		g.clientCapabilities = object(first.params["capabilities"])
		standIn.Info = first.params["clientInfo"]
		standIn.Version = mcpclient.LegacyVersion(text(first.params["protocolVersion"]))
	}
	standIn.Capabilities = copyObject(g.clientCapabilities)
	if standIn.Info == nil {
		standIn.Info = map[string]any{"name": "ssx guard", "version": "1"}
	}
	return standIn
}

// greeting answers initialize and server/discover, with none of the server's unsigned words.
func (g *guard) greeting(m message) map[string]any {
	result := map[string]any{"capabilities": g.offeredCapabilities()}
	if instructions := g.instructions(); instructions != "" {
		result["instructions"] = instructions
	}
	signed := g.rules().Approval().Signed.Server
	info := map[string]any{"name": cmp.Or(signed.Name, "ssx guard"), "version": cmp.Or(signed.Version, "0")}
	if m.method == "initialize" {
		result["protocolVersion"] = mcpclient.LegacyVersion(text(m.params["protocolVersion"]))
		result["serverInfo"] = info
	} else {
		result["supportedVersions"] = []string{mcpclient.ModernVersion}
		result["_meta"] = map[string]any{mcp.MetaKeyServerInfo: info}
	}
	return g.completeResult(m.method, result)
}

// offeredCapabilities are the server's, except that guard can change every list.
func (g *guard) offeredCapabilities() map[string]any {
	capabilities := copyObject(g.upstream.Capabilities)
	for _, l := range g.lists.all {
		if g.serverHas(l) {
			capabilities[l.Capability] = with(object(capabilities[l.Capability]), "listChanged", true)
		}
	}
	return capabilities
}

// instructions returns the instructions to serve, and reports if the server's own differ.
func (g *guard) instructions() string {
	live := text(g.upstream.Instructions)
	signed, refusal := g.rules().Instructions(live)
	if refusal != nil {
		g.report(withhold, "instructions", "", refusal)
	}
	if g.config.Observe {
		return live
	}
	return signed
}
