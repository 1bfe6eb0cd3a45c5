package mcpclient

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/lazy"
)

// A 401 or a 403 wraps one of these, unless credentials would go to the server in clear.
var (
	// ErrNeedsSignIn means that the server denies access, and names its OAuth metadata.
	ErrNeedsSignIn = errors.New("the server uses OAuth")
	// ErrNeedsScope means that the server takes the token, but wants a wider scope.
	ErrNeedsScope = errors.New("the token's scope is too narrow")
	// ErrNeedsCredentials means that the server denies access, and does not name OAuth.
	ErrNeedsCredentials = errors.New("the server needs valid credentials")
)

// errCredentialsInClear takes their place where advice to give credentials would be unsafe.
var errCredentialsInClear = errors.New("the server wants credentials, but plain http would expose them")

// ErrSessionLost means that the server turned a request away because it no longer
// knows the session. The request did not run, and a new connection may work.
var ErrSessionLost = errors.New("the server no longer knows the session")

// maxRefusalSize bounds what is read of the body that comes with a failing status.
const maxRefusalSize = 64 << 10

// A refusal is a server's own answer that it will not do something. It is a
// JSON-RPC error, a failing HTTP status, or both.
type refusal struct {
	code    int64
	message string
	data    []byte
	sent    *jsonrpc.Error // the JSON-RPC error with its words unchanged, or nil

	status     int   // 0 where HTTP was not at fault
	cause      error // one of this package's errors, or nil
	retryAfter time.Duration
}

// Error ends with the next step, where the status suggests one.
func (r *refusal) Error() string {
	if r.status == 0 {
		return fmt.Sprintf("the server answered with error %d: %s", r.code, r.message)
	}
	text := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", r.status, http.StatusText(r.status)))
	if r.message != "" {
		text += ": " + r.message
	}
	if step := r.nextStep(); step != "" {
		text += "; " + step
	}
	return text
}

func (r *refusal) nextStep() string {
	switch {
	case errors.Is(r, ErrNeedsSignIn):
		return "the server uses OAuth: sign in with ssx login URL, or for unattended runs give client credentials"
	case errors.Is(r, ErrNeedsScope):
		return "the token's scope is too narrow: ssx login URL asks for the wider one, " +
			"and a client that runs unattended needs it from the issuer"
	case errors.Is(r, ErrNeedsCredentials):
		return "give valid credentials, or try ssx login URL"
	case errors.Is(r, errCredentialsInClear):
		return r.cause.Error() + "; use its https URL"
	case errors.Is(r, ErrSessionLost):
		return r.cause.Error() + ", perhaps after a restart; try again"
	case errors.Is(r, ErrNeedsCertificate):
		return r.cause.Error()
	case r.status == http.StatusNotFound || r.status == http.StatusMethodNotAllowed:
		return "check the URL's path, which is often /mcp or /sse"
	}
	return ""
}

// Unwrap lets a caller tell what would help: a new session, or which kind of credentials.
func (r *refusal) Unwrap() error {
	return r.cause
}

func (r *refusal) deniesAccess() bool {
	return r.status == http.StatusUnauthorized || r.status == http.StatusForbidden
}

// readRefusal reads a response that has a failing status.
func readRefusal(response *http.Response, secrets *secrets) *refusal {
	var body []byte
	// A web page is no use in a message, and a stream may never end.
	kind := mediaType(response)
	if kind != "text/html" && kind != eventStreamType {
		body, _ = io.ReadAll(io.LimitReader(response.Body, maxRefusalSize))
	}
	r := parseRefusal(body)
	r.status = response.StatusCode
	r.cause = r.findCause(response, secrets.lacksCertificate.Load())
	r.message = secrets.quote(r.message)
	r.retryAfter = parseRetryAfter(response.Header.Get("Retry-After"))
	if r.deniesAccess() {
		secrets.denial.Store(r)
	}
	return r
}

