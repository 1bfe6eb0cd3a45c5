package mcpclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ssx-mcp/ssx/canon"
)

const (
	// writeGrace lets a request go out before the notice that cancels it.
	writeGrace = 100 * time.Millisecond
	// drainGrace lets an HTTP response be read to its end, which leaves a connection to reuse.
	drainGrace = 250 * time.Millisecond
)

// listenMethod is the one request that stays open for as long as it is of use.
const listenMethod = "subscriptions/listen"

// A call is a request to the server and, once done is closed, its outcome.
type call struct {
	id     jsonrpc.ID
	method string
	// written is closed when the write has ended, which over HTTP takes the server's answer.
	written  chan struct{}
	delivery *delivery
	release  context.CancelFunc // ends its HTTP request

	done   chan struct{}
	result json.RawMessage
	err    error
}

func (c *call) finished() bool {
	return isClosed(c.done)
}

// Call sends a request of ssx's own and returns its result, read by [canon.Parse].
func (s *Session) Call(ctx context.Context, method string, params map[string]any) (map[string]any, error) {
	raw, err := s.Forward(ctx, method, s.withMeta(params), nil)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", method, err)
	}
	return s.parseResult(method, raw)
}

// Forward sends a request as it is, with any HTTP headers of its own, and
// returns the result as it came. If ctx ends first, it cancels the request.
func (s *Session) Forward(ctx context.Context, method string, params any, header http.Header) (json.RawMessage, error) {
	return s.ForwardThen(ctx, method, params, header, func() {})
}

// ForwardThen is like Forward, but calls next as soon as a later request can no
// longer overtake this one. It does not if it knows by then that the request was not accepted.
func (s *Session) ForwardThen(
	ctx context.Context, method string, params any, header http.Header, next func(),
) (json.RawMessage, error) {
	if s.usable.Err() != nil {
		return nil, notAcceptedError{cause: context.Cause(s.usable)}
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	c := s.send(method, params, header)
	select {
	case <-c.written:
	case <-c.delivery.ahead:
	case <-ctx.Done():
	}
	if !c.finished() || !errors.Is(c.err, ErrNotAccepted) {
		next()
	}

	select {
	case <-c.done:
	case <-s.ctx.Done():
		waitFor(c.written, writeGrace) // A write that fails shows that the call did not run.
	case <-ctx.Done():
		s.finish(c.id, nil, context.Cause(ctx))
		go s.cancel(c)
	}
	return s.outcome(c)
}

// Notify sends a notification.
func (s *Session) Notify(method string, params any) error {
	return s.write(s.ctx, &jsonrpc.Request{Method: method}, params)
}

// Reply answers one of the server's requests.
func (s *Session) Reply(response *jsonrpc.Response) error {
	return s.link.Write(s.ctx, response)
}

// RequestMeta is what every request carries in the modern protocol.
func (s *Session) RequestMeta() map[string]any {
	return map[string]any{
		mcp.MetaKeyProtocolVersion:    ModernVersion,
		mcp.MetaKeyClientInfo:         s.dialer.client.Info,
		mcp.MetaKeyClientCapabilities: s.dialer.client.Capabilities,
	}
}

// withMeta returns the params as the session's protocol wants them.
func (s *Session) withMeta(params map[string]any) map[string]any {
	if !s.Modern() {
		return params
	}
	all := map[string]any{}
	maps.Copy(all, params)
	all["_meta"] = s.RequestMeta()
	return all
}

// send starts a call, and does not wait for it.
func (s *Session) send(method string, params any, header http.Header) *call {
	s.lastMethod.Store(&method)
	id, _ := jsonrpc.MakeID(float64(s.lastID.Add(1))) // A number is always a valid id.
	ctx, release := context.WithCancel(withCallHeader(s.ctx, header))
	c := &call{
		id:       id,
		method:   method,
		written:  make(chan struct{}),
		delivery: newDelivery(),
		release:  release,
		done:     make(chan struct{}),
	}
	if !s.dialer.server.isCommand() {
		ctx = c.delivery.follow(ctx)
	}

	s.mu.Lock()
	s.pending[id] = c
	s.mu.Unlock()

	// Over HTTP, a write waits for the server.
	go func() {
		defer close(c.written)
		err := s.write(ctx, &jsonrpc.Request{ID: id, Method: method}, params)
		if err != nil {
			s.failWrite(c, err)
		}
	}()
	return c
}

// write sends a request with the given params, which may be nil.
func (s *Session) write(ctx context.Context, request *jsonrpc.Request, params any) error {
	if params != nil {
		encoded, err := json.Marshal(params)
		if err != nil {
			return err
		}
		request.Params = encoded
	}
	return s.link.Write(ctx, request)
}

// finish gives a call its outcome. Only the first outcome counts.
func (s *Session) finish(id jsonrpc.ID, result json.RawMessage, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.pending[id]
	if c == nil {
		return
	}
	s.settle(c, result, err)
	s.settleUnclaimed()
}

// settle is finish for a caller that holds mu.
func (s *Session) settle(c *call, result json.RawMessage, err error) {
	// A broken reply may come of a restart, and the end of a subscription may hide a notice.
	if !s.dialer.client.isScanner() && (isLost(err) || c.method == listenMethod) {
		s.countEveryNotice()
	}
	delete(s.pending, c.id)
	c.result = result
	c.err = err
	close(c.done)
	if s.dialer.server.isCommand() {
		c.release()
	} else {
		time.AfterFunc(drainGrace, c.release)
	}
}

// cancel tells the server that nobody waits for a call.
func (s *Session) cancel(c *call) {
	waitFor(c.written, writeGrace)
	c.release()
	if s.ModernHTTP() {
		return // There, to hang up is to cancel.
	}
	_ = s.Notify("notifications/cancelled", map[string]any{"requestId": c.id.Raw()})
}

// await waits until a call or the session ends, and returns the parsed result.
func (s *Session) await(c *call) (map[string]any, error) {
	select {
	case <-c.done:
	case <-s.ctx.Done():
	}
	raw, err := s.outcome(c)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.method, err)
	}
	return s.parseResult(c.method, raw)
}

// outcome prefers a call's own outcome to the session's, since a server may answer and leave at once.
func (s *Session) outcome(c *call) (json.RawMessage, error) {
	if !c.finished() {
		return nil, context.Cause(s.ctx)
	}
	return c.result, c.err
}

// parseResult accepts only an object that is the whole answer, and no request for more input.
func (s *Session) parseResult(method string, raw json.RawMessage) (map[string]any, error) {
	v, err := canon.Parse(raw)
	if err != nil {
		return nil, fmt.Errorf("%s: the result is refused: %s", method, s.secrets.quote(err.Error()))
	}
	result, isObject := v.(map[string]any)
	resultType, hasType := result["resultType"]
	if !isObject || (hasType && resultType != "complete") {
		return nil, fmt.Errorf("%s: the result is not a complete object", method)
	}
	return result, nil
}
