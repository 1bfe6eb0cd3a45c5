package wire

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"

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
	// close ends the link, and returns what may explain a failure.
	close() string
}

// A Session is a connection whose handshake is done. Its calls are made from
// one goroutine.
type Session struct {
	Protocol     string
	Info         map[string]any // serverInfo
	Capabilities map[string]any
	Instructions any

	link       link
	secrets    *secrets
	cancel     context.CancelFunc
	ctx        context.Context // ends, with the cause, when the link does
	lastID     float64
	lastMethod string

	mu      sync.Mutex
	pending map[jsonrpc.ID]*call
	notices map[string]int
}

type call struct {
	method string
	done   chan struct{}
	result json.RawMessage
	err    error
}

func newSession(ctx context.Context, l link, secrets *secrets) *Session {
	ctx, end := context.WithCancelCause(ctx)
	s := &Session{link: l, secrets: secrets, ctx: ctx, cancel: func() { end(nil) }, pending: map[jsonrpc.ID]*call{}, notices: map[string]int{}}
	go func() { end(secrets.explain(s.listen())) }()
	return s
}

func (s *Session) close() string {
	defer s.cancel()
	return s.link.close()
}

// Call sends a request and returns its result, read by [canon.Parse].
func (s *Session) Call(method string, params map[string]any) (map[string]any, error) {
	if s.Protocol >= modernVersion {
		params = maps.Clone(params)
		params["_meta"] = requestMeta()
	}
	return s.await(s.send(method, params))
}

// Changes counts the server's notices that a list has changed. The subject is
// tools, prompts or resources.
func (s *Session) Changes(subject string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.notices["notifications/"+subject+"/list_changed"]
}

// Leak returns the name of a credential that the server was given and that v
// holds, or "".
func (s *Session) Leak(v any) string { return s.secrets.leak(v) }

func (s *Session) send(method string, params map[string]any) *call {
	s.lastID++
	s.lastMethod = method
	id, _ := jsonrpc.MakeID(s.lastID)
	c := &call{method: method, done: make(chan struct{})}
	s.mu.Lock()
	s.pending[id] = c
	s.mu.Unlock()
	go func() { // over HTTP, Write waits for the server
		encoded, err := json.Marshal(params)
		if err == nil {
			err = s.link.Write(s.ctx, &jsonrpc.Request{ID: id, Method: method, Params: encoded})
		}
		if err != nil {
			s.settle(id, nil, s.secrets.explain(err))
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
	if !c.settled() {
		return nil, fmt.Errorf("%s: %w", c.method, context.Cause(s.ctx))
	}
	if c.err != nil {
		return nil, fmt.Errorf("%s: %w", c.method, c.err)
	}
	v, err := canon.Parse(c.result)
	if err != nil {
		return nil, fmt.Errorf("%s: the result is refused: %s", c.method, s.secrets.quote(err.Error()))
	}
	result, _ := v.(map[string]any)
	if kind, stated := result["resultType"]; result == nil || stated && kind != "complete" {
		return nil, fmt.Errorf("%s: the result is not a complete object", c.method)
	}
	return result, nil
}

func (s *Session) listen() error {
	for {
		message, err := s.link.Read(s.ctx)
		if err != nil {
			return err
		}
		switch message := message.(type) {
		case *jsonrpc.Response:
			s.settle(message.ID, message.Result, s.replyError(message.Error))
		case *jsonrpc.Request:
			if message.IsCall() {
				_ = s.link.Write(s.ctx, answer(message)) // if the link is gone, Read says why
			} else if strings.HasSuffix(message.Method, "/list_changed") {
				s.mu.Lock()
				s.notices[message.Method]++
				s.mu.Unlock()
			}
		}
	}
}

func (s *Session) replyError(err error) error {
	if err == nil {
		return nil
	}
	if rpc, ok := errors.AsType[*jsonrpc.Error](err); ok && error(rpc) == err { //nolint:errorlint // a wrapped one is go-sdk's, not the server's
		return &refusal{code: rpc.Code, message: s.secrets.quote(rpc.Message), data: rpc.Data}
	}
	return s.secrets.explain(err)
}

// answer gives a server no roots, no model and no user.
func answer(request *jsonrpc.Request) *jsonrpc.Response {
	response := &jsonrpc.Response{ID: request.ID}
	switch request.Method {
	case "ping":
		response.Result = []byte(`{}`)
	case "roots/list":
		response.Result = []byte(`{"roots":[]}`)
	case "elicitation/create":
		response.Result = []byte(`{"action":"decline"}`)
	case "sampling/createMessage":
		response.Error = &jsonrpc.Error{Code: -1, Message: "ssx declines sampling"}
	default:
		response.Error = &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "Method not found"}
	}
	return response
}

var clientInfo = map[string]any{"name": "ssx", "version": "1"}

// Servers show more tools to a client that declares these.
var clientCapabilities = map[string]any{
	"roots":       struct{}{},
	"sampling":    struct{}{},
	"elicitation": map[string]any{"form": struct{}{}, "url": struct{}{}},
}

func requestMeta() map[string]any {
	return map[string]any{
		mcp.MetaKeyProtocolVersion:    modernVersion,
		mcp.MetaKeyClientInfo:         clientInfo,
		mcp.MetaKeyClientCapabilities: clientCapabilities,
	}
}
