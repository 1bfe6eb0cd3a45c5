package mcpclient

import (
	"context"
	"io"
)

// A RunError is a program that ended with a failure.
type RunError struct {
	Status string
	// Lines are its last on stderr, without the values of its variables.
	Lines []string
}

func (e *RunError) Error() string { return e.Status }

// Run runs a program that is no server to its end, with no input, and discards
// its output. Like a server, it inherits nothing that would let it sign, and it
// ends with ctx, together with all that it has started.
func Run(ctx context.Context, program Server) error {
	p, err := startProcess(program)
	if err != nil {
		return err
	}
	_ = p.stdin.Close()
	go func() { _, _ = io.Copy(io.Discard, p.stdout) }()

	select {
	case <-ctx.Done():
		p.stop()
		return ctx.Err()
	case <-p.exited:
	}
	status := p.stop()
	if p.cmd.ProcessState.Success() {
		return nil
	}
	return &RunError{Status: status, Lines: p.stderr.lastLines(secretsOf(program))}
}
