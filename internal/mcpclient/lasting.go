package mcpclient

import (
	"context"
	"errors"
	"io"
	"maps"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxResumptions is how often go-sdk tries in vain to resume a reply's stream, before the call fails.
const maxResumptions = 2

// A lastingStreamable is a link by streamable HTTP that outlives a bad reply. go-sdk
// ends a connection at the first reply that it cannot read, so each call gets a go-sdk
// connection of its own. That costs nothing, since they share the sockets and the session.
type lastingStreamable struct {
	*httpLink
}

func (d *dialer) dialLastingStreamable(ctx context.Context) (link, error) {
	l, err := d.dialStreamable(ctx)
	if err != nil {
		return nil, err
	}
	return lastingStreamable{httpLink: l.(*httpLink)}, nil
}

// Write leaves the handshake to the link's own connection, which so learns the session's id.
func (l lastingStreamable) Write(ctx context.Context, message jsonrpc.Message) error {
	request, isRequest := message.(*jsonrpc.Request)
	inHandshake := l.transport.version.Load() == nil
	if inHandshake || !isRequest || !request.IsCall() {
		return l.httpLink.Write(ctx, message)
	}
	protocol := &mcp.StreamableClientTransport{
		Endpoint:             l.transport.endpoint,
		HTTPClient:           l.transport.client(),
		DisableStandaloneSSE: true,
		MaxEventSize:         maxEventSize,
		MaxRetries:           maxResumptions,
	}
	connection, err := protocol.Connect(ctx)
	if err != nil {
		return err
	}
	if err := connection.Write(l.withSession(ctx), request); err != nil {
		_ = connection.Close()
		return err
	}
	go l.relay(ctx, connection, request.ID)
	return nil
}

// withSession adds the session's id to the headers of a call.
func (l lastingStreamable) withSession(ctx context.Context) context.Context {
	id := l.connection.SessionID()
	if id == "" {
		return ctx
	}
	header := http.Header{"Mcp-Session-Id": {id}}
	own, _ := callHeader(ctx)
	maps.Copy(header, own)
	return withCallHeader(ctx, header)
}

// relay passes on what comes in answer to one call. It always ends with a response to that call.
func (l lastingStreamable) relay(ctx context.Context, connection mcp.Connection, id jsonrpc.ID) {
	defer connection.Close()
	for {
		message, err := connection.Read(ctx)
		response, isResponse := message.(*jsonrpc.Response)
		if isResponse && response.ID != id {
			err = errors.New("the reply has the id of another request")
		}
		if err != nil {
			l.stream.deliver(&jsonrpc.Response{ID: id, Error: err})
			return
		}
		l.stream.deliver(message)
		if isResponse {
			return
		}
	}
}

// A lastingSSE is a link by legacy SSE that outlives a bad reply.
type lastingSSE struct {
	link
}

func (d *dialer) dialLastingSSE(ctx context.Context) (link, error) {
	l, err := d.dialSSE(ctx)
	if err != nil {
		return nil, err
	}
	return lastingSSE{link: l}, nil
}

// Read knows that go-sdk ends this kind of stream with io.EOF alone. Any other error is about one event.
func (l lastingSSE) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := l.link.Read(ctx)
	if err != nil && !errors.Is(err, io.EOF) && ctx.Err() == nil {
		return nil, damageError{cause: err}
	}
	return message, err
}
