package oauth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/go-oauth2/oauth2/v4/manage"
	"github.com/go-oauth2/oauth2/v4/models"
	"github.com/go-oauth2/oauth2/v4/server"
	"github.com/go-oauth2/oauth2/v4/store"

	"github.com/ssx-mcp/ssx/internal/home"
	"github.com/ssx-mcp/ssx/internal/testkit/mock"
	"github.com/ssx-mcp/ssx/scan"
)

// A world is an issuer on go-oauth2, and an MCP server that takes its tokens.
type world struct {
	issuer, url   string
	manager       *manage.Manager
	tokenRequests atomic.Int32
	// brokenPath is a path at which the issuer answers with a 500.
	brokenPath string
}

func newWorld(t *testing.T, transport func(*mock.Server) http.Handler) *world {
	t.Setenv("SSX_HOME", t.TempDir())
	w := &world{manager: manage.NewDefaultManager()}
	w.manager.MustTokenStorage(store.NewMemoryTokenStore())
	clients := store.NewClientStore()
	_ = clients.Set("robot", &models.Client{ID: "robot", Secret: "hunter2"})
	w.manager.MapClientStorage(clients)
	config := server.NewConfig()
	config.ForcePKCE = true
	issuer := server.NewServer(config, w.manager)
	issuer.SetClientInfoHandler(server.ClientFormHandler)
	issuer.SetUserAuthorizationHandler(func(http.ResponseWriter, *http.Request) (string, error) { return "someone", nil })

	reply := func(rw http.ResponseWriter, v map[string]any) {
		rw.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(rw).Encode(v)
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/.well-known/oauth-authorization-server", func(rw http.ResponseWriter, _ *http.Request) {
		reply(rw, map[string]any{
			"issuer":                                w.issuer,
			"authorization_endpoint":                w.issuer + "/authorize",
			"token_endpoint":                        w.issuer + "/token",
			"registration_endpoint":                 w.issuer + "/register",
			"code_challenge_methods_supported":      []string{"S256"},
			"token_endpoint_auth_methods_supported": []string{"client_secret_post"},
		})
	})
	mux.HandleFunc("/register", func(rw http.ResponseWriter, _ *http.Request) {
		_ = clients.Set("new", &models.Client{ID: "new", Public: true})
		reply(rw, map[string]any{"client_id": "new", "token_endpoint_auth_method": "none"})
	})
	mux.HandleFunc("/authorize", func(rw http.ResponseWriter, r *http.Request) { _ = issuer.HandleAuthorizeRequest(rw, r) })
	mux.HandleFunc("/token", func(rw http.ResponseWriter, r *http.Request) {
		w.tokenRequests.Add(1)
		if r.Header.Get("X-Team") != "" {
			t.Error("the issuer got the server's header")
		}
		_ = issuer.HandleTokenRequest(rw, r)
	})
	web := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if r.URL.Path == w.brokenPath {
			rw.WriteHeader(http.StatusInternalServerError)
			return
		}
		mux.ServeHTTP(rw, r)
	}))
	t.Cleanup(web.Close)

	inner := transport(mock.New("tools/list\n result {\"tools\":[{\"name\":\"a\"}]}"))
	resource := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/metadata" {
			reply(rw, map[string]any{"resource": w.url, "authorization_servers": []string{w.issuer}})
		} else if _, err := issuer.ValidationBearerToken(r); err != nil {
			rw.Header().Set("WWW-Authenticate", `Bearer resource_metadata="http://`+r.Host+`/metadata"`)
			http.Error(rw, "no: "+r.Header.Get("Authorization"), http.StatusUnauthorized)
		} else {
			inner.ServeHTTP(rw, r)
		}
	}))
	t.Cleanup(resource.Close)
	w.issuer = web.URL
	w.url = resource.URL + "/mcp"
	return w
}

func (w *world) scan(t *testing.T, client Client) error {
	tokens, err := Tokens(w.url, client)
	if err == nil {
		server := scan.Server{URL: w.url, Header: http.Header{"X-Team": {"ours"}}, Token: tokens}
		_, err = scan.Live(t.Context(), server, scan.Options{})
	}
	return err
}

