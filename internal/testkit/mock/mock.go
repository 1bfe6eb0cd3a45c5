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
//	stderr TEXT   write to stderr; variables are expanded
//	sleep TIME    wait
//	child         ignore SIGTERM and the end of input, start a child, and log both ids
//	count         answer with a tool and a cursor that were never used before
//	flood         write a line that never ends
//	exit STATUS   exit
package mock

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// A Server follows one script.
type Server struct {
	Log io.Writer // gets each message that the server receives

	mu       sync.Mutex
	sections map[string][][]string
	served   map[string]int
	stubborn bool
}

// New reads a script.
func New(script string) *Server {
	s := &Server{Log: io.Discard, sections: map[string][][]string{}, served: map[string]int{}}
	heading := ""
	for line := range strings.Lines(script) {
		if text := strings.TrimSpace(line); text != "" && line[0] != ' ' && line[0] != '\t' {
			heading = text
			s.sections[heading] = append(s.sections[heading], nil)
		} else if text != "" {
			last := &s.sections[heading][len(s.sections[heading])-1]
			*last = append(*last, text)
		}
	}
	if s.sections["initialize"] == nil {
		s.sections["initialize"] = [][]string{{`result {"protocolVersion":"2025-11-25","capabilities":{"tools":{},"prompts":{},"resources":{}},"serverInfo":{"name":"mock","version":"1.0.0"}}`}}
	}
	return s
}

// Main serves a script on stdio. Its arguments are the script's file and,
// optionally, a log file.
func Main() {
	if os.Args[1] == "-sleep" {
		time.Sleep(time.Minute)
		return
	}
	s := New(string(must(os.ReadFile(os.Args[1]))))
	if len(os.Args) > 2 {
		s.Log = must(os.OpenFile(os.Args[2], os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600))
	}
	out := sink{send: func(text string) { must(os.Stdout.WriteString(text + "\n")) }, raw: os.Stdout}
	for _, actions := range s.sections["start"] {
		s.perform(actions, "null", out)
	}
	for lines := bufio.NewReader(os.Stdin); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			break
		}
		s.receive(line, out)
	}
	if s.stubborn {
		time.Sleep(time.Minute)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		os.Exit(99)
	}
	return v
}

// A sink is where a transport takes a server's output.
type sink struct {
	send   func(message string)
	raw    io.Writer
	status func(code int)
}

// receive reports whether the message was a request.
func (s *Server) receive(line []byte, out sink) bool {
	var message struct {
		ID     json.RawMessage
		Method string
		Params struct{ Cursor *string }
	}
	_ = json.Unmarshal(line, &message)
	s.mu.Lock()
	_, _ = fmt.Fprintf(s.Log, "%s\n", strings.TrimSpace(string(line)))
	heading := message.Method
	if cursor := message.Params.Cursor; cursor != nil && s.sections[heading+" "+strconv.Quote(*cursor)] != nil {
		heading += " " + strconv.Quote(*cursor)
	}
	actions := []string{"error -32601"}
	if sections := s.sections[heading]; sections != nil {
		actions = sections[min(s.served[heading], len(sections)-1)]
	}
	s.served[heading]++
	s.mu.Unlock()
	if message.ID == nil || message.Method == "" {
		return false
	}
	s.perform(actions, string(message.ID), out)
	return true
}

func (s *Server) perform(actions []string, id string, out sink) {
	reply := func(body string) { out.send(`{"jsonrpc":"2.0","id":` + id + "," + body + "}") }
	for _, action := range actions {
		switch verb, rest, _ := strings.Cut(action, " "); verb {
		case "result":
			reply(`"result":` + include(rest))
		case "error":
			reply(`"error":{"code":` + rest + `,"message":"the mock says no"}`)
		case "send":
			out.send(strings.ReplaceAll(rest, "$ID", id))
		case "ask":
			out.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%q,"method":%[1]q,"params":{}}`, rest))
		case "status":
			out.status(must(strconv.Atoi(rest)))
		case "stderr":
			_, _ = fmt.Fprintln(os.Stderr, os.ExpandEnv(rest))
		case "sleep":
			time.Sleep(must(time.ParseDuration(rest)))
		case "child":
			signal.Ignore(syscall.SIGTERM)
			child := exec.Command(os.Args[0], "-sleep")
			must(0, child.Start())
			s.stubborn = true
			_, _ = fmt.Fprintln(s.Log, "pids", os.Getpid(), child.Process.Pid)
		case "count":
			reply(`"result":{"tools":[{"name":"t` + id + `"}],"nextCursor":"` + id + `"}`)
		case "flood":
			for chunk := `data: {"jsonrpc":"` + strings.Repeat("x", 1<<20); ; {
				if _, err := io.WriteString(out.raw, chunk); err != nil {
					return
				}
			}
		case "exit":
			os.Exit(must(strconv.Atoi(rest)))
		default:
			panic("mock: no such action: " + action)
		}
	}
}

func include(text string) string {
	before, rest, found := strings.Cut(text, "@")
	end := strings.Index(rest, ".json") + len(".json")
	if !found || end < len(".json") {
		return text
	}
	return before + strings.ReplaceAll(string(must(os.ReadFile(rest[:end]))), "\n", " ") + rest[end:]
}
