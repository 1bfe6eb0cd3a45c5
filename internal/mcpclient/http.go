package mcpclient

import (
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ssx-mcp/ssx/canon"
)

// maxEventSize is never reached, because the meter stops a server first.
const maxEventSize = 2 * canon.MaxSize

// An httpLink is a go-sdk connection, by streamable HTTP or by legacy SSE.
type httpLink struct {
	connection mcp.Connection
	transport  *httpTransport
	stream     *stream // only for a lasting connection by streamable HTTP
}

// dialStreamable sends nothing yet, so a wrong URL shows only in the handshake.
func (d *dialer) dialStreamable(ctx context.Context) (link, error) {
	transport, err := d.newTransport()
	if err != nil {
		return nil, err
	}
	transport.repliesInResponse = true
	l, err := d.dialHTTP(ctx, transport, &mcp.StreamableClientTransport{
		Endpoint:             transport.endpoint,
		HTTPClient:           transport.client(),
		DisableStandaloneSSE: true,
		MaxEventSize:         maxEventSize,
	})
	if err != nil {
		return nil, err
	}
	if !d.client.isScanner() {
		l.stream = newStream(ctx, l)
	}
	return l, nil
}

// dialSSE opens the event stream of a legacy server, and waits for it to name the address for requests.
func (d *dialer) dialSSE(ctx context.Context) (link, error) {
	transport, err := d.newTransport()
	if err != nil {
		return nil, err
	}
	// A server that is not of this kind may hold the stream open and say nothing.
	ctx, cancel := context.WithTimeout(ctx, 5*answerTimeout)
	defer cancel()
	client := transport.client()
	client.Transport = legacyTransport{httpTransport: transport}
	l, err := d.dialHTTP(ctx, transport, &mcp.SSEClientTransport{
		Endpoint:     transport.endpoint,
		HTTPClient:   client,
		MaxEventSize: maxEventSize,
	})
	if err != nil {
		return nil, err
	}
	return l, nil
}

// newTransport reads the TLS files for each connection, so that a renewed certificate takes effect.
func (d *dialer) newTransport() (*httpTransport, error) {
	transport, err := newHTTPTransport(d)
	if err != nil {
		return nil, err
	}
	transport.base.TLSClientConfig, err = tlsConfig(d.server.TLS)
	if err != nil {
		return nil, err
	}
	return transport, nil
}

// dialHTTP connects a go-sdk transport whose requests go through ours.
func (d *dialer) dialHTTP(ctx context.Context, transport *httpTransport, protocol mcp.Transport) (*httpLink, error) {
	connection, err := protocol.Connect(ctx)
	if err != nil {
		transport.base.CloseIdleConnections()
		return nil, d.secrets.explain(err)
	}
	return &httpLink{connection: connection, transport: transport}, nil
}

// Read returns messages from the stream too, where there is one.
func (l *httpLink) Read(ctx context.Context) (jsonrpc.Message, error) {
	if l.stream != nil {
		return l.stream.read()
	}
	return l.readConnection(ctx)
}

// readConnection marks go-sdk's errors, so that explain knows that they came from reading a reply.
func (l *httpLink) readConnection(ctx context.Context) (jsonrpc.Message, error) {
	message, err := l.connection.Read(ctx)
	if err != nil {
		return nil, unreadableError{cause: err}
	}
	return message, nil
}

func (l *httpLink) Write(ctx context.Context, message jsonrpc.Message) error {
	return l.connection.Write(ctx, message)
}

// starting is false, since a server that takes a connection has started.
func (l *httpLink) starting() bool {
	return false
}

// setVersion opens the stream of a legacy server. A modern one has subscriptions instead.
func (l *httpLink) setVersion(version string) {
	l.transport.version.Store(&version)
	if l.stream != nil && version < ModernVersion {
		l.stream.start()
	}
}

func (l *httpLink) hearsAll() bool {
	return l.stream == nil || l.stream.open.Load()
}

// close waits only a moment. Ending the session is a courtesy, and the server may stall it.
func (l *httpLink) close() string {
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		_ = l.connection.Close()
		l.transport.base.CloseIdleConnections()
	}()
	waitFor(closed, time.Second)
	return ""
}
