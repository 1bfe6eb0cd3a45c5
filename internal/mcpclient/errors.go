package mcpclient

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"syscall"
	"time"

	"github.com/ssx-mcp/ssx/canon"
)

// A lostError means that the connection is of no more use, though a new one may be.
type lostError string

func (e lostError) Error() string { return string(e) }

func isLost(err error) bool {
	_, ok := errors.AsType[lostError](err)
	return ok
}

// A networkError is a connection that could not be made, or broke. That may pass by itself.
type networkError string

func (e networkError) Error() string { return string(e) }

func (e networkError) Unwrap() error { return lostError(e) }

// An unreadableError is go-sdk's failure to read a reply over HTTP. Most of these
// have no type that would tell a reply that was cut off from one that is malformed.
type unreadableError struct {
	cause error
}

func (e unreadableError) Error() string { return e.cause.Error() }

func (e unreadableError) Unwrap() error { return e.cause }

// ErrTryLater marks a failure to get a token that may pass by itself.
var ErrTryLater = errors.New("try again later")

// ErrSignInAgain marks a failure to get a token that only a new sign-in mends.
var ErrSignInAgain = errors.New("sign in again with ssx login URL")

// NeedsSignIn reports whether a sign-in is missing, has expired or lacks a scope.
func NeedsSignIn(err error) bool {
	return errors.Is(err, ErrNeedsSignIn) || errors.Is(err, ErrSignInAgain) || errors.Is(err, ErrNeedsScope)
}

// A tokenError is a failure to get an OAuth token.
type tokenError struct {
	message string
	cause   error
}

func (e tokenError) Error() string { return e.message }

// Is lets a caller test the cause. There is no Unwrap, since the cause may quote a secret.
func (e tokenError) Is(target error) bool { return errors.Is(e.cause, target) }

func isTokenError(err error) bool {
	_, ok := errors.AsType[tokenError](err)
	return ok
}

// A timeoutError says what did not come in time.
type timeoutError struct {
	awaited string
}

func (e timeoutError) Error() string {
	return "timeout while waiting for " + e.awaited + "; if the server is only slow, allow it more time"
}

func (timeoutError) Unwrap() error { return context.DeadlineExceeded }

// Transient reports whether a failure may pass by itself, and how long the server asks to be left alone.
func Transient(err error) (wait time.Duration, ok bool) {
	if r, refused := errors.AsType[*refusal](err); refused {
		return r.retryAfter, r.status == http.StatusTooManyRequests || r.status >= http.StatusInternalServerError
	}
	if token, failed := errors.AsType[tokenError](err); failed {
		return 0, isSocketError(token.cause) || errors.Is(token.cause, ErrTryLater)
	}
	_, ok = errors.AsType[networkError](err)
	return 0, ok
}

// explain turns an error from a transport into one that quotes no secret, and says what to do.
func (s *secrets) explain(err error) error {
	// These two are free of secrets already, unlike what go-sdk wraps around them.
	if r, ok := errors.AsType[*refusal](err); ok {
		return r
	}
	if token, ok := errors.AsType[tokenError](err); ok {
		return token
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err // The outer error quotes the URL.
	}
	text := s.quote(err.Error())
	_, unreadable := errors.AsType[unreadableError](err)
	switch {
	case errors.Is(err, io.EOF):
		return networkError("the server closed the connection before it answered")
	case nobodyListens(err):
		return networkError(text + "; check the URL, and that the server is running")
	case isSocketError(err) || errors.Is(err, io.ErrUnexpectedEOF):
		return networkError(text)
	case unreadable && !errors.Is(err, context.Canceled):
		return networkError(fmt.Sprintf("%s; a reply must be whole JSON-RPC, nested within the limit of %d levels",
			text, canon.MaxDepth))
	}
	return lostError(text)
}

// nobodyListens reports a host that does not exist, or a port that is closed.
func nobodyListens(err error) bool {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return lookup.IsNotFound
	}
	return errors.Is(err, syscall.ECONNREFUSED)
}

func isSocketError(err error) bool {
	_, ok := errors.AsType[*net.OpError](err)
	return ok
}
