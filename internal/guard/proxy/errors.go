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
	if sent := mcpclient.Sent(err); sent != nil {
		return sent
	}
	if own, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return own
	}
	if x.ctx.Err() == nil && x.upstream.Context().Err() == nil {
		x.config.Say(x.method + ": " + err.Error())
	}
	if errors.Is(err, errServerHangs) {
		return unavailable("the server has stopped answering, and may have run the request")
	}
	return unavailable("the server failed or left before it answered, and may have run the request")
}
