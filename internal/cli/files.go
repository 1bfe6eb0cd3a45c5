package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/ssx-mcp/ssx/canon"
	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/lazy"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/safetext"
	"github.com/ssx-mcp/ssx/internal/signer"
)

// read returns the content of a file that the user has named. "-" is standard input.
func (in *invocation) read(path string) ([]byte, error) {
	file, err := in.open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := canon.Read(file)
	if err != nil {
		return nil, fileError(path, err)
	}
	return data, nil
}

func (in *invocation) open(path string) (io.ReadCloser, error) {
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, fileError(path, err)
		}
		return file, nil
	}
	if in.stdinTaken {
		return nil, errors.New("standard input can be read only once, so only one argument may be -")
	}
	in.stdinTaken = true
	return io.NopCloser(in.stdin), nil
}

// readSetting is read for a file that a long run reads again, such as a trust list.
// A pipe would be empty the second time, so its content is kept.
func (in *invocation) readSetting(path string) ([]byte, error) {
	if kept, ok := in.pipes.Load(path); ok {
		return kept.([]byte), nil
	}
	data, err := in.read(path)
	if err != nil {
		return nil, err
	}
	if path == "-" || isPipe(path) {
		in.pipes.Store(path, data)
	}
	return data, nil
}

// isFile reports whether there is something to read at the path, other than a folder.
func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func isPipe(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular()
}

func fileError(path string, err error) error {
	return fmt.Errorf("%s: %w", quotable(path), document.Cause(err))
}

// print writes a result, which must already be escaped, to stdout.
func (in *invocation) print(result string) error {
	_, err := io.WriteString(in.stdout, result)
	return outputError(err)
}

// write puts a manifest in a file, or on stdout if none is named.
func (in *invocation) write(path string, data []byte) error {
	if path == "" || path == "-" {
		_, err := in.stdout.Write(data)
		return outputError(err)
	}
	return signer.WriteManifest(path, data)
}

func outputError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write the output: %w", document.Cause(err))
}

// hostAndPath matches a URL that lacks its scheme, and captures the host.
var hostAndPath = lazy.Regexp(`^(?:[^/@]*@)?([\w.-]+:\d+|[\w-]+(?:\.[\w-]+)*\.(?:com|net|org|io|ai|dev|app))[/?]`)

// quotable returns an argument as an error may quote it. A URL or a key that
// was given in the wrong place still holds secrets.
func quotable(argument string) string {
	switch {
	case argument == "-":
		return "standard input"
	case strings.Contains(argument, "PRIVATE KEY"), strings.Contains(argument, `private_key"`):
		return "(the text of a private key, where a file name belongs)"
	case strings.Contains(argument, "://"):
		return mcpclient.Origin(argument)
	}
	if match := hostAndPath().FindStringSubmatch(argument); match != nil {
		return match[1] + "/… (a URL starts with http:// or https://)"
	}
	return safetext.Line(cmp.Or(argument, `""`))
}
