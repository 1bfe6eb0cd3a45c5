package mock

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

const (
	// childArgument stands in place of a script for the process that the action child starts.
	childArgument = "-sleep"
	// lingerTime outlasts any test, and still leaves no process behind for good.
	lingerTime = time.Minute
)

// Main serves a script on stdio. Its arguments are the script's file and,
// optionally, a log file.
func Main() {
	if os.Args[1] == childArgument {
		time.Sleep(lingerTime)
		return
	}
	text := must(os.ReadFile(os.Args[1]))
	s := New(string(text))
	if len(os.Args) > 2 {
		s.Log = must(os.OpenFile(os.Args[2], os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600))
	}
	s.serveStdio()
	if s.lingers {
		time.Sleep(lingerTime)
	}
}

// serveStdio returns at the end of the input.
func (s *Server) serveStdio() {
	out := output{send: writeLine, raw: os.Stdout}
	for _, actions := range s.script["start"] {
		s.perform(actions, "null", out)
	}
	lines := bufio.NewReader(os.Stdin)
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		s.receive(line, out)
	}
}

func writeLine(text string) {
	_, err := os.Stdout.WriteString(text + "\n")
	exitOnError(err)
}

// startChild makes a server that only a kill of its whole group ends.
func (s *Server) startChild() {
	signal.Ignore(syscall.SIGTERM)
	child := exec.Command(os.Args[0], childArgument)
	exitOnError(child.Start())
	s.lingers = true
	s.log(fmt.Sprintf("pids %d %d", os.Getpid(), child.Process.Pid))
}
