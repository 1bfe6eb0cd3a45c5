package proxy

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ssx-mcp/ssx/canon"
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
		g.client.fail(m.id, unsupportedVersion(version))
	default:
		g.client.fail(m.id, ownError(jsonrpc.CodeInvalidRequest, "send initialize first"))
	}
}

// unsupportedVersion is the error that leads a client to the modern protocol.
func unsupportedVersion(requested any) *jsonrpc.Error {
	versions := map[string]any{"supported": []string{mcpclient.ModernVersion}, "requested": requested}
	data, _ := json.Marshal(versions) // The version was parsed, so it encodes.
	return &jsonrpc.Error{Code: mcp.CodeUnsupportedProtocolVersion, Message: "unsupported protocol version", Data: data}
}

// An identity is what a client has said of itself.
type identity struct {
	version      string
	info         any
	capabilities map[string]any
}

// introduce notes what a request says about the client.
func (c *client) introduce(m message) {
	if m.method == "initialize" {
		c.identity.Store(&identity{
			version:      mcpclient.LegacyVersion(text(m.params["protocolVersion"])),
			info:         m.params["clientInfo"],
			capabilities: copyObject(object(m.params["capabilities"])),
		})
		return
	}
	c.identity.Store(&identity{
		version:      mcpclient.ModernVersion,
		info:         m.meta()[mcp.MetaKeyClientInfo],
		capabilities: copyObject(object(m.meta()[mcp.MetaKeyClientCapabilities])),
	})
}

func (c *client) isModern() bool { return c.identity.Load().version == mcpclient.ModernVersion }

// standIn returns how guard introduces itself to the server. It passes for its
// client, so that the server shows what it would show that.
func (g *guard) standIn() mcpclient.Client {
	client := g.client.identity.Load()
	standIn := mcpclient.Client{
		Warn:         g.config.Say,
		Handshake:    g.config.Timeout,
		ListLimit:    func() int { return g.rules().Approval().ListLimit },
		Version:      client.version,
		Info:         client.info,
		Capabilities: declaredCapabilities(client.capabilities, g.client.isModern()),
	}
	if standIn.Info == nil {
		standIn.Info = map[string]any{"name": "ssx guard", "version": "1"}
	}
	return standIn
}

// initialize greets a legacy client. That may have probed with server/discover
// first, and tired of waiting for a slow server.
func (g *guard) initialize(m message) {
	if !g.client.isModern() {
		g.client.reply(m.id, g.greeting(m))
		return
	}
	if g.client.hasChosen {
		g.client.fail(m.id, unsupportedVersion(m.params["protocolVersion"]))
		return
	}
	probed := g.client.identity.Load()
	g.client.introduce(m)
	g.client.reply(m.id, g.greeting(m))
	if !canon.Equal(probed.capabilities, g.client.identity.Load().capabilities) {
		g.upstream.latest().end(errors.New("the client has other capabilities than its probe had"))
	}
}

// greeting answers initialize and server/discover, with none of the server's unsigned words.
func (g *guard) greeting(m message) map[string]any {
	c := g.upstream.latest()
	// Without a server, guard has only its own tool.
	result := map[string]any{"capabilities": map[string]any{"tools": map[string]any{"listChanged": true}}}
	if c != nil {
		result["capabilities"] = g.offeredCapabilities(c)
		if instructions := g.checkInstructions(c); instructions != "" {
			result["instructions"] = instructions
		}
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

// checkInstructions returns the instructions to serve, and reports if the server's own differ.
func (g *guard) checkInstructions(c *connection) string {
	live := text(c.Instructions)
	signed, refusal := g.rules().Instructions(live)
	if refusal != nil {
		g.report(withhold, "instructions", "", refusal)
	}
	if g.config.Observe {
		return live
	}
	return signed
}
