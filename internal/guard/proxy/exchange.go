package proxy

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/jsonobject"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/schema"
)

const (
	maxRounds = 32               // of input_required, for one request
	maxParked = 15 * time.Minute // for a modern client to come back with an answer
)

// Logging is deprecated in the modern protocol, but older peers still use it.
const logLevelKey = "io.modelcontextprotocol/logLevel"

// An exchange is one request of the client, from its arrival to its answer. A
// modern client is asked something by answering it with input_required, after
// which the exchange goes on under the id of its next request.
type exchange struct {
	*guard
	message
	ctx    context.Context
	cancel context.CancelFunc

	asking  sync.Mutex // one question at a time
	state   string     // the requestState that it waits for, under guard.mu, as id is
	resumed chan message
}

func (g *guard) handle(m message) {
	switch {
	case m.id == nil:
		g.notified(m)
		return
	case m.method == "initialize" && g.modern:
		g.client.fail(m.id, invalid("this connection speaks "+mcpclient.ModernVersion))
		return
	case m.method == "initialize" || m.method == "server/discover" && g.modern: // before anything else is written
		g.client.reply(m.id, g.complete(m.method, g.greeting(m)))
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if state := text(m.params["requestState"]); state != "" {
		for x := range g.exchanges {
			if x.state == state && x.method == m.method {
				x.state, x.id = "", m.id
				x.resumed <- m
				return
			}
		}
		g.client.fail(m.id, invalid("this requestState is unknown, or has expired"))
		return
	}
	if len(g.exchanges) >= maxInFlight {
		g.client.fail(m.id, invalid("more requests are under way than the limit"))
		return
	}
	delete(m.params, "inputResponses") // only an answer to a question counts
	x := &exchange{guard: g, message: m, resumed: make(chan message, 1)}
	x.ctx, x.cancel = context.WithCancel(context.Background())
	g.exchanges[x] = true
	g.working.Go(x.run)
}

func (x *exchange) run() {
	defer x.cancel()
	result, err := x.answer()
	if x.modern {
		x.asking.Lock() // a question that is out has taken the id, and its answer brings the next
		defer x.asking.Unlock()
	}
	x.mu.Lock()
	id := x.id
	delete(x.exchanges, x)
	x.mu.Unlock()
	switch {
	case x.ctx.Err() != nil: // a cancelled request gets no answer
	case err != nil:
		x.client.fail(id, err)
	default:
		x.client.reply(id, result)
	}
}

var ownMethods = []string{"tools/call", "prompts/get", "completion/complete", "tasks/result", "initialize", "server/discover"}

func (x *exchange) answer() (any, *jsonrpc.Error) {
	guarded := func(method string) bool { return schema.Fold(method) == schema.Fold(strings.TrimSpace(x.method)) }
	if i := slices.IndexFunc(mcpclient.Lists, func(l mcpclient.List) bool { return l.Method == x.method }); i >= 0 && x.offer.sections[i] != nil {
		return x.list(x.offer.sections[i])
	}
	switch x.method {
	case "tools/call":
		return x.call()
	case "tasks/result":
		return x.taskResult()
	case "prompts/get", "completion/complete":
		if err := x.admit(); err != nil {
			return nil, err
		}
	case "subscriptions/listen":
		return x.listen()
	case "ping", "logging/setLevel", "resources/subscribe", "resources/unsubscribe":
		if x.upstream.Modern() {
			return x.standIn()
		}
	case "resources/list":
	default: // a server could take another spelling for a method that is guarded
		if slices.ContainsFunc(ownMethods, guarded) || slices.ContainsFunc(mcpclient.Lists, func(l mcpclient.List) bool { return guarded(l.Method) }) {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "Method not found"}
		}
	}
	raw, err := x.forward(x.ctx, nil)
	if err != nil {
		return nil, x.explain(err)
	}
	return x.translated(raw)
}

// explain passes the server's own errors on. Other failures may quote it, so they go to the log.
func (x *exchange) explain(err error) *jsonrpc.Error {
	if sent := mcpclient.Sent(err); sent != nil {
		return sent
	}
	if own, ok := errors.AsType[*jsonrpc.Error](err); ok {
		return own
	}
	if x.ctx.Err() == nil && x.upstream.Context().Err() == nil {
		x.Say(x.method + ": " + err.Error())
	}
	if errors.Is(err, errHung) {
		return unavailable("the server has stopped answering, and may have run the request")
	}
	return unavailable("the server failed or left before it answered, and may have run the request")
}

var errHung = errors.New("the server answers neither the request nor a ping")

