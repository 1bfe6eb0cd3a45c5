package mcpclient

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

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/lazy"
)

// stdioLink stands in for go-sdk's CommandTransport, which gives up on a log
// line, discards stderr and leaves grandchildren running.
type stdioLink struct {
	*process
	dialer  *dialer
	ctx     context.Context
	lines   *bufio.Reader
	queue   []jsonrpc.Message
	writing sync.Mutex
	written atomic.Bool
	started bool
}

func (v *dialer) dialStdio(ctx context.Context) (link, error) {
	p, err := start(v.server)
	if err != nil {
		return nil, err
	}
	return &stdioLink{process: p, dialer: v, ctx: ctx, lines: bufio.NewReaderSize(meter{p.stdout, v}, 64<<10)}, nil
}

func (l *stdioLink) starting() bool {
	l.started = l.started || l.written.Load() && l.hasRead()
	return !l.started
}

func (l *stdioLink) hearsAll() bool { return true }

func (l *stdioLink) agreed(string) {}

func (l *stdioLink) close() string {
	status := l.stop()
	if status != "" {
		status = " (" + status + ")"
	}
	lines := l.stderr.lastLines(l.dialer.secrets)
	if lines == "" {
		return status
	}
	return status + "\nIts last lines on stderr:" + lines
}

func (l *stdioLink) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	l.writing.Lock()
	defer l.writing.Unlock()
	// A server that has stopped reading must not outlast the timeout.
	defer context.AfterFunc(l.ctx, func() { _ = l.stdin.Close() })()
	_, err = l.stdin.Write(append(line, '\n'))
	l.written.Store(true)
	return err
}

func (l *stdioLink) Read(context.Context) (jsonrpc.Message, error) {
	for len(l.queue) == 0 {
		line, err := l.readLine()
		if err != nil {
			return nil, err
		}
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) == 0 {
			continue
		}
		if l.queue, err = decodeLine(line); err != nil {
			return nil, err
		}
		if len(l.queue) == 0 && l.dialer.stray.Load() == nil {
			l.dialer.stray.Store(new(l.dialer.secrets.quote(string(line))))
		}
	}
	message := l.queue[0]
	l.queue = l.queue[1:]
	return message, nil
}

func (l *stdioLink) readLine() ([]byte, error) {
	line, err := l.lines.ReadBytes('\n')
	if errors.Is(err, io.EOF) && len(line) > 0 {
		return line, nil
	}
	return line, err
}

var replyOpening = lazy.Regexp(`^\{\s*"(jsonrpc|id|result|error)"\s*:`)

// decodeLine returns no messages for stray output. A damaged reply is an
// error, since skipping it would only turn its cause into a timeout.
func decodeLine(line []byte) ([]jsonrpc.Message, error) {
	if line[0] != '{' && line[0] != '[' || !bytes.Contains(line, []byte(`"jsonrpc"`)) && !bytes.HasPrefix(line, []byte(`{"result"`)) {
		return nil, nil
	}
	if line[0] == '[' {
		return decodeBatch(line)
	}
	message, err := jsonrpc.DecodeMessage(line)
	if _, request := message.(*jsonrpc.Request); request || err == nil && jsontext.Value(line).IsValid() {
		return []jsonrpc.Message{message}, nil
	}
	if err != nil && !replyOpening().Match(line) {
		return nil, nil
	}
	v, err := canon.Parse(line)
	if err != nil {
		return nil, fmt.Errorf("the reply is refused: %w", err)
	}
	if envelope, _ := v.(map[string]any); envelope["jsonrpc"] != nil && envelope["error"] != nil {
		return nil, fmt.Errorf("the server sent an error that answers no request: %s", errorIn(line).message)
	}
	return nil, nil
}

func decodeBatch(line []byte) (messages []jsonrpc.Message, _ error) {
	var items []json.RawMessage
	_ = json.Unmarshal(line, &items) // what is no array is stray
	for _, item := range items {
		if item[0] != '{' {
			continue
		}
		decoded, err := decodeLine(item)
		if err != nil {
			return nil, err
		}
		messages = append(messages, decoded...)
	}
	return messages, nil
}
