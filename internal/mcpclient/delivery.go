package mcpclient

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"
)

// headStart is how long the server is given to take up an HTTP request before the next
// one follows. Each goes over a connection of its own, so only this keeps them in order.
const headStart = 50 * time.Millisecond

// ErrNotAccepted means that the connection was lost before the server took the
// request. It did not run, so it may go out on a new connection.
var ErrNotAccepted = errors.New("the server did not get the request")

// A notAcceptedError is an [ErrNotAccepted] in the words of its cause.
type notAcceptedError struct {
	cause error
}

func (e notAcceptedError) Error() string { return e.cause.Error() }

func (e notAcceptedError) Unwrap() []error { return []error{e.cause, ErrNotAccepted} }

// A hangUpError is a connection that broke before the server had begun to answer.
type hangUpError struct{ error }

func (e hangUpError) Unwrap() error { return e.error }

// IsHangUp reports whether a request went out, and its connection broke without a word of the server.
func IsHangUp(err error) bool {
	_, ok := errors.AsType[hangUpError](err)
	return ok
}

func isNetworkError(err error) bool {
	_, ok := errors.AsType[networkError](err)
	return ok
}

// MayHaveRun reports whether the server may have acted on a request that failed with err.
func MayHaveRun(err error) bool {
	if errors.Is(err, ErrNotAccepted) || isTokenError(err) {
		return false
	}
	r, ok := errors.AsType[*refusal](err)
	if !ok {
		return true
	}
	// A gateway may send 408 or 499 when it tires of waiting for the server.
	const lastStandardStatus = http.StatusUnavailableForLegalReasons
	turnedAway := r.status >= http.StatusBadRequest && r.status <= lastStandardStatus
	return !turnedAway || r.status == http.StatusRequestTimeout
}

// A delivery follows an HTTP request on its way to the server.
type delivery struct {
	// waiting is set until a connection is there. Before that, no byte can have left.
	waiting atomic.Bool
	// ahead gets a value when the request has had its head start.
	ahead chan struct{}
}

func newDelivery() *delivery {
	return &delivery{ahead: make(chan struct{}, 1)}
}

// follow returns a context whose HTTP requests report to the delivery.
func (d *delivery) follow(ctx context.Context) context.Context {
	d.waiting.Store(true)
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn:      func(httptrace.GotConnInfo) { d.waiting.Store(false) },
		WroteRequest: func(httptrace.WroteRequestInfo) { time.AfterFunc(headStart, d.markAhead) },
	})
}

func (d *delivery) markAhead() {
	select {
	case d.ahead <- struct{}{}:
	default:
	}
}

// failWrite ends a call that could not be written. If that shows the connection
// to be lost, it also retires the session.
func (s *Session) failWrite(c *call, cause error) {
	err := s.secrets.explain(cause)
	switch {
	case c.finished():
		// The call was cancelled, which says nothing about the server.
	case errors.Is(cause, ErrNotAccepted):
		// Only a command's link says this, as it is about to end.
		err = notAcceptedError{cause: err}
	case errors.Is(err, ErrSessionLost), isLost(err) && c.delivery.waiting.Load():
		s.retire(err)
		err = notAcceptedError{cause: err}
	case isNetworkError(err):
		err = hangUpError{err}
	}
	s.finish(c.id, nil, err)
}
