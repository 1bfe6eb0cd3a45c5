package oauth

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

func TestOnlyCallsNeedAToken(t *testing.T) {
	t.Run("metadata at its well-known place", func(t *testing.T) {
		w := newWorld(t)
		w.openLists = true
		w.metadataPath = "/.well-known/oauth-protected-resource"
		w.must(w.signIn(SignInOptions{}))
		w.must(w.call(Client{}))
	})
	t.Run("metadata that only a refused call names", func(t *testing.T) {
		w := newWorld(t)
		w.openLists = true
		w.challenge += `, scope="calls"`
		w.says(w.signIn(SignInOptions{}), w.origin+" asks for no sign-in")
		w.says(w.call(Client{}), "sign in with ssx login")
		for range 2 {
			w.must(w.signIn(SignInOptions{}))
			w.must(w.call(Client{}))
		}
		w.asked("/authorize", "scope", "calls", "calls")
	})
}

func TestScopes(t *testing.T) {
	for name, c := range map[string]struct {
		issuer, server, chosen []string
		challenge, want        string
	}{
		"none":            {issuer: []string{"admin"}},
		"the server's":    {server: []string{"a", "b"}, want: "a b"},
		"the challenge's": {server: []string{"a", "b"}, challenge: `, scope="b"`, want: "b"},
		"the user's":      {server: []string{"a"}, challenge: `, scope="b"`, chosen: []string{"c"}, want: "c"},
		"offline access":  {server: []string{"a"}, issuer: []string{"offline_access"}, want: "a offline_access"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.issuer.metadata["scopes_supported"] = c.issuer
			w.metadata["scopes_supported"] = c.server
			w.challenge += c.challenge
			w.must(w.signIn(SignInOptions{Scopes: c.chosen}))
			w.asked("/authorize", "scope", c.want)
		})
	}
}

func TestTheNextSignInAsksForAWiderScope(t *testing.T) {
	w := newWorld(t)
	w.metadata["scopes_supported"] = []string{"read"}
	w.callScope = "write"
	w.must(w.signIn(SignInOptions{}))
	server := mcpclient.Server(w.server(Client{}))
	w.must(mcpclient.Use(t.Context(), server, mcpclient.Client{}, func(session *mcpclient.Session) error {
		w.revokeAccess() // The narrow scope then shows only after a refresh.
		w.says(callTool(session), "ssx login URL asks for the wider one")
		w.must(w.signIn(SignInOptions{}))
		return callTool(session) // The open connection takes the new token.
	}))
	w.must(w.signIn(SignInOptions{}))
	w.asked("/authorize", "scope", "read", "read write", "read write")
}

func TestAScopeThatIsRefusedIsForgotten(t *testing.T) {
	w := newWorld(t)
	w.callScope = "admin"
	w.must(w.signIn(SignInOptions{}))
	w.says(w.call(Client{}), "too narrow")
	agree := w.issuer.routes["/authorize"]
	w.issuer.routes["/authorize"] = sendBack("error=invalid_scope")
	w.says(w.signIn(SignInOptions{}), ErrScopeRefused.Error())
	w.must(w.scan(Client{})) // The earlier sign-in still holds.
	w.issuer.routes["/authorize"] = agree
	w.must(w.signIn(SignInOptions{}))
	w.asked("/authorize", "scope", "", "admin", "")
}

func TestAnIssuerThatRegistersNoScope(t *testing.T) {
	w := newWorld(t)
	register := w.issuer.routes["/register"]
	w.issuer.routes["/register"] = func(rw http.ResponseWriter, r *http.Request) {
		var client object
		if err := json.NewDecoder(r.Body).Decode(&client); err != nil || client["scope"] != nil {
			reply(rw, http.StatusBadRequest, object{"error": "invalid_client_metadata"})
			return
		}
		register(rw, r)
	}
	w.must(w.signIn(SignInOptions{Scopes: []string{"read"}}))
	w.asked("/authorize", "scope", "read")
}

func TestAURLAsClientID(t *testing.T) {
	for name, c := range map[string]struct {
		takesURL, registers bool
		want                string
	}{
		"an issuer that takes it":   {true, true, documentID},
		"one that only registers":   {false, true, "new"},
		"one that declares neither": {false, false, documentID},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.issuer.metadata["client_id_metadata_document_supported"] = c.takesURL
			if !c.registers {
				delete(w.issuer.metadata, "registration_endpoint")
			}
			w.must(w.signIn(SignInOptions{Client: Client{ID: documentID}}))
			w.asked("/token", "client_id", c.want)
		})
	}
}

