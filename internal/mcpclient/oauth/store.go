package oauth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
	"golang.org/x/oauth2"

	"github.com/ssx-mcp/ssx/internal/atomicfile"
	"github.com/ssx-mcp/ssx/internal/home"
)

const grantFormat = 1

// A grant is what a sign-in leaves on disk.
type grant struct {
	Format       int       `json:"format"`
	TokenURL     string    `json:"token_url"`
	ClientID     string    `json:"client_id"`
	ClientSecret string    `json:"client_secret,omitempty"`
	AccessToken  string    `json:"access_token"`
	RefreshToken string    `json:"refresh_token,omitempty"`
	Expiry       time.Time `json:"expiry,omitzero"`
}

func (g *grant) token() *oauth2.Token {
	return &oauth2.Token{AccessToken: g.AccessToken, RefreshToken: g.RefreshToken, Expiry: g.Expiry}
}

func (g *grant) save(path string, token *oauth2.Token) error {
	g.Format, g.AccessToken, g.RefreshToken, g.Expiry = grantFormat, token.AccessToken, token.RefreshToken, token.Expiry
	data, _ := json.MarshalIndent(g, "", "  ") // strings and a time
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(path, append(data, '\n'), 0o600)
}

const signInAgain = "; sign in again with ssx login URL"

// load returns nil if nobody has signed in.
func load(path string) (*grant, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	g := new(grant)
	if json.Unmarshal(data, g) != nil || g.Format != grantFormat {
		return nil, fmt.Errorf("%s is damaged, or from a newer ssx%s", path, signInAgain)
	}
	return g, nil
}

func storedTokens(serverURL string) TokenFunc {
	h, err := home.Find()
	if err != nil {
		return nil
	}
	path := h.TokenFile(resource(serverURL))
	var mu sync.Mutex
	var held *grant
	return func(ctx context.Context, refusal *http.Response) (_ string, err error) {
		mu.Lock()
		defer mu.Unlock()
		if held == nil {
			if held, err = load(path); held == nil {
				return "", err
			}
		}
		if refusal != nil || !held.token().Valid() {
			if held, err = refresh(ctx, path, held.AccessToken); held == nil {
				return "", err
			}
		}
		return held.AccessToken, nil
	}
}

// refresh holds a lock, since an issuer may accept each refresh token only once.
func refresh(ctx context.Context, path, stale string) (*grant, error) {
	unlock, err := lockedfile.MutexAt(path + ".lock").Lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	g, err := load(path)
	if g == nil || g.AccessToken != stale && g.token().Valid() {
		return g, err
	}
	if g.RefreshToken == "" {
		return nil, errors.New("OAuth: the token has expired" + signInAgain)
	}
	config := oauth2.Config{ClientID: g.ClientID, ClientSecret: g.ClientSecret, Endpoint: oauth2.Endpoint{TokenURL: g.TokenURL}}
	// The scan's end must not lose a token that the issuer has already rotated.
	token, err := config.TokenSource(context.WithValue(context.WithoutCancel(ctx), oauth2.HTTPClient, web), &oauth2.Token{RefreshToken: g.RefreshToken}).Token()
	if err != nil {
		return nil, fmt.Errorf("%w%s", failure(err, g.RefreshToken), signInAgain)
	}
	if err := g.save(path, token); err != nil {
		return nil, err
	}
	return g, nil
}
