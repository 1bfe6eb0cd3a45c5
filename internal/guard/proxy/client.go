package proxy

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/jsonobject"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/schema"
)

// A message is a request or a notification. The server never gets its text,
// only what guard read in it, so the two cannot read it differently.
type message struct {
	id     any // nil for a notification
	method string
	params map[string]any
}

func (m message) meta() map[string]any { return object(m.params["_meta"]) }

// A client is the agent's side of the connection.
type client struct {
	messages chan message
	left     chan struct{}
	err      atomic.Pointer[error]

	writing sync.Mutex
	stdout  io.Writer

	lastID atomic.Int64
	asked  sync.Map // by id, to a chan of the response
}

func newClient(stdin io.Reader, stdout io.Writer) *client {
	c := &client{messages: make(chan message, maxInFlight), left: make(chan struct{}), stdout: stdout}
	go func() {
		defer close(c.messages)
		defer close(c.left)
		lines := bufio.NewScanner(stdin)
		lines.Buffer(nil, canon.MaxSize)
		for lines.Scan() {
			if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
				c.read(line)
			}
		}
		if errors.Is(lines.Err(), bufio.ErrTooLong) {
			c.err.Store(new(fmt.Errorf("the client sent a message past the limit of %d MiB", canon.MaxSize>>20)))
		}
	}()
	return c
}

func (c *client) failure() error {
	if err := c.err.Load(); err != nil {
		return *err
	}
	return nil
}

// first waits for the request that says which protocol the client speaks.
func (c *client) first(ctx context.Context) (message, bool) {
	for {
		select {
		case <-ctx.Done():
			return message{}, false
		case m, ok := <-c.messages:
			switch version := m.meta()[mcp.MetaKeyProtocolVersion]; {
			case !ok || m.id != nil && (m.method == "initialize" || version == mcpclient.ModernVersion):
				return m, ok
			case m.id == nil:
			case m.method == "ping":
				c.reply(m.id, struct{}{})
			case version != nil:
				data, _ := json.Marshal(map[string]any{"supported": []string{mcpclient.ModernVersion}, "requested": version})
				c.fail(m.id, &jsonrpc.Error{Code: mcp.CodeUnsupportedProtocolVersion, Message: "unsupported protocol version", Data: data})
			default:
				c.fail(m.id, &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "ssx guard: send initialize first"})
			}
		}
	}
}

func (c *client) read(line []byte) {
	v, err := canon.Parse(line)
	if batch, ok := v.([]any); ok && len(batch) > 0 { // each is answered on its own
		for _, item := range batch {
			c.take(object(item))
		}
	} else if err == nil {
		c.take(object(v))
	} else {
		var envelope map[string]json.RawMessage // only to find whom to tell
		_ = json.Unmarshal(line, &envelope)
		id, _ := canon.Parse(envelope["id"])
		c.refuse(id, envelope["method"] == nil, jsonrpc.CodeParseError, err.Error())
	}
}

func (c *client) take(envelope map[string]any) {
	m := message{envelope["id"], text(envelope["method"]), object(envelope["params"])}
	_, number := m.id.(json.Number)
	response := envelope["method"] == nil && m.id != nil
	switch twin := cmp.Or(caseTwin(envelope, "jsonrpc", "id", "method", "params", "result", "error"),
		caseTwin(m.params, "name", "arguments", "uri", "ref", "task", "taskId", "_meta", "inputResponses", "requestState"), caseTwin(object(m.params["ref"]), "type", "name", "uri")); {
	case twin != "":
		c.refuse(m.id, response, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the key %.40q is in the wrong case", twin))
	case m.id != nil && !number && text(m.id) == "", m.method == "" && !response, m.params == nil && envelope["params"] != nil:
		c.refuse(m.id, response, jsonrpc.CodeInvalidRequest, "not a JSON-RPC message of MCP")
	case response:
		c.answered(m.id, envelope)
	default:
		c.messages <- m
	}
}

func caseTwin(members map[string]any, names ...string) string {
	for key := range members {
		if !slices.Contains(names, key) && slices.ContainsFunc(names, func(name string) bool { return schema.Fold(name) == schema.Fold(key) }) {
			return key
		}
	}
	return ""
}

// refuse also ends the wait for a response that cannot be read.
func (c *client) refuse(id any, response bool, code int64, why string) {
	if response && c.answered(id, nil) {
		return
	}
	c.fail(id, &jsonrpc.Error{Code: code, Message: "ssx guard: " + why})
}

func (c *client) answered(id any, envelope map[string]any) bool {
	waiting, ok := c.asked.LoadAndDelete(text(id))
	if ok {
		waiting.(chan map[string]any) <- envelope
	}
	return ok
}

func (c *client) send(envelope map[string]any) {
	envelope["jsonrpc"] = "2.0"
	var line bytes.Buffer
	enc := json.NewEncoder(&line)
	enc.SetEscapeHTML(false)
	if enc.Encode(envelope) != nil { // the server's text was not JSON
		if id := envelope["id"]; envelope["method"] == nil {
			c.fail(id, unavailable("the server's answer is not JSON"))
		}
		return
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	_, _ = c.stdout.Write(line.Bytes()) // a client that has left also closes stdin
}

func (c *client) reply(id, result any) { c.send(map[string]any{"id": id, "result": result}) }

func (c *client) fail(id any, err *jsonrpc.Error) { c.send(map[string]any{"id": id, "error": err}) }

func (c *client) notify(method string, params map[string]any) {
	c.send(map[string]any{"method": method, "params": jsonobject.Merged(params, nil)})
}

// request asks a legacy client, and tells it if the answer is no longer wanted.
func (c *client) request(ctx context.Context, method string, params map[string]any) (any, *jsonrpc.Error) {
	id, answer := fmt.Sprint("ssx-", c.lastID.Add(1)), make(chan map[string]any, 1)
	c.asked.Store(id, answer)
	defer c.asked.Delete(id)
	c.send(map[string]any{"id": id, "method": method, "params": jsonobject.Merged(params, nil)})
	select {
	case envelope := <-answer:
		if result, ok := envelope["result"]; ok {
			return result, nil
		}
		refusal := invalid("the client's answer cannot be read")
		if sent, err := json.Marshal(envelope["error"]); err == nil {
			_ = json.Unmarshal(sent, refusal)
		}
		return nil, refusal
	case <-ctx.Done():
		c.notify("notifications/cancelled", map[string]any{"requestId": id})
	case <-c.left:
	}
	return nil, invalid("the client did not answer")
}
