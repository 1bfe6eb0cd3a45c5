package mcpclient

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// A server gets this long to leave after its input closes, and again after it
// is asked to.
const (
	closeGrace     = 100 * time.Millisecond
	terminateGrace = time.Second
)

// A process is a stdio server with everything that it starts.
type process struct {
	cmd           *exec.Cmd
	group         group
	stdin, stdout *os.File
	unread        *os.File // the server's end of stdin
	stderr        tail
	exited        chan struct{}
	silenced      chan struct{} // closed when no process holds stderr
	kill          func()
}

func start(server Server) (*process, error) {
	var pipes [3]struct{ r, w *os.File }
	closeAll := func() {
		for _, pipe := range pipes {
			_, _ = pipe.r.Close(), pipe.w.Close()
		}
	}
	for i := range pipes {
		var err error
		if pipes[i].r, pipes[i].w, err = os.Pipe(); err != nil {
			closeAll()
			return nil, err
		}
	}
	in, out, errs := pipes[0], pipes[1], pipes[2]
	cmd := exec.Command(programOf(server), server.Command[1:]...)
	cmd.Dir, cmd.Env = server.Dir, append(Inherited(server.Inherit), server.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = in.r, out.w, errs.w
	group, err := startGroup(cmd)
	if err != nil {
		closeAll()
		return nil, cannotRun(server, err)
	}
	_, _ = out.w.Close(), errs.w.Close()

	p := &process{
		cmd: cmd, group: group, stdin: in.w, stdout: out.r, unread: in.r,
		exited: make(chan struct{}), silenced: make(chan struct{}), kill: sync.OnceFunc(group.kill),
	}
	go func() {
		_, _ = io.Copy(&p.stderr, errs.r)
		_ = errs.r.Close()
		close(p.silenced)
	}()
	go func() {
		failed := cmd.Wait() != nil
		close(p.exited)
		if failed { // its children would hold stdout open, and hide the failure
			p.kill()
		}
	}()
	return p, nil
}

// programOf looks in the server's own PATH, if it is given one, as clients do.
func programOf(server Server) string {
	program := server.Command[0]
	for _, variable := range server.Env {
		if path, ok := strings.CutPrefix(variable, "PATH="); ok && filepath.Base(program) == program {
			for _, dir := range filepath.SplitList(path) {
				if found, err := exec.LookPath(filepath.Join(dir, program)); err == nil && filepath.IsAbs(dir) {
					return found
				}
			}
		}
	}
	return program
}

func cannotRun(server Server, err error) error {
	if _, missing := os.Stat(server.Dir); server.Dir != "" && missing != nil {
		return fmt.Errorf("its folder: %w", missing)
	}
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		if strings.Contains(server.Command[0], " ") {
			return errors.New("no such program; no shell is used, so give the command and each argument as separate words")
		}
		return errors.New("no such program; install it, or give its full path")
	}
	return fmt.Errorf("cannot run it: %w", err)
}

// Inherited is the environment less what would let a process sign, and less
// what keep, if it is set, turns down.
func Inherited(keep func(name string) bool) []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.HasPrefix(strings.ToUpper(name), "SSX_") || strings.EqualFold(name, "SSH_AUTH_SOCK") || keep != nil && !keep(name)
	})
}

// hasRead reports whether the server has taken all its input, or never will.
func (p *process) hasRead() bool { return within(0, p.exited) || !hasInput(p.unread) }

// stop ends the whole group. It returns the server's exit status if the server
// left without being told to.
func (p *process) stop() (status string) {
	early := within(0, p.exited)
	_ = p.stdin.Close()
	if within(closeGrace, p.exited) && (early || !p.cmd.ProcessState.Success()) {
		status = p.cmd.ProcessState.String()
	}
	p.group.terminate()
	if within(terminateGrace, p.exited) {
		within(closeGrace, p.silenced)
	}
	p.kill()
	within(closeGrace, p.exited)
	within(closeGrace, p.silenced)
	_, _ = p.stdout.Close(), p.unread.Close()
	return status
}

func within(d time.Duration, done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
	}
	select {
	case <-done:
		return true
	case <-time.After(d):
		return false
	}
}

// A tail keeps the end of a stream.
type tail struct {
	mu  sync.Mutex
	buf []byte
	cut bool
}

func (t *tail) Write(p []byte) (int, error) {
	const keep = 32 << 10
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.buf = append(t.buf, p...); len(t.buf) > 2*keep {
		t.buf, t.cut = append(t.buf[:0], t.buf[len(t.buf)-keep:]...), true
	}
	return len(p), nil
}

func (t *tail) lastLines(secrets *secrets) string {
	const shown = 20 // Node.js follows the cause with a dozen lines of stack
	t.mu.Lock()
	defer t.mu.Unlock()
	text := t.buf
	if t.cut { // half a secret would not be recognised
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	var lines []string
	for line := range strings.Lines(secrets.redact(string(text))) {
		if line = strings.TrimRight(line, " \t\r\n"); line != "" {
			lines = append(lines, "\n  | "+shorten(line))
		}
	}
	return strings.Join(lines[max(0, len(lines)-shown):], "")
}
