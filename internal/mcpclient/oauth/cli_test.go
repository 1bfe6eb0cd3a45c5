package oauth_test

import (
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/internal/cli"
	"github.com/ssx-mcp/ssx/internal/mcpclient/oauth"
)

// A browser opens the sign-in page as soon as ssx names it.
type browser struct{}

func (browser) Write(message []byte) (int, error) {
	if page := regexp.MustCompile(`http://\S+/authorize\S+`).Find(message); page != nil {
		go func() {
			if response, err := http.Get(string(page)); err == nil {
				_ = response.Body.Close()
			}
		}()
	}
	return len(message), nil
}

func TestBothWaysInFromTheCommandLine(t *testing.T) {
	issuer, url := oauth.Protected(t)
	t.Setenv("BROWSER", "no-such-browser")
	t.Setenv("SSX_OAUTH_CLIENT_SECRET", "hunter2")
	for _, step := range []struct {
		args   string
		status int
	}{
		{"scan " + url, 1},
		{"scan --oauth-client-id robot " + url, 1},
		{"scan --oauth-client-id robot --oauth-issuer " + issuer + " " + url, 0},
		{"login " + url, 0},
		{"check --fail-on risky " + url, 0},
	} {
		if got := cli.Run(strings.Fields(step.args), nil, io.Discard, browser{}); got != step.status {
			t.Errorf("ssx %s exits with %d", step.args, got)
		}
	}
}
