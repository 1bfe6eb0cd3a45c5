// Package project sets up a project in a temporary folder, with a key and with
// servers on real connections. Only tests import it.
package project

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/ssx-mcp/ssx/internal/document"
	"github.com/ssx-mcp/ssx/internal/fleet"
	"github.com/ssx-mcp/ssx/internal/fleet/pin"
	"github.com/ssx-mcp/ssx/internal/home"
	"github.com/ssx-mcp/ssx/internal/review"
	"github.com/ssx-mcp/ssx/internal/signer"
	"github.com/ssx-mcp/ssx/internal/testkit/mock"
)

// A Project is the test's working folder. Its key is in the files key and key.pub.
type Project struct {
	t testing.TB

	mu  sync.Mutex
	log strings.Builder
}

// New moves the test to an empty folder, with an empty SSX_HOME.
func New(t testing.TB) *Project {
	t.Chdir(t.TempDir())
	t.Setenv("SSX_HOME", t.TempDir())
	t.Setenv("SSX_TRUST", "key.pub")
	p := &Project{t: t}
	_, err := home.CreateKey("key", "")
	p.Must(err)
	return p
}

// Must ends the test on an error.
func (p *Project) Must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// Write puts formatted text in a file.
func (p *Project) Write(path, format string, args ...any) {
	p.t.Helper()
	p.Must(os.MkdirAll(filepath.Dir(path), 0o700))
	p.Must(os.WriteFile(path, fmt.Appendf(nil, format, args...), 0o600))
}

// Serve starts a server that offers whichever tools the file holds at each request, and returns its URL.
func (p *Project) Serve(file, tools string) string {
	p.Write(file, "%s", tools)
	server := httptest.NewServer(mock.New("tools/list\n  result {\"tools\":@" + file + "}\n").Streamable())
	p.t.Cleanup(server.Close)
	return server.URL
}

// Say adds a line to the log.
func (p *Project) Say(message string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.log.WriteString(message + "\n")
}

// Log returns all that has been said and shown.
func (p *Project) Log() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.log.String()
}

// Options are those of a run on ssx.yaml with no flags.
func (p *Project) Options(names ...string) fleet.Options {
	return fleet.Options{
		ConfigFile: "ssx.yaml",
		Names:      names,
		Jobs:       4,
		Read:       document.Content,
		Warn:       p.Say,
		Progress:   func(int, int) {},
	}
}

// StartPin scans for a pin that is agreed beforehand. The function that it returns finishes the pin.
func (p *Project) StartPin(tools ...string) (finish func() error) {
	p.t.Helper()
	return p.StartPinWith(func(options *pin.Options) { options.Tools = tools })
}

// PinWith pins every server, after a change to the options of a pin that is agreed beforehand.
func (p *Project) PinWith(change func(*pin.Options)) error {
	p.t.Helper()
	return p.StartPinWith(change)()
}

// StartPinWith is [Project.StartPin] after such a change.
func (p *Project) StartPinWith(change func(*pin.Options)) (finish func() error) {
	p.t.Helper()
	show := func(text string) error {
		p.Say(text)
		return nil
	}
	var failures []error
	options := pin.Options{
		Options: p.Options(),
		Yes:     true,
		KeyFile: "key",
		Keys:    signer.Finder{Read: document.Content, Say: p.Say, Warn: p.Say},
		Console: pin.Console{
			Show:   show,
			Page:   show,
			Note:   func(*review.Result) {},
			Say:    p.Say,
			Remark: func(_ string, err error) { p.Say(err.Error()) },
			Failed: func(_ string, err error) { failures = append(failures, err) },
		},
	}
	change(&options)
	run, err := pin.Start(options)
	p.Must(err)
	p.Must(run.Scan(context.Background()))
	return func() error {
		run.Finish()
		return errors.Join(failures...)
	}
}

// Pin pins every server.
func (p *Project) Pin() {
	p.t.Helper()
	p.Must(p.StartPin()())
}
