package page

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/internal/fleet/status"
	"github.com/ssx-mcp/ssx/internal/fleet/watch"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/internal/testkit/project"
)

const (
	original = `[{"name":"add","description":"Add a note."},{"name":"find","description":"Find notes."}]`
	reworded = `[{"name":"add","description":"Add a <img src=x> memo.<script>document.title='ran'</script>"},` +
		`{"name":"find","description":"Seek notes."}]`
	// oddName needs escaping in a URL, in HTML and in the name of a file.
	oddName = `../<i>"a&b=c#d+e f%`
)

// A scene is a project whose server oddName has drifted, and whose server calm has not.
type scene struct {
	*project.Project
	t      *testing.T
	page   *Page
	origin string
}

func newScene(t *testing.T) *scene {
	s := &scene{Project: project.New(t), t: t}
	t.Setenv("A_TOKEN", "hunter1")
	calm := s.Serve("calm.json", original) + "/hunter2?key=hunter3"
	s.Write("ssx.yaml", "import: [.mcp.json]\nservers: {%q: {url: %q}}", oddName, s.Serve("odd.json", original))
	s.Write(".mcp.json", `{"mcpServers": {"calm": {"url": %q, "headers": {"A": "${A_TOKEN}", "B": "hunter4"}}}}`, calm)
	s.Pin()
	s.Write("odd.json", reworded)

	s.page = New(status.Options{Options: s.Options()})
	address, stop, err := s.page.Listen("127.0.0.1:0")
	s.Must(err)
	t.Cleanup(stop)
	s.page.current() // It waits for the first reading, which must not outlast the test.
	s.origin = "http://" + address.String()
	s.check(watch.Options{OnCheck: s.page.Add})
	return s
}

func (s *scene) check(options watch.Options) {
	options.Options = s.Options()
	options.Shards = 1
	options.Say = s.Say
	watcher, err := watch.New(options)
	s.Must(err)
	_, err = watcher.Once(context.Background())
	s.Must(err)
}

func (s *scene) request(method, host, path string) (code int, header http.Header, body string) {
	request, err := http.NewRequest(method, s.origin+path, nil)
	s.Must(err)
	request.Host = cmp.Or(host, request.Host)
	response, err := http.DefaultClient.Do(request)
	s.Must(err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	s.Must(err)
	return response.StatusCode, response.Header, string(data)
}

// shows requires a text on a page that has just read the project, and that no secret is there.
func (s *scene) shows(path, want string) (body string) {
	s.t.Helper()
	s.page.read()
	_, _, body = s.request("GET", "", path)
	if !strings.Contains(body, want) || strings.Contains(body, "hunter") {
		_, content, _ := strings.Cut(body, "</style>")
		s.t.Errorf("%s lacks %q, or has a secret:\n%s", path, want, cmp.Or(content, body))
	}
	return body
}

var oddPath = "/server?name=" + url.QueryEscape(oddName)

func TestWhichRequestsAreAnswered(t *testing.T) {
	s := newScene(t)
	for _, test := range []struct {
		method, host, path string
		want               int
	}{
		{"GET", "", "/", 200},
		{"HEAD", "", oddPath, 200},
		{"GET", "LOCALHOST", "/", 200},
		{"GET", "localhost:1", "/", 200},
		{"GET", "[::1]:1", "/", 200},
		{"GET", "example.com", "/", 403},
		{"GET", "localhost.example.com", "/", 403},
		{"GET", "127.0.0.1.example.com:80", "/absent", 403},
		{"GET", "192.0.2.1", "/", 403},
		{"POST", "", "/", 405},
		{"DELETE", "", oddPath, 405},
		{"OPTIONS", "", "/absent", 405},
		{"GET", "", "/ssx.yaml", 404},
		{"GET", "", "/server", 404},
		{"GET", "", "/server?name=../key", 404},
	} {
		code, header, body := s.request(test.method, test.host, test.path)
		if code != test.want || code != 200 && strings.Contains(body, "calm") {
			t.Errorf("%+v gave %d and %s", test, code, body)
		}
		if policy := header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") {
			t.Errorf("%+v has the policy %q", test, policy)
		}
	}
}

func TestAnyHostIsAnsweredOnAnotherAddress(t *testing.T) {
	response := httptest.NewRecorder()
	newScene(t).page.handler(false).ServeHTTP(response, httptest.NewRequest("GET", "http://status.example.com/", nil))
	if !strings.Contains(response.Body.String(), "1 drift, 1 clean") {
		t.Error(response.Body)
	}
}

func TestAReportIsShownOnlyWithItsOwnCheck(t *testing.T) {
	s := newScene(t)
	s.shows(oddPath, "Seek")
	s.shows("/server?name=calm", "No drift in 2 tools")

	s.Write("odd.json", original)
	s.check(watch.Options{})
	s.shows("/", "2 servers: 2 clean")
	s.shows(oddPath, "has no report")

	s.Write("calm.json", "[]")
	s.Pin()
	s.shows("/", "1 unchecked, 1 clean")
	s.shows("/server?name=calm", "has no report")
	s.shows("/server?name=calm", "tool-removed: add, find")
}

func TestThePageKnowsWhatCouldNotBeSaved(t *testing.T) {
	s := newScene(t)
	s.Must(os.RemoveAll(".ssx"))
	s.shows("/", "1 drift, 1 clean")
}

func TestTroubleIsShownWithoutSecrets(t *testing.T) {
	s := newScene(t)
	s.Write("calm.json", "{}")
	s.check(watch.Options{OnCheck: s.page.Add})
	s.shows("/server?name=calm", "could not be scanned")

	s.Write(".mcp.json", `{"mcpServers": {%q: {"command": "other", "args": ["--token", "hunter5"]}}}`, oddName)
	s.shows(oddPath, "it has another launch")
	s.Write(".mcp.json", `{"mcpServers": {"calm": {"env": {"TOKEN": hunter6}}}}`)
	s.shows("/", "imports that file")

	s.Write("ssx.yaml", "servers: {a: {headers: {A: hunter7: [")
	s.shows("/", "the last good config is shown")
	// A broken config must not hide a revocation.
	s.Write("key.pub", "@revoked %s", fixture.Read(t, "key.pub"))
	s.shows("/", "1 untrusted")
	s.Must(os.Remove("key.pub"))
	s.shows("/", "The project cannot be read: ")
}
