// Package mock is an MCP server that follows a script, and misbehaves on
// request. Only tests and tools import it.
//
// A script has sections. Each is headed by a method, a method and a quoted
// cursor, or "start", and lists indented actions. Sections with one heading
// serve successive requests, and the last serves the rest. Without a section,
// initialize succeeds and any other method is not found.
//
//	result JSON   answer; @FILE stands for a file's content, on one line
//	error CODE    answer with an error
//	send TEXT     write a line; $ID stands for the request's id
//	ask METHOD    send a request, and log its answer when that comes
//	status CODE   over HTTP, answer with this status
//	hangup        over HTTP, break the connection on which the answer is due
//	stderr TEXT   write to stderr; variables are expanded
//	sleep TIME    wait
//	child         ignore SIGTERM and the end of input, start a child, and log both ids
//	count         answer with a tool and a cursor that were never used before
//	flood         write a line that never ends
//	exit STATUS   exit
package mock

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"sync"
)

// A Server follows one script.
type Server struct {
	Log io.Writer // gets each message that the server receives

	script script
	// lingers is set by the action child. The server then outlives its input.
	lingers bool

	mu     sync.Mutex
	served map[string]int // the requests so far, by heading
}

// New reads a script.
func New(text string) *Server {
	return &Server{Log: io.Discard, script: parseScript(text), served: map[string]int{}}
}

// A message is what the server needs to know of a client's message.
type message struct {
	ID     json.RawMessage
	Method string
	Params struct{ Cursor *string }
}

// An output is where a transport takes what the server says.
type output struct {
	send   func(message string)
	raw    io.Writer      // for bytes that are no message; nil on legacy SSE
	status func(code int) // nil on stdio
	hangUp func()         // nil on stdio
}

// receive logs a message, and follows the script if it is a request.
func (s *Server) receive(data []byte, out output) (isRequest bool) {
	var m message
	_ = json.Unmarshal(data, &m) // What cannot be read is only logged.
	s.log(string(bytes.TrimSpace(data)))
	if m.ID == nil || m.Method == "" {
		return false
	}
	s.perform(s.nextSection(m), string(m.ID), out)
	return true
}

func (s *Server) log(line string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, _ = fmt.Fprintln(s.Log, line)
}

// nextSection prefers the sections for a request's cursor to those for its method alone.
func (s *Server) nextSection(request message) section {
	heading := request.Method
	if cursor := request.Params.Cursor; cursor != nil {
		withCursor := heading + " " + strconv.Quote(*cursor)
		if s.script[withCursor] != nil {
			heading = withCursor
		}
	}
	sections := s.script[heading]
	if sections == nil {
		return methodNotFound
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	next := min(s.served[heading], len(sections)-1)
	s.served[heading]++
	return sections[next]
}