// findCause returns the error that says what the server lacks, or nil.
func (r *refusal) findCause(response *http.Response, lacksCertificate bool) error {
	request := response.Request
	challenge := ReadChallenge(response.Header)
	namesOAuth := challenge.MetadataURL != "" || challenge.LacksScope
	// A proxy such as nginx completes the TLS handshake, and then refuses with a page of its own.
	byProxy := r.sent == nil && !namesOAuth && (r.status == http.StatusBadRequest || r.status == http.StatusForbidden)
	switch {
	case carriesSession(request) && r.blamesSession():
		return ErrSessionLost
	case byProxy && lacksCertificate:
		return ErrNeedsCertificate
	case !r.deniesAccess():
		return nil
	case !IsPrivate(request.URL):
		return errCredentialsInClear
	case challenge.LacksScope:
		return ErrNeedsScope
	case namesOAuth:
		return ErrNeedsSignIn
	}
	return ErrNeedsCredentials
}

// carriesSession looks for a session's id in its header, or in the query as legacy SSE has it.
func carriesSession(request *http.Request) bool {
	query := request.URL.Query()
	inQuery := request.Method == http.MethodPost && (query.Has("sessionId") || query.Has("session_id"))
	return inQuery || request.Header.Get("Mcp-Session-Id") != ""
}

// sessionWords are in the 400 with which servers on the official SDKs answer an unknown session.
var sessionWords = lazy.Regexp(`(?i)session|not initiali[sz]ed`)

// blamesSession tells a refusal of the session from one of the request. The
// specification asks for a 404, but many servers send a 400, with no code of its own.
func (r *refusal) blamesSession() bool {
	switch r.status {
	case http.StatusNotFound:
		return r.code != jsonrpc.CodeMethodNotFound
	case http.StatusBadRequest:
		return r.sent == nil || (r.code != jsonrpc.CodeInvalidParams && sessionWords().MatchString(r.message))
	}
	return false
}

// parseRefusal reads the JSON-RPC error in a body, whatever its id. Failing that,
// the body is the message.
func parseRefusal(body []byte) *refusal {
	v, _ := canon.Parse(body)
	envelope, _ := v.(map[string]any)
	members, _ := envelope["error"].(map[string]any)
	message, _ := members["message"].(string)
	number, _ := members["code"].(json.Number)
	code, _ := number.Int64()
	data, _ := canon.Scroll(members["data"])
	r := &refusal{code: code, message: cmp.Or(message, string(body)), data: data}
	if code != 0 {
		r.sent = &jsonrpc.Error{Code: code, Message: message, Data: data}
	}
	return r
}

// parseRetryAfter reads a number of seconds or a date. It returns 0 for anything else.
func parseRetryAfter(value string) time.Duration {
	// More than 31 bits of seconds could overflow a Duration.
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return time.Until(date)
	}
	return 0
}

// isRefusal reports whether the server itself turned the request down, and not
// because of credentials, load or a gateway.
func isRefusal(err error) bool {
	r, ok := errors.AsType[*refusal](err)
	if !ok || r.deniesAccess() {
		return false
	}
	isBusy := r.status == http.StatusRequestTimeout || r.status == http.StatusTooManyRequests
	return !isBusy && r.status < http.StatusBadGateway
}

// isMethodNotFound reports whether the server does not have the method.
func isMethodNotFound(err error) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && isRefusal(err) && r.code == jsonrpc.CodeMethodNotFound
}

// Sent returns the JSON-RPC error that the server sent, or nil if err is another.
func Sent(err error) *jsonrpc.Error {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r.sent
	}
	return nil
}

func deniesAccess(err error) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.deniesAccess()
}

// suggestsLegacySSE looks for the statuses on which the specification has a client fall back.
func suggestsLegacySSE(err error) bool {
	if errors.Is(err, ErrSessionLost) {
		return false // It gave a session, so it speaks streamable HTTP.
	}
	return hasStatus(err, http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed)
}

// isOverload reports a refusal after which another request at once would only add to the load.
func isOverload(err error) bool {
	return hasStatus(err,
		http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout)
}

func hasStatus(err error, statuses ...int) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && slices.Contains(statuses, r.status)
}