// forward sends the request on, and answers what a modern server asks back.
func (x *exchange) forward(ctx context.Context, header http.Header) (json.RawMessage, error) {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	defer time.AfterFunc(x.Timeout, func() { x.probe(ctx, giveUp) }).Stop()
	params := x.upstreamParams(x.params)
	for range maxRounds {
		raw, err := x.upstream.Forward(ctx, x.method, params, header)
		if err != nil || !x.upstream.Modern() {
			return raw, err
		}
		result, refused := parseResult(raw)
		if refused != nil {
			return nil, refused
		}
		if result["resultType"] != "input_required" {
			return raw, nil
		}
		answers := map[string]any{}
		for key, question := range object(result["inputRequests"]) {
			if answers[key], refused = x.consult(ctx, x, text(object(question)["method"]), object(object(question)["params"])); refused != nil {
				return nil, refused
			}
		}
		if params = jsonobject.Merged(params, map[string]any{"inputResponses": answers, "requestState": result["requestState"]}); result["requestState"] == nil {
			delete(params, "requestState")
		}
	}
	return nil, errors.New("the server asks for input more often than the limit")
}

// probe tells a long call from a server that hangs.
func (x *exchange) probe(ctx context.Context, giveUp context.CancelCauseFunc) {
	for ctx.Err() == nil {
		limited, cancel := context.WithTimeout(ctx, x.Timeout)
		if _, err := x.upstream.Call(limited, "ping", map[string]any{}); errors.Is(err, context.DeadlineExceeded) {
			giveUp(errHung)
		}
		<-limited.Done()
		cancel()
	}
}

// upstreamParams adds or drops what only the modern protocol has.
func (g *guard) upstreamParams(params map[string]any) map[string]any {
	meta := jsonobject.Merged(object(params["_meta"]), nil)
	switch {
	case g.upstream.Modern() == g.modern:
		return jsonobject.Merged(params, nil)
	case g.modern:
		for _, key := range []string{mcp.MetaKeyProtocolVersion, mcp.MetaKeyClientInfo, mcp.MetaKeyClientCapabilities, logLevelKey} {
			delete(meta, key)
		}
	default:
		if meta = jsonobject.Merged(meta, g.upstream.RequestMeta()); g.logLevel.Load() != nil {
			meta[logLevelKey] = g.logLevel.Load()
		}
	}
	return jsonobject.Merged(params, map[string]any{"_meta": meta})
}

func parseResult(raw json.RawMessage) (map[string]any, *jsonrpc.Error) {
	v, _ := canon.Parse(raw)
	if result := object(v); result != nil && caseTwin(result, "resultType", "structuredContent", "isError", "task", "inputRequests") == "" {
		return result, nil
	}
	return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "ssx guard: the request ran, but its result is malformed or could be read in two ways"}
}

// translated leaves a result's text alone where both sides speak alike.
func (x *exchange) translated(raw json.RawMessage) (any, *jsonrpc.Error) {
	if x.modern == x.upstream.Modern() && len(raw) > 0 {
		return raw, nil
	}
	result, err := parseResult(raw)
	if err != nil {
		return nil, err
	}
	delete(result, "resultType")
	return x.complete(x.method, result), nil
}

// complete adds what a modern client needs in a result. Nothing may be cached,
// or a change would not be seen.
func (g *guard) complete(method string, result map[string]any) map[string]any {
	if !g.modern {
		return result
	}
	if result["resultType"] = "complete"; strings.HasSuffix(method, "/list") || method == "resources/read" || method == "server/discover" {
		result["ttlMs"], result["cacheScope"] = 0, "private"
	}
	return result
}

// ask puts a question to the client.
func (x *exchange) ask(ctx context.Context, method string, params map[string]any) (any, *jsonrpc.Error) {
	if !x.modern {
		return x.client.request(ctx, method, params)
	}
	x.asking.Lock()
	defer x.asking.Unlock()
	state := rand.Text()
	x.mu.Lock()
	id, underWay := x.id, x.exchanges[x]
	x.state = state
	x.mu.Unlock()
	if !underWay || x.ctx.Err() != nil {
		return nil, invalid("the client's request has ended")
	}
	x.client.reply(id, map[string]any{
		"resultType": "input_required", "requestState": state, "inputRequests": map[string]any{"ssx": map[string]any{"method": method, "params": jsonobject.Merged(params, nil)}},
	})
	select {
	case next := <-x.resumed: // only its answer counts, so it cannot change what was confirmed
		if answer := object(next.params["inputResponses"])["ssx"]; answer != nil {
			return answer, nil
		}
	case <-time.After(maxParked):
		x.cancel()
	case <-x.client.left:
		x.cancel()
	}
	return nil, invalid("the client did not answer")
}
