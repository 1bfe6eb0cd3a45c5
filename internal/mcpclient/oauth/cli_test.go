package oauth_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/internal/cli"
	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/mcpclient/oauth"
)

// A user reads stderr, and opens the sign-in page as soon as ssx names it.
type user struct {
	browser  *http.Client
	keyboard io.Writer
	read     strings.Builder
}

var signInPage = regexp.MustCompile(`https://\S+/authorize\S+`)

func (u *user) Write(message []byte) (int, error) {
	if page := signInPage.Find(message); page != nil {
		go u.signIn(string(page), strings.Contains(string(message), "on any machine"))
	}
	return u.read.Write(message)
}

func (u *user) signIn(page string, pastes bool) {
	browser := *u.browser
	if pastes {
		browser.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	response, err := browser.Get(page)
	if err != nil {
		return
	}
	_ = response.Body.Close()
	if pastes {
		_, _ = io.WriteString(u.keyboard, response.Header.Get("Location")+"\n")
	}
}

func TestFromTheCommandLine(t *testing.T) {
	issuer, url, files := oauth.Protected(t)
	browser, err := mcpclient.HTTPClient(files)
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	t.Setenv("BROWSER", "no-such-browser")
	t.Setenv("CI", "")
	t.Setenv("SSX_OAUTH_CLIENT_SECRET", "hunter2")
	words := strings.NewReplacer("URL", url, "ISSUER", issuer, "CAFILE", filepath.ToSlash(files.CA), "KEYFILE", filepath.ToSlash(files.Key))
	project := `servers:
  notes:
    url: URL
    tls: {ca: CAFILE, cert: CAFILE, key: KEYFILE}
    oauth: {issuer: "ISSUER", client_id: robot, client_secret: "${SSX_OAUTH_CLIENT_SECRET}"}`
	if err := os.WriteFile("ssx.yaml", []byte(words.Replace(project)), 0o600); err != nil {
		t.Fatal(err)
	}
	const tls = " --ca CAFILE --cert CAFILE --cert-key KEYFILE "
	for _, step := range []struct {
		args   string
		status int
		says   string
	}{
		{"scan URL", 1, "(--ca, or tls in ssx.yaml)"},
		{"login --ca CAFILE URL", 1, "(--cert and --cert-key, or tls in ssx.yaml)"},
		{"scan" + tls + "URL", 1, "sign in with ssx login"},
		{"scan --oauth-client-id robot" + tls + "URL", 1, "need an issuer"},
		{"scan --oauth-client-id robot --oauth-issuer ISSUER" + tls + "URL", 0, ""},
		{"pin --yes", 0, ""},
		{"login --port 1 --redirect-url http://localhost:1/ URL", 1, "leave out --port"},
		{"login --port 65536 URL", 1, "up to 65535"},
		{"login --redirect-url https://app.example/back" + tls + "URL", 1, "--no-browser"},
		{"login --no-browser --redirect-url https://app.example/back" + tls + "URL", 0, "Signed in"},
		{"check --fail-on risky" + tls + "URL", 0, ""},
		{"login --scope a,b --scope c" + tls + "URL", 0, "scope=a%2Cb+c&"},
	} {
		stdin, keyboard := io.Pipe()
		u := &user{browser: browser, keyboard: keyboard}
		status := cli.Run(strings.Fields(words.Replace(step.args)), stdin, io.Discard, u)
		said := u.read.String()
		if status != step.status || !strings.Contains(said, step.says) || strings.Contains(said, "hunter2") {
			t.Errorf("ssx %s exits with %d: %s", step.args, status, said)
		}
	}
}
