package mcpclient

import (
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

const (
	// closeGrace is how long a server gets to leave after its input closes.
	closeGrace = 100 * time.Millisecond
	// terminateGrace is how long it gets after it is asked to leave.
	terminateGrace = time.Second
)

// A process is a stdio server with everything that it starts.
type process struct {
	cmd   *exec.Cmd
	group group
	kill  func() // kills the group, once

	stdin       *os.File
	serverStdin *os.File // the other end of stdin, which shows whether the server has read
	stdout      *os.File
	stderr      tail

	exited       chan struct{}
	stderrClosed chan struct{} // closed when no process of the group holds stderr
}

// startProcess runs a server in a process group of its own. The caller must call stop.
func startProcess(server Server) (*process, error) {
	pipes, err := openPipes()
	if err != nil {
		return nil, err
	}
	cmd := commandFor(server)
	cmd.Stdin = pipes.stdin.read
	cmd.Stdout = pipes.stdout.write
	cmd.Stderr = pipes.stderr.write
	group, err := startGroup(cmd)
	if err != nil {
		pipes.close()
		return nil, explainStartError(server, err)
	}
	// A pipe ends only when every copy of its writing end is closed.
	_ = pipes.stdout.write.Close()
	_ = pipes.stderr.write.Close()

	p := &process{
		cmd:          cmd,
		group:        group,
		kill:         sync.OnceFunc(group.kill),
		stdin:        pipes.stdin.write,
		serverStdin:  pipes.stdin.read,
		stdout:       pipes.stdout.read,
		exited:       make(chan struct{}),
		stderrClosed: make(chan struct{}),
	}
	go p.collectStderr(pipes.stderr.read)
	go p.wait()
	return p, nil
}

// collectStderr reads all the time, since a server blocks when its pipe is full.
func (p *process) collectStderr(pipe *os.File) {
	_, _ = io.Copy(&p.stderr, pipe)
	_ = pipe.Close()
	close(p.stderrClosed)
}

// wait spares the children of a server that exits with 0, which may be only a launcher.
func (p *process) wait() {
	err := p.cmd.Wait()
	close(p.exited)
	if err != nil {
		p.kill() // Its children would hold stdout open, and hide the failure.
	}
}

// hasReadInput reports whether the server has taken all its input, or never will.
func (p *process) hasReadInput() bool {
	return isClosed(p.exited) || !hasInput(p.serverStdin)
}

// stop ends the whole group. It returns the server's exit status if the server
// left without being told to, or failed as it left.
func (p *process) stop() (status string) {
	leftEarly := isClosed(p.exited)
	_ = p.stdin.Close()
	left := waitFor(p.exited, closeGrace)
	if left && (leftEarly || !p.cmd.ProcessState.Success()) {
		status = p.cmd.ProcessState.String()
	}

	p.group.terminate()
	left = waitFor(p.exited, terminateGrace)
	if left {
		waitFor(p.stderrClosed, closeGrace) // Its children get a moment too.
	}

	p.kill()
	waitFor(p.exited, closeGrace)
	waitFor(p.stderrClosed, closeGrace)
	_ = p.stdout.Close()
	_ = p.serverStdin.Close()
	return status
}

// A pipe is both ends of an operating system's pipe.
type pipe struct {
	read, write *os.File
}

// stdioPipes are a server's three streams. os/exec's own pipes would close when
// the server exits, even with its last reply unread.
type stdioPipes struct {
	stdin, stdout, stderr pipe
}

func openPipes() (*stdioPipes, error) {
	pipes := &stdioPipes{}
	for _, p := range pipes.all() {
		var err error
		p.read, p.write, err = os.Pipe()
		if err != nil {
			pipes.close()
			return nil, err
		}
	}
	return pipes, nil
}

func (s *stdioPipes) all() []*pipe {
	return []*pipe{&s.stdin, &s.stdout, &s.stderr}
}

func (s *stdioPipes) close() {
	for _, p := range s.all() {
		_ = p.read.Close()
		_ = p.write.Close()
	}
}
