package scan

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/testkit/mock"
)

func TestDeniedAccessHasASentinel(t *testing.T) {
	const oauth = `Bearer resource_metadata="/metadata"`
	for _, c := range []struct {
		status    int
		challenge string
		want      error
	}{
		{http.StatusUnauthorized, oauth, mcpclient.ErrNeedsSignIn},
		{http.StatusForbidden, oauth, mcpclient.ErrNeedsSignIn},
		{http.StatusUnauthorized, "Bearer", mcpclient.ErrNeedsCredentials},
		{http.StatusForbidden, "", mcpclient.ErrNeedsCredentials},
		{http.StatusInternalServerError, oauth, nil},
	} {
		_, err := live(t, serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("WWW-Authenticate", c.challenge)
			w.WriteHeader(c.status)
		})))
		for _, sentinel := range []error{mcpclient.ErrNeedsSignIn, mcpclient.ErrNeedsCredentials} {
			if errors.Is(err, sentinel) != errors.Is(c.want, sentinel) {
				t.Errorf("%d %s: got %v, want %v", c.status, c.challenge, err, c.want)
			}
		}
		message := fmt.Sprint(err)
		if !strings.Contains(message, fmt.Sprint("HTTP ", c.status)) || strings.Contains(message, "--") {
			t.Error(message)
		}
	}
}

func TestAnErrorFromTokenCanBeTested(t *testing.T) {
	cause := errors.New("no token for hunter2")
	server := serve(t, mock.New(oneTool).Streamable())
	server.URL += "/hunter2"
	server.Token = func(context.Context, *http.Response) (string, error) { return "", cause }
	if _, err := live(t, server); !errors.Is(err, cause) || strings.Contains(err.Error(), "hunter2") {
		t.Error(err)
	}
}

func TestAWrongURLSaysWhatToCheck(t *testing.T) {
	page := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<html>Sign in</html>")
	}))
	gone := httptest.NewServer(nil)
	gone.Close()
	for want, server := range map[string]Server{
		`the answer is "text/html", not MCP`:            page,
		"check the URL, and that the server is running": {URL: gone.URL},
	} {
		if got := outcome(live(t, server)); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAReplyThatIsCutOffIsRetried(t *testing.T) {
	for _, contentType := range []string{"application/json", "text/event-stream"} {
		t.Run(contentType, func(t *testing.T) {
			inner := mock.New(oneTool).Streamable()
			var lists listCounter
			server := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				body, _ := io.ReadAll(r.Body)
				_, _ = lists.Write(body)
				if strings.Contains(string(body), "tools/list") && lists.Load() == 1 {
					w.Header().Set("Content-Type", contentType)
					w.Header().Set("Content-Length", "1000")
					_, _ = io.WriteString(w, "{")
					return
				}
				r.Body = io.NopCloser(strings.NewReader(string(body)))
				inner.ServeHTTP(w, r)
			}))
			if _, err := Live(t.Context(), server, Options{Retry: true}); err != nil || lists.Load() != 2 {
				t.Errorf("after %d lists: %v", lists.Load(), err)
			}
		})
	}
}
