package mcpclient

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/ssx-mcp/ssx/canon"
)

var (
	// ErrNeedsSignIn means that the server denies access, and names its OAuth metadata.
	ErrNeedsSignIn = errors.New("the server uses OAuth")
	// ErrNeedsCredentials means that the server denies access with a 401 or 403, and does not name OAuth.
	ErrNeedsCredentials = errors.New("the server needs valid credentials")
)

func (r *refusal) Unwrap() error {
	switch {
	case r.status != http.StatusUnauthorized && r.status != http.StatusForbidden:
		return nil
	case r.oauth:
		return ErrNeedsSignIn
	}
	return ErrNeedsCredentials
}

func (e signInError) Is(target error) bool { return errors.Is(e.cause, target) }

// A refusal is a server's own answer that it will not do something.
type refusal struct {
	status  int // HTTP; 0 if that was not at fault
	code    int64
	message string
	data    []byte
	sent    *jsonrpc.Error // as the server sent it, if it did

	oauth      bool // the server names its OAuth metadata
	retryAfter time.Duration
}

func (r *refusal) Error() string {
	if r.status == 0 {
		return fmt.Sprintf("the server answered with error %d: %s", r.code, r.message)
	}
	text := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", r.status, http.StatusText(r.status)))
	if r.message != "" {
		text += ": " + r.message
	}
	switch r.status {
	case http.StatusUnauthorized, http.StatusForbidden:
		if r.oauth {
			return text + "; the server uses OAuth: sign in, or for unattended runs give client credentials"
		}
		text += "; give valid credentials, or sign in"
	case http.StatusNotFound, http.StatusMethodNotAllowed:
		text += "; check the URL's path, which is often /mcp or /sse"
	}
	return text
}

// IsRefusal reports whether the server itself turned the request down, and not
// because of credentials, load or a gateway.
func IsRefusal(err error) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && !deniesAccess(err) && r.status != http.StatusRequestTimeout &&
		r.status != http.StatusTooManyRequests && r.status <= http.StatusNotImplemented
}

// Sent returns the JSON-RPC error that the server sent, or nil if err is another.
func Sent(err error) *jsonrpc.Error {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r.sent
	}
	return nil
}

// IsMethodNotFound reports whether the server does not have the method.
func IsMethodNotFound(err error) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && IsRefusal(err) && r.code == jsonrpc.CodeMethodNotFound
}

func hasStatus(err error, statuses ...int) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && slices.Contains(statuses, r.status)
}

func deniesAccess(err error) bool {
	return hasStatus(err, http.StatusUnauthorized, http.StatusForbidden)
}

func suggestsLegacySSE(err error) bool {
	return hasStatus(err, http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed)
}

// Transient reports whether a failure may pass by itself, and how long the server asks to be left alone.
func Transient(err error) (wait time.Duration, ok bool) {
	if r, refused := errors.AsType[*refusal](err); refused {
		return r.retryAfter, r.status == http.StatusTooManyRequests || r.status >= http.StatusInternalServerError
	}
	_, network := errors.AsType[networkError](err)
	if signIn, failed := errors.AsType[signInError](err); failed {
		_, network = errors.AsType[*net.OpError](signIn.cause)
	}
	return 0, network
}

// overloaded is a refusal after which another request at once would be rude.
func overloaded(err error) bool {
	return hasStatus(err, http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout)
}

// A networkError is a connection that could not be made, or broke.
type networkError struct{ error }

func (e networkError) Unwrap() error { return e.error }

// A signInError is a failure to get a token. It hides its cause, which may quote a secret.
type signInError struct {
	error
	cause error
}

// A lostError means that the connection is of no more use, though a new one may be.
type lostError string

func (e lostError) Error() string { return string(e) }

// explain turns an error from a transport into one that quotes no secret.
func (s *secrets) explain(err error) error {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r
	}
	if signIn, ok := errors.AsType[signInError](err); ok {
		return signIn
	}
	if broken, ok := errors.AsType[networkError](err); ok {
		return broken
	}
	if lost, ok := errors.AsType[lostError](err); ok {
		return lost
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err // the outer error quotes the URL
	}
	text := err.Error()
	switch {
	case errors.Is(err, io.EOF):
		return networkError{lostError("the server closed the connection before it answered")}
	case strings.Contains(text, "maximum nesting depth"):
		return fmt.Errorf("the reply is nested deeper than the limit of %d levels", canon.MaxDepth)
	case strings.Contains(text, "unsupported content type"):
		_, mediaType, _ := strings.Cut(text, "content type ")
		return lostError("the answer is " + s.quote(mediaType) + ", not MCP; it may be a sign-in page, so check the URL and the credentials")
	case strings.Contains(text, "connection refused"), strings.Contains(text, "no such host"):
		return networkError{lostError(s.quote(text) + "; check the URL, and that the server is running")}
	case errors.As(err, new(*net.OpError)), strings.Contains(text, "unexpected EOF"), strings.Contains(text, "connection reset"), strings.Contains(text, "terminated without response"):
		return networkError{lostError(s.quote(text))}
	}
	return lostError(s.quote(text))
}
