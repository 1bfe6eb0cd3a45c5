package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/atomicfile"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/report"
	"github.com/ssx-mcp/ssx/internal/safetext"
)

// say writes a message to stderr.
func (in *invocation) say(format string, args ...any) {
	in.saying.Lock()
	defer in.saying.Unlock()
	_, _ = fmt.Fprintln(in.stderr, safetext.Lines(fmt.Sprintf(format, args...)))
}

func (in *invocation) warn(message string) { in.say("ssx: warning: %s", safetext.Line(message)) }

// print writes a result, which must already be escaped, to stdout.
func (in *invocation) print(result string) error { return in.write("", []byte(result)) }

// write puts a result in a file, or on stdout if none is named.
func (in *invocation) write(path string, data []byte) error {
	if path == "" || path == "-" {
		if _, err := in.stdout.Write(data); err != nil {
			return fmt.Errorf("cannot write the output: %w", document.Cause(err))
		}
		return nil
	}
	if holdsPrivateKey(path) {
		return fmt.Errorf("%s is a private key, which is never overwritten; choose another file with -o", path)
	}
	return atomicfile.Write(path, data, 0o644)
}

func holdsPrivateKey(path string) bool {
	const largestKey = 16 << 10
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largestKey {
		return false
	}
	data, _ := os.ReadFile(path)
	text, _ := canon.Text(data)
	text = bytes.TrimSpace(text)
	if bytes.HasPrefix(text, []byte("-----BEGIN")) {
		return bytes.Contains(text, []byte("PRIVATE KEY-----"))
	}
	v, _ := canon.Parse(text)
	device, _ := v.(map[string]any)
	return device["private_key"] != nil
}

// read returns a file's content. "-" is standard input.
func (in *invocation) read(path string) ([]byte, error) {
	source := in.stdin
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", shown(path), document.Cause(err))
		}
		defer f.Close()
		source = f
	} else if in.stdinTaken {
		return nil, errors.New("standard input can be read only once, so only one argument may be -")
	}
	in.stdinTaken = in.stdinTaken || path == "-"
	data, err := canon.Read(source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", shown(path), document.Cause(err))
	}
	return data, nil
}

// shown is an argument as an error may quote it. A URL or a key given in the
// wrong place holds secrets too.
func shown(argument string) string {
	switch {
	case argument == "-":
		return "standard input"
	case strings.Contains(argument, "PRIVATE KEY"), strings.Contains(argument, "private_key\""):
		return "(the text of a private key, where a file name belongs)"
	case strings.Contains(argument, "://"):
		return mcpclient.Origin(argument)
	case hostAndPath().MatchString(argument):
		return hostAndPath().FindStringSubmatch(argument)[1] + "/… (a URL starts with http:// or https://)"
	}
	return safetext.Line(cmp.Or(argument, `""`))
}

var hostAndPath = lazy.Regexp(`^(?:[^/@]*@)?([\w.-]+:\d+|[\w-]+(?:\.[\w-]+)*\.(?:com|net|org|io|ai|dev|app))[/?]`)

func terminal(stream any) (fd int, ok bool) {
	f, ok := stream.(*os.File)
	if !ok {
		return 0, false
	}
	return int(f.Fd()), term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

func interactive(stdin io.Reader) bool {
	f, ok := stdin.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

func styleFor(w io.Writer) report.Style {
	style := report.Style{Hints: report.Hints{Full: "--full", RequireTrust: "--trust", HTML: "--format html", JSON: "--format json"}}
	if fd, ok := terminal(w); ok {
		width, _, _ := term.GetSize(fd)
		style.Width = min(width, 120)
		style.Colour = os.Getenv("NO_COLOR") == ""
	}
	return style
}

// progress shows a line on a terminal until the returned function is called.
func (in *invocation) progress(message string) (done func()) {
	if _, ok := terminal(in.stderr); !ok {
		return func() {}
	}
	message = safetext.Line(message)
	_, _ = fmt.Fprint(in.stderr, message)
	return func() { _, _ = fmt.Fprint(in.stderr, "\r"+strings.Repeat(" ", len(message))+"\r") }
}
