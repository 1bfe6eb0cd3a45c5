package mock

import (
	"fmt"
	"io"
	"net/http"
	"sync"
)

// Streamable serves the script over streamable HTTP, as event streams.
func (s *Server) Streamable() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			w.WriteHeader(http.StatusMethodNotAllowed)
			return
		}
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "text/event-stream")
		answered := false
		out := sink{raw: w}
		out.send = func(message string) { answered = true; event(w, "message", message) }
		out.status = func(code int) { answered = true; w.WriteHeader(code) }
		if !s.receive(body, out) {
			w.WriteHeader(http.StatusAccepted)
		} else if !answered {
			<-r.Context().Done()
		}
	})
}

// SSE serves the script over legacy SSE, to one client at a time. It tells the
// client to post to origin, or to its own if that is empty.
func (s *Server) SSE(origin string) http.Handler {
	var mu sync.Mutex
	var stream http.ResponseWriter // nil once the client has left
	send := func(name, data string) {
		mu.Lock()
		defer mu.Unlock()
		if stream != nil {
			event(stream, name, data)
		}
	}
	use := func(w http.ResponseWriter) {
		mu.Lock()
		defer mu.Unlock()
		stream = w
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodGet:
			w.Header().Set("Content-Type", "text/event-stream")
			use(w)
			defer use(nil)
			send("endpoint", origin+"/messages")
			<-r.Context().Done()
		case r.URL.Path != "/messages":
			w.WriteHeader(http.StatusMethodNotAllowed)
		default:
			body, _ := io.ReadAll(r.Body)
			s.receive(body, sink{send: func(message string) { send("message", message) }, status: w.WriteHeader})
		}
	})
}

func event(w http.ResponseWriter, name, data string) {
	_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", name, data)
	_ = http.NewResponseController(w).Flush()
}
