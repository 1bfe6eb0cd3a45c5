package mcpclient

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// A stream is the GET on which an older streamable server speaks unasked.
// go-sdk opens it only for its own client.
type stream struct {
	link     *httpLink
	ctx      context.Context
	open     atomic.Bool
	messages chan jsonrpc.Message
	failure  chan error
}

func (l *httpLink) addStream(ctx context.Context) {
	ctx, stop := context.WithCancel(ctx)
	l.stream = &stream{link: l, ctx: ctx, messages: make(chan jsonrpc.Message), failure: make(chan error, 1)}
	go func() {
		defer stop()
		for {
			message, err := l.Connection.Read(ctx)
			if err != nil {
				l.stream.failure <- err
				return
			}
			l.stream.pass(message)
		}
	}()
}

// Read returns messages from the stream too, where there is one.
func (l *httpLink) Read(ctx context.Context) (jsonrpc.Message, error) {
	if l.stream == nil {
		return l.Connection.Read(ctx)
	}
	select {
	case message := <-l.stream.messages:
		return message, nil
	case err := <-l.stream.failure:
		return nil, err
	}
}

func (s *stream) pass(message jsonrpc.Message) {
	select {
	case s.messages <- message:
	case <-s.ctx.Done():
	}
}

// start waits a moment for the stream, since a server may speak as soon as the handshake ends.
func (s *stream) start() {
	answered := make(chan struct{}, 1)
	go func() {
		for s.listen(answered) {
			select {
			case <-time.After(time.Second):
			case <-s.ctx.Done():
				return
			}
		}
	}()
	within(time.Second/4, answered)
}

// listen reports whether it is worth trying again.
func (s *stream) listen(answered chan<- struct{}) bool {
	request, err := http.NewRequestWithContext(s.ctx, http.MethodGet, s.link.endpoint, nil)
	if err != nil {
		return false
	}
	request.Header.Set("Accept", "text/event-stream")
	if id := s.link.SessionID(); id != "" {
		request.Header.Set("Mcp-Session-Id", id)
	}
	response, err := (&http.Client{Transport: s.link, CheckRedirect: checkRedirect}).Do(request)
	select {
	case answered <- struct{}{}:
	default:
	}
	if err != nil {
		_, transient := Transient(s.link.dialer.secrets.explain(err))
		return transient
	}
	defer response.Body.Close()
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		return false
	}
	s.open.Store(true)
	defer s.open.Store(false)
	readEvents(response.Body, s.pass)
	return true
}

// readEvents passes on the message in each server-sent event, until the stream ends.
func readEvents(stream io.Reader, pass func(jsonrpc.Message)) {
	var data []byte
	for lines := bufio.NewReader(stream); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		if rest, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			data = append(data, rest...)
		} else if len(bytes.TrimSpace(line)) == 0 {
			if message, err := jsonrpc.DecodeMessage(data); err == nil {
				pass(message)
			}
			data = nil
		}
	}
}
