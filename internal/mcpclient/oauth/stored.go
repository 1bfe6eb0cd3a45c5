package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/ssx-mcp/ssx/internal/mcpclient"
)

// storedTokens gives the tokens of an earlier sign-in. Without a home folder there can be none.
func storedTokens(address string, tls mcpclient.TLS) TokenFunc {
	f, err := filesFor(address)
	if err != nil {
		return nil
	}
	store := &tokenStore{address: address, tls: tls, files: f}
	return store.token
}

// A tokenStore hands out the access token in one server's file, and keeps it fresh.
type tokenStore struct {
	address string
	tls     mcpclient.TLS
	files   files

	mu    sync.Mutex
	grant *grant // nil until the file has been read
}

// token is a [TokenFunc].
func (s *tokenStore) token(_ context.Context, refusal *http.Response) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var challenge mcpclient.Challenge
	var err error
	if refusal != nil {
		challenge = mcpclient.ReadChallenge(refusal.Header)
		_ = s.files.remember(challenge) // The refusal matters more than a home folder that cannot be written.
	}
	// After a refusal the file is read again, since the user may have signed in meanwhile.
	if s.grant == nil || refusal != nil {
		s.grant, err = load[grant](s.files.grant)
	}
	if s.grant == nil {
		return "", err
	}
	// A refresh gives no wider scope.
	refused := wasRefused(s.grant.AccessToken, refusal) && !challenge.LacksScope
	if refused || !s.grant.valid() {
		s.grant, err = s.refresh(s.grant.AccessToken, refused, challenge)
	}
	if s.grant == nil {
		return "", err
	}
	return s.grant.AccessToken, nil
}

// refresh replaces a stale access token. It locks the file, since an issuer may
// accept each refresh token only once.
func (s *tokenStore) refresh(stale string, refused bool, challenge mcpclient.Challenge) (*grant, error) {
	unlock, err := s.files.lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	g, err := load[grant](s.files.grant)
	if g == nil {
		return nil, err
	}
	if g.AccessToken != stale && g.valid() {
		return g, nil // Another process has refreshed it.
	}
	w, err := newWeb(s.address, s.tls)
	if err != nil {
		return nil, err
	}
	defer w.close()

	// The end of a scan must not lose a token that the issuer has already rotated.
	ctx := context.Background()
	if refused || g.Resource == "" {
		if err := w.compareWithServer(ctx, g, challenge.MetadataURL); err != nil {
			return nil, fmt.Errorf("OAuth: %w", err)
		}
	}
	if err := w.refresh(ctx, g); err != nil {
		return nil, fmt.Errorf("OAuth: %w", err)
	}
	if err := save(s.files.grant, g); err != nil {
		return nil, err
	}
	return g, nil
}

// comparisonTimeout keeps a server that stalls its metadata from holding up a refresh.
const comparisonTimeout = 5 * time.Second

// compareWithServer checks that the server still lists a grant's issuer, and gives
// an older grant its resource. Metadata that cannot be read does not stop a refresh.
func (w *web) compareWithServer(ctx context.Context, g *grant, metadataURL string) error {
	ctx, cancel := context.WithTimeout(ctx, comparisonTimeout)
	defer cancel()
	r, _ := w.findResource(ctx, metadataURL)
	if r == nil {
		r = &resource{Name: w.server.String()}
	}
	g.Resource = cmp.Or(g.Resource, r.Name)
	if g.Issuer != "" && len(r.Issuers) > 0 && !listsIssuer(r.Issuers, g.Issuer) {
		return fmt.Errorf("the server has changed to another issuer, %s; %w",
			placeOf(r.Issuers[0], g.Issuer), mcpclient.ErrSignInAgain)
	}
	return nil
}

// refresh trades a grant's refresh token for new tokens. It advises a sign-in only where that would help.
func (w *web) refresh(ctx context.Context, g *grant) error {
	if g.RefreshToken == "" {
		return fmt.Errorf("the token has expired or was revoked, and came with no way to refresh it; %w", mcpclient.ErrSignInAgain)
	}
	form := url.Values{"grant_type": {"refresh_token"}, "refresh_token": {g.RefreshToken}}
	token, err := w.requestToken(ctx, g.endpoint, form)
	if errors.Is(err, errRefused) {
		return fmt.Errorf("%w; %w", err, mcpclient.ErrSignInAgain)
	}
	if err != nil {
		return err
	}
	g.setToken(token)
	return nil
}
