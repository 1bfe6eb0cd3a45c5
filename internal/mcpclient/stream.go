package mcpclient

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

const (
	streamStartGrace  = 250 * time.Millisecond
	streamReopenPause = time.Second
)

// A stream is the GET on which an older streamable server speaks unasked. go-sdk
// opens that only for its own client. The stream merges what comes on it with the
// messages of the go-sdk connection.
type stream struct {
	link     *httpLink
	ctx      context.Context // ends when the connection fails
	open     atomic.Bool
	messages chan jsonrpc.Message
	failure  chan error
}

// newStream passes on the connection's messages. The GET waits for start.
func newStream(ctx context.Context, l *httpLink) *stream {
	ctx, stop := context.WithCancel(ctx)
	s := &stream{link: l, ctx: ctx, messages: make(chan jsonrpc.Message), failure: make(chan error, 1)}
	go func() {
		defer stop()
		for {
			message, err := l.readConnection(ctx)
			if err != nil {
				s.failure <- err
				return
			}
			s.deliver(message)
		}
	}()
	return s
}

// read returns the next message from either source. Only a failure of the connection ends it.
func (s *stream) read() (jsonrpc.Message, error) {
	select {
	case message := <-s.messages:
		return message, nil
	case err := <-s.failure:
		return nil, err
	}
}

// deliver waits for the reader, so that a server cannot fill memory with messages.
func (s *stream) deliver(message jsonrpc.Message) {
	select {
	case s.messages <- message:
	case <-s.ctx.Done():
	}
}

// start waits a moment for the GET, since a server may speak as soon as the handshake ends.
func (s *stream) start() {
	answered := make(chan struct{})
	go s.keepOpen(sync.OnceFunc(func() { close(answered) }))
	waitFor(answered, streamStartGrace)
}

// keepOpen repeats the GET until the server shows that it has no stream.
func (s *stream) keepOpen(onAnswer func()) {
	for {
		tryAgain := s.listen(onAnswer)
		if !tryAgain {
			return
		}
		select {
		case <-time.After(streamReopenPause):
		case <-s.ctx.Done():
			return
		}
	}
}

// listen makes one GET, and delivers its messages until it ends.
func (s *stream) listen(onAnswer func()) (tryAgain bool) {
	response, err := s.get()
	onAnswer()
	if err != nil {
		_, transient := Transient(s.link.transport.dialer.secrets.explain(err))
		return transient
	}
	defer response.Body.Close()
	if mediaType(response) != eventStreamType {
		return false
	}
	s.open.Store(true)
	defer s.open.Store(false)
	readEvents(response.Body, s.deliver)
	return true
}

func (s *stream) get() (*http.Response, error) {
	transport := s.link.transport
	request, err := http.NewRequestWithContext(s.ctx, http.MethodGet, transport.endpoint, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", eventStreamType)
	if id := s.link.connection.SessionID(); id != "" {
		request.Header.Set("Mcp-Session-Id", id)
	}
	return transport.client().Do(request)
}

// readEvents delivers the message in each server-sent event, until the body ends.
// It skips an event that holds none.
func readEvents(body io.Reader, deliver func(jsonrpc.Message)) {
	lines := bufio.NewReader(body)
	var data []byte
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		if rest, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			data = append(data, rest...)
			continue
		}
		// A blank line ends an event.
		if len(bytes.TrimSpace(line)) == 0 {
			if message, err := jsonrpc.DecodeMessage(data); err == nil {
				deliver(message)
			}
			data = nil
		}
	}
}
