package oauth

import (
	"net/http"
	"strings"
	"testing"
)

// Each case signs in, scans, refreshes, and uses client credentials.
func TestEveryTokenRequestNamesTheResource(t *testing.T) {
	for _, path := range []string{"/v1/mcp", "/v1/mcp/", "/v1", "/v1/", "/", ""} {
		t.Run(path, func(t *testing.T) {
			w := newWorld(t)
			name := w.origin + path
			w.metadata["resource"] = name
			w.url += "?key=hunter2"
			w.must(w.signIn(SignInOptions{}))
			w.must(w.scan(Client{}))
			w.revokeAccess()
			w.must(w.scan(Client{}))
			w.must(w.scan(w.robot()))
			w.asked("/authorize", "resource", name)
			w.asked("/token", "grant_type", "authorization_code", "refresh_token", "client_credentials")
			w.asked("/token", "resource", name, name, name)
		})
	}
}

func TestMetadataForAnotherResource(t *testing.T) {
	for _, name := range []string{"ORIGIN/v1/m", "ORIGIN/v2", "ORIGIN/v1/mcp/more", "https://other.example/v1/mcp", "notes"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.metadata["resource"] = strings.Replace(name, "ORIGIN", w.origin, 1)
			w.says(w.signIn(SignInOptions{}), "is for another resource")
			w.says(w.scan(w.robot()), "is for another resource")
			w.asked("/token", "grant_type")
		})
	}
}

func TestDiscovery(t *testing.T) {
	const wellKnown = "/.well-known/oauth-protected-resource"
	moveMetadata := func(path string) func(*world) {
		return func(w *world) {
			w.challenge = ""
			w.metadataPath = path
		}
	}
	moveIssuer := func(path, metadataPath string) func(*world) {
		return func(w *world) {
			w.metadata["authorization_servers"] = []string{w.issuer.url + path}
			w.issuer.metadata["issuer"] = w.issuer.url + path
			w.issuer.routes[metadataPath] = w.issuer.routes[issuerMetadataPath]
			delete(w.issuer.routes, issuerMetadataPath)
		}
	}
	setIssuer := func(member string, value any) func(*world) {
		return func(w *world) { w.issuer.metadata[member] = value }
	}
	route := func(path string, status int, body object) func(*world) {
		return func(w *world) { w.issuer.routes[path] = replyWith(status, body) }
	}
	for name, c := range map[string]struct {
		change func(*world)
		want   string
	}{
		"metadata under the path": {moveMetadata(wellKnown + "/v1/mcp"), ""},
		"metadata at the root":    {moveMetadata(wellKnown), ""},
		"a relative metadata URL": {func(w *world) { w.challenge = `resource_metadata="/metadata"` }, ""},
		"no metadata":             {moveMetadata("/nowhere"), "it may want a fixed token"},

		"an issuer with a path":          {moveIssuer("/a", issuerMetadataPath+"/a"), ""},
		"an OpenID provider":             {moveIssuer("", "/.well-known/openid-configuration"), ""},
		"an OpenID provider with a path": {moveIssuer("/a", "/a/.well-known/openid-configuration"), ""},
		"an issuer without metadata":     {moveIssuer("", "/nowhere"), ""},
		"an issuer with a final slash":   {func(w *world) { w.issuer.metadata["issuer"] = w.issuer.url + "/" }, ""},

		"metadata of another issuer": {setIssuer("issuer", "https://other.example"), "is for another issuer, at https://other.example"},
		"a token endpoint in clear":  {setIssuer("token_endpoint", "http://other.example/token"), "is not https"},
		"a page that is a file":      {setIssuer("authorization_endpoint", "file:///page"), "is not https"},
		"no page":                    {setIssuer("authorization_endpoint", ""), "give client credentials instead"},
		"no PKCE":                    {setIssuer("code_challenge_methods_supported", nil), ErrNoPKCE.Error()},
		"weak PKCE":                  {setIssuer("code_challenge_methods_supported", []string{"plain"}), "does not support PKCE with S256"},
		"a member of the wrong type": {setIssuer("scopes_supported", 5), "metadata that is not valid"},
		"huge metadata":              {setIssuer("padding", strings.Repeat("a", maxDocumentSize)), "the limit of 1 MiB"},
		"no registration":            {setIssuer("registration_endpoint", ""), ErrNeedsRegistration.Error()},

		"a refused registration": {route("/register", http.StatusForbidden, nil), "HTTP 403; " + ErrNeedsRegistration.Error()},
		"a busy registration":    {route("/register", http.StatusBadGateway, nil), "HTTP 502; try again later"},
		"busy metadata":          {route(issuerMetadataPath, http.StatusBadGateway, nil), "HTTP 502; try again later"},
		"a busy token endpoint":  {route("/token", http.StatusTooManyRequests, nil), "HTTP 429; try again later"},
		"an unknown resource":    {route("/token", http.StatusBadRequest, object{"error": "invalid_target"}), "does not know this server"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			c.change(w)
			w.says(w.signIn(SignInOptions{}), c.want)
			if signedIn := w.scan(Client{}) == nil; signedIn != (c.want == "") {
				t.Errorf("signed in: %v", signedIn)
			}
		})
	}
}

func TestAnyListedIssuer(t *testing.T) {
	w := newWorld(t)
	broken := newIssuer(t, plainHost)
	broken.routes[issuerMetadataPath] = replyWith(http.StatusInternalServerError, nil)
	closed := newIssuer(t, plainHost)
	delete(closed.metadata, "registration_endpoint")
	w.metadata["authorization_servers"] = []string{broken.url, closed.url, w.issuer.url}

	w.must(w.signIn(SignInOptions{}))
	w.must(w.scan(Client{}))
	w.must(w.signIn(SignInOptions{Client: Client{Issuer: w.issuer.url + "/", ID: "desk"}}))
	w.must(w.signIn(SignInOptions{Client: Client{ID: "desk"}})) // It stays with the issuer at which it was used.
	w.must(w.scan(w.robot()))
	w.asked("/token", "client_id", "new", "desk", "desk", "robot")

	w.metadata["authorization_servers"] = []string{closed.url}
	w.says(w.signIn(SignInOptions{Client: Client{ID: "desk"}}), ErrOtherIssuer.Error())
	w.says(w.scan(w.robot()), ErrOtherIssuer.Error())
	if got := closed.got("/token", "client_id"); got != nil {
		t.Errorf("another issuer got the clients %q", got)
	}
}

func TestNamingAnIssuerVouchesForItsPKCE(t *testing.T) {
	w := newWorld(t)
	delete(w.issuer.metadata, "code_challenge_methods_supported")
	w.must(w.signIn(SignInOptions{Client: Client{Issuer: w.issuer.url}}))
	w.asked("/authorize", "code_challenge_method", "S256")
}
