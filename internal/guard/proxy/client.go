package proxy

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/ssx-mcp/ssx/canon"
)

var errMessageTooLong = fmt.Errorf("the client sent a message past the limit of %d MiB", canon.MaxSize>>20)

// A client is the agent's side of the connection.
type client struct {
	// identity is set by the first request, and once more if that was only a probe.
	identity atomic.Pointer[identity]
	// hasChosen is set once a request has settled its protocol. Only handle uses it.
	hasChosen bool

	messages chan message
	// left is closed when the client's input ends, even if messages are still queued.
	left        chan struct{}
	sentTooMuch atomic.Bool

	writeMu sync.Mutex
	stdout  io.Writer

	lastID atomic.Int64
	// pending maps the id of each request to the client to a channel for its response.
	pending sync.Map
}

// newClient starts to read the client's messages.
func newClient(stdin io.Reader, stdout io.Writer) *client {
	c := &client{messages: make(chan message, maxInFlight), left: make(chan struct{}), stdout: stdout}
	go c.readAll(stdin)
	return c
}

// failure returns nil unless guard had to stop reading the client.
func (c *client) failure() error {
	if c.sentTooMuch.Load() {
		return errMessageTooLong
	}
	return nil
}

func (c *client) readAll(stdin io.Reader) {
	defer close(c.messages)
	defer close(c.left)
	lines := bufio.NewScanner(stdin)
	lines.Buffer(nil, canon.MaxSize)
	for lines.Scan() {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			c.readLine(line)
		}
	}
	c.sentTooMuch.Store(errors.Is(lines.Err(), bufio.ErrTooLong))
}

// readLine takes in one line, which holds a message or a batch.
func (c *client) readLine(line []byte) {
	value, err := canon.Parse(line)
	if err != nil {
		// A lenient parser may still find out whom to tell.
		var envelope map[string]json.RawMessage
		_ = json.Unmarshal(line, &envelope)
		id, _ := canon.Parse(envelope["id"])
		c.reject(id, envelope["method"] == nil, ownError(jsonrpc.CodeParseError, err.Error()))
		return
	}
	// Each message of a batch is answered on its own.
	batch, _ := value.([]any)
	if len(batch) == 0 {
		batch = []any{value}
	}
	for _, item := range batch {
		c.readEnvelope(object(item))
	}
}

// readEnvelope hands a response to whoever waits for it, and queues any other message.
func (c *client) readEnvelope(envelope map[string]any) {
	id := envelope["id"]
	if err := checkEnvelope(envelope); err != nil {
		c.reject(id, isResponse(envelope), err)
		return
	}
	if isResponse(envelope) {
		c.deliverResponse(id, envelope)
		return
	}
	c.messages <- message{id: id, method: text(envelope["method"]), params: object(envelope["params"])}
}

// reject answers a message that cannot be read. If it is a response that guard
// waits for, it ends that wait instead.
func (c *client) reject(id any, response bool, err *jsonrpc.Error) {
	if response {
		if awaited := c.deliverResponse(id, nil); awaited {
			return
		}
	}
	c.fail(id, err)
}

func (c *client) deliverResponse(id any, envelope map[string]any) (awaited bool) {
	waiting, awaited := c.pending.LoadAndDelete(text(id))
	if awaited {
		waiting.(chan map[string]any) <- envelope
	}
	return awaited
}

// send fails only if the message holds raw text of the server that is not JSON.
func (c *client) send(envelope map[string]any) error {
	envelope["jsonrpc"] = "2.0"
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(envelope); err != nil {
		return err
	}
	c.writeMu.Lock()
	defer c.writeMu.Unlock()
	// A client that has left also closes stdin, and that ends guard.
	_, _ = c.stdout.Write(line.Bytes())
	return nil
}

// respond makes sure that a request gets an answer, even if the value cannot be encoded.
func (c *client) respond(id any, member string, value any) {
	if err := c.send(map[string]any{"id": id, member: value}); err != nil {
		_ = c.send(map[string]any{"id": id, "error": unavailable("the server's answer is not JSON")})
	}
}

func (c *client) reply(id, result any) { c.respond(id, "result", result) }

func (c *client) fail(id any, err *jsonrpc.Error) { c.respond(id, "error", err) }

func (c *client) notify(method string, params map[string]any) {
	_ = c.send(map[string]any{"method": method, "params": copyObject(params)})
}

// request asks a legacy client, and tells it if the answer is no longer wanted.
func (c *client) request(ctx context.Context, method string, params map[string]any) (any, *jsonrpc.Error) {
	id := fmt.Sprint("ssx-", c.lastID.Add(1))
	response := make(chan map[string]any, 1)
	c.pending.Store(id, response)
	defer c.pending.Delete(id)

	_ = c.send(map[string]any{"id": id, "method": method, "params": copyObject(params)})
	select {
	case envelope := <-response:
		return readResponse(envelope)
	case <-ctx.Done():
		c.notify("notifications/cancelled", map[string]any{"requestId": id})
	case <-c.left:
	}
	return nil, invalid("the client did not answer")
}

// readResponse returns the result or the error of the client's response. A nil envelope is one that was refused.
func readResponse(envelope map[string]any) (any, *jsonrpc.Error) {
	if result, ok := envelope["result"]; ok {
		return result, nil
	}
	// As much of the client's own error as can be read replaces this one.
	failure := invalid("the client's answer cannot be read")
	if sent, err := json.Marshal(envelope["error"]); err == nil {
		_ = json.Unmarshal(sent, failure)
	}
	return nil, failure
}
