package mcpclient

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

const byteOrderMark = "\ufeff"

// A stdioLink stands in for go-sdk's CommandTransport, which gives up on a log
// line, discards stderr and leaves grandchildren running.
type stdioLink struct {
	process *process
	dialer  *dialer
	ctx     context.Context

	lines *bufio.Reader
	queue []jsonrpc.Message // the rest of a batch

	writeMu    sync.Mutex
	hasWritten atomic.Bool
	started    bool
}

// dialStdio starts the server. All that it writes to stdout passes the meter.
func (d *dialer) dialStdio(ctx context.Context) (link, error) {
	p, err := startProcess(d.server)
	if err != nil {
		return nil, err
	}
	lines := bufio.NewReaderSize(meter{ReadCloser: p.stdout, dialer: d}, 64<<10)
	return &stdioLink{process: p, dialer: d, ctx: ctx, lines: lines}, nil
}

// starting looks whether the first request still lies in the pipe. Once it has been read, the answer stays no.
func (l *stdioLink) starting() bool {
	if !l.started {
		l.started = l.hasWritten.Load() && l.process.hasReadInput()
	}
	return !l.started
}

// setVersion does nothing, since stdio has no headers.
func (l *stdioLink) setVersion(string) {}

func (l *stdioLink) hearsAll() bool {
	return true
}

// close returns the server's exit status and its last lines on stderr, where it has them.
func (l *stdioLink) close() string {
	details := ""
	status := l.process.stop()
	if status != "" {
		details += " (" + status + ")"
	}
	lines := l.process.stderr.lastLines(l.dialer.secrets)
	if len(lines) > 0 {
		details += "\nIts last lines on stderr:"
	}
	for _, line := range lines {
		details += "\n  | " + line
	}
	return details
}

// Write sends one whole line at a time, so that concurrent messages do not mix.
func (l *stdioLink) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	l.writeMu.Lock()
	defer l.writeMu.Unlock()
	// A server that has stopped reading must not outlast the timeout.
	stopWatching := context.AfterFunc(l.ctx, func() { _ = l.process.stdin.Close() })
	defer stopWatching()
	written, err := l.process.stdin.Write(append(line, '\n'))
	l.hasWritten.Store(true)
	if err != nil && written < len(line) {
		return notAcceptedError{cause: err}
	}
	return err
}

// An unreadInput is the end of a server's output, with the calls that it never read.
type unreadInput struct {
	calls []jsonrpc.ID
}

func (unreadInput) Error() string { return io.EOF.Error() }

func (unreadInput) Unwrap() error { return io.EOF }

// takeBackInput empties the pipe of a server that has left. What is taken out here, no server can have read.
func (l *stdioLink) takeBackInput() unreadInput {
	_ = l.process.stdin.Close()
	input, _ := io.ReadAll(l.process.serverStdin)
	var unread unreadInput
	for line := range bytes.Lines(input) {
		message, _ := jsonrpc.DecodeMessage(line)
		if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
			unread.calls = append(unread.calls, request.ID)
		}
	}
	return unread
}

// Read returns the next message, and skips the lines that hold none.
func (l *stdioLink) Read(context.Context) (jsonrpc.Message, error) {
	for len(l.queue) == 0 {
		line, err := l.readLine()
		if errors.Is(err, io.EOF) && !l.dialer.client.isScanner() {
			return nil, l.takeBackInput()
		}
		if err != nil {
			return nil, err
		}
		if len(line) == 0 {
			continue
		}
		l.queue, err = decodeLine(line, l.dialer.client.listLimit)
		if err != nil {
			return nil, err
		}
		if len(l.queue) == 0 {
			l.dialer.noteStrayOutput(line)
		}
	}
	message := l.queue[0]
	l.queue = l.queue[1:]
	return message, nil
}

// readLine returns a line without the white space around it. The last line needs no newline.
func (l *stdioLink) readLine() ([]byte, error) {
	line, err := l.readThroughNewline()
	isLastLine := errors.Is(err, io.EOF) && len(line) > 0
	if err != nil && !isLastLine {
		return nil, err
	}
	line = bytes.TrimPrefix(line, []byte(byteOrderMark))
	return bytes.TrimSpace(line), nil
}

// readThroughNewline keeps no line that can only be a list past its limit. It
// reads such a line to its end, so that the connection can go on.
func (l *stdioLink) readThroughNewline() ([]byte, error) {
	var parts [][]byte
	size := 0
	var tooLarge error
	for {
		part, err := l.lines.ReadSlice('\n')
		size += len(part)
		if tooLarge == nil {
			parts = append(parts, bytes.Clone(part))
			tooLarge = l.dialer.checkUnfinishedMessage(size)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case err == nil && tooLarge != nil:
			return nil, tooLarge
		case tooLarge != nil:
			return nil, err
		default:
			return slices.Concat(parts...), err
		}
	}
}
