package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/term"

	"github.com/ssx-mcp/ssx/internal/fleet/pin"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// say writes a message to stderr, escaped.
func (in *invocation) say(format string, args ...any) {
	in.toStderr(safetext.Lines(fmt.Sprintf(format, args...)) + "\n")
}

// sayText is say for a message that is complete.
func (in *invocation) sayText(message string) { in.say("%s", message) }

func (in *invocation) warn(message string) { in.say("ssx: warning: %s", safetext.Line(message)) }

// toStderr writes text that is already escaped. There is nowhere to report its failure.
func (in *invocation) toStderr(text string) {
	in.stderrMu.Lock()
	defer in.stderrMu.Unlock()
	_, _ = io.WriteString(in.stderr, text)
}

// isTerminal reports whether a person is at the other end of a stream.
func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// isScreen reports whether a stream is a terminal that can show colour and redraw a line.
func isScreen(stream any) bool {
	return isTerminal(stream) && os.Getenv("TERM") != "dumb"
}

// progress shows a line on a screen, until erase is called.
func (in *invocation) progress(message string) (erase func()) {
	if !isScreen(in.stderr) {
		return func() {}
	}
	message = safetext.Line(message)
	in.toStderr(message)
	return func() { in.toStderr("\r" + strings.Repeat(" ", len(message)) + "\r") }
}

// counter returns a function that shows how many servers are done, until all of them are.
func (in *invocation) counter() func(done, total int) {
	erase := func() {}
	return func(done, total int) {
		erase()
		erase = func() {}
		if done < total {
			erase = in.progress(fmt.Sprintf("Scanning: %d of %d", done, total))
		}
	}
}

// asker returns a function that puts a question. It returns nil if stdin is not a terminal.
func (in *invocation) asker() func(question string, mayBeAll bool) pin.Answer {
	if !isTerminal(in.stdin) {
		return nil
	}
	answers := bufio.NewReader(in.stdin)
	return func(question string, mayBeAll bool) pin.Answer {
		choices := " [y/N] "
		if mayBeAll {
			choices = " [y/N/all] "
		}
		in.toStderr(safetext.Line(question) + choices)
		line, _ := answers.ReadString('\n') // An answer that cannot be read is a no.
		switch strings.ToLower(strings.TrimSpace(line)) {
		case "y", "yes":
			return pin.Yes
		case "a", "all":
			return pin.All
		}
		return pin.No
	}
}

// askPassphrase reads from the terminal itself, because standard input may be the source.
func (in *invocation) askPassphrase(keyName string) ([]byte, error) {
	device := "/dev/tty"
	if runtime.GOOS == "windows" {
		device = "CONIN$"
	}
	tty, err := os.OpenFile(device, os.O_RDWR, 0)
	if err != nil {
		return nil, errors.New("the key needs a passphrase, and there is no terminal to ask on; set SSX_KEY_PASSPHRASE")
	}
	defer tty.Close()
	fd := int(tty.Fd())
	state, err := term.GetState(fd)
	if err != nil {
		return nil, err
	}
	// Ctrl-C is caught, or it would leave the terminal without echo.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	in.toStderr("Passphrase for " + quotable(keyName) + ": ")
	defer in.toStderr("\n")
	var passphrase []byte
	entered := make(chan error, 1)
	go func() {
		var err error
		passphrase, err = term.ReadPassword(fd)
		entered <- err
	}()
	select {
	case err := <-entered:
		return passphrase, err
	case <-ctx.Done():
		return nil, errors.Join(errInterrupted, term.Restore(fd, state))
	}
}

// interruptible returns a context that a signal ends. A server has a process
// group of its own, so only ssx can end it.
func interruptible() (context.Context, context.CancelFunc) {
	return signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
}
