package oauth

import (
	"bytes"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-oauth2/oauth2/v4/manage"
	"github.com/go-oauth2/oauth2/v4/models"
	"github.com/go-oauth2/oauth2/v4/server"
	"github.com/go-oauth2/oauth2/v4/store"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
	"github.com/ssx-mcp/ssx/internal/testkit/mock"
	"github.com/ssx-mcp/ssx/scan"
)

const (
	issuerMetadataPath = "/.well-known/oauth-authorization-server"
	documentID         = "https://client.example/ssx.json"
	script             = "tools/list\n result {\"tools\":[{\"name\":\"a\",\"inputSchema\":{\"type\":\"object\"}}]}\n" +
		"tools/call\n result {\"content\":[]}"
)

type object = map[string]any

func reply(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func replyWith(status int, body object) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { reply(w, status, body) }
}

// A host starts a web server, and returns its origin.
type host func(*testing.T, http.Handler) string

func plainHost(t *testing.T, handler http.Handler) string {
	web := httptest.NewServer(handler)
	t.Cleanup(web.Close)
	return web.URL
}

// privateHost has a private CA, and wants a client certificate.
func privateHost(t *testing.T) (host, mcpclient.TLS) {
	c := fixture.NewCertificate(t, time.Hour)
	config := &tls.Config{ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: c.Pool()}
	start := func(t *testing.T, handler http.Handler) string { return c.Serve(t, config, handler) }
	return start, mcpclient.TLS{CA: c.File, Cert: c.File, Key: c.KeyFile}
}

// A testIssuer runs on go-oauth2, which checks PKCE and takes each refresh token once.
type testIssuer struct {
	url      string
	metadata object
	routes   map[string]http.HandlerFunc
	manager  *manage.Manager
	server   *server.Server

	mu    sync.Mutex
	forms map[string][]url.Values // of each request, by its path
}

func newIssuer(t *testing.T, start host) *testIssuer {
	clients := store.NewClientStore()
	_ = clients.Set("robot", &models.Client{ID: "robot", Secret: "hunter2"})
	for _, id := range []string{"new", "desk", documentID} {
		_ = clients.Set(id, &models.Client{ID: id, Public: true})
	}
	i := &testIssuer{manager: manage.NewDefaultManager(), forms: map[string][]url.Values{}}
	i.manager.MustTokenStorage(store.NewMemoryTokenStore())
	i.manager.MapClientStorage(clients)
	config := server.NewConfig()
	config.ForcePKCE = true
	i.server = server.NewServer(config, i.manager)
	i.server.SetClientInfoHandler(server.ClientFormHandler)
	i.server.SetUserAuthorizationHandler(func(http.ResponseWriter, *http.Request) (string, error) { return "ann", nil })

	i.routes = map[string]http.HandlerFunc{
		issuerMetadataPath: func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, i.metadata) },
		"/register":        replyWith(http.StatusCreated, object{"client_id": "new", "token_endpoint_auth_method": "none"}),
		"/authorize":       func(w http.ResponseWriter, r *http.Request) { _ = i.server.HandleAuthorizeRequest(w, r) },
		"/token":           func(w http.ResponseWriter, r *http.Request) { _ = i.server.HandleTokenRequest(w, r) },
	}
	i.url = start(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Team") != "" || r.Header.Get("Cookie") != "" {
			t.Errorf("the issuer got the server's headers: %v", r.Header)
		}
		i.record(r)
		if route := i.routes[r.URL.Path]; route != nil {
			route(w, r)
			return
		}
		http.NotFound(w, r)
	}))
	i.metadata = object{
		"issuer":                                i.url,
		"authorization_endpoint":                i.url + "/authorize",
		"token_endpoint":                        i.url + "/token",
		"registration_endpoint":                 i.url + "/register",
		"code_challenge_methods_supported":      []string{"S256"},
		"token_endpoint_auth_methods_supported": []string{"client_secret_post"},
	}
	return i
}

func (i *testIssuer) record(r *http.Request) {
	_ = r.ParseForm()
	i.mu.Lock()
	defer i.mu.Unlock()
	i.forms[r.URL.Path] = append(i.forms[r.URL.Path], r.Form)
}

// got returns a parameter of each request to a path.
func (i *testIssuer) got(path, parameter string) []string {
	i.mu.Lock()
	defer i.mu.Unlock()
	var values []string
	for _, form := range i.forms[path] {
		values = append(values, form.Get(parameter))
	}
	return values
}