func TestClientCredentials(t *testing.T) {
	sse := func(s *mock.Server) http.Handler { return s.SSE("") }
	for _, transport := range []func(*mock.Server) http.Handler{(*mock.Server).Streamable, sse} {
		w := newWorld(t, transport)
		for want, client := range map[string]Client{
			"uses OAuth: sign in": {},
			"does not match":      {Issuer: "http://127.0.0.1:1", ID: "robot", Secret: "hunter2"},
			"need an issuer":      {Issuer: "", ID: "robot", Secret: "hunter2"},
		} {
			if err := w.scan(t, client); !strings.Contains(fmt.Sprint(err), want) || w.tokenRequests.Load() > 0 {
				t.Errorf("got %v after %d token requests, want %s", err, w.tokenRequests.Load(), want)
			}
		}
		err := w.scan(t, Client{Issuer: w.issuer, ID: "robot", Secret: "hunter3"})
		if !strings.Contains(fmt.Sprint(err), "invalid_client") || strings.Contains(err.Error(), "hunter") {
			t.Error(err)
		}
		if err := w.scan(t, Client{Issuer: w.issuer, ID: "robot", Secret: "hunter2"}); err != nil {
			t.Error(err)
		}
	}
}

// openPage is a browser whose user agrees at once.
func openPage(page string) {
	if response, err := http.Get(page); err == nil {
		_ = response.Body.Close()
	}
}

func TestSignInAndRefresh(t *testing.T) {
	w := newWorld(t, (*mock.Server).Streamable)
	if err := SignIn(t.Context(), w.url, SignInOptions{Browse: openPage}); err != nil {
		t.Fatal(err)
	}
	if err := w.scan(t, Client{}); err != nil {
		t.Fatal(err)
	}
	h, _ := home.Find()
	if info, err := os.Stat(h.TokenFile(w.url)); err != nil || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Fatal(info, err)
	}

	// The issuer takes each refresh token once, so runs at once must share the new one.
	first, _ := load[grant](h.TokenFile(w.url))
	_ = w.manager.RemoveAccessToken(context.Background(), first.AccessToken)
	var runs sync.WaitGroup
	for range 5 {
		runs.Go(func() {
			if err := w.scan(t, Client{}); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	second, _ := load[grant](h.TokenFile(w.url))
	_ = w.manager.RemoveAccessToken(context.Background(), second.AccessToken)
	_ = w.manager.RemoveRefreshToken(context.Background(), second.RefreshToken)
	if second.RefreshToken == first.RefreshToken {
		t.Error("the refresh token was not replaced")
	}
	err := w.scan(t, Client{})
	if !strings.Contains(fmt.Sprint(err), "sign in again") || strings.Contains(err.Error(), second.AccessToken) {
		t.Error(err)
	}
}

func TestAnIncompleteClient(t *testing.T) {
	w := newWorld(t, (*mock.Server).Streamable)
	if err := w.scan(t, Client{ID: "robot"}); !errors.Is(err, ErrIncompleteClient) {
		t.Error(err)
	}
	err := SignIn(t.Context(), w.url, SignInOptions{Client: Client{ID: "robot", Secret: "hunter2"}, Browse: openPage})
	if !errors.Is(err, ErrSecretNeedsIssuer) {
		t.Error(err)
	}
}

func TestOnlyAFailedRegistrationAsksForOne(t *testing.T) {
	for path, want := range map[string]bool{
		"/register": true,
		"/token":    false,
		"/.well-known/oauth-authorization-server": false,
	} {
		w := newWorld(t, (*mock.Server).Streamable)
		w.brokenPath = path
		err := SignIn(t.Context(), w.url, SignInOptions{Browse: openPage})
		if err == nil || errors.Is(err, ErrNeedsRegistration) != want {
			t.Errorf("with %s broken: %v", path, err)
		}
	}
}

func TestNobodySignsIn(t *testing.T) {
	w := newWorld(t, (*mock.Server).Streamable)
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	err := SignIn(ctx, w.url, SignInOptions{Browse: func(string) { cancel(context.DeadlineExceeded) }})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
}

func TestAnOpenServerNeedsNoSignIn(t *testing.T) {
	web := httptest.NewServer(mock.New("").Streamable())
	defer web.Close()
	err := SignIn(t.Context(), web.URL+"/hunter2", SignInOptions{Browse: openPage})
	if fmt.Sprint(err) != web.URL+" asks for no sign-in" {
		t.Error(err)
	}
}

func TestFrozenGrant(t *testing.T) {
	g, err := load[grant]("../../../testdata/frozen/v1/tokens.json")
	if err != nil || g.RefreshToken != "frozen-refresh" || g.Expiry.IsZero() || g.ClientID != "new" {
		t.Error(g, err)
	}
}

// Protected gives the tests of the command line an issuer and a server.
func Protected(t *testing.T) (issuer, url string) {
	w := newWorld(t, (*mock.Server).Streamable)
	return w.issuer, w.url
}
