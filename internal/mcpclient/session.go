package mcpclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ssx-mcp/ssx/canon"
)

// A link is a connection of one transport.
type link interface {
	Read(context.Context) (jsonrpc.Message, error)
	Write(context.Context, jsonrpc.Message) error
	// starting reports whether the server has yet to read its first request.
	starting() bool
	// agreed tells the transport the protocol version.
	agreed(version string)
	// hearsAll reports whether the server can speak unasked.
	hearsAll() bool
	// close ends the link, and returns what may explain a failure.
	close() string
}

// A Session is a connection whose handshake is done.
type Session struct {
	Protocol     string
	Info         map[string]any // serverInfo
	Capabilities map[string]any
	Instructions any

	link       link
	dialer     *dialer
	secrets    *secrets
	cancel     context.CancelFunc
	ctx        context.Context // ends, with the cause, when the link does
	lastID     atomic.Int64
	lastMethod atomic.Pointer[string]

	mu      sync.Mutex
	pending map[jsonrpc.ID]*call
	notices map[string]int
}

type call struct {
	id      jsonrpc.ID
	method  string
	written chan struct{}
	release context.CancelFunc // ends its HTTP request
	done    chan struct{}
	result  json.RawMessage
	err     error
}

func newSession(ctx context.Context, l link, v *dialer) *Session {
	ctx, end := context.WithCancelCause(ctx)
	s := &Session{link: l, dialer: v, secrets: v.secrets, ctx: ctx, cancel: func() { end(nil) }, pending: map[jsonrpc.ID]*call{}, notices: map[string]int{}}
	go func() { end(v.secrets.explain(s.listen())) }()
	return s
}

func (s *Session) close() string {
	defer s.cancel()
	return s.link.close()
}

// Context ends, with the cause, when the connection does.
func (s *Session) Context() context.Context { return s.ctx }

// Modern reports whether the session speaks the protocol that has no handshake.
func (s *Session) Modern() bool { return s.Protocol >= ModernVersion }

// Call sends a request of ssx's own and returns its result, read by [canon.Parse].
func (s *Session) Call(ctx context.Context, method string, params map[string]any) (map[string]any, error) {
	raw, err := s.Forward(ctx, method, s.withMeta(params), nil)
	return s.decode(method, raw, err)
}

func (s *Session) withMeta(params map[string]any) map[string]any {
	if s.Modern() {
		params = maps.Clone(params)
		params["_meta"] = s.RequestMeta()
	}
	return params
}

// Forward sends a request as it is, with any HTTP headers of its own, and
// returns the result as it came. If ctx ends first, it cancels the request.
func (s *Session) Forward(ctx context.Context, method string, params any, header http.Header) (json.RawMessage, error) {
	c := s.send(method, params, header)
	select {
	case <-c.done:
	case <-s.ctx.Done():
	case <-ctx.Done():
		s.settle(c.id, nil, context.Cause(ctx))
		go func() {
			within(100*time.Millisecond, c.written)
			c.release()
			_ = s.Notify("notifications/cancelled", map[string]any{"requestId": c.id.Raw()})
		}()
	}
	return s.outcome(c)
}

// Notify sends a notification.
func (s *Session) Notify(method string, params any) error {
	encoded, err := encodeParams(params)
	if err != nil {
		return err
	}
	return s.link.Write(s.ctx, &jsonrpc.Request{Method: method, Params: encoded})
}

// Reply answers one of the server's requests.
func (s *Session) Reply(response *jsonrpc.Response) error { return s.link.Write(s.ctx, response) }

func encodeParams(params any) (json.RawMessage, error) {
	if params == nil {
		return nil, nil
	}
	return json.Marshal(params)
}

// Changes counts the server's notices that a list has changed.
func (s *Session) Changes(l List) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.notices[l.Notice()]
}

// Leak returns the name of a credential that the server was given and that v
// holds, or "".
func (s *Session) Leak(v any) string { return s.secrets.leak(v) }

