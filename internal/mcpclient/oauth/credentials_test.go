package oauth

import (
	"net/http"
	"testing"

	"github.com/ssx-mcp/ssx/internal/testkit/mock"
	"github.com/ssx-mcp/ssx/scan"
)

func TestClientCredentials(t *testing.T) {
	for _, transport := range []http.Handler{mock.New(script).Streamable(), mock.New(script).SSE("")} {
		w := newWorld(t)
		w.mcp = transport
		w.says(w.scan(Client{}), "uses OAuth: sign in")
		w.says(w.scan(Client{Issuer: "https://other.example", ID: "robot", Secret: "hunter2"}), "does not match")
		w.says(w.scan(Client{Issuer: w.issuer.url, ID: "robot", Secret: "hunter3"}), "invalid_client")
		w.must(w.scan(w.robot()))
		w.asked("/token", "client_secret", "hunter3", "hunter2")
	}
}

func TestClientCredentialsWidenTheirScope(t *testing.T) {
	w := newWorld(t)
	w.openLists = true
	w.metadata["scopes_supported"] = []string{"read"}
	w.callScope = "write"
	w.must(w.call(w.robot()))
	w.asked("/token", "scope", "read", "read write")
}

func TestATokenThatIsNeverTakenIsNotAskedForForEver(t *testing.T) {
	w := newWorld(t)
	w.openLists = true
	other := newIssuer(t, plainHost)
	w.issuer.routes["/token"] = other.routes["/token"]
	w.says(w.call(w.robot()), "HTTP 401 Unauthorized: no: Bearer [the OAuth token]")
	w.asked("/token", "client_id", "robot")
}

func TestASecretFollowsNoRedirect(t *testing.T) {
	w := newWorld(t)
	other := newIssuer(t, plainHost)
	w.issuer.routes["/token"] = http.RedirectHandler(other.url+"/token", http.StatusTemporaryRedirect).ServeHTTP
	w.says(w.scan(w.robot()), "HTTP 307")
	if got := other.got("/token", "client_secret"); got != nil {
		t.Errorf("another origin got %q", got)
	}
}

func TestAnIssuersWordsAreNotQuoted(t *testing.T) {
	w := newWorld(t)
	w.issuer.routes["/token"] = replyWith(http.StatusBadRequest, object{"error": "hunter2", "error_description": "not hunter2"})
	w.says(w.scan(w.robot()), "the issuer gives no token: HTTP 400")
}

func TestABusyIssuerIsTriedAgain(t *testing.T) {
	w := newWorld(t)
	giveToken := w.issuer.routes["/token"]
	w.issuer.routes["/token"] = func(rw http.ResponseWriter, r *http.Request) {
		if len(w.issuer.got("/token", "client_id")) == 1 {
			rw.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		giveToken(rw, r)
	}
	_, err := scan.Live(t.Context(), w.server(w.robot()), scan.Options{Retry: true})
	w.must(err)
}
