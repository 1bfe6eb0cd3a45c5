package locate

import (
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func serve(t *testing.T, start func(http.Handler) *httptest.Server, handler http.HandlerFunc) *httptest.Server {
	server := start(handler)
	t.Cleanup(server.Close)
	return server
}

func answer(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) }
}

func redirect(to string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", to)
		w.WriteHeader(http.StatusFound)
	}
}

func TestWhereAServerPublishes(t *testing.T) {
	echo := serve(t, httptest.NewServer, func(w http.ResponseWriter, r *http.Request) { answer(r.RequestURI)(w, r) })
	for path, want := range map[string]string{
		"":                     wellKnownPath,
		"/":                    wellKnownPath,
		"/v1/mcp/":             wellKnownPath + "/v1/mcp",
		"/mcp?key=1#part":      wellKnownPath + "/mcp",
		"/a/../../%2E%2e/mcp":  wellKnownPath + "/mcp",
		"/a%2Fb/c%20d":         wellKnownPath + "/a%2Fb/c%20d",
		"/m.json?signature=1":  "/m.json?signature=1",
		wellKnownPath + "/mcp": wellKnownPath + "/mcp",
	} {
		got, err := parse(t, echo.URL+path).Read(t.Context(), Options{})
		if err != nil || string(got) != want {
			t.Errorf("%q: got %q, %v; want %q", path, got, err, want)
		}
	}
}

func TestCredentialsStayWithTheirOrigin(t *testing.T) {
	other := serve(t, httptest.NewServer, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" || strings.Contains(fmt.Sprint(r.Header), "secret") {
			t.Errorf("another origin got %v", r.Header)
		}
		answer(content)(w, r)
	})
	own := serve(t, httptest.NewServer, func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		switch {
		case password != "secret" || r.Header.Get("X-Key") != "secret":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path != "/moved/secret":
			redirect("/moved/secret")(w, r)
		default:
			redirect(other.URL)(w, r)
		}
	})
	r := parse(t, "http://user:secret@"+own.Listener.Addr().String()+"/secret")
	data, err := r.Read(t.Context(), Options{Header: http.Header{"x-key": {"secret"}}})
	expect(t, data, err, "")
}

func TestFailedDownloads(t *testing.T) {
	plain := serve(t, httptest.NewServer, answer(content))
	withHeader := func(name, value, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set(name, value)
			answer(body)(w, r)
		}
	}
	for name, c := range map[string]struct {
		handler      http.HandlerFunc
		words        string
		notPublished bool
	}{
		"missing":        {handler: http.NotFound, words: wellKnownPath, notPublished: true},
		"a page":         {handler: answer("\n<!doctype html>"), words: "web page", notPublished: true},
		"refused":        {handler: func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "secret", http.StatusBadGateway) }, words: "502"},
		"to http":        {handler: redirect(plain.URL + "/secret"), words: "from https to " + plain.URL},
		"a loop":         {handler: redirect("/secret"), words: "limit of 10"},
		"a bad redirect": {handler: redirect("/other-secret%zz"), words: "invalid URL"},
		"cut short":      {handler: withHeader("Content-Length", "99", content), words: "broke off"},
		"declared huge":  {handler: withHeader("Content-Length", "999999999", ""), words: "limit of 128 MiB"},
		"expands":        {handler: withHeader("Content-Encoding", "gzip", string(zerosPastLimit())), words: "limit of 128 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			server := serve(t, httptest.NewTLSServer, c.handler)
			data, err := parse(t, server.URL+"/secret?secret").Read(t.Context(), Options{Client: server.Client()})
			expect(t, data, err, c.words)
			if errors.Is(err, ErrNotPublished) != c.notPublished {
				t.Errorf("%v: ErrNotPublished should be %v", err, c.notPublished)
			}
		})
	}
}

func TestADownloadEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	stalling := serve(t, httptest.NewServer, func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		cancel()
		<-r.Context().Done()
	})
	r := parse(t, stalling.URL+"/secret.json")
	if _, err := r.Read(ctx, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	ctx, stop := context.WithTimeout(t.Context(), 0)
	defer stop()
	if _, err := r.Read(ctx, Options{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func record(seed byte) string {
	key := ed25519.NewKeyFromSeed(append(make([]byte, ed25519.SeedSize-1), seed)).Public().(ed25519.PublicKey)
	return "v=MCPv1; k=ed25519; p=" + base64.StdEncoding.EncodeToString(key)
}

func TestDomainKeys(t *testing.T) {
	const ecdsa = "v=MCPv1; k=ecdsap384; p=AAAA\n"
	other := serve(t, httptest.NewTLSServer, answer(record(1)))
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		keys    int
		words   string
	}{
		"one":               {handler: answer(record(1) + "\r\n"), keys: 1},
		"in rotation":       {handler: answer(record(1) + "\n" + ecdsa + record(2)), keys: 2},
		"one commented out": {handler: answer("# " + record(1) + "\n" + record(2)), keys: 1},
		"another algorithm": {handler: answer(ecdsa), words: "other algorithms"},
		"half a key":        {handler: answer(record(1)[:40]), words: "not a whole"},
		"no record":         {handler: answer("<html>"), words: "no record"},
		"missing":           {handler: http.NotFound, words: proofPath},
		"too long":          {handler: answer(record(1) + strings.Repeat(" ", maxProofSize)), words: "limit"},
		"on another host":   {handler: redirect(other.URL + proofPath), words: "redirects to " + other.URL},
	} {
		t.Run(name, func(t *testing.T) {
			server := serve(t, httptest.NewTLSServer, http.StripPrefix(proofPath, c.handler).ServeHTTP)
			found, err := DomainKeys(t.Context(), server.Listener.Addr().String(), Options{Client: server.Client()})
			if len(found) != c.keys || (err == nil) != (c.keys > 0) || !strings.Contains(fmt.Sprint(err), c.words) {
				t.Errorf("got %d keys, %v", len(found), err)
			}
		})
	}
}

func FuzzProof(f *testing.F) {
	f.Add(record(1) + "\n# old\n" + record(2))
	f.Fuzz(func(t *testing.T, proof string) {
		found, err := keysInProof(proof)
		if (err == nil) != (len(found) > 0) {
			t.Fatalf("got %d keys, %v", len(found), err)
		}
		for _, key := range found {
			if len(key) != ed25519.PublicKeySize {
				t.Errorf("a key has %d bytes", len(key))
			}
		}
	})
}
