package mcpclient

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

const (
	streamStartGrace = 250 * time.Millisecond
	// streamReopenPause holds unless the server asks for another. It doubles while the server cannot be reached.
	streamReopenPause   = time.Second
	shortestStreamPause = 100 * time.Millisecond
	longestStreamPause  = 30 * time.Second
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

	// Only keepOpen's goroutine uses these.
	position position
	wasOpen  bool
}

// A position is what a server has said about resuming a stream.
type position struct {
	lastEventID string
	retry       time.Duration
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
	var pause time.Duration
	for {
		err := s.listen(onAnswer)
		if err == nil {
			pause = cmp.Or(s.position.retry, streamReopenPause)
		} else {
			pause = max(2*pause, streamReopenPause)
			tryAgain := s.recoverFrom(err)
			if !tryAgain {
				return
			}
		}
		pause = min(max(pause, shortestStreamPause), longestStreamPause)
		select {
		case <-time.After(pause):
		case <-s.ctx.Done():
			return
		}
	}
}

// recoverFrom reports whether another GET may fare better than one that failed.
func (s *stream) recoverFrom(err error) (tryAgain bool) {
	if _, transient := Transient(err); transient {
		return true
	}
	if s.position.lastEventID != "" {
		s.position.lastEventID = "" // The server may have forgotten only the event.
		return true
	}
	// A server that never had a stream may refuse the GET in the same words.
	if s.wasOpen && errors.Is(err, ErrSessionLost) {
		s.session().retire(err)
	}
	return false
}

func (s *stream) session() *Session {
	return s.link.transport.dialer.session.Load()
}

// listen makes one GET, and delivers its messages until it ends.
func (s *stream) listen(onAnswer func()) error {
	response, err := s.get()
	onAnswer()
	if err != nil {
		return s.link.transport.dialer.secrets.explain(err)
	}
	defer response.Body.Close()
	if mediaType(response) != eventStreamType {
		return errors.New("the server has no stream")
	}
	// A list from before or during a break may be out of date.
	if s.wasOpen {
		s.session().noteGap()
	}
	s.wasOpen = true
	s.open.Store(true)
	readEvents(response.Body, &s.position, s.deliver)
	s.open.Store(false)
	s.session().noteGap()
	return nil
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
	if id := s.position.lastEventID; id != "" {
		request.Header.Set("Last-Event-ID", id)
	}
	return transport.client().Do(request)
}

// readEvents delivers the message in each server-sent event, until the body ends.
// It skips an event that holds none.
func readEvents(body io.Reader, at *position, deliver func(jsonrpc.Message)) {
	lines := bufio.NewReader(body)
	var data []byte
	id := at.lastEventID
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		field, value, _ := bytes.Cut(line, []byte(":"))
		switch string(field) {
		case "data":
			data = append(data, value...)
		case "id":
			id = string(bytes.TrimSpace(value))
		case "retry":
			// More than 31 bits could overflow a Duration.
			if milliseconds, err := strconv.ParseUint(string(bytes.TrimSpace(value)), 10, 31); err == nil {
				at.retry = time.Duration(milliseconds) * time.Millisecond
			}
		case "\n", "\r\n":
			// Only a whole event counts as seen.
			at.lastEventID = id
			if message, err := jsonrpc.DecodeMessage(data); err == nil {
				deliver(message)
			}
			data = nil
		}
	}
}