func (s *Session) send(method string, params any, header http.Header) *call {
	s.lastMethod.Store(&method)
	c := &call{method: method, written: make(chan struct{}), done: make(chan struct{})}
	c.id, _ = jsonrpc.MakeID(float64(s.lastID.Add(1)))
	ctx, release := context.WithCancel(context.WithValue(s.ctx, headerKey{}, header))
	c.release = release
	s.mu.Lock()
	s.pending[c.id] = c
	s.mu.Unlock()
	go func() { // over HTTP, Write waits for the server
		defer close(c.written)
		encoded, err := encodeParams(params)
		if err == nil {
			err = s.link.Write(ctx, &jsonrpc.Request{ID: c.id, Method: method, Params: encoded})
		}
		if err != nil {
			s.settle(c.id, nil, s.secrets.explain(err))
		}
	}()
	return c
}

func (s *Session) settle(id jsonrpc.ID, result json.RawMessage, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c := s.pending[id]; c != nil {
		delete(s.pending, id)
		c.result, c.err = result, err
		close(c.done)
		time.AfterFunc(time.Second/4, c.release) // a response that is read to its end leaves a connection to reuse
	}
}

func (c *call) settled() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

func (s *Session) await(c *call) (map[string]any, error) {
	select {
	case <-c.done:
	case <-s.ctx.Done():
	}
	raw, err := s.outcome(c)
	return s.decode(c.method, raw, err)
}

func (s *Session) outcome(c *call) (json.RawMessage, error) {
	if !c.settled() {
		return nil, context.Cause(s.ctx)
	}
	return c.result, c.err
}

func (s *Session) decode(method string, raw json.RawMessage, err error) (map[string]any, error) {
	if err != nil {
		return nil, fmt.Errorf("%s: %w", method, err)
	}
	return s.parseResult(method, raw)
}

func (s *Session) parseResult(method string, raw json.RawMessage) (map[string]any, error) {
	v, err := canon.Parse(raw)
	if err != nil {
		return nil, fmt.Errorf("%s: the result is refused: %s", method, s.secrets.quote(err.Error()))
	}
	result, _ := v.(map[string]any)
	if kind, stated := result["resultType"]; result == nil || stated && kind != "complete" {
		return nil, fmt.Errorf("%s: the result is not a complete object", method)
	}
	return result, nil
}

func (s *Session) listen() error {
	for {
		message, err := s.link.Read(s.ctx)
		if err != nil {
			return err
		}
		receive := s.dialer.client.Receive
		if receive != nil { // a lasting connection has the limit for each message
			s.dialer.received.Store(0)
		}
		switch message := message.(type) {
		case *jsonrpc.Response:
			s.settle(message.ID, message.Result, s.replyError(message.Error))
		case *jsonrpc.Request:
			if slices.ContainsFunc(Lists, func(l List) bool { return message.Method == l.Notice() }) {
				s.mu.Lock()
				s.notices[message.Method]++
				s.mu.Unlock()
			}
			if receive != nil {
				receive(s, message)
			} else if message.IsCall() {
				_ = s.Reply(answer(message)) // if the link is gone, Read says why
			}
		}
	}
}

func (s *Session) replyError(err error) error {
	if err == nil {
		return nil
	}
	if rpc, ok := errors.AsType[*jsonrpc.Error](err); ok && error(rpc) == err { //nolint:errorlint // a wrapped one is go-sdk's, not the server's
		return &refusal{code: rpc.Code, message: s.secrets.quote(rpc.Message), data: rpc.Data, sent: rpc}
	}
	return s.secrets.explain(err)
}

// RequestMeta is what every request carries in the modern protocol.
func (s *Session) RequestMeta() map[string]any {
	return map[string]any{
		mcp.MetaKeyProtocolVersion:    ModernVersion,
		mcp.MetaKeyClientInfo:         s.dialer.client.Info,
		mcp.MetaKeyClientCapabilities: s.dialer.client.Capabilities,
	}
}

// HearsAll reports whether messages that belong to no request can arrive.
func (s *Session) HearsAll() bool { return s.link.hearsAll() }
