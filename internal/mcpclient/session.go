package mcpclient

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// A Session is a connection whose handshake is done.
type Session struct {
	Protocol     string
	Info         map[string]any // serverInfo
	Capabilities map[string]any
	Instructions any

	link    link
	dialer  *dialer
	secrets *secrets
	// ctx ends with the link.
	ctx context.Context
	end context.CancelCauseFunc
	// usable may end sooner, while calls that are under way can still get their answers.
	usable  context.Context
	stopUse context.CancelCauseFunc
	// lasting is set when the handshake of a client that stays connected is done.
	lasting atomic.Bool

	lastID     atomic.Int64
	lastMethod atomic.Pointer[string] // for the message of a timeout

	mu        sync.Mutex
	pending   map[jsonrpc.ID]*call
	notices   map[string]int // how often each list_changed method has come
	unclaimed unclaimed
}

// newSession starts to read from a link. The handshake is still to be done.
func newSession(ctx context.Context, l link, d *dialer) *Session {
	ctx, end := context.WithCancelCause(ctx)
	usable, stopUse := context.WithCancelCause(ctx)
	s := &Session{
		link:    l,
		dialer:  d,
		secrets: d.secrets,
		ctx:     ctx,
		end:     end,
		usable:  usable,
		stopUse: stopUse,
		pending: map[jsonrpc.ID]*call{},
		notices: map[string]int{},
	}
	d.session.Store(s)
	go func() {
		err := s.listen()
		end(s.secrets.explain(err))
	}()
	return s
}

// close ends the session, and returns details to append to an error's message.
func (s *Session) close() string {
	defer s.end(nil)
	return s.link.close()
}

// Context ends, with the cause, when the connection can take no more requests.
func (s *Session) Context() context.Context {
	return s.usable
}

// retire gives up a lasting session. During a handshake, a failure only leads to the next thing to try.
func (s *Session) retire(cause error) {
	if s.lasting.Load() {
		s.stopUse(cause)
	}
}

// Drain waits for the calls that are under way, but no longer than the limit.
func (s *Session) Drain(limit time.Duration) {
	ctx, cancel := context.WithTimeout(s.ctx, limit)
	defer cancel()
	s.mu.Lock()
	calls := s.awaitedCalls()
	s.mu.Unlock()
	for _, c := range calls {
		select {
		case <-c.done:
		case <-ctx.Done():
		}
	}
}

// awaitedCalls returns the calls whose answer is due. The caller holds mu.
func (s *Session) awaitedCalls() []*call {
	var calls []*call
	for _, c := range s.pending {
		if c.method != listenMethod {
			calls = append(calls, c)
		}
	}
	return calls
}

// Modern reports whether the session speaks the protocol that has no handshake.
func (s *Session) Modern() bool {
	return s.Protocol >= ModernVersion
}

// ModernHTTP reports whether requests repeat their method, name and some arguments in headers.
func (s *Session) ModernHTTP() bool {
	return s.Modern() && !s.dialer.server.isCommand()
}

// HearsAll reports whether messages that belong to no request can arrive.
func (s *Session) HearsAll() bool {
	return s.link.hearsAll()
}

// Changes counts the server's notices that a list has changed, and the times that one may have been missed.
func (s *Session) Changes(l List) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.notices[l.Notice()]
}

// noteGap makes every list count as changed, since a notice may have been missed.
func (s *Session) noteGap() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.countEveryNotice()
}

// countEveryNotice is noteGap for a caller that holds mu.
func (s *Session) countEveryNotice() {
	for _, l := range Lists {
		s.notices[l.Notice()]++
	}
}

// Leak returns the name of a credential that the server was given and that v
// holds, or "".
func (s *Session) Leak(v any) string {
	return s.secrets.findCredential(v)
}

// listen handles the server's messages until the link fails.
func (s *Session) listen() error {
	for {
		message, err := s.link.Read(s.ctx)
		if err != nil {
			survived := s.survive(err)
			if !survived {
				return err
			}
		}
		if !s.dialer.client.isScanner() {
			s.dialer.received.Store(0) // A lasting connection has the limit for each message.
		}
		switch message := message.(type) {
		case *jsonrpc.Response:
			s.finish(message.ID, message.Result, s.errorOf(message))
		case *jsonrpc.Request:
			s.handleRequest(message)
		}
	}
}

// survive fails the calls that an error of the link concerns. It reports false if that is all of them.
func (s *Session) survive(err error) bool {
	if _, skipped := errors.AsType[listTooLarge](err); skipped {
		s.failLists(err)
		return true
	}
	if !s.lasting.Load() {
		return false
	}
	if damage, ok := errors.AsType[damageError](err); ok {
		s.handleDamage(damage)
		return true
	}
	if unread, ok := errors.AsType[unreadInput](err); ok {
		cause := s.secrets.explain(err)
		s.retire(cause)
		for _, id := range unread.calls {
			s.finish(id, nil, notAcceptedError{cause: cause})
		}
	}
	return false
}

// handleRequest counts a notice before the client hears of it, so a listing that it prompts sees the new count.
func (s *Session) handleRequest(request *jsonrpc.Request) {
	if isListNotice(request.Method) {
		s.mu.Lock()
		s.notices[request.Method]++
		s.mu.Unlock()
	}
	client := s.dialer.client
	if !client.isScanner() {
		client.Receive(s, request)
	} else if request.IsCall() {
		_ = s.Reply(scannerAnswer(request)) // If the link is gone, the next read says why.
	}
}

func isListNotice(method string) bool {
	return slices.ContainsFunc(Lists, func(l List) bool { return l.Notice() == method })
}

// errorOf returns a response's error, if it has one, without any secret.
func (s *Session) errorOf(response *jsonrpc.Response) error {
	if response.Error == nil && s.lasting.Load() {
		if err := checkResult(response.Result); err != nil {
			return s.malformed(err)
		}
	}
	if response.Error == nil {
		return nil
	}
	sent, ok := errors.AsType[*jsonrpc.Error](response.Error)
	if ok && error(sent) == response.Error { //nolint:errorlint // A wrapped one is go-sdk's, not the server's.
		return &refusal{code: sent.Code, message: s.secrets.quote(sent.Message), data: sent.Data, sent: sent}
	}
	// go-sdk makes up a response for a call whose reply it could not read.
	return s.secrets.explain(unreadableError{cause: response.Error})
}
