package scan

import (
	"crypto/tls"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/internal/testkit/mock"
)

func TestRedirects(t *testing.T) {
	certificate := fixture.NewCertificate(t, time.Hour)
	var reachedInClear atomic.Bool
	inClear := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reachedInClear.Store(true) })).URL
	inClear = strings.Replace(strings.TrimSuffix(inClear, "/v1"), "127.0.0.1", "localhost", 1)

	// The client asks for /mcp/, and the server is at /mcp and /v2.
	for name, c := range map[string]struct {
		status   int
		location string
		want     string
	}{
		"a final slash":                      {307, "/mcp", scanned},
		"a final slash, by a 301":            {301, "/mcp", scanned},
		"another path":                       {308, "/v2", scanned},
		"behind a proxy":                     {307, "http://HOST/mcp", scanned},
		"behind a proxy, to another path":    {307, "http://HOST/v2", scanned},
		"behind a proxy that hides its name": {307, inClear + "/mcp", scanned},
		"the same URL in clear":              {307, "http://HOST/mcp/", "not encrypted, so nothing is sent there"},
		"another host in clear":              {307, inClear + "/v2", "not encrypted, so nothing is sent there"},
		"a page":                             {302, "/v2", "redirects to a page"},
		"a loop":                             {307, "/mcp/", "more redirects than the limit"},
	} {
		t.Run(name, func(t *testing.T) {
			inner := mock.New(oneTool).Streamable()
			origin := certificate.Serve(t, &tls.Config{}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				switch {
				case r.URL.Path == "/mcp/":
					http.Redirect(w, r, strings.Replace(c.location, "HOST", r.Host, 1), c.status)
				case r.Header.Get("X-Api-Key") != "hunter2":
					w.WriteHeader(http.StatusUnauthorized)
				default:
					inner.ServeHTTP(w, r)
				}
			}))
			server := Server{URL: origin + "/mcp/", Header: http.Header{"X-Api-Key": {"hunter2"}}, TLS: TLS{CA: certificate.File}}
			got := outcome(live(t, server))
			if !strings.Contains(got, c.want) || strings.Contains(got, "give that URL") || reachedInClear.Load() {
				t.Errorf("got %s, want %s; reached in clear: %v", got, c.want, reachedInClear.Load())
			}
		})
	}
}

func TestLegacySSEBehindAProxy(t *testing.T) {
	certificate := fixture.NewCertificate(t, time.Hour)
	for endpoint, want := range map[string]string{
		"http://127.0.0.1:0": scanned,
		"http://localhost:0": "not encrypted, so nothing is sent there",
	} {
		url := certificate.Serve(t, &tls.Config{}, mock.New(oneTool).SSE(endpoint))
		if got := outcome(live(t, Server{URL: url, TLS: TLS{CA: certificate.File}})); !strings.Contains(got, want) {
			t.Errorf("with %s: got %s, want %s", endpoint, got, want)
		}
	}
}