func TestRedirectURL(t *testing.T) {
	w := newWorld(t)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	w.must(err)
	chosen := "http://" + strings.Replace(taken.Addr().String(), "127.0.0.1", "localhost", 1) + "/back?app=ssx"
	for address, want := range map[string]string{
		chosen:                     ErrCannotListen.Error(),
		"https://app.example/back": ErrCannotListen.Error(),
		"http://app.example/back":  "must be https, or http on localhost",
		"http://localhost/#back":   "have no fragment",
	} {
		w.says(w.signIn(SignInOptions{RedirectURL: address}), want)
	}
	w.must(taken.Close())
	w.must(w.signIn(SignInOptions{RedirectURL: chosen}))
	w.asked("/authorize", "redirect_uri", chosen)
	w.asked("/token", "redirect_uri", chosen)
}

// finalAddress is where the issuer sends a browser that cannot go there.
func finalAddress(page string) string {
	request, _ := http.NewRequest(http.MethodGet, page, nil)
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	return response.Header.Get("Location")
}

func TestPastingTheAnswer(t *testing.T) {
	for name, c := range map[string]struct {
		paste func(page string) string
		want  string
	}{
		"the address":  {func(page string) string { return " " + finalAddress(page) + "\r" }, ""},
		"nothing":      {func(string) string { return "" }, "paste all of it"},
		"the page":     {func(page string) string { return page }, "paste all of it"},
		"an older one": {func(string) string { return "https://app.example/back?code=hunter2&state=old" }, "another sign-in"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.says(w.signIn(SignInOptions{RedirectURL: "https://app.example/back", Paste: c.paste}), c.want)
			if signedIn := w.scan(Client{}) == nil; signedIn != (c.want == "") {
				t.Errorf("signed in: %v", signedIn)
			}
		})
	}
}

// sendBack is a sign-in page that returns the browser with a query.
func sendBack(query string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+query+"&state="+r.FormValue("state"), http.StatusFound)
	}
}

func TestAnswersThatAreNotUsed(t *testing.T) {
	for query, want := range map[string]string{
		"code=hunter2":                                         "does not name its issuer",
		"code=hunter2&iss=https://other.example":               "another issuer, at https://other.example",
		"error=access_denied&iss=https://other.example":        "another issuer, at https://other.example",
		"error=access_denied&error_description=No.&iss=ISSUER": "refused: access_denied No.",
	} {
		t.Run(query, func(t *testing.T) {
			w := newWorld(t)
			w.issuer.metadata["authorization_response_iss_parameter_supported"] = true
			w.issuer.routes["/authorize"] = sendBack(strings.Replace(query, "ISSUER", w.issuer.url, 1))
			w.says(w.signIn(SignInOptions{}), want)
			w.asked("/token", "code")
		})
	}
}

func TestAStrayRequestDoesNotEndTheSignIn(t *testing.T) {
	w := newWorld(t)
	w.must(SignIn(t.Context(), w.url, SignInOptions{Browse: func(page string) {
		u, _ := url.Parse(page)
		finalAddress(u.Query().Get("redirect_uri") + "?code=other&state=other")
		finalAddress(finalAddress(page))
	}}))
}

func TestNobodySignsIn(t *testing.T) {
	w := newWorld(t)
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	err := SignIn(ctx, w.url, SignInOptions{Browse: func(string) { cancel(context.DeadlineExceeded) }})
	w.says(err, "not finished in time")
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("%v is no timeout", err)
	}
}

func TestASecretNeedsItsIssuer(t *testing.T) {
	w := newWorld(t)
	client := Client{ID: "robot", Secret: "hunter2"}
	w.says(w.signIn(SignInOptions{Client: client}), ErrSecretNeedsIssuer.Error())
	_, err := Tokens(w.url, client)
	w.says(err, ErrIncompleteClient.Error())
}

func TestAnIssuerBehindAPrivateCA(t *testing.T) {
	w := newWorld(t)
	start, files := privateHost(t)
	w.issuer = newIssuer(t, start)
	w.metadata["authorization_servers"] = []string{w.issuer.url}
	for want, given := range map[error]mcpclient.TLS{
		mcpclient.ErrUnknownCA:        {},
		mcpclient.ErrNeedsCertificate: {CA: files.CA},
		nil:                           files,
	} {
		w.tls = given
		for _, err := range []error{w.signIn(SignInOptions{}), w.scan(w.robot())} {
			if !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
		}
	}
}
