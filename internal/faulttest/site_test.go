//go:build linux

package faulttest

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	_ "github.com/ssx-mcp/ssx/internal/cli" // so that a change to ssx outdates go test's cache
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/internal/testkit/mock"
)

// program is the path of the ssx that the tests run.
var program string

// The binary is built as users get it, since the race detector changes its memory and its timing.
func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "ssx-faults")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	program = filepath.Join(dir, "ssx")
	build := exec.Command("go", "build", "-buildvcs=false", "-o", program, "../..")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		panic(string(out))
	}
	// A shell's background job ignores Ctrl-C, and its children would too.
	if signal.Ignored(os.Interrupt) {
		signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	}
	m.Run()
}

// A site is a user's folder: a key, tools, and a project of three pinned servers with a webhook.
type site struct {
	*testing.T
	dir string
	url string // Every path but /hook reaches the MCP server.

	mu     sync.Mutex
	server http.Handler
	alerts []string
}

var servers = []string{"a", "b", "c"}

const project = `alerts: [webhook: URL/hook]
servers: {a: {url: URL/a}, b: {url: URL/b}, c: {url: URL/c}}
`

func newSite(t *testing.T) *site {
	s := &site{T: t, dir: t.TempDir()}
	web := httptest.NewServer(s)
	t.Cleanup(web.Close)
	s.url = web.URL
	s.offer("Pinned.")
	s.write("ssx.yaml", strings.ReplaceAll(project, "URL", web.URL))
	s.write("tools.json", string(fixture.Tools(200, false)))
	s.run(0, "scan --sign -o m.json tools.json")
	s.run(0, "pin --yes")
	return s
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/hook" {
		s.receiveAlert(r)
		return
	}
	s.mu.Lock()
	server := s.server
	s.mu.Unlock()
	server.ServeHTTP(w, r)
}

// receiveAlert takes a moment, and drops an alert whose sender is gone by then.
func (s *site) receiveAlert(r *http.Request) {
	alert, err := io.ReadAll(r.Body)
	time.Sleep(2 * time.Millisecond)
	if err != nil || r.Context().Err() != nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.alerts = append(s.alerts, string(alert))
}

// offer has every server list one tool, with that description.
func (s *site) offer(description string) {
	s.serveTools(fmt.Sprintf(`[{"name":"find","description":%q}]`, description))
}

func (s *site) serveTools(tools string) {
	s.serve("tools/list\n result {\"tools\":" + tools + "}")
}

// serve has every server follow a script of package mock.
func (s *site) serve(script string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.server = mock.New(script).Streamable()
}

// alerted counts the alerts on a server that quote a description.
func (s *site) alerted(server, description string) (count int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, alert := range s.alerts {
		if strings.Contains(alert, `"server": "`+server+`"`) && strings.Contains(alert, description) {
			count++
		}
	}
	return count
}

func (s *site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *site) write(name, text string) {
	path := filepath.Join(s.dir, name)
	s.check(os.MkdirAll(filepath.Dir(path), 0o700))
	s.check(os.WriteFile(path, []byte(text), 0o600))
}

// files returns the contents by name, less locks and what a kill left half written.
func (s *site) files() map[string]string {
	files := map[string]string{}
	s.check(fs.WalkDir(os.DirFS(s.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			files[name] = string(fixture.Read(s, filepath.Join(s.dir, name)))
		}
		return err
	}))
	return files
}

// command prepares ssx, behind any wrapper's words.
func (s *site) command(line string, wrapper ...string) *exec.Cmd {
	argv := slices.Concat(wrapper, []string{program}, strings.Fields(line))
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = s.dir
	cmd.Stderr = new(bytes.Buffer)
	if strings.HasPrefix(line, "guard ") {
		cmd.Stdin = strings.NewReader(listTools)
	}
	cmd.Env = []string{"SSX_HOME=home", "SOURCE_DATE_EPOCH=1798156800", "PATH=" + os.Getenv("PATH")}
	return cmd
}

// expect runs a command that must end with the status, and say something on stderr.
func (s *site) expect(cmd *exec.Cmd, status int, message string) {
	s.Helper()
	err := cmd.Run()
	stderr := fmt.Sprint(cmd.Stderr)
	crashed := strings.Contains(stderr, "goroutine ")
	if cmd.ProcessState.ExitCode() != status || !strings.Contains(stderr, message) || crashed {
		s.Errorf("%q: want status %d and %q, got %v: %.500s", cmd.Args, status, message, err, stderr)
	}
}

func (s *site) run(status int, line string) {
	s.Helper()
	s.expect(s.command(line), status, "")
}