// A world is an MCP server, and the issuer whose tokens it takes.
type world struct {
	*testing.T
	issuer      *testIssuer
	origin, url string
	tls         mcpclient.TLS
	mcp         http.Handler

	metadata     object // nil for none
	metadataPath string
	// challenge follows "Bearer" in a 401.
	challenge string
	// openLists lets all but calls through without a token.
	openLists bool
	// callScope is the scope that a call needs, if any.
	callScope string
}

func newWorld(t *testing.T) *world {
	return newWorldOn(t, plainHost)
}

func newWorldOn(t *testing.T, start host) *world {
	t.Setenv("SSX_HOME", t.TempDir())
	w := &world{T: t, issuer: newIssuer(t, start), mcp: mock.New(script).Streamable(), metadataPath: "/metadata"}
	w.origin = start(t, w)
	w.url = w.origin + "/v1/mcp"
	w.metadata = object{"resource": w.url, "authorization_servers": []string{w.issuer.url}}
	w.challenge = `resource_metadata="` + w.origin + `/metadata"`
	return w
}

func (w *world) ServeHTTP(rw http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	isCall := bytes.Contains(body, []byte("tools/call"))
	token, err := w.issuer.server.ValidationBearerToken(r)
	rw.Header().Set("Set-Cookie", "node=a; Path=/")
	switch {
	case r.URL.Path == w.metadataPath && w.metadata != nil:
		reply(rw, http.StatusOK, w.metadata)
	case !strings.HasPrefix(r.URL.Path, "/v1/") && r.URL.Path != "/messages":
		http.NotFound(rw, r)
	case err != nil && (isCall || !w.openLists):
		rw.Header().Set("WWW-Authenticate", "Bearer "+w.challenge)
		http.Error(rw, "no: "+r.Header.Get("Authorization"), http.StatusUnauthorized)
	case isCall && w.callScope != "" && !slices.Contains(strings.Fields(token.GetScope()), w.callScope):
		rw.Header().Set("WWW-Authenticate", `Bearer error="insufficient_scope", scope="`+w.callScope+`", `+w.challenge)
		rw.WriteHeader(http.StatusForbidden)
	default:
		w.mcp.ServeHTTP(rw, r)
	}
}

func (w *world) server(client Client) scan.Server {
	client.TLS = w.tls
	tokens, err := Tokens(w.url, client)
	w.must(err)
	return scan.Server{URL: w.url, Header: http.Header{"X-Team": {"ours"}}, Token: tokens, TLS: w.tls}
}

func (w *world) scan(client Client) error {
	_, err := scan.Live(w.Context(), w.server(client), scan.Options{})
	return err
}

func (w *world) call(client Client) error {
	return mcpclient.Use(w.Context(), mcpclient.Server(w.server(client)), mcpclient.Client{}, callTool)
}

func callTool(session *mcpclient.Session) error {
	_, err := session.Call(session.Context(), "tools/call", object{"name": "a"})
	return err
}

func (w *world) robot() Client {
	return Client{Issuer: w.issuer.url, ID: "robot", Secret: "hunter2"}
}

// signIn has a browser whose user agrees at once.
func (w *world) signIn(options SignInOptions) error {
	options.Client.TLS = w.tls
	browser, err := mcpclient.HTTPClient(w.tls)
	w.must(err)
	options.Browse = func(page string) {
		if response, err := browser.Get(page); err == nil {
			_ = response.Body.Close()
		}
	}
	return SignIn(w.Context(), w.url, options)
}

func (w *world) files() files {
	f, err := filesFor(w.url)
	w.must(err)
	return f
}

func (w *world) grant() *grant {
	g, err := load[grant](w.files().grant)
	w.must(err)
	return g
}

// revokeAccess makes the next request need a refresh.
func (w *world) revokeAccess() {
	w.must(w.issuer.manager.RemoveAccessToken(w.Context(), w.grant().AccessToken))
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// says checks an error's words. Wanting "" is wanting no error.
func (w *world) says(err error, want string) {
	w.Helper()
	got := fmt.Sprint(err)
	if (err == nil) != (want == "") || !strings.Contains(got, want) || strings.Contains(got, "hunter") {
		w.Errorf("got %v, want %q", err, want)
	}
}

// asked checks a parameter of every request that the issuer got at a path.
func (w *world) asked(path, parameter string, want ...string) {
	w.Helper()
	if got := w.issuer.got(path, parameter); !slices.Equal(got, want) {
		w.Errorf("%s got %s %q, want %q", path, parameter, got, want)
	}
}

// Protected gives the tests of the command line an issuer and a server that need the TLS files.
func Protected(t *testing.T) (issuer, url string, files mcpclient.TLS) {
	start, files := privateHost(t)
	w := newWorldOn(t, start)
	return w.issuer.url, w.url, files
}
