package oauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"github.com/rogpeppe/go-internal/lockedfile"
	"golang.org/x/oauth2"

	"github.com/ssx-mcp/ssx/internal/home"
)

// storedTokens gives the tokens of an earlier sign-in. Without a home folder there can be none.
func storedTokens(address string) TokenFunc {
	h, err := home.Find()
	if err != nil {
		return nil
	}
	store := &tokenStore{path: h.TokenFile(resourceURL(address))}
	return store.token
}

// A tokenStore hands out the access token in one server's file, and keeps it fresh.
type tokenStore struct {
	path string

	mu    sync.Mutex
	grant *grant // nil until the file has been read
}

// token is a [TokenFunc].
func (s *tokenStore) token(ctx context.Context, refusal *http.Response) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var err error
	if s.grant == nil {
		s.grant, err = loadGrant(s.path)
	}
	if s.grant != nil && (refusal != nil || !s.grant.valid()) {
		s.grant, err = s.refresh(ctx, s.grant.AccessToken)
	}
	if s.grant == nil {
		return "", err
	}
	return s.grant.AccessToken, nil
}

// refresh replaces a stale access token. It locks the file, since an issuer may
// accept each refresh token only once.
func (s *tokenStore) refresh(ctx context.Context, stale string) (*grant, error) {
	unlock, err := lockedfile.MutexAt(s.path + ".lock").Lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	g, err := loadGrant(s.path)
	if g == nil {
		return nil, err
	}
	if g.AccessToken != stale && g.valid() {
		return g, nil // Another process has refreshed it.
	}
	token, err := requestToken(ctx, g)
	if err != nil {
		return nil, fmt.Errorf("%w; %s", redact(err, g.RefreshToken), signInAgain)
	}
	g.setToken(token)
	if err := g.save(s.path); err != nil {
		return nil, err
	}
	return g, nil
}

// requestToken trades a grant's refresh token for new tokens.
func requestToken(ctx context.Context, g *grant) (*oauth2.Token, error) {
	if g.RefreshToken == "" {
		return nil, errors.New("the token has expired")
	}
	// The end of a scan must not lose a token that the issuer has already rotated.
	ctx = context.WithoutCancel(ctx)
	ctx = context.WithValue(ctx, oauth2.HTTPClient, issuerClient)
	config := oauth2.Config{
		ClientID:     g.ClientID,
		ClientSecret: g.ClientSecret,
		Endpoint:     oauth2.Endpoint{TokenURL: g.TokenURL},
	}
	return config.TokenSource(ctx, &oauth2.Token{RefreshToken: g.RefreshToken}).Token()
}
