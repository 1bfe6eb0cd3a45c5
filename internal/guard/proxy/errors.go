package proxy

import (
	"errors"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/ssx-mcp/ssx/internal/guard/enforce"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

var (
	errServerHangs = errors.New("the server answers neither the request nor a ping")
	errTimedOut    = errors.New("timeoutMs has passed")
)

// These two never reach the client.
var (
	// errTryAgain means that the connection is lost, and that the server never got the request.
	errTryAgain  = invalid("the request waits for a new connection")
	errCancelled = invalid("the request was cancelled")
)

// maxAttempts keeps a request that itself makes the server drop its session from doing so for ever.
const maxAttempts = 2

// A stoppedError means that guard has ended a request that the server had begun.
type stoppedError struct{ refusal *enforce.Refusal }

func (e stoppedError) Error() string { return e.refusal.Reason }

// A blockedError means that the approval ended while the server worked on a request.
type blockedError struct{ refusal *enforce.Refusal }

func (e blockedError) Error() string { return e.refusal.Reason }

// ownError marks an error as guard's, so that nobody takes it for the server's.
func ownError(code int64, why string) *jsonrpc.Error {
	return &jsonrpc.Error{Code: code, Message: "ssx guard: " + why}
}

func unavailable(why string) *jsonrpc.Error {
	return ownError(jsonrpc.CodeInternalError, why+"; its log says more")
}

// signInStep does not give the URL, which may hold a secret.
const signInStep = "The sign-in is missing, has expired or lacks a scope. The user must run ssx login with the server's URL."

// unavailableAfter also says what to do, if a sign-in would mend the cause. It quotes nothing of the cause.
func unavailableAfter(cause error, why string) *jsonrpc.Error {
	if mcpclient.NeedsSignIn(cause) {
		return ownError(jsonrpc.CodeInternalError, why+". "+signInStep)
	}
	return unavailable(why)
}

func invalid(why string) *jsonrpc.Error { return ownError(jsonrpc.CodeInvalidParams, why) }

func methodNotFound() *jsonrpc.Error {
	return &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "Method not found"}
}

// errorForClient passes the server's own errors on. Other failures may quote
// the server, so they go to the log.
func (x *exchange) errorForClient(err error) *jsonrpc.Error {
	if blocked, ok := errors.AsType[blockedError](err); ok {
		x.report(refuse, "result", x.method, blocked.refusal)
		return unavailable("the request was sent, but its answer is withheld, because " + blocked.refusal.Reason)
	}
	if stopped, ok := errors.AsType[stoppedError](err); ok {
		return unavailable("the request was sent, but it was cancelled because " + stopped.refusal.Reason)
	}
	if own, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return own
	}
	notAccepted := errors.Is(err, mcpclient.ErrNotAccepted)
	if notAccepted && !x.begun && x.attempts < maxAttempts {
		return errTryAgain
	}
	if sent := mcpclient.Sent(err); sent != nil && !notAccepted && !mcpclient.NeedsSignIn(err) {
		return sent
	}
	// The end of a connection gets a line of its own.
	if x.ctx.Err() == nil && !x.server.isLost() {
		x.config.Say(x.method + ": " + err.Error())
	}
	return unavailableAfter(err, x.describeFailure(err))
}

// describeFailure says whether the request may have run, so that a model knows if it is safe to repeat.
func (x *exchange) describeFailure(err error) string {
	switch {
	case !x.begun && !mcpclient.MayHaveRun(err):
		return "the request did not run, because the server did not accept it"
	case errors.Is(err, errServerHangs):
		return "the server has stopped answering, and may have run the request"
	case errors.Is(err, mcpclient.ErrMalformed):
		return "the server's answer is malformed, and it may have run the request"
	}
	return "the server failed or left before it answered, and may have run the request"
}
