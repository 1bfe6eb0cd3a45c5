package oauth

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/go-oauth2/oauth2/v4"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
	"github.com/ssx-mcp/ssx/internal/testkit/fixture"
)

func TestRunsAtOnceShareOneRefresh(t *testing.T) {
	w := newWorld(t)
	w.must(w.signIn(SignInOptions{}))
	w.revokeAccess()
	var runs sync.WaitGroup
	for range 5 {
		runs.Go(func() { w.says(w.scan(Client{}), "") })
	}
	runs.Wait()
	w.asked("/token", "grant_type", "authorization_code", "refresh_token")

	info, err := os.Stat(w.files().grant)
	w.must(err)
	if info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the tokens have the mode %v", info.Mode())
	}
}

func TestARefreshThatFails(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*world)
		want   string
	}{
		"revoked": {
			func(w *world) { w.must(w.issuer.manager.RemoveRefreshToken(w.Context(), w.grant().RefreshToken)) },
			"invalid_grant; sign in again",
		},
		"a busy issuer": {
			func(w *world) { w.issuer.routes["/token"] = replyWith(http.StatusServiceUnavailable, nil) },
			"HTTP 503; try again later",
		},
		"a new issuer": {
			func(w *world) { w.metadata["authorization_servers"] = []string{"https://other.example"} },
			"changed to another issuer, at https://other.example; sign in again",
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.must(w.signIn(SignInOptions{}))
			w.revokeAccess()
			c.change(w)
			before := fixture.Read(t, w.files().grant)
			w.says(w.scan(Client{}), c.want)
			// Guard goes by this to tell its client.
			if err := w.call(Client{}); mcpclient.NeedsSignIn(err) != strings.Contains(c.want, "sign in again") {
				t.Errorf("NeedsSignIn is wrong about: %v", err)
			}
			if !bytes.Equal(fixture.Read(t, w.files().grant), before) {
				t.Error("the stored tokens changed")
			}
		})
	}
}

func TestARefreshTokenThatIsNotReplacedIsKept(t *testing.T) {
	w := newWorld(t)
	w.must(w.signIn(SignInOptions{}))
	first := w.grant()
	w.revokeAccess()
	w.issuer.routes["/token"] = replyWith(http.StatusOK, object{"access_token": w.issue()})
	w.must(w.scan(Client{}))
	if second := w.grant(); second.RefreshToken != first.RefreshToken || second.AccessToken == first.AccessToken {
		t.Errorf("%+v became %+v", first, second)
	}
}

// issue returns an access token that the server takes.
func (w *world) issue() string {
	request := &oauth2.TokenGenerateRequest{ClientID: "robot", ClientSecret: "hunter2"}
	token, err := w.issuer.manager.GenerateAccessToken(w.Context(), oauth2.ClientCredentials, request)
	w.must(err)
	return token.GetAccess()
}

func TestSigningInReplacesADamagedFile(t *testing.T) {
	for _, content := range []string{"", `{"format": 1, "access_token": "hunter2`, `{"format": 2}`} {
		w := newWorld(t)
		w.store(w.files().grant, content)
		w.store(w.files().wanted, content)
		w.says(w.scan(Client{}), "is damaged, or from a newer ssx; sign in again")
		w.must(w.signIn(SignInOptions{}))
		w.must(w.scan(Client{}))
	}
}

func (w *world) store(path, content string) {
	w.must(os.MkdirAll(filepath.Dir(path), 0o700))
	w.must(os.WriteFile(path, []byte(content), 0o600))
}

// thaw stores a frozen sample, with this world's addresses in it.
func (w *world) thaw(sample, path string) {
	addresses := strings.NewReplacer("https://issuer.example", w.issuer.url, "https://mcp.example", w.origin)
	w.store(path, addresses.Replace(string(fixture.Read(w, "../../../testdata/frozen/"+sample))))
}

func TestFrozenTokensAreRefreshed(t *testing.T) {
	for sample, path := range map[string]string{"v1/tokens.json": "/v1", "sign-in/tokens.json": "/"} {
		t.Run(sample, func(t *testing.T) {
			w := newWorld(t)
			w.metadataPath = "/.well-known/oauth-protected-resource"
			w.metadata["resource"] = w.origin + "/v1" // Only a sample without a resource takes this one.
			w.thaw(sample, w.files().grant)
			w.issuer.routes["/token"] = replyWith(http.StatusOK, object{"access_token": w.issue()})
			w.must(w.scan(Client{}))
			w.asked("/token", "refresh_token", "frozen-refresh")
			w.asked("/token", "client_id", "new")
			w.asked("/token", "resource", w.origin+path)
		})
	}
}

func TestFrozenScopesAreAskedFor(t *testing.T) {
	w := newWorld(t)
	w.openLists = true
	w.thaw("sign-in/tokens.json", w.files().grant)
	w.thaw("sign-in/tokens.wanted.json", w.files().wanted)
	w.must(w.signIn(SignInOptions{}))
	w.asked("/authorize", "scope", "notes:read notes:write")
}

// Another name would lose every user's sign-in.
func TestTheFileKeepsItsName(t *testing.T) {
	t.Setenv("SSX_HOME", "home")
	f, err := filesFor("https://ann:hunter2@mcp.example/v1/mcp?key=hunter2#top")
	if want := filepath.Join("home", "tokens", "dc4cd9fb8840cf589edc03975cc5939eaa7c2344161c2622008f06beedb90d5e.json"); err != nil || !strings.HasSuffix(f.grant, want) {
		t.Errorf("got %s and %v, want %s", f.grant, err, want)
	}
}
