package proxy

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// A doorman is a front that turns requests away once it is told to.
type doorman struct {
	status    int
	challenge string
	// method is the one to turn away. It is nil at first.
	method atomic.Pointer[string]
}

func (d *doorman) front(server http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if method := d.method.Load(); method == nil || !hasMethod(r, *method) {
			server.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", d.challenge)
		http.Error(w, `{"error":{"code":-32001,"message":"Unsigned words"}}`, d.status)
	})
}

func TestClientIsToldWhenTheUserMustSignIn(t *testing.T) {
	expired := func(_ context.Context, refusal *http.Response) (string, error) {
		if refusal != nil {
			return "", fmt.Errorf("the issuer says Unsigned words; %w", mcpclient.ErrSignInAgain)
		}
		return "an-old-token", nil
	}
	for cause, c := range map[string]struct {
		status    int
		challenge string
		adjust    func(*Config)
	}{
		"no sign-in":     {status: 401, challenge: `Bearer resource_metadata="/metadata"`},
		"a narrow scope": {status: 403, challenge: `Bearer error="insufficient_scope"`},
		"an old sign-in": {status: 401, challenge: "Bearer", adjust: func(c *Config) { c.Server.Token = expired }},
	} {
		for moment, ask := range map[string]func(*bench, *doorman) string{
			"at the start": func(b *bench, d *doorman) string {
				d.method.Store(new("initialize"))
				return b.initialize("")
			},
			"at a list": func(b *bench, d *doorman) string {
				d.method.Store(new("tools/list"))
				b.initialize("")
				return b.ask(listTools)
			},
			"at the list for a call": func(b *bench, d *doorman) string {
				d.method.Store(new("tools/list"))
				b.initialize("")
				return b.ask(callFind)
			},
			"at a call": func(b *bench, d *doorman) string {
				d.method.Store(new("tools/call"))
				b.initialize("")
				return b.ask(callFind)
			},
		} {
			t.Run(cause+" "+moment, func(t *testing.T) {
				d := &doorman{status: c.status, challenge: c.challenge}
				b := setup{script: lists + goodResult, front: d.front, adjust: c.adjust}.start(t)
				wantText(t, ask(b, d), "must run ssx login")
				wantNoText(t, b.heard.String(), "Unsigned words")
			})
		}
	}
}

func TestStatusToolAdmitsThatTheToolsCannotBeListed(t *testing.T) {
	withContact := func(c *Config) { c.Contact = "Ann" }
	b := setup{script: "tools/list\n status 500", adjust: withContact}.connect(t)
	answer := b.ask(`"method":"tools/call","params":{"name":"ssx_status"}`)
	wantText(t, answer, "withholds every tool, because the server's tools could not be listed")
}

func TestCallWhoseReplyCannotBeResumedMayHaveRun(t *testing.T) {
	front := func(server http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.Header.Get("Last-Event-ID") != "":
				http.NotFound(w, r)
			case hasMethod(r, "tools/call"):
				w.Header().Set("Content-Type", "text/event-stream")
				_, _ = fmt.Fprint(w, "id: 1\nretry: 1\ndata:\n\n")
			default:
				server.ServeHTTP(w, r)
			}
		})
	}
	b := setup{script: lists, front: front}.connect(t)
	wantText(t, b.ask(callFind), "may have run")
}
