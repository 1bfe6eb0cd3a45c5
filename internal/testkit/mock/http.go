package mock

import (
	"fmt"
	"io"
	"net/http"
	"sync"
)

// Streamable serves the script over streamable HTTP, as event streams.
func (s *Server) Streamable() http.Handler {
	return http.HandlerFunc(s.serveStreamable)
}

// serveStreamable answers each request on its own response. It offers no stream for a GET.
func (s *Server) serveStreamable(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}
	body, _ := io.ReadAll(r.Body)
	w.Header().Set("Content-Type", "text/event-stream")
	answered := false
	out := output{
		raw: w,
		send: func(message string) {
			answered = true
			writeEvent(w, "message", message)
		},
		status: func(code int) {
			answered = true
			w.WriteHeader(code)
		},
		hangUp: func() { panic(http.ErrAbortHandler) },
	}
	isRequest := s.receive(body, out)
	if !isRequest {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	if !answered {
		<-r.Context().Done() // A section without an answer stands for a silent server.
	}
}

// SSE serves the script over legacy SSE, to one client at a time. It tells the
// client to post to origin, or to its own if that is empty.
func (s *Server) SSE(origin string) http.Handler {
	return &sseHandler{server: s, origin: origin}
}

// An sseHandler takes messages by POST, and answers them on the stream of an earlier GET.
type sseHandler struct {
	server *Server
	origin string

	mu     sync.Mutex
	stream http.ResponseWriter // nil once the client has left
}

func (h *sseHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.Method == http.MethodGet:
		w.Header().Set("Content-Type", "text/event-stream")
		h.open(w)
		defer h.leave(w)
		h.send("endpoint", h.origin+"/messages")
		<-r.Context().Done()
	case r.URL.Path == "/messages":
		body, _ := io.ReadAll(r.Body)
		send := func(message string) { h.send("message", message) }
		h.server.receive(body, output{send: send, status: w.WriteHeader, hangUp: h.hangUp})
	default:
		w.WriteHeader(http.StatusMethodNotAllowed)
	}
}

func (h *sseHandler) open(stream http.ResponseWriter) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.stream = stream
}

// leave forgets a stream, unless the next client has come already.
func (h *sseHandler) leave(stream http.ResponseWriter) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.stream == stream {
		h.stream = nil
	}
}

// hangUp closes the connection of the stream.
func (h *sseHandler) hangUp() {
	h.mu.Lock()
	defer h.mu.Unlock()
	connection, _, err := http.NewResponseController(h.stream).Hijack()
	exitOnError(err)
	_ = connection.Close()
	h.stream = nil
}

func (h *sseHandler) send(name, data string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.stream != nil {
		writeEvent(h.stream, name, data)
	}
}

// writeEvent flushes, so that the client gets each event at once.
func writeEvent(w http.ResponseWriter, name, data string) {
	_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", name, data)
	_ = http.NewResponseController(w).Flush()
}
